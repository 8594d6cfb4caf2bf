"""The container of a glTF file: its JSON, and the arrays behind its accessors."""

import base64
import copy
import json
import mimetypes
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from shapewalk_hf.documents.document import Document
from shapewalk_hf.limits import LARGEST_FILE, check_count

Json = dict[str, Any]

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
UNREAD_EXTENSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "EXT_mesh_gpu_instancing"}
VERTEX_DATA, INDEX_DATA = 34962, 34963


class GltfData:
    """`views` holds the bytes of each of `tree["bufferViews"]`."""

    def __init__(self, document: Document) -> None:
        assert document.path is not None
        self.document, content, binary = document, document.path.read_bytes(), b""
        if content.startswith(b"glTF"):
            total, length = struct.unpack_from("<2I", content, 8)
            if total > len(content):
                raise ValueError("it is cut short")
            content, binary = content[20 : 20 + length], content[28 + length : total]
        self.tree: Json = json.loads(content)
        if not self.tree["asset"]["version"].startswith("2"):
            raise ValueError("export it as glTF 2")
        if unread := UNREAD_EXTENSIONS & set(self.tree.get("extensionsUsed", ())):
            raise ValueError(f"export it without {min(unread)}")
        self._check_bytes()
        buffers = [self._content(entry["uri"]) if "uri" in entry else binary for entry in self.tree.get("buffers", ())]
        self.views = []
        for view in self.tree.get("bufferViews", ()):
            if (buffer := buffers[view["buffer"]]) is None:
                raise ValueError(f"{self.tree['buffers'][view['buffer']]['uri']} must lie in its folder")
            self.views.append(memoryview(buffer)[view.get("byteOffset", 0) :][: view["byteLength"]])

    def _check_bytes(self) -> None:
        """Many entries can name the same bytes, and an accessor can stand for any number of zeros."""
        uris = (entry.get("uri", "data:") for name in ("buffers", "images") for entry in self.tree.get(name, ()))
        files = (self.document.companion(unquote(uri)) for uri in uris if not uri.startswith("data:"))
        for sizes in (
            (file.stat().st_size for file in files if file),
            (abs(view["byteLength"]) for view in self.tree.get("bufferViews", ())),
            (abs(each["count"]) * WIDTHS[each["type"]] for each in self.tree.get("accessors", ())),
        ):
            check_count(sum(sizes), LARGEST_FILE, "bytes of data")

    def check_references(self) -> None:
        """Follows all that saving will, so that damage is found before any work is done."""
        for holder, key in _references(self.tree, "bufferView"):
            self.views[holder[key]]
        for index in {holder[key] for holder, key in self._accessor_references()}:
            self.read(index)

    def _content(self, uri: str) -> bytes | None:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        found = self.document.companion(unquote(uri))
        return found.read_bytes() if found else None

    def copied(self) -> GltfData:
        other = copy.copy(self)
        other.tree, other.views = copy.deepcopy(self.tree), list(self.views)
        return other

    def read(self, index: int) -> NDArray[Any]:
        """(count, width). Normalised whole numbers become fractions."""
        accessor = self.tree["accessors"][index]
        kind, width = accessor["componentType"], WIDTHS[accessor["type"]]
        if "bufferView" in accessor:
            values = self._array(accessor, kind, accessor["count"], width)
        else:
            values = np.zeros((accessor["count"], width), TYPES[kind])
        if sparse := accessor.get("sparse"):
            rows = self._array(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows[:, 0]] = self._array(sparse["values"], kind, sparse["count"], width)
        return np.maximum(values / np.iinfo(values.dtype).max, -1) if accessor.get("normalized") else values

    def _array(self, place: Json, kind: int, count: int, width: int) -> NDArray[Any]:
        item, view = np.dtype(TYPES[kind]), place["bufferView"]
        strides = self.tree["bufferViews"][view].get("byteStride") or width * item.itemsize, item.itemsize
        return np.ndarray((count, width), item, self.views[view], place.get("byteOffset", 0), strides).copy()

    def add(self, values: NDArray[Any], target: int = VERTEX_DATA) -> int:
        """A new accessor for (count, width) values."""
        values = values.astype("<f4") if values.dtype.kind == "f" or values[0].nbytes % 4 else values
        self.tree["accessors"].append(
            {
                "bufferView": self._add_view(values.tobytes(), target=target),
                "componentType": next(kind for kind, name in TYPES.items() if values.dtype == name),
                "type": next(name for name, width in WIDTHS.items() if width == values.shape[1]),
                "count": len(values),
                "min": values.min(axis=0).tolist(),
                "max": values.max(axis=0).tolist(),
            }
        )
        return len(self.tree["accessors"]) - 1

    def _add_view(self, content: bytes, **entries: int) -> int:
        self.tree["bufferViews"].append({"byteLength": len(content), **entries})
        self.views.append(memoryview(content))
        return len(self.views) - 1

    def packed(self, path: Path) -> bytes:
        """The content of one whole file, with its images inside and without what is no longer used."""
        tree = self.tree
        for image in tree.get("images", ()):
            uri = image.get("uri", "data:")
            if not uri.startswith("data:") and (content := self._content(uri)):
                image |= {"bufferView": self._add_view(content), "mimeType": mimetypes.guess_type(image.pop("uri"))[0]}
            elif uri.startswith(".."):
                image["uri"] = self.document.seen_from(path.parent, unquote(uri), as_uri=True)
        self._keep_used("accessors", list(self._accessor_references()))
        used = self._keep_used("bufferViews", list(_references(tree, "bufferView")))
        binary = bytearray()
        for view, index in zip(tree["bufferViews"], used, strict=True):
            view |= {"buffer": 0, "byteOffset": len(binary)}
            binary += bytes(self.views[index]) + bytes(-len(self.views[index]) % 4)
        tree["buffers"] = [{"byteLength": len(binary)}]
        if path.suffix.lower() == ".gltf":
            tree["buffers"][0]["uri"] = f"data:application/octet-stream;base64,{base64.b64encode(binary).decode()}"
            return json.dumps(tree, indent=1).encode()
        text = json.dumps(tree, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
        return header + text + struct.pack("<I4s", len(binary), b"BIN") + binary

    def _keep_used(self, name: str, references: list[tuple[Json, str]]) -> list[int]:
        used = sorted({holder[key] for holder, key in references})
        numbers = {old: new for new, old in enumerate(used)}
        for holder, key in references:
            holder[key] = numbers[holder[key]]
        self.tree[name] = [self.tree[name][index] for index in used]
        return used

    def _accessor_references(self) -> Iterator[tuple[Json, str]]:
        for primitive in (primitive for mesh in self.tree.get("meshes", ()) for primitive in mesh["primitives"]):
            for holder in (primitive["attributes"], *primitive.get("targets", ())):
                yield from ((holder, name) for name in holder)
        for section, key in (
            ("meshes", "indices"),
            ("skins", "inverseBindMatrices"),
            ("animations", "input"),
            ("animations", "output"),
        ):
            yield from _references(self.tree.get(section), key)


def _references(tree: Any, key: str) -> Iterator[tuple[Json, str]]:
    if isinstance(tree, dict):
        if key in tree:
            yield tree, key
        tree = [value for name, value in tree.items() if name != "extras"]
    for child in tree if isinstance(tree, list) else ():
        yield from _references(child, key)

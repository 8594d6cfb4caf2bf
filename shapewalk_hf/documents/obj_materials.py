"""Takes an OBJ file's materials and textures along when it is written to another folder.

Copies are named by their content, so they never replace another file and many meshes can share them.
"""

import os
from collections.abc import Callable
from pathlib import Path

from shapewalk_hf.caching import fingerprint
from shapewalk_hf.documents.document import Document
from shapewalk_hf.storage import writing

TEXTURE_KEYS = (b"map_", b"bump", b"disp", b"decal", b"refl", b"norm")


def carried_library(document: Document, line: bytes, folder: Path) -> bytes:
    """An `mtllib` line for a file in `folder`, having copied there what it needs."""
    assert document.path is not None
    if folder.resolve() == document.path.parent.resolve():
        return line

    def library(source: Path) -> bytes:
        return b"\n".join(
            _carried(document, row, source.parent, folder, Path.read_bytes)
            if row.strip().lower().startswith(TEXTURE_KEYS)
            else row
            for row in source.read_bytes().splitlines()
        )

    key, *names = line.split()
    if document.companion(os.fsdecode(b" ".join(names))):
        names = [b" ".join(names)]
    carried = (_carried(document, b"%b %b" % (key, name), document.path.parent, folder, library) for name in names)
    return b" ".join([key, *(row.split(None, 1)[1] for row in carried)])


def _carried(document: Document, line: bytes, origin: Path, folder: Path, content: Callable[[Path], bytes]) -> bytes:
    """A line that ends in a file name, which may hold spaces and follow options."""
    words = line.split()
    for start in range(1, len(words)):
        if source := document.companion(os.fsdecode(b" ".join(words[start:])), origin):
            data = content(source)
            name = f"{source.stem.replace(' ', '_')}-{fingerprint(data)[:8]}{source.suffix}"
            if not (folder / name).exists():
                with writing(folder / name) as scratch:
                    scratch.write_bytes(data)
            return b" ".join([*words[:start], os.fsencode(name)])
    return b" ".join([*words[:-1], os.fsencode(document.seen_from(folder, os.fsdecode(words[-1])))])

"""Files that ask for too much, or for what is not theirs."""

import base64
import io
import itertools
import json
import resource
import socket
from pathlib import Path

import numpy as np
import psutil
import pytest
import trimesh
from PIL import Image

from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.documents.formats import read_document, save_document
from shapewalk_hf.evaluation.tables import EditTable
from shapewalk_hf.limits import LARGEST_FILE, LONGEST_INSTRUCTION, MOST_POINTS, MOST_TRIANGLES

TRIANGLE = f"data:application/octet-stream;base64,{base64.b64encode(np.eye(3, dtype='<f4').tobytes()).decode()}"


def gltf(copies=1, zeros=0, **entries):
    place = {"count": zeros} if zeros else {"count": 3, "bufferView": 0}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(copies))}],
        "nodes": [{"mesh": 0}] * copies,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", **place}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": TRIANGLE}],
    }
    return json.dumps(tree | entries).encode()


def nested_collada(depth):
    nodes = "".join(f'<node id="n{n}">' + f'<instance_node url="#n{n + 1}"/>' * 9 + "</node>" for n in range(depth))
    scene = '<library_visual_scenes><visual_scene><instance_node url="#n0"/></visual_scene></library_visual_scenes>'
    return f"<COLLADA><library_nodes>{nodes}</library_nodes>{scene}</COLLADA>".encode()


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def said_to_unpack_large(path):
    np.savez_compressed(path, np.eye(3))
    content = bytearray(path.read_bytes())
    size = content.rindex(b"PK\x01\x02") + 24
    content[size : size + 4] = (2 * LARGEST_FILE).to_bytes(4, "little")
    path.write_bytes(content)


TOO_LARGE = {
    "bytes.glb": lambda path: sparse(path, LARGEST_FILE + 1),
    "triangles.stl": lambda path: sparse(
        path, 84 + 50 * (MOST_TRIANGLES + 1), bytes(80) + (MOST_TRIANGLES + 1).to_bytes(4, "little")
    ),
    "triangles.obj": lambda path: path.write_bytes(b"v 0 0 0" + b"\nf 1 1 1" * (MOST_TRIANGLES + 1)),
    "line.obj": lambda path: path.write_bytes(b"v 0 0 0\nf" + b" 1" * 20_000_000),
    "triangles.ply": lambda path: path.write_bytes(b"ply\nelement vertex 3\nelement face 99999999999\nend_header\n"),
    "points.off": lambda path: path.write_bytes(b"OFF\n# made up\n99999999999 1 0\n"),
    "points.xyz": lambda path: path.write_bytes(b"0 0 0\n" * (MOST_POINTS + 1)),
    "points.npy": lambda path: np.lib.format.open_memmap(path, "w+", np.float32, (MOST_POINTS + 1, 3)),
    "unpacked.npz": said_to_unpack_large,
    "zeros.gltf": lambda path: path.write_bytes(gltf(zeros=10**11)),
    "instances.gltf": lambda path: path.write_bytes(gltf(copies=50_000, zeros=90_000)),
    "instances.dae": lambda path: path.write_bytes(nested_collada(30)),
    "bytes.json": lambda path: sparse(path, LARGEST_FILE),
    "bytes.csv": lambda path: sparse(path, LARGEST_FILE),
}


@pytest.fixture
def little_memory():
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 500_000_000, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, before)


@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_is_too_large_is_refused_before_the_memory_is_spent(name, tmp_path, little_memory):
    TOO_LARGE[name](path := tmp_path / name)
    with pytest.raises(ValueError, match=f"{name}.*the limit is"):
        {".json": Shape.load, ".csv": EditTable.read}.get(path.suffix, read_document)(path)
    path.unlink()


@pytest.mark.parametrize("name", ["shapewalk-program", "shapewalk-mlp"])
def test_instructions_have_limits(name):
    editor, chair = ShapeEditor.from_pretrained(name), Shape.default("chair")
    with pytest.raises(ValueError, match="at most 2000 characters"):
        editor.edit(chair, "wider " * LONGEST_INSTRUCTION)
    with pytest.raises(ValueError, match="more than 1,000 instructions"):
        editor.edit(chair, itertools.repeat("raise the seat"))


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(("name", "save"), [("points.npy", np.save), ("points.npz", np.savez)])
def test_a_pickle_in_a_cloud_is_not_run(name, save, tmp_path):
    save(tmp_path / name, np.array([[Touch(tmp_path / "ran")] * 3]))
    with pytest.raises(ValueError, match=name):
        read_document(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def textured(suffix, reference):
    """The files of a mesh whose texture is at `reference`."""
    if suffix == ".obj":
        mesh = b"mtllib m.mtl\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
        return {"mesh.obj": mesh, "m.mtl": f"newmtl m\nmap_Kd {reference}\n".encode()}
    if suffix == ".ply":
        header = (
            f"ply\nformat ascii 1.0\ncomment TextureFile {reference}\nelement vertex 3\n"
            + "".join(f"property float {name}\n" for name in "xyzst")
            + "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
        )
        return {"mesh.ply": f"{header}1 0 0 0 0\n0 1 0 0 1\n0 0 1 1 0\n3 0 1 2\n".encode()}
    corners = {"componentType": 5126, "count": 3, "bufferView": 0}
    content = gltf(
        accessors=[corners | {"type": "VEC3"}, corners | {"type": "VEC2"}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        textures=[{"source": 0}],
        images=[{"uri": reference}],
    )
    return {"mesh.gltf": content}


@pytest.mark.parametrize("suffix", [".obj", ".gltf", ".ply"])
@pytest.mark.parametrize(
    "reference", ["own.png", "../secret.png", "{outside}/secret.png", "link.png", "{server}/a.png"]
)
def test_only_a_texture_in_the_meshs_own_folder_is_read(suffix, reference, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for path in (tmp_path / "secret.png", folder / "own.png"):
        Image.new("RGB", (37, 37), "red").save(path)
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        for name, content in textured(suffix, reference.format(outside=tmp_path, server=address)).items():
            (folder / name).write_bytes(content)
        document = read_document(folder / f"mesh{suffix}")
        for name in ("mesh.glb", "mesh.obj"):
            save_document(tmp_path / "out" / name, document, document.unchanged)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    contents = (path.read_bytes() for path in (tmp_path / "out").iterdir())
    sizes = [Image.open(io.BytesIO(data[data.index(b"\x89PNG") :])).size for data in contents if b"\x89PNG" in data]
    assert sizes.count((37, 37)) == (2 if reference == "own.png" else 0)


def test_collada_entities_read_no_file(tmp_path):
    (tmp_path / "secret.txt").write_text("hidden")
    start, rest = trimesh.creation.box().export(file_type="dae").split(b"<COLLADA", 1)
    entity = f'<!DOCTYPE c [<!ENTITY e SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]><COLLADA'.encode()
    (tmp_path / "box.dae").write_bytes(start + entity + rest.replace(b"<asset>", b"<asset><title>&e;</title>"))
    with pytest.raises(ValueError, match="damaged"):
        read_document(tmp_path / "box.dae")

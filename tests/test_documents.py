import json
import struct

import numpy as np
import pytest
import trimesh
from PIL import Image

from shapewalk_hf.documents.formats import WRITTEN_SUFFIXES, document_of, read_document, save_document
from shapewalk_hf.documents.revision import Patch, Revision
from shapewalk_hf.geometry.files import write_points
from shapewalk_hf.geometry.normals import area_normals
from shapewalk_hf.geometry.polygons import spanned

OBJ = b"""# Caf\xe9
mtllib my things.mtl
o Slab
v 0 0 0 1 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0 0 1
usemtl wood
f 1/1/1 2/2/1 3/3/1 4/4/1
o Flag
v 0 2 0
v 1 2 0
v 0 3 0
usemtl cloth
f -3//1 -2//1 -1//1
l 5 7
"""


@pytest.fixture
def obj(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/mesh.obj").write_bytes(OBJ)
    (tmp_path / "in/my things.mtl").write_text(
        "newmtl wood\nmap_Kd -s 1 1 1 oak grain.png\nnewmtl cloth\nmap_Kd ../secret.png\n"
    )
    for name in ("in/oak grain.png", "secret.png"):
        Image.new("RGB", (2, 2), "brown").save(tmp_path / name)
    return read_document(tmp_path / "in/mesh.obj")


def moved(document, chosen, shift):
    vertices = document.vertices.copy()
    vertices[chosen] += shift
    return Revision(vertices, document.unchanged.kept)


def triangles(surface):
    return sorted(map(tuple, surface.vertices[surface.faces].reshape(-1, 9).round(5)))


def tree_of(path):
    content = path.read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


def test_an_obj_keeps_every_line_that_an_edit_does_not_concern(obj):
    path = obj.path.with_name("out.obj")
    save_document(path, obj, obj.unchanged)
    assert path.read_bytes() == OBJ
    save_document(path, obj, moved(obj, [0], [-0.5, 0, 0]))
    assert path.read_bytes() == OBJ.replace(b"v 0 0 0 1 0 0", b"v -0.5 0 0 1 0 0")


def test_a_shared_normal_is_split_when_its_faces_part_ways(obj):
    save_document(path := obj.path.with_name("out.obj"), obj, moved(obj, [6], [0, 0, 1]))
    again = read_document(path)
    assert np.diff(again.starts).tolist() == [4, 3, 2]
    assert np.allclose(again.values[2][again.corners[:7, 2]], [[0, 0, 1]] * 4 + [[0, -(0.5**0.5), 0.5**0.5]] * 3)


def test_faces_come_and_go_within_their_object_and_material(obj):
    patch = Patch(np.array([[0, 7, 4]]), np.array([0]), np.full((1, 3, 3), 1 / 3), np.array([True]))
    revision = Revision(np.vstack([obj.vertices, [0, 1, 1]]), np.array([True, False, True]), patch)
    save_document(path := obj.path.with_name("out.obj"), obj, revision)
    again, wood = read_document(path), path.read_text("latin-1").partition("o Flag")[0]
    assert triangles(again.surface) == triangles(obj.revised_surface(revision))
    assert wood.count("\nf ") == 2
    assert np.allclose(again.values[1][-1], [2 / 3, 1 / 3])
    assert again.vertices[again.corners[-2:, 0]].tolist() == [[0, 2, 0], [0, 3, 0]]


def test_materials_travel_with_an_obj_but_nothing_outside_its_folder_is_read(obj, tmp_path):
    save_document(tmp_path / "far/away/out.obj", obj, obj.unchanged)
    written = {path.suffix: path for path in (tmp_path / "far/away").iterdir()}
    assert len(list((tmp_path / "far/away").iterdir())) == 3
    assert f"mtllib {written['.mtl'].name}".encode() in written[".obj"].read_bytes()
    assert f"map_Kd -s 1 1 1 {written['.png'].name}\n" in written[".mtl"].read_text()
    assert "map_Kd ../../secret.png" in written[".mtl"].read_text()


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + OBJ.replace(b"\n", b"\r\n"),
        OBJ.replace(b" ", b"\t"),
        OBJ.replace(b"2/2/1 ", b"2/2/1 \\\n").replace(b"v 1 1 0", b"  v 1.0e0 1 0 # top"),
    ],
)
def test_an_obj_reads_the_same_however_it_was_saved(obj, saved, tmp_path):
    (tmp_path / "other é.OBJ").write_bytes(saved)
    assert triangles(read_document(tmp_path / "other é.OBJ").surface) == triangles(obj.surface)


def test_an_obj_keeps_its_objects_and_materials_as_a_glb(obj, tmp_path):
    save_document(tmp_path / "out.glb", obj, obj.unchanged)
    materials = {
        mesh.visual.material.name: mesh.visual.material
        for mesh in trimesh.load_scene(tmp_path / "out.glb").geometry.values()
        if mesh.visual.kind == "texture"
    }
    assert len(tree_of(tmp_path / "out.glb")["meshes"]) == 2
    assert materials["wood"].baseColorTexture.size == (2, 2)


@pytest.mark.parametrize("suffix", [".ply", ".xyz", ".npy"])
def test_a_cloud_keeps_its_other_columns(suffix, tmp_path):
    table = np.random.default_rng(0).random((70, 5)).round(6)
    write_points(path := tmp_path / f"in{suffix}", table[:, :3], {"nx": table[:, 3], "heat": table[:, 4]})
    cloud = read_document(path)
    save_document(tmp_path / f"out{suffix}", cloud, moved(cloud, slice(None), 1))
    again = read_document(tmp_path / f"out{suffix}")
    assert np.allclose(np.column_stack([again.vertices - 1, *again.columns.values()]), table)


def test_a_concave_polygon_is_not_filled_in(tmp_path):
    outline = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    (tmp_path / "l.obj").write_text("".join(f"v {x} 0 {z}\n" for x, z in outline) + "f 1 2 3 4 5 6\n")
    assert np.linalg.norm(area_normals(*read_document(tmp_path / "l.obj").surface), axis=1).sum() == pytest.approx(3)


@pytest.mark.parametrize("count", [3, 40, 1001])
def test_a_cap_covers_its_loop_once(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    loop = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    normals = area_normals(loop, spanned(loop))
    assert len(normals) == count - 2
    assert np.abs(normals[:, 2]).sum() == pytest.approx(normals[:, 2].sum()) == count / 2 * np.sin(2 * np.pi / count)


@pytest.fixture
def scene():
    box = trimesh.creation.box()
    box.visual = trimesh.visual.TextureVisuals(box.vertices[:, :2] + 0.5, image=Image.new("RGB", (2, 2), "red"))
    scene = trimesh.Scene()
    scene.add_geometry(box, "first", "box", transform=np.diag([100.0, 100, 100, 1]))
    for name, x, mirror in (("second", 200, 1), ("third", 400, -1)):
        matrix = trimesh.transformations.translation_matrix([x, 0, 0]) @ np.diag([mirror, 1.0, 2, 1])
        scene.graph.update(name, matrix=matrix, geometry="box")
    return scene


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_an_instanced_mesh_is_split_only_when_its_copies_part_ways(scene, suffix, tmp_path):
    scene.export(tmp_path / "in.glb", include_normals=True)
    document = read_document(tmp_path / "in.glb")
    revision = moved(document, document.vertices[:, 0] > 400, [3, 1, 0])
    save_document(tmp_path / f"out{suffix}", document, revision)
    before, again = tree_of(tmp_path / "in.glb"), read_document(tmp_path / f"out{suffix}")
    assert np.allclose(again.vertices, revision.vertices)
    assert np.array_equal(again.faces, document.faces)
    assert [node.get("name") for node in again.data.tree["nodes"]] == [node.get("name") for node in before["nodes"]]
    assert (len(before["meshes"]), len(again.data.tree["meshes"])) == (1, 2)
    assert again.data.tree["materials"] == before["materials"]
    for mesh in trimesh.load_scene(tmp_path / f"out{suffix}", process=False).geometry.values():
        assert np.allclose(mesh.visual.uv, scene.geometry["box"].visual.uv)
        assert mesh.visual.material.baseColorTexture.getpixel((0, 0))[:3] == (255, 0, 0)


@pytest.mark.parametrize("suffix", [".glb", ".obj", ".ply", ".stl", ".off", ".gltf"])
@pytest.mark.parametrize("from_file", [False, True])
def test_a_restructured_scene_is_the_same_in_every_format(scene, from_file, suffix, tmp_path):
    scene.export(tmp_path / "in.glb", include_normals=True)
    document = read_document(tmp_path / "in.glb") if from_file else document_of(scene)
    x = document.vertices[document.faces[:, 0], 0]
    donor = np.flatnonzero(x > 300)[:1]
    patch = Patch(np.array([[24, 25, 26]]), donor, np.full((1, 3, 3), 1 / 3), np.array([True]))
    revision = Revision(np.vstack([document.vertices, 500 + np.eye(3)]), np.abs(x - 200) > 10, patch)
    save_document(tmp_path / f"out{suffix}", document, revision)

    def oriented(surface):
        return sorted(
            map(tuple, np.hstack([surface.vertices[surface.faces].sum(axis=1), area_normals(*surface)]).round(2))
        )

    assert suffix in WRITTEN_SUFFIXES
    assert oriented(read_document(tmp_path / f"out{suffix}").surface) == oriented(document.revised_surface(revision))


def test_a_gltf_cannot_read_a_buffer_outside_its_folder(scene, tmp_path):
    document = document_of(scene)
    save_document(path := tmp_path / "in/mesh.gltf", document, document.unchanged)
    (tmp_path / "data.bin").write_bytes(bytes(9999))
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"buffers": [{"uri": "../data.bin", "byteLength": 9999}]})
    )
    with pytest.raises(ValueError, match=r"mesh\.gltf.*data\.bin must lie in its folder"):
        read_document(path)


@pytest.mark.parametrize("row", ["{} {} {}", "{},{},{},255", "{}, {}, {}", "{}\t{}\t{}\t0 0 1", "{};{};{}"])
def test_points_are_read_between_any_separator(row, tmp_path):
    points = np.random.default_rng(0).normal(size=(70, 3))
    lines = [row.format(*point) for point in points]
    text = "\r\n".join(["x y z", *(line.replace(".", ",") if ";" in row else line for line in lines), ""])
    (tmp_path / "cloud.xyz").write_text(text, "utf-8-sig")
    assert np.array_equal(read_document(tmp_path / "cloud.xyz").vertices, points)


TWO_TRIANGLES = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf 4/1 5/1 6/1\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"f 1/1 2/1 3/1", b"f -3/-1 -2/-1 -1/-1"),
        (b"f 1/1 2/1 3/1", b"f 1/1 2/1 3/1 # The lid"),
        (b"v 1 0 0", b"v\t1\t0\t0"),
        (b"v 1 0 0", b"  v  1 0 0 # A corner"),
        (b"vt 0 0", b"vt 0"),
        (b"vt 0 0", b"vt 0 0\nmtllib a\0b.mtl"),
    ],
)
def test_an_obj_converts_the_same_however_it_was_written(old, new, tmp_path):
    (tmp_path / "in.obj").write_bytes(TWO_TRIANGLES.replace(old, new))
    document = read_document(tmp_path / "in.obj")
    save_document(tmp_path / "out.glb", document, document.unchanged)
    converted = read_document(tmp_path / "out.glb")
    assert sorted(converted.vertices[converted.faces].sum(axis=1).tolist()) == [[1, 1, 0], [1, 1, 15]]


@pytest.mark.parametrize(
    "damage",
    [
        lambda tree: tree["accessors"][-1].update(componentType="x"),
        lambda tree: tree["accessors"][-1].update(byteOffset=10**6),
        lambda tree: tree["images"][0].update(bufferView=99),
        lambda tree: tree.update(materials=[]),
    ],
)
def test_damage_beside_the_positions_of_a_gltf_names_the_file(damage, tmp_path):
    box, path = trimesh.creation.box(), tmp_path / "box.gltf"
    box.visual = trimesh.visual.TextureVisuals(uv=np.zeros((8, 2)), image=Image.new("RGB", (2, 2)))
    save_document(path, document_of(box), document_of(box).unchanged)
    damage(tree := json.loads(path.read_bytes()))
    path.write_text(json.dumps(tree))
    with pytest.raises(ValueError, match=r"Cannot (read|convert) .*box\.gltf"):
        document = read_document(path)
        save_document(tmp_path / "out.obj", document, document.unchanged)

import json

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from shapewalk_hf import Shape, fit, load_anchors
from shapewalk_hf.data.anchors import save_anchors
from shapewalk_hf.documents.formats import read_surface
from shapewalk_hf.fitting import folder
from shapewalk_hf.fitting.fit import poses_of
from shapewalk_hf.fitting.motions import NUDGE, motions_of
from shapewalk_hf.fitting.report import write_report
from shapewalk_hf.fitting.sources import surface_from

CHAIR = Shape.default("chair").replace(
    seat_width=0.5, seat_height=0.41, back_lean=12.0, arms="post", stretchers="sides"
)
UPRIGHT = {"category": "chair", "up": "+y", "front": "+z"}


def placement(rotation, scale, shift):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = scale * Rotation.from_euler("yx", rotation, degrees=True).as_matrix(), shift
    return matrix


def test_a_mesh_in_millimetres_far_from_the_origin_gives_back_its_parameters(tmp_path):
    matrix = placement((0, 90), 1000, (5e4, -3e3, 70))
    CHAIR.mesh().apply_transform(matrix).export(tmp_path / "chair.stl")
    result = fit(tmp_path / "chair.stl", units="mm")
    params = result.shape.params
    assert result.true_size
    assert result.score > 0.95
    assert not result.shape.problems()
    assert np.allclose(result.transform, matrix, atol=15)
    assert (params["base"], params["stretchers"], params["arms"] != "none") == ("legs", "sides", True)
    assert np.allclose([params["seat_width"], params["seat_height"]], [0.5, 0.41], atol=0.015)

    result.save(tmp_path / "fit.json")
    result.save(tmp_path / "fit.ply")
    assert Shape.load(tmp_path / "fit.json") == result.shape
    assert np.allclose(
        trimesh.load_mesh(tmp_path / "fit.ply").bounds, trimesh.load_mesh(tmp_path / "chair.stl").bounds, atol=30
    )


def test_a_cloud_with_an_implausible_unit_gets_a_typical_size():
    result = fit(CHAIR.points(4096, seed=0) * 118, units="m", **UPRIGHT)
    assert not result.true_size
    assert result.score > 0.85
    assert 0.35 < result.shape.params["seat_height"] < 0.5


@pytest.mark.parametrize("category", ["chair", "table", "vase"])
@pytest.mark.parametrize("seed", range(2))
def test_random_shapes_are_recognised_and_fitted_closely(category, seed):
    result = fit(Shape.random(category, seed=seed).mesh())
    assert result.shape.category == category
    assert result.score > 0.85
    assert not result.shape.problems()


@pytest.mark.parametrize(
    "shape",
    [Shape.default("chair").replace(has_back=False, seat_height=0.65), Shape.default("table").replace(has_apron=False)],
    ids=repr,
)
def test_a_stool_and_a_table_are_told_apart_by_their_proportions(shape):
    assert fit(shape.mesh()).shape.category == shape.category


@pytest.mark.parametrize("rotation", [(0, 0), (180, 0), (90, 0), (37, 0), (0, 90), (115, 90), (0, 180)])
def test_up_and_front_are_worked_out(rotation):
    matrix = placement(rotation, 1, 0)
    pose, *_ = poses_of(surface_from(CHAIR.mesh().apply_transform(matrix)), None, None, None)
    assert np.allclose(pose.rotation, matrix[:3, :3], atol=0.03)


@pytest.mark.parametrize(
    "mesh", [trimesh.creation.torus(1, 0.3), trimesh.Trimesh([[0, 0, 0], [1, 0, 0], [0, 0, 1]], [[0, 1, 2]])]
)
def test_what_is_no_chair_still_gives_a_valid_one_with_a_poor_score(mesh):
    result = fit(mesh, **UPRIGHT)
    assert not result.shape.problems()
    assert result.score < 0.8


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.obj", b""),
        ("prose.ply", b"a chair\n"),
        ("short.glb", CHAIR.mesh().export(file_type="glb")[:500]),
        ("infinite.obj", b"v inf 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("line.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"),
        ("few.xyz", b"0 0 0\n1 1 1\n"),
        ("chair.blend", b"BLENDER"),
        ("other.json", b'{"name": "chair"}'),
        ("missing.stl", None),
    ],
)
def test_an_unreadable_file_is_refused_by_name_in_one_line(name, content, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises((ValueError, FileNotFoundError), match=name) as caught:
        fit(tmp_path / name)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "options", [{"up": "up"}, {"up": "+y", "front": "-y"}, {"units": "cubits"}, {"category": "sofa"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options.values())).lstrip("+")):
        fit(CHAIR.mesh(), **options)


def test_a_scene_is_read_with_its_node_transforms(tmp_path):
    scene = trimesh.Scene()
    for x in (0, 5):
        scene.add_geometry(trimesh.creation.box(), transform=trimesh.transformations.translation_matrix([x, 0, 0]))
    scene.export(tmp_path / "boxes.glb")
    assert np.ptp(read_surface(tmp_path / "boxes.glb").vertices, axis=0).tolist() == [6, 1, 1]


def test_a_folder_becomes_credited_anchors_skips_bad_files_and_resumes(tmp_path, monkeypatch):
    for seed in range(2):
        Shape.random("chair", seed=seed).save(tmp_path / f"chair_{seed}.glb")
    (tmp_path / "broken.obj").write_text("not a mesh")
    (tmp_path / "manifest.csv").write_text(
        "File;Creator\nchair_1.glb;Atelier Été\n", encoding="utf-8-sig", newline="\r\n"
    )
    result = folder.fit_folder(tmp_path, workers=1, **UPRIGHT)
    save_anchors(tmp_path / "anchors.json", result.anchors)
    loaded = load_anchors("chair", tmp_path / "anchors.json")
    assert [path.name for path in result.failed] == ["broken.obj"]
    assert [(anchor.name, anchor.family) for anchor in loaded] == [("chair_0", "chair"), ("chair_1", "Atelier Été")]

    write_report(tmp_path / "report", result)
    figures = json.loads((tmp_path / "report/report.json").read_text())["mean"]
    assert figures["chamfer"] < figures["regressor_chamfer"]
    assert {path.name for path in (tmp_path / "report").iterdir()} == {"report.json", "reconstructions.png", "tsne.png"}

    monkeypatch.delattr(folder, "fit")
    assert [anchor.shape for anchor in folder.fit_folder(tmp_path, workers=1, **UPRIGHT).anchors] == [
        anchor.shape for anchor in loaded
    ]


@pytest.mark.parametrize("category", ["chair", "table", "vase"])
@pytest.mark.parametrize("seed", range(5))
def test_motions_are_those_of_building_the_whole_shape_again(category, seed):
    shape = Shape.random(category, seed=seed)
    program, vector = shape.program, shape.to_vector()
    _, highs, steps = program.limits
    columns = np.flatnonzero(program.continuous & program.existing(vector))
    for column, rates in zip(columns, motions_of(program, vector, columns, np.empty((0, 3))).rates.T, strict=True):
        nudged, nudge = vector.copy(), NUDGE if vector[column] + NUDGE * steps[column] <= highs[column] else -NUDGE
        nudged[column] += nudge * steps[column]
        expected = (program.build(nudged).vertices - shape.assembly.vertices) / nudge
        assert np.array_equal(rates.T, expected.astype(np.float32))


@pytest.mark.parametrize("shifts", [np.empty((0, 3)), np.eye(3)[:1]])
def test_motions_say_which_vertices_move(shifts):
    columns = np.array([CHAIR.program.index("arm_width")])
    rates, moving = motions_of(CHAIR.program, CHAIR.to_vector(), columns, shifts)
    assert np.array_equal(moving, rates.any(axis=(1, 2))) and moving.any() and moving.all() == len(shifts)

import json

import numpy as np
import pytest
import trimesh
from datasets import load_dataset
from PIL import Image

from shapewalk_hf import Fit, Shape, ShapeEditor, fit, write_variants

CHAIR = Shape.default("chair").replace(seat_width=0.5, stretchers="sides")
TO_FILE = trimesh.transformations.euler_matrix(np.pi / 2, 0, 0.6) * [1000, 1000, 1000, 1] + np.outer(
    [70, -300, 9, 0], [0, 0, 0, 1]
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """A textured chair in millimetres, with z up, turned about the vertical."""
    mesh = CHAIR.mesh(union=True)
    mesh.visual = trimesh.visual.TextureVisuals(mesh.vertices[:, :2], image=Image.radial_gradient("L").convert("RGB"))
    mesh.apply_transform(TO_FILE).export(path := tmp_path_factory.mktemp("mine") / "chair.obj")
    return path


@pytest.fixture(scope="module")
def fitted(path):
    return fit(path, units="mm")


def upright(mesh):
    return mesh.copy().apply_transform(np.linalg.inv(TO_FILE))


def test_a_file_comes_back_in_its_own_frame_with_its_faces_and_texture(editor, path, fitted, tmp_path):
    result = editor.edit(fitted, ["make it 20% wider", "raise the seat by 5 cm"])
    result.save(tmp_path / "out.obj")
    old, new = (trimesh.load_mesh(file, process=False) for file in (path, tmp_path / "out.obj"))
    assert upright(new).extents == pytest.approx(upright(old).extents * [1.2, 1, 1] + [0, 0.05, 0], abs=0.004)
    assert np.array_equal(old.faces, new.faces)
    assert np.array_equal(old.visual.uv, new.visual.uv)
    assert new.visual.material.image.tobytes() == old.visual.material.image.tobytes()
    assert np.allclose(result.program_mesh.bounds, new.bounds, atol=15)


def test_twenty_edits_and_their_inverses_give_the_original_back(editor, fitted):
    pairs = [
        ("thicker legs", "thinner legs"),
        ("make the back 3 cm taller", "make the back 3 cm shorter"),
        ("remove the stretchers", "add stretchers along the two sides only"),
    ]
    result = editor.edit(fitted, [])
    for there, back in (pairs * 4)[:10]:
        result = editor.edit(editor.edit(result, there), back)
    assert np.allclose(result.surface.vertices, fitted.surface.vertices, atol=1e-6)


def test_centimetres_need_a_believable_unit_and_per_cent_does_not(editor):
    giant = CHAIR.mesh().apply_scale(118)
    with pytest.raises(ValueError, match="units="):
        editor.edit(giant, "raise the seat by 5 cm", units="m")
    result = editor.edit(giant, "make the seat 10% deeper", units="m")
    assert result.steps[0].understood == "seat depth +10%"
    assert result.mesh.extents[2] - giant.extents[2] == pytest.approx(118 * 0.044, rel=0.1)


def test_the_words_settle_whether_it_is_a_stool_or_a_table(editor):
    mesh = Shape.default("chair").replace(has_back=False, seat_width=0.52, seat_depth=0.52).mesh()
    assert [editor.edit(mesh, f"thicken the {part}").shape.category for part in ("seat", "tabletop")] == [
        "chair",
        "table",
    ]


def test_a_cloud_stays_a_cloud(editor, tmp_path):
    points = Shape.default("vase").points(3000, seed=0)
    result = editor.edit(points, "make it 50% taller", category="vase")
    assert result.points.shape == points.shape
    assert np.ptp(result.points[:, 1]) == pytest.approx(1.5 * np.ptp(points[:, 1]), rel=1e-3)
    for name in ("out.npy", "out.glb"):
        result.save(tmp_path / name)
    assert np.allclose(
        trimesh.load_mesh(tmp_path / "out.glb").extents, np.ptp(np.load(tmp_path / "out.npy"), axis=0), atol=0.01
    )


@pytest.mark.parametrize("thing", ["torus", "room"])
def test_what_no_program_explains_is_refused_with_its_score(editor, thing):
    furniture = [Shape.default(name).mesh().apply_translation([x, 0, 0]) for name, x in (("chair", -1.5), ("table", 1))]
    walls = [
        trimesh.creation.box(bounds=bounds)
        for bounds in ([[-3, 0, -2], [3, 2.5, -1.9]], [[-3, -0.1, -2], [3, 0, 2]], [[-3, 0, -2], [-2.9, 2.5, 2]])
    ]
    mesh = trimesh.creation.torus(1, 0.3) if thing == "torus" else trimesh.util.concatenate(furniture + walls)
    with pytest.raises(ValueError, match=r"score of (only )?[01]\.\d\d"):
        editor.edit(mesh, "make it wider")


def test_the_input_is_overwritten_only_when_asked(editor, fitted, path, tmp_path):
    (copy := tmp_path / "chair.obj").write_bytes(path.read_bytes())
    fitted.save(tmp_path / "fit.json")
    result = editor.set(Fit.load(tmp_path / "fit.json", copy), back_lean=20.0)
    with pytest.raises(ValueError, match="that is the input"):
        result.save(copy)
    with pytest.raises(ValueError, match="that is the input"):
        result.fit.save(copy)
    assert copy.read_bytes() == path.read_bytes()
    result.save(copy, overwrite_source=True)
    assert copy.read_bytes() != path.read_bytes()


def test_a_corrected_fit_changes_what_an_edit_means_but_not_the_mesh(editor, fitted):
    wrong = fitted.replace(stretchers="none")
    with pytest.raises(ValueError, match="stretcher"):
        editor.edit(wrong, "lower the stretchers")
    assert wrong.score < fitted.score
    assert np.array_equal(editor.edit(wrong, []).surface.vertices, fitted.surface.vertices)
    with pytest.raises(ValueError, match="mesh has nothing there"):
        editor.edit(
            fitted.replace(arms="post", arm_length=0.5, arm_width=0.02, has_arm_cushions=True), "thicker arm pads"
        )


def test_the_editor_is_saved_and_opened_again(editor, tmp_path):
    editor.save_pretrained(tmp_path)
    assert ShapeEditor.from_pretrained(tmp_path).edit(CHAIR, "ditch the rungs").shape.params["stretchers"] == "none"


def test_variants_are_distinct_textured_labelled_and_load_with_datasets(fitted, tmp_path):
    for name in ("one", "two"):
        write_variants(
            fitted, tmp_path / name, 12, seed=3, vary=["leg", "back_*", "arms"], lock=["leg_thickness", "base"]
        )
    assert (tmp_path / "one/metadata.jsonl").read_text() == (tmp_path / "two/metadata.jsonl").read_text()
    rows, about = (
        load_dataset("meshfolder", data_dir=str(tmp_path / "one"))["train"],
        json.loads((tmp_path / "one/shapewalk.json").read_text()),
    )
    assert len({tuple(params) for params in rows["params"]}) == 12
    for row in rows:
        shape, mesh = Shape.from_vector("chair", row["params"]), row["mesh"].to_mesh()
        assert not shape.problems()
        assert np.allclose(np.subtract(row["params"], row["edit_vector"]), fitted.shape.to_vector())
        assert all(shape.params[name] == fitted.shape.params[name] for name in ("leg_thickness", "seat_width"))
        assert row["instructions"]
        assert mesh.visual.kind == "texture"
        assert {
            about["labels"][label]
            for label in np.array(row["face_labels"])[upright(mesh).triangles_center[:, 1] > 0.72]
        } <= {"back"}


def test_too_few_possible_variants_is_an_error_that_leaves_nothing(tmp_path):
    with pytest.raises(ValueError, match="only 5 distinct"):
        write_variants(CHAIR, tmp_path / "out", 9, vary=["slat_count"])
    assert not list(tmp_path.iterdir())

import numpy as np
import pytest
import torch
import trimesh

from shapewalk_hf import Shape, ShapeEditor, chamfer_distance

CHAIR = Shape.default("chair")


@pytest.mark.parametrize(
    ("instruction", "params"),
    [
        ("raise the seat considerably", {"seat_height": 0.73}),
        ("make the backrest a lot taller", {"back_height": 0.86}),
        ("widen the seat considerably", {"seat_width": 0.76}),
        ("remove the backrest", {"has_back": False}),
        ("add armrests", {"arms": "post"}),
        ("change to a pedestal base", {"base": "pedestal"}),
    ],
)
def test_an_edit_moves_towards_the_true_shape(latent_editor, instruction, params):
    truth = CHAIR.replace(**params).points(4096, seed=0)
    before, after = (chamfer_distance(latent_editor.edit(CHAIR, texts).points, truth) for texts in ([], instruction))
    assert after < 0.8 * before


def test_the_result_is_in_the_frame_and_units_of_the_source(latent_editor):
    matrix = trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0]) * [1000, 1000, 1000, 1]
    matrix[:3, 3] = 300, -200, 50
    expected = trimesh.transform_points(latent_editor.edit(CHAIR, "raise the seat").points, matrix)
    assert (
        chamfer_distance(latent_editor.edit(CHAIR.mesh().apply_transform(matrix), "raise the seat").points, expected)
        < 1
    )


def test_a_result_is_edited_further_without_leaving_latent_space(latent_editor):
    at_once = latent_editor.edit(CHAIR, ["raise the seat", "add armrests"])
    in_turn = latent_editor.edit(latent_editor.edit(CHAIR, "raise the seat"), "add armrests")
    assert np.allclose(at_once.points, in_turn.points, atol=1e-3)
    assert torch.equal(latent_editor.edit(CHAIR, []).latent, latent_editor.encode(CHAIR))


def test_what_cannot_be_followed_is_refused_or_recorded(latent_editor):
    with pytest.raises(ValueError, match="paint it red"):
        latent_editor.edit(CHAIR, ["raise the seat", "paint it red"])
    result = latent_editor.edit(CHAIR, ["raise the seat", "paint it red"], strict=False)
    assert [step.applied for step in result.steps] == [True, False]
    assert np.array_equal(result.points, latent_editor.edit(CHAIR, "raise the seat").points)


def test_what_is_nothing_like_a_chair_is_refused(latent_editor):
    with pytest.raises(ValueError, match="does not look like a chair"):
        latent_editor.edit(trimesh.creation.torus(1, 0.1), "raise the seat")


def test_a_mesh_of_another_category_is_refused_unless_the_user_says_what_it_is(latent_editor):
    table = Shape.default("table").replace(top_width=1.5).mesh()
    with pytest.raises(ValueError, match="Cannot edit a table"):
        latent_editor.edit(table, "raise the seat")
    assert latent_editor.edit(table, "raise the seat", category="chair").steps[0].applied


def test_results_are_saved_as_points_or_as_a_mesh(latent_editor, tmp_path):
    result = latent_editor.edit(CHAIR, [])
    for name in ("out.ply", "out.npy", "out.glb"):
        result.save(tmp_path / name)
    assert np.allclose(trimesh.load(tmp_path / "out.ply").vertices, result.points, atol=1e-6)
    assert np.array_equal(np.load(tmp_path / "out.npy"), result.points)
    assert np.allclose(trimesh.load_mesh(tmp_path / "out.glb").bounds, CHAIR.mesh().bounds, atol=0.06)


@pytest.mark.parametrize("name", ["shapewalk-mpl", "/no/such/folder"])
def test_an_unknown_editor_is_refused_with_the_known_ones(name):
    with pytest.raises(ValueError, match="shapewalk-mlp"):
        ShapeEditor.from_pretrained(name)

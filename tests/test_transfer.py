import numpy as np
import pytest
import trimesh

from shapewalk_hf import Fit, Shape, chamfer_distance
from shapewalk_hf.documents.formats import document_of
from shapewalk_hf.geometry.closest import PartIndex, nearest_parts
from shapewalk_hf.geometry.files import trimesh_of
from shapewalk_hf.transfer.rig import Rig

CHAIR = Shape.default("chair").replace(back_lean=0.0, back_fill="open")


def block(x, y, z):
    return trimesh.creation.box(bounds=np.transpose([x, y, z]))


def carpenters_chair(welded, seat_width=0.44):
    """Plain boxes, a little off the program's, whose back legs run on up as its posts."""
    legs = [
        block((x - 0.02, x + 0.02), (0, top), (z - 0.02, z + 0.02))
        for x in (-0.195, 0.195)
        for z, top in ((0.195, 0.43), (-0.195, 0.88))
    ]
    seat = block((-seat_width / 2, seat_width / 2), (0.415, 0.45), (-0.22, 0.22))
    parts = [*legs, seat, block((-0.2, 0.2), (0.82, 0.87), (-0.21, -0.185))]
    return trimesh.boolean.union(parts) if welded else trimesh.util.concatenate(parts)


def rig_for(mesh, shape=CHAIR):
    return Rig(Fit.scored(shape, np.eye(4), True, document_of(mesh)))


def posed(rig, **params):
    return trimesh_of(*rig.document.revised_surface(rig.posed(rig.fit.shape.replace(**params)).revision))


def section_area(mesh, y):
    slab = trimesh.boolean.intersection([mesh, block((-9, 9), (y, y + 0.01), (-9, 9))], check_volume=False)
    return slab.volume / 0.01


either_way = pytest.mark.parametrize("welded", [False, True])


def test_the_closest_point_agrees_with_trimesh():
    shape = Shape.random("chair", seed=4)
    points = np.random.default_rng(0).uniform(-0.4, 0.9, (60, 3))
    gaps = np.array([trimesh.proximity.closest_point(part, points)[1] for part in shape.parts().values()]).T
    nearest = nearest_parts(PartIndex.of(shape.assembly), points, 3, 9.0)
    assert np.allclose(nearest.gaps, np.sort(gaps)[:, :3], atol=1e-4)


@either_way
def test_a_raised_seat_carries_all_above_it_and_leaves_the_feet(welded):
    mesh = carpenters_chair(welded)
    motion = posed(rig_for(mesh), seat_height=0.55).vertices - mesh.vertices
    assert np.allclose(motion[mesh.vertices[:, 1] > 0.4], [0, 0.1, 0], atol=0.003)
    assert np.allclose(motion[mesh.vertices[:, 1] == 0], 0, atol=1e-4)


@either_way
def test_thicker_legs_stay_straight_and_leave_the_rest(welded):
    mesh = carpenters_chair(welded)
    edited = posed(rig_for(mesh), leg_thickness=0.054)
    front = trimesh.boolean.intersection([edited, block((-9, 9), (0, 0.4), (0, 9))], check_volume=False)
    assert [section_area(front, y) for y in (0.02, 0.35)] == pytest.approx([2 * 0.06**2] * 2, rel=0.12)
    assert np.array_equal(edited.vertices[mesh.vertices[:, 1] > 0.6], mesh.vertices[mesh.vertices[:, 1] > 0.6])
    assert edited.is_watertight


@either_way
def test_removing_the_back_cuts_through_the_posts_and_closes_them(welded):
    stool = posed(rig_for(carpenters_chair(welded)), has_back=False)
    assert 0.449 < stool.bounds[1, 1] < 0.475
    assert stool.is_volume
    assert section_area(stool, 0.2) == pytest.approx(4 * 0.04**2, rel=0.01)


def test_a_hollow_vase_stays_open_and_watertight_without_its_neck():
    vase = Shape.default("vase")
    outside, inside = (
        [(0.05 - wall, wall), (0.09 - wall, 0.12), (0.04 - wall, 0.24), (0.033 - wall, 0.28), (0.045 - wall, 0.32)]
        for wall in (0, 0.006)
    )
    mesh = trimesh.creation.revolve([(0, 0), *outside, *inside[::-1], (0, 0.006)], sections=24).subdivide().subdivide()
    bowl = posed(
        rig_for(mesh.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0])), vase),
        has_neck=False,
    )
    assert bowl.bounds[1, 1] < 0.26
    assert bowl.is_volume
    assert bowl.ray.intersects_location([[0.001, 1, 0.002]], [[0, -1, 0]])[0][:, 1].max() < 0.02


def test_a_leg_that_ends_under_the_apron_stays_against_it():
    legs = [block((x - 0.02, x + 0.02), (0, 0.33), (z - 0.02, z + 0.02)) for x in (-0.2, 0.2) for z in (-0.2, 0.2)]
    mesh = trimesh.util.concatenate([*legs, block((-0.22, 0.22), (0.33, 0.45), (-0.22, 0.22))])
    stool = CHAIR.replace(has_back=False, has_apron=True, apron_height=0.085, apron_inset=0.0)
    heights = posed(rig_for(mesh, stool), seat_height=0.75).vertices[:, 1]
    assert heights[:32].max() == pytest.approx(heights[32:].min(), abs=0.003)


def test_a_cut_that_would_leave_a_piece_in_the_air_is_noticed():
    assert not rig_for(carpenters_chair(False)).falls_apart(CHAIR.replace(has_back=False))
    assert rig_for(carpenters_chair(False)).falls_apart(CHAIR.replace(back_frame="none"))


def test_a_part_is_rebuilt_only_where_it_has_too_few_vertices_to_follow():
    coarse, bowed = carpenters_chair(False), CHAIR.replace(leg_bow=0.06)
    fine = trimesh.Trimesh(*trimesh.remesh.subdivide_to_size(coarse.vertices, coarse.faces, 0.04))
    assert (rig_for(coarse).rebuilt(bowed), rig_for(fine).rebuilt(bowed)) == ({"leg"}, set())
    assert section_area(posed(rig_for(coarse), seat_roundness=1.0), 0.43) == pytest.approx(np.pi * 0.22**2, rel=0.08)


def test_a_new_part_is_bent_to_meet_a_mesh_that_the_fit_missed():
    wide = CHAIR.replace(leg_inset=0.07)
    added = posed(rig_for(carpenters_chair(True), wide), stretchers="sides")
    assert len(trimesh.boolean.union(added.split()).split()) == 1
    unbent = [part for name, part in wide.replace(stretchers="sides").parts().items() if name.startswith("stretcher")]
    assert len(trimesh.boolean.union([carpenters_chair(True), *unbent]).split()) == 3


def test_the_fitted_parameters_give_the_original_back_after_any_history():
    rig = rig_for(mesh := carpenters_chair(True))
    for params in ({"seat_width": 0.7}, {"has_back": False}, {"arms": "post"}):
        assert posed(rig, **params).area != pytest.approx(mesh.area)
    assert np.array_equal(posed(rig).vertices, mesh.vertices)


@pytest.mark.parametrize(
    ("category", "params"),
    [
        ("chair", {"slat_count": 7, "back_height": 0.6}),
        ("chair", {"base": "pedestal", "back_lean": 21.0}),
        ("table", {"top_width": 2.0, "has_shelf": True}),
        ("table", {"has_apron": False, "top_roundness": 1.0}),
        ("vase", {"belly_width": 0.3, "handle_count": 2}),
        ("vase", {"has_neck": False}),
    ],
)
@pytest.mark.parametrize("as_cloud", [False, True])
def test_the_programs_own_surface_lands_on_the_edited_program(category, params, as_cloud):
    shape = Shape.default(category)
    rig = rig_for(shape.points(6000, seed=0) if as_cloud else shape.mesh().subdivide(), shape)
    edited = rig.document.revised_surface(rig.posed(shape.replace(**params)).revision).points(
        6000, np.random.default_rng(0)
    )
    truth, again = (shape.replace(**params).points(6000, seed=seed) for seed in (1, 2))
    assert chamfer_distance(edited, truth) < 1.6 * chamfer_distance(again, truth)


def test_every_face_is_labelled_with_its_part():
    rig, armed = rig_for(carpenters_chair(True)), CHAIR.replace(arms="post")
    labels, middles = np.array(CHAIR.program.labels)[rig.face_labels(armed)], posed(rig, arms="post").triangles_center
    assert set(labels[middles[:, 1] < 0.35]) == {"leg"}
    assert set(labels[middles[:, 1] > 0.7]) == {"back"}
    assert set(labels[(middles[:, 1] > 0.5) & (middles[:, 2] > 0)]) == {"arm"}

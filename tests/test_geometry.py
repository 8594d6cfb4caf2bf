import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import trimesh_of
from shapewalk_hf.geometry.isosurface import isosurface
from shapewalk_hf.geometry.meshing import wrap_points
from shapewalk_hf.geometry.neighbours import PointTree
from shapewalk_hf.geometry.render import Camera, render
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.geometry.solids import Slab, Sweep, Y
from shapewalk_hf.geometry.spreading import farthest_points, nearest_few


def post(name, x, size=0.1, **options):
    return Sweep(name, [(x, 0, 0, size, size), (x, 1, 0, size, size)], **options)


def mesh_of(solid):
    assembly = Assembly.of([solid])
    return trimesh_of(assembly.vertices, assembly.faces)


@pytest.mark.parametrize(
    ("solid", "volume"),
    [
        (post("bar", 0), 0.01),
        (post("rod", 0, roundness=1, sides=48), np.pi * 0.05**2),
        (Slab("board", [[(0, 0, 0), (2, 0, 0)], [(0, 1, 0), (2, 1, 0)]], 0.1), 0.2),
        (Slab("ellipse", [[(0, 0, 0), (2, 0, 0)], [(0, 1, 0), (2, 1, 0)]], 0.1, 1, 1), 0.05 * np.pi),
        (
            Sweep("ring", [(x, 0, z, 0.1, 0.1) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1))], 0, Y, 12, 1, True),
            0.02 * np.pi,
        ),
    ],
)
def test_solids_are_closed_and_have_their_textbook_volume(solid, volume):
    mesh = mesh_of(solid)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(volume, rel=0.015)


def test_a_paired_solid_is_its_own_mirror_image():
    assembly = Assembly.of([post("leg/front", 0.3, paired=True)])
    right, left = (trimesh_of(*assembly.part(index)) for index in range(2))
    assert assembly.names == ("leg/front_right", "leg/front_left")
    assert np.array_equal(left.vertices, right.vertices * [-1, 1, 1])
    assert left.volume == pytest.approx(right.volume)


def test_only_parts_whose_surfaces_cross_are_one_piece():
    brace = Sweep("brace", [(0, 0.5, 0, 0.05, 0.05), (0.5, 0.5, 0, 0.05, 0.05)], across=Y)
    assembly = Assembly.of([post("a", 0), post("b", 0.5), post("c", 0.601), brace])
    assert assembly.pieces().tolist() == [0, 0, 2, 0]
    assert assembly.first_clash(np.array([[0, 1], [1, 2], [1, 3]])) == 2


@pytest.mark.parametrize("seed", range(3))
def test_the_inside_test_agrees_with_trimesh(seed):
    shape = Shape.random("chair", seed=seed)
    points = shape.points(300, seed=0) + np.random.default_rng(seed).normal(0, 0.01, (300, 3))
    expected = np.any([part.contains(points) for part in shape.parts().values()], axis=0)
    assert 0.05 < expected.mean() < 0.95
    assert (shape.assembly.buried(points, np.full(300, -1)) == expected).mean() > 0.995


def test_points_fall_on_faces_in_proportion_to_area_even_in_a_prefix():
    box = trimesh.creation.box([1, 2, 4])
    vertices, faces = np.array(box.vertices), np.array(box.faces)
    places = sample_surface(vertices, faces, 40_000, np.random.default_rng(0))
    assert np.allclose(np.bincount(places.faces) / 40_000, box.area_faces / box.area, atol=1e-4)
    assert np.allclose(np.bincount(places.faces[:4000]) / 4000, box.area_faces / box.area, atol=0.02)
    assert np.allclose(np.abs(places.on(vertices, faces) / [0.5, 1, 2]).max(axis=1), 1)
    assert np.allclose(places.normals(vertices, faces), box.face_normals[places.faces])


@pytest.mark.parametrize("sizes", [(1, 1), (1, 50), (65, 63), (64, 129), (1000, 2500)])
@pytest.mark.parametrize("decimals", [0, 6])  # Rounding makes ties and repeats.
def test_nearest_neighbours_agree_with_scipy(sizes, decimals):
    a, b = (
        np.random.default_rng(size).normal(size=(size, 3)).round(decimals) + index for index, size in enumerate(sizes)
    )
    squared, indices = PointTree(a).nearest_in(PointTree(b))
    expected = KDTree(b).query(a)[0] ** 2
    assert np.allclose(squared, expected, atol=1e-5)
    assert np.allclose(np.square(a - b[indices]).sum(axis=1), expected, atol=1e-5)


def test_nearest_neighbours_are_exact_among_outliers_and_on_a_plane():
    rng = np.random.default_rng(0)
    a, b = rng.random((3000, 3)), rng.random((5000, 3)) * [1, 0, 1]
    b[::400] *= 1000
    for ours, theirs in ((a, b), (b, a), (a, np.zeros((300, 3)))):
        squared = PointTree(ours).nearest_in(PointTree(theirs))[0]
        assert np.allclose(squared, KDTree(theirs).query(ours)[0] ** 2, rtol=1e-4, atol=1e-7)


def test_chamfer_distance_averages_over_both_clouds_wherever_they_lie():
    a, b = np.array([[0.0, 0, 0]]), np.array([[0.1, 0, 0], [0, 0.2, 0]])
    for offset in (0, 1e7):
        assert chamfer_distance(a + offset, b + offset) == pytest.approx((0.01 + 0.01 + 0.04) / 3)


@pytest.mark.parametrize("points", [np.zeros((0, 3)), np.zeros((4, 2)), [[0, 0, np.nan]]])
def test_chamfer_distance_refuses_what_is_not_a_cloud(points):
    with pytest.raises(ValueError, match="second cloud"):
        chamfer_distance(np.ones((2, 3)), points)


def test_the_renderer_draws_the_nearer_face_whatever_the_order():
    near, far = trimesh.creation.icosphere(), trimesh.creation.box([1, 1, 0.1]).apply_translation([0, 0, -2])
    camera = Camera.framing(near.vertices, azimuth=0, elevation=0)
    alone = np.asarray(render(near.vertices, near.faces, size=64, camera=camera))
    assert alone[32, 32, 2] > alone[32, 32, 0] + 50
    assert (alone[0, 0] == 255).all()
    for scene in (near + far, far + near):
        assert np.array_equal(np.asarray(render(scene.vertices, scene.faces, size=64, camera=camera))[:50], alone[:50])


def test_a_wrapped_cloud_is_a_solid_near_its_points():
    points = Shape.default("chair").points(2048, seed=0).astype(float)
    mesh = trimesh_of(*wrap_points(points))
    assert mesh.is_volume
    assert np.allclose(mesh.bounds, [points.min(axis=0), points.max(axis=0)], atol=0.03)


@pytest.mark.parametrize(("queries", "points", "count"), [(50, 700, 33), (300, 20, 7), (5, 1, 1)])
def test_the_nearest_few_are_those_of_scipy(queries, points, count):
    ours, theirs = (np.random.default_rng(size).random((size, 3)) for size in (queries, points))
    distances = np.linalg.norm(ours[:, None] - theirs[nearest_few(ours, theirs, count)], axis=2)
    assert np.allclose(distances, KDTree(theirs).query(ours, count)[0].reshape(queries, count), rtol=1e-3)


def test_each_farthest_point_is_the_farthest_from_those_before():
    points = np.random.default_rng(0).random((200, 3))
    chosen = farthest_points(points, 12)
    assert chosen.tolist() == [0] + [KDTree(points[chosen[:count]]).query(points)[0].argmax() for count in range(1, 12)]


def test_a_ring_thinner_than_the_coarse_grid_is_meshed_whole_from_few_queries():
    queried = []

    def ring(points):
        queried.append(len(points))
        return 0.015 - np.hypot(np.hypot(points[:, 0], points[:, 1]) - 0.6, points[:, 2] - 0.03)

    bounds = np.array([[-1.0] * 3, [1.0] * 3])
    quick, asked = isosurface(ring, bounds), sum(queried)
    assert asked < 129**3 / 20 and quick.trimesh().is_watertight and quick.trimesh().volume > 0
    assert np.array_equal(quick.vertices, isosurface(ring, bounds, dense=True).vertices)

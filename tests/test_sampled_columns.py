import numpy as np
import pytest
import trimesh
from datasets import load_dataset

from shapewalk_hf import Shape
from shapewalk_hf.data.sampled_columns import ChainPoints, occupancy_samples

CHAIR = Shape.default("chair")
LABELS = CHAIR.program.labels


def sampled(*shapes):
    return ChainPoints([shape.assembly for shape in shapes], 2000, np.random.default_rng(0))


def test_each_point_lies_on_a_part_with_its_label():
    shape = CHAIR.replace(arms="post", stretchers="h")
    chain = sampled(shape)
    points, labels = chain.points[0], chain.labels(LABELS)[0]
    for index, label in enumerate(LABELS):
        mesh = trimesh.util.concatenate([part for name, part in shape.parts().items() if name.startswith(f"{label}/")])
        assert trimesh.proximity.closest_point(mesh, points[labels == index][:50])[1].max() < 1e-5


def test_raising_the_seat_carries_its_points_up_by_just_that_much():
    chain = sampled(CHAIR, CHAIR.replace(seat_height=0.55))
    motion, labels = (chain.followed() - chain.points[:-1])[0], chain.labels(LABELS)[0]
    assert np.allclose(motion[labels != LABELS.index("leg")], [0, 0.1, 0], atol=1e-6)
    on_legs = labels == LABELS.index("leg")
    assert np.corrcoef(motion[on_legs, 1], chain.points[0, on_legs, 1])[0, 1] > 0.999


def test_masks_mark_the_part_that_moves_comes_or_goes():
    armed = CHAIR.replace(arms="loop")
    chain = sampled(CHAIR, armed, armed.replace(leg_thickness=0.06), CHAIR.replace(leg_thickness=0.06))
    (source, target), labels = chain.masks(), chain.labels(LABELS)
    arm, leg = labels == LABELS.index("arm"), labels == LABELS.index("leg")
    assert not source[0].any()
    assert np.array_equal(target[0], arm[1])
    assert (source[1] == leg[1]).mean() > 0.995
    assert np.array_equal(source[2], arm[2])
    assert np.array_equal(np.isnan(chain.followed()[2]).all(axis=1), arm[2])


@pytest.mark.parametrize("category", ["table", "vase"])
def test_occupancy_agrees_with_the_fused_solid(category):
    shape = Shape.random(category, seed=1)
    points, inside = occupancy_samples(shape.assembly, 400, np.random.default_rng(0))
    assert 0.2 < inside[:200].mean() < 0.8
    assert (inside == shape.mesh(union=True).contains(points)).mean() > 0.99


def test_the_columns_line_up_in_both_units_and_in_torch():
    options = {
        "split": "train",
        "num_chains": 1,
        "num_points": 32,
        "num_occupancy": 16,
        "labels": True,
        "masks": True,
        "correspondence": True,
    }
    chain = load_dataset("shapewalk", "random", **options).with_format("torch")[0]
    edit = load_dataset("shapewalk", "random", unit="edit", **options).with_format("torch")[3]
    assert chain["occupancy_points"].shape == (11, 16, 3)
    assert chain["moved_points"].shape == (10, 32, 3)
    assert chain["labels"][4].equal(edit["target_labels"])
    assert chain["occupancy"][3].equal(edit["source_occupancy"])
    assert chain["source_masks"][3].equal(edit["source_mask"])
    assert edit["source_mask"].equal(~((edit["moved_points"] - edit["source_points"]).norm(dim=1) < 1e-4))

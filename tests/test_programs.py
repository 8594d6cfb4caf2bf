import json
import pickle

import numpy as np
import pytest
import trimesh

from shapewalk_hf import Shape
from shapewalk_hf.programs.chair import SECTIONS
from shapewalk_hf.programs.parameters import Amount
from shapewalk_hf.programs.program import Values
from shapewalk_hf.programs.registry import categories, get_program
from shapewalk_hf.programs.sampling import PLAIN, random_style, styled_vector
from shapewalk_hf.programs.validity import looks_different

every_category = pytest.mark.parametrize("category", categories())
CHAIR = Shape.default("chair")


@every_category
@pytest.mark.parametrize("seed", range(20))
def test_random_shapes_are_one_standing_solid(category, seed):
    shape = Shape.random(category, seed=seed)
    union = shape.mesh(union=True)
    assert not shape.problems()
    assert all(part.is_volume for part in shape.parts().values())
    assert union.is_volume
    assert sum(body.volume > 1e-9 for body in union.split(repair=False)) == 1
    assert union.bounds[0, 1] == pytest.approx(0, abs=1e-6)


@every_category
def test_defaults_are_valid_and_grids_reach_their_limits(category):
    program = get_program(category)
    assert not Shape.default(category).problems()
    assert len(set(program.names)) == len(program.names)
    for index, parameter in enumerate(program.parameters):
        assert parameter.default_number in parameter.grid, parameter.name
        assert parameter.grid[-1] == parameter.limits[1], parameter.name
        assert all(parent < index for parent, _ in program.conditions[index]), parameter.name


@every_category
def test_every_parameter_changes_something_that_can_be_seen(category):
    program = get_program(category)
    unseen = set(range(len(program.names)))
    for seed in range(400):
        vector = Shape.random(category, seed=seed).to_vector()
        for index in unseen & set(np.flatnonzero(program.existing(vector))):
            for number in program.limits[:2, index]:
                other = program.canonical(np.where(np.arange(len(vector)) == index, number, vector))
                if looks_different(program.build(vector), program.build(other)):
                    unseen.discard(index)
    assert not [program.names[index] for index in unseen]


@every_category
@pytest.mark.parametrize("seed", range(10))
def test_any_amounts_in_range_give_finite_geometry_of_one_topology(category, seed):
    program, rng = get_program(category), np.random.default_rng(seed)
    low, high, _ = program.limits
    base = program.snapped(rng.uniform(low, high))
    for _ in range(30):
        amounts = (low + (high - low) * rng.uniform(-0.3, 1.3, len(low))).clip(low, high)
        shape = Shape.from_vector(category, np.where(program.continuous, amounts, base))
        assert np.isfinite(shape.assembly.vertices).all()
        assert np.array_equal(shape.assembly.faces, program.build(base).faces)
        assert all(isinstance(problem, str) for problem in shape.problems())


@pytest.mark.parametrize(
    ("params", "problem"),
    [
        ({"slat_count": 8, "slat_width": 0.08}, "back/slat_0 runs into back/slat_1"),
        ({"arms": "solid", "arm_spread": -0.165, "arm_width": 0.2}, "arm/side_right runs into arm/side_left"),
        ({"front_leg_inset": 0.2, "rear_leg_inset": 0.2}, "tips over"),
        ({"back_fill": "panel", "back_frame": "none"}, "not joined"),
        ({"arms": "solid", "arm_drop": 0.5}, "through the floor"),
        ({"arms": "post", "has_back": False}, "need a backrest"),
    ],
)
def test_the_checker_names_the_fault(params, problem):
    assert problem in " ".join(CHAIR.replace(**params).problems())


def test_the_default_chair_has_its_stated_parts_and_sizes():
    parts = CHAIR.parts()
    assert {name.split("/")[0] for name in parts} == {"seat", "leg", "back"}
    assert [sum(name.startswith(prefix) for name in parts) for prefix in ("leg/", "back/slat_")] == [4, 4]
    assert np.allclose(parts["seat/board"].bounds, [[-0.22, 0.415, -0.22], [0.22, 0.45, 0.22]])


def test_a_change_inside_another_part_does_not_count_as_visible():
    thick = CHAIR.replace(seat_thickness=0.3, leg_inset=0.1, front_leg_inset=0.1, rear_leg_inset=0.1)
    buried = thick.replace(stretchers="box", stretcher_level=0.9, stretcher_aspect=0.5, seat_softness=1.0)
    assert looks_different(thick.assembly, thick.replace(leg_thickness=0.05).assembly)
    assert not looks_different(buried.assembly, buried.replace(stretcher_thickness=0.026).assembly)


def test_removing_a_part_forgets_its_parameters():
    assert CHAIR.replace(arms="post", arm_height=0.3).replace(arms="none") == CHAIR


def test_a_shape_cannot_be_changed_through_what_it_hands_out():
    shape = Shape.default("chair")
    shape.to_vector()[0] = shape.params["seat_width"] = 1
    shape.mesh().apply_scale(2)
    assert shape == CHAIR
    assert np.array_equal(shape.points(8, seed=0), CHAIR.points(8, seed=0))


@every_category
def test_shapes_survive_vectors_files_and_pickle(category, tmp_path):
    shape = Shape.random(category, seed=3)
    shape.save(tmp_path / "shape.json")
    shape.save(tmp_path / "shape.GLB")
    copies = [
        Shape.from_vector(category, shape.to_vector()),
        Shape.load(tmp_path / "shape.json"),
        pickle.loads(pickle.dumps(shape)),
    ]
    assert {shape, *copies} == {shape}
    assert np.allclose(trimesh.load_mesh(tmp_path / "shape.GLB").bounds, shape.mesh().bounds, atol=1e-6)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_shape_file_saved_by_notepad_loads(encoding, tmp_path):
    path, shape = tmp_path / "chaise été.json", CHAIR.replace(seat_width=0.5)
    shape.save(path)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert Shape.load(path) == shape


def test_a_file_from_a_later_format_is_refused(tmp_path):
    CHAIR.save(path := tmp_path / "shape.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(ValueError, match=r"shape\.json.*Upgrade"):
        Shape.load(path)


def test_outer_points_lie_on_the_union():
    shape = CHAIR.replace(has_cushion=True)
    outer, every = (
        np.abs(trimesh.proximity.closest_point(shape.mesh(union=True), shape.points(300, 0, flag))[1])
        for flag in (True, False)
    )
    assert outer.max() < 1e-4 < 0.01 < every.max()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Shape.default("sofa"), "Unknown category 'sofa'.*chair"),
        (lambda: CHAIR.replace(seat_hieght=0.5), "seat_hieght.*seat_height"),
        (lambda: CHAIR.replace(seat_height=45), "seat_height to 45: use 0.11 to 0.91 m"),
        (lambda: CHAIR.replace(seat_height=float("nan")), "seat_height to nan"),
        (lambda: CHAIR.replace(slat_count=4.5), "whole number from 3 to 8"),
        (lambda: CHAIR.replace(has_back="no"), "True or False"),
        (lambda: CHAIR.replace(base="wheels"), "wheels.*pedestal"),
        (lambda: CHAIR.replace(arm_height=0.3), "only exists when arms is post or loop or solid"),
        (lambda: Shape.from_vector("chair", [1, 2]), "numbers; got shape"),
        (lambda: Shape.from_vector("chair", CHAIR.to_vector() * 100), "seat_width to 44"),
        (lambda: CHAIR.points(0), "n=0"),
        (lambda: CHAIR.save("chair.fbx"), r"chair\.fbx.*\.glb"),
    ],
)
def test_bad_input_names_the_cause_and_what_would_work(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_section_reads_only_what_it_declares_and_lists_the_same_solids_when_reused():
    program, rng = CHAIR.program, np.random.default_rng(0)
    for _ in range(200):
        vector, other = (styled_vector(program, random_style(program, rng), rng) for _ in range(2))
        for changed in (vector, program.toward(vector, rng.choice(len(vector), 3).tolist(), other)):
            values = program.values(changed)
            for section in SECTIONS:
                declared = Values(**{name: getattr(values, name) for name in section.reads})
                assert section(values) == section.solids(declared)


@every_category
def test_without_a_style_each_parameter_is_plain_or_drawn_from_what_is_usual(category):
    def drawn(parameter, place, plainness):
        if plainness > PLAIN and not isinstance(parameter, Amount):
            return parameter.grid[int(place * len(parameter.grid))]
        if plainness > PLAIN and parameter.usual:
            return np.interp(place, (0, 1), parameter.usual)
        return parameter.default_number

    program = get_program(category)
    for seed in range(20):
        draws = np.random.default_rng(seed).random((len(program.names), 2))
        expected = program.snapped(np.array(list(map(drawn, program.parameters, *draws.T, strict=True))))
        assert np.array_equal(styled_vector(program, {}, np.random.default_rng(seed)), expected)

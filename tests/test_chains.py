from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from shapewalk_hf import Shape, load_anchors
from shapewalk_hf.data.chains import CONFIGS, Chains
from shapewalk_hf.data.splits import SPLITS, split_of_chain
from shapewalk_hf.data.walk import Walk
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.programs.registry import categories

every_category = pytest.mark.parametrize("category", categories())


@every_category
@pytest.mark.parametrize("config", CONFIGS)
def test_every_step_is_exact_valid_visible_and_on_the_grid(category, config):
    chains = Chains(config, category, seed=5)
    for chain in map(chains.__getitem__, range(30)):
        shapes = [Shape.from_vector(category, vector) for vector in chain["params"]]
        assert 6 <= len(shapes) == len(set(shapes)) <= 29
        assert not any(shape.problems() for shape in shapes)
        assert all(np.array_equal(vector, chains.program.snapped(vector)) for vector in chain["params"])
        assert np.allclose(chain["params"][0] + chain["edit_vectors"].cumsum(axis=0), chain["params"][1:])
        for (before, after), edit, texts in zip(pairwise(shapes), chain["edits"], chain["instructions"], strict=True):
            assert edit["parameters"] == [name for name, value in before.params.items() if value != after.params[name]]
            assert 1 <= edit["intensity"] <= 9
            assert len(set(texts)) == len(texts) >= 2
            old, new = before.assembly.vertices, after.assembly.vertices
            assert old.shape != new.shape or np.abs(old - new).max() > 1e-3


@every_category
def test_realistic_chains_join_their_anchors_mostly_one_parameter_at_a_time(category):
    chains, anchors = Chains(category=category), {anchor.name: anchor for anchor in load_anchors(category)}
    program, rows = chains.program, [chains[index] for index in range(150)]
    assert np.mean([len(edit["parameters"]) == 1 for row in rows for edit in row["edits"]]) > 0.55
    assert all(anchors[name].split == split_of_chain(row["chain_id"]) for row in rows for name in row["anchors"])
    real = [row for row in rows if not any(row["derived"])]
    assert real
    for row in real:
        start, goal = (anchors[name].shape.to_vector() for name in row["anchors"])
        assert np.array_equal(row["params"][0], start)
        assert np.mean(np.abs(row["params"][-1] - goal) <= 1.01 * program.limits[2] * program.continuous) > 0.9


@every_category
@pytest.mark.parametrize("config", CONFIGS)
def test_splits_share_no_shape(category, config):
    chains, seen = Chains(config, category), {split: set() for split in SPLITS}
    for index in range(60):
        seen[split_of_chain(index)] |= {vector.tobytes() for vector in chains[index]["params"]}
    assert all(a and b and not a & b for a, b in combinations(seen.values(), 2))


@every_category
def test_bundled_anchors_are_credited_and_a_maker_stays_in_one_split(category):
    anchors, splits = load_anchors(category), {}
    for anchor in anchors:
        assert set(anchor.credit) == {"title", "creator", "source", "licence"}
        assert splits.setdefault(anchor.credit["creator"], anchor.split) == anchor.split
    assert set(splits.values()) == set(SPLITS)


@pytest.mark.parametrize(
    ("start", "change"),
    [
        (Shape.default("chair").replace(base="pedestal"), {"star_turn": 0.875}),
        (
            Shape.default("chair").replace(seat_depth=0.26, leg_splay=0.1, front_leg_splay=0.2, front_leg_inset=0.11),
            {"front_leg_inset": 0.3},
        ),
        (Shape.default("vase").replace(base_width=0.24), {"lower_fullness": 1.0}),
    ],
)
def test_a_change_that_its_words_would_misdescribe_is_left_out(start, change):
    program = start.program
    walk, indices = Walk(program, start.to_vector()), [program.index(name) for name in change]
    assert walk.step(indices, start.replace(**change).to_vector()) == "untold"


def test_a_chain_depends_only_on_its_seed_and_number():
    used = Chains()
    used[3]
    assert repr(used[7]) == repr(Chains()[7]) != repr(Chains(seed=1)[7])


def test_random_chains_keep_to_their_options():
    chains = Chains("random", chain_length=4, parameters_per_edit=2, min_intensity=4)
    for chain in map(chains.__getitem__, range(10)):
        edits = [Edit.between(chains.program, *pair) for pair in pairwise(chain["params"])]
        assert [len(edit.changes) for edit in edits] == [2, 2, 2]
        assert min(change.intensity for edit in edits for change in edit.changes) >= 4


def test_random_edits_sample_the_children_that_they_switch_on():
    chains, heights = Chains("random"), set()
    cushion, thickness = map(chains.program.index, ("has_cushion", "cushion_thickness"))
    for chain in map(chains.__getitem__, range(150)):
        heights |= set(chain["params"][1:][chain["edit_vectors"][:, cushion] > 0, thickness])
    assert len(heights) > 1


def test_random_chains_cover_every_parameter_about_evenly():
    chains = Chains("random", "vase")
    edits = [
        Edit.between(chains.program, *pair) for number in range(250) for pair in pairwise(chains[number]["params"])
    ]
    counts = Counter(change.parameter.name for edit in edits for change in edit.changes)
    assert set(counts) == set(chains.program.names)
    assert np.percentile(list(counts.values()), 90) < 2.5 * np.percentile(list(counts.values()), 10)

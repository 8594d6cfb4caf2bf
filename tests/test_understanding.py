from pathlib import Path

import numpy as np
import pytest

from shapewalk_hf import Shape, instructions_between
from shapewalk_hf.data.chains import Chains
from shapewalk_hf.programs.registry import categories, get_program
from shapewalk_hf.understanding.corpus import written_clauses
from shapewalk_hf.understanding.fragments import fragments
from shapewalk_hf.understanding.frames import ATTRIBUTES, FIELDS, SUBJECTS
from shapewalk_hf.understanding.glossary import meanings_of
from shapewalk_hf.understanding.quantities import Quantity, quantity_in
from shapewalk_hf.understanding.spelling import tidied

CHAIR, TABLE, VASE = map(Shape.default, ("chair", "table", "vase"))


def changes(editor, shape, text):
    return {name: value for name, value in editor.edit(shape, text).shape.params.items() if value != shape.params[name]}


@pytest.mark.parametrize(
    ("text", "kind", "value", "absolute"),
    [
        ("up 5cm", "length", 0.05, False),
        ("by 3,5 centimetres", "length", 0.035, False),
        ("to 1,200 mm", "length", 1.2, True),
        ('by 1 1/2"', "length", 0.0381, False),
        ("by 1½ in", "length", 0.0381, False),
        ("half an inch thinner", "length", 0.0127, False),
        ("by two and a half inches", "length", 0.0635, False),
        ("to 2 ft 6 in", "length", 0.762, True),
        ("to 1m50", "length", 1.5, True),
        ("by a metre and a half", "length", 1.5, False),
        ("by 1 yard", "length", 0.9144, False),
        ("a foot longer", "length", 0.3048, False),
        ("from 45 cm to fifty-five cm", "length", 0.55, True),
        ("twenty five per cent wider", "share", 0.25, False),
        ("a quarter deeper", "share", 0.25, False),
        ("cut it by half", "share", 0.5, False),
        ("to 80% of its height", "factor", 0.8, False),
        ("twice as thick", "factor", 2, False),
        ("1.5x wider", "factor", 1.5, False),
        ("by 10°", "angle", 10, False),
        ("this one has six slats instead of four", "number", 6, False),
    ],
)
def test_amounts_are_read_as_people_write_them(text, kind, value, absolute):
    (fragment,) = fragments(tidied(text))
    assert quantity_in(fragment.text) == Quantity(kind, pytest.approx(value), absolute)


@pytest.mark.parametrize("text", ["add a foot", "add a third handle", "the one with thinner legs"])
def test_what_only_looks_like_a_measure_is_none(text):
    assert quantity_in(tidied(text)) is None


@pytest.mark.parametrize("category", categories())
def test_the_glossary_names_real_subjects_attributes_and_parameters(category):
    meanings, program = meanings_of(category), get_program(category)
    assert set(meanings.subjects) <= set(SUBJECTS)
    for subject in meanings.subjects:
        for attribute in meanings.attributes(subject):
            assert attribute in ATTRIBUTES
            assert all(
                program.continuous[program.index(name.lstrip("-"))]
                for name in meanings.dial(subject, attribute).names.split()
            )
    for feature in meanings.features.values():
        program.with_values(program.defaults, {**feature.on, **(feature.off or {})})
        assert feature.count in ("", *program.names)


def test_the_corpus_and_the_bundled_reader_have_the_current_labels(editor):
    assert all(
        label in field for frame in written_clauses().values() for label, field in zip(frame, FIELDS, strict=True)
    )
    assert editor.reader.labels == [list(field) for field in FIELDS]


@pytest.mark.parametrize(
    ("shape", "text", "expected"),
    [
        (CHAIR, "Lift the seat 3 inches", {"seat_height": 0.5262}),
        (CHAIR, "the seat should be 52cm wide", {"seat_width": 0.52}),
        (CHAIR, "It's too low to sit on, so bring the seat up by 4 cm.", {"seat_height": 0.49}),
        (CHAIR, "the seat is too shallow; deepen it by a quarter", {"seat_depth": 0.55}),
        (CHAIR, "make the seat 2 cm wider and 3 cm deeper", {"seat_width": 0.46, "seat_depth": 0.47}),
        (CHAIR, "legs twice as thick", {"leg_thickness": 0.072}),
        (CHAIR, "one slat fewer", {"slat_count": 3}),
        (CHAIR, "add arms and a cushion", {"arms": "post", "has_cushion": True}),
        (CHAIR, "add arms and raise them by 2 cm", {"arms": "post", "arm_height": 0.24}),
        (CHAIR, "recline the bakcrest another 9 degrees", {"back_lean": 15.0}),
        (CHAIR, "raise the seat 5 cm but keep the overall height the same", {"seat_height": 0.5, "back_height": 0.39}),
        (CHAIR, "set seat_taper to 0.2", {"seat_taper": 0.2}),
        (TABLE, "I need it 30 cm longer so that six can sit at it", {"top_width": 1.5}),
        (
            TABLE,
            "make it 180 cm long, 90 cm wide and 70 cm high",
            {"top_width": 1.8, "top_depth": 0.9, "top_height": 0.7},
        ),
        (TABLE, "make it 140 x 60 cm", {"top_width": 1.4, "top_depth": 0.6}),
        (
            TABLE,
            "make it round, 1 m in diameter",
            {"top_width": 1, "top_depth": 1, "top_roundness": 1, "top_front_roundness": 1},
        ),
        (TABLE, "add two drawers on the left", {"drawers": "left"}),
        (CHAIR, "make the seat wider and deeper by 5 cm", {"seat_width": 0.49, "seat_depth": 0.49}),
        (CHAIR, "make the seat 10% wider and deeper", {"seat_width": 0.484, "seat_depth": 0.484}),
        (CHAIR, "widen the seat by 2 cm on each side", {"seat_width": 0.48}),
        (CHAIR, "recline it 10 degrees", {"back_lean": 16.0}),
        (CHAIR, "the seat is 45 cm high, make it 50 cm", {"seat_height": 0.5}),
        (CHAIR.replace(slat_count=6), "remove every other slat", {"slat_count": 3}),
        (CHAIR.replace(back_fill="rails"), "one more slat", {"rail_count": 3}),
        (CHAIR.replace(arms="loop"), "remove the backrest", {"has_back": False, "arms": "none"}),
        (
            CHAIR.replace(stretchers="h"),
            "thicken the legs and stretchers by 50%",
            {"leg_thickness": 0.054, "stretcher_thickness": 0.027},
        ),
        (
            CHAIR.replace(arms="post", stretchers="h"),
            "remove the arms and stretchers",
            {"arms": "none", "stretchers": "none"},
        ),
        (TABLE, "make it 50 cm wider", {"top_width": TABLE.params["top_width"] + 0.5}),
        (TABLE, "make it 90 cm on each side", {"top_width": 0.9, "top_depth": 0.9}),
        (TABLE, "table height 80 cm", {"top_height": 0.8}),
        (VASE, "stick a handle on", {"handle_count": 1}),
        (VASE.replace(handle_count=3), "remove a handle", {"handle_count": 2}),
    ],
)
def test_an_instruction_changes_just_what_it_says(editor, shape, text, expected):
    assert changes(editor, shape, text) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("shape", [CHAIR, TABLE, VASE, CHAIR.replace(arms="solid", leg_splay=0.1)], ids=repr)
@pytest.mark.parametrize(("word", "axis"), [("wider", 0), ("taller", 1)])
def test_an_exact_size_is_that_of_the_whole_object(editor, shape, word, axis):
    ratios = editor.edit(shape, f"make it 15% {word}").shape.mesh().extents / shape.mesh().extents
    assert ratios[axis] == pytest.approx(1.15, abs=1e-3)
    assert ratios[1 - axis] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "text", ["make everything thicker except the legs", "make it taller but keep the legs the same"]
)
def test_a_change_of_the_whole_spares_what_is_to_stay(editor, text):
    changed = changes(editor, CHAIR, text)
    assert changed
    assert not {"leg_thickness", "seat_height"} & changed.keys()


def test_what_a_new_part_was_given_is_said_back(editor):
    assert editor.edit(TABLE, "add two shelves").steps[0].understood == "add a shelf, 2 shelves"


def test_words_of_degree_are_in_order_and_opposites_cancel(editor):
    sizes = [changes(editor, CHAIR, f"the legs could be {how} fatter")["leg_thickness"] for how in ("a tad", "", "way")]
    assert 0.036 < sizes[0] < sizes[1] < sizes[2] < 0.08
    back = editor.edit(CHAIR, ["thicken the legs", "slim down the legs"])
    assert np.allclose(back.shape.to_vector(), CHAIR.to_vector(), atol=1e-11)
    assert back.steps[0].understood == "leg thickness 3.6 -> 4.8 cm"


@pytest.mark.parametrize(
    ("shape", "text", "message"),
    [
        (CHAIR, "make it out of marble", "not a change of shape.*Try '"),
        (CHAIR, "widen the seat and dye it green", "dye it green"),
        (CHAIR, "lengthen the arms", "no armrest length.*'add armrests on posts' first"),
        (CHAIR, "shorten the left front leg", "on its own"),
        (CHAIR, "raise the seat by 2 metres", "245 cm. It can be 11 to 91 cm"),
        (CHAIR, "raise the seat to 30 cm", "45 cm now"),
        (CHAIR, "raise the seat by 5", "such as '5 cm'"),
        (CHAIR, "give it twelve slats", "3 to 8"),
        (CHAIR, "don't make it any wider", "no change"),
        (CHAIR, "give it a backrest", "already"),
        (CHAIR.replace(arms="solid"), "add armrests", "already"),
        (CHAIR.replace(stretchers="h"), "remove one stretcher", "together|fixed"),
        (CHAIR, "shorten two legs", "all together|on its own"),
        (CHAIR, "make it wider without changing the seat", "what is to stay"),
        (CHAIR, "make the seat as wide as it is deep", "Give an amount"),
        (CHAIR, "make the seat wider at the front", "all over"),
        (TABLE.replace(top_height=0.9), "make it twice as big", "limit|It can be"),
        (TABLE, "add a glass shelf", "materials|not a change of shape"),
        (TABLE, "stick some armrests on", "a table has no arms"),
        (TABLE, "make it 150 wide", "as a length"),
        (VASE, "", "some words"),
    ],
)
def test_a_refusal_says_why_and_what_would_work(editor, shape, text, message):
    with pytest.raises(ValueError, match=message):
        editor.edit(shape, text)


@pytest.mark.parametrize("category", categories())
def test_the_datasets_own_wordings_change_the_right_parameter_the_right_way(editor, category):
    outcomes = []
    for chain in map(Chains("random", category, seed=3).__getitem__, range(9, 90, 10)):
        for vector, step, texts, edit in zip(
            chain["params"], chain["edit_vectors"], chain["instructions"], chain["edits"], strict=False
        ):
            shape = Shape.from_vector(category, vector)
            index = shape.program.index(edit["parameters"][0])
            outcomes += [
                np.sign(editor.edit(shape, text, strict=False).shape.to_vector() - vector)[index]
                == np.sign(step[index])
                for text in texts
            ]
    assert np.mean(outcomes) > 0.95


@pytest.mark.parametrize("category", categories())
@pytest.mark.parametrize("seed", range(4))
def test_the_instructions_between_two_shapes_lead_from_one_to_the_other(editor, category, seed):
    start, goal = (Shape.random(category, seed=2 * seed + offset) for offset in (0, 1))
    assert np.allclose(
        editor.edit(start, instructions_between(start, goal)).shape.to_vector(), goal.to_vector(), atol=1e-5
    )


def test_any_string_gives_a_valid_edit_or_a_refusal(editor):
    rng = np.random.default_rng(0)
    words = [
        *(Path(__file__).parent / "data/sentences_development.tsv").read_text().split(),
        "0",
        "1e9",
        "-3",
        "%",
        "\0",
        "é",
        "½",
    ]
    for _ in range(300):
        shape = Shape.random(rng.choice(categories()), seed=rng.integers(50))
        result = editor.edit(shape, " ".join(rng.choice(words, rng.integers(1, 9))), strict=False)
        assert (result.shape != shape) == result.steps[0].applied
        assert not result.shape.problems()
        assert result.steps[0].applied or result.steps[0].error.startswith(("Cannot follow", "An instruction"))

import json
import random

import numpy as np
import pytest

from shapewalk_hf import Shape
from shapewalk_hf.data.chains import Chains
from shapewalk_hf.language.clauses import clauses
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.language.faithfulness import faithful_wording, probe
from shapewalk_hf.language.instructions import PARAPHRASES, instructions
from shapewalk_hf.language.phrasebook import phrasebook
from shapewalk_hf.language.templates import ADVERB, every_change, templates
from shapewalk_hf.programs.registry import categories, get_program

CHAIR = Shape.default("chair")
BOOK = phrasebook(CHAIR.program)


def edit_of(before=CHAIR, **params):
    return Edit.between(CHAIR.program, before.to_vector(), before.replace(**params).to_vector())


def said(edit):
    return {
        text for seed in range(60) for text in instructions(CHAIR.program, edit, random.Random(seed), held_out=True)
    }


@pytest.mark.parametrize(
    ("params", "text", "direction", "intensity"),
    [
        ({"seat_height": 0.47}, "Increase the seat height very slightly.", "increase", 1),
        ({"seat_roundness": 1.0}, "Increase the seat roundness drastically.", "increase", 9),
        ({"slat_count": 3}, "Decrease the number of slats to 3.", "decrease", 3),
        ({"arms": "loop", "arm_height": 0.3}, "Add loop armrests.", "add", 9),
        ({"has_back": False}, "Remove the backrest.", "remove", 9),
        ({"base": "pedestal"}, "Change to a pedestal base.", "replace", 9),
        (
            {"seat_width": 0.5, "seat_depth": 0.38},
            "Increase the seat width somewhat and decrease the seat depth somewhat.",
            "mixed",
            3,
        ),
    ],
)
def test_the_first_instruction_follows_the_rule(params, text, direction, intensity):
    edit = edit_of(**params)
    assert next(iter(instructions(CHAIR.program, edit, random.Random(0)))) == text
    assert (edit.record()["direction"], edit.record()["intensity"]) == (direction, intensity)
    assert set(edit.parameters) == set(params)


def test_an_inverted_noun_takes_the_opposite_verb():
    texts = said(edit_of(leg_curve=0.06))
    assert any(text.startswith("Decrease the leg straightness") for text in texts)
    assert not any(text.startswith(("Increase the leg straightness", "Decrease the leg curvature")) for text in texts)


def test_a_single_part_is_told_in_the_singular():
    texts = said(edit_of(CHAIR.replace(leg_count=3), rear_leg_inset=0.08))
    assert any("the back leg " in text for text in texts)
    assert not any("legs" in text for text in texts)


def test_counts_are_told_as_totals_and_as_differences():
    assert {"Use six slats.", "Add two more slats."} <= said(edit_of(slat_count=6))


@pytest.mark.parametrize("category", categories())
@pytest.mark.parametrize("config", ["realistic", "random"])
def test_no_clause_stands_for_two_different_changes(category, config):
    chains, meanings = Chains(config, category), {}
    book = phrasebook(chains.program)
    for chain in map(chains.__getitem__, range(40)):
        for before, after, texts in zip(chain["params"], chain["params"][1:], chain["instructions"], strict=False):
            changes = Edit.between(chains.program, before, after).changes
            for text in texts:
                assert len(clauses(book.reword(text))) == len(changes), text
            if len(changes) == 1:
                for text in texts:
                    meanings.setdefault(book.reword(text), set()).add(changes[0].parameter.name)
    assert not {text: names for text, names in meanings.items() if len(names) > 1}


@pytest.mark.parametrize(
    ("params", "word", "measure"),
    [
        ({"seat_height": 0.55}, "higher", lambda parts: parts["seat/board"].bounds[1, 1]),
        ({"leg_thickness": 0.06}, "thicker", lambda parts: parts["leg/front_left"].volume),
        ({"back_lean": 21.0}, "more reclined", lambda parts: -parts["back/top_rail"].centroid[2]),
        ({"back_flare": 0.3}, "wider at the top", lambda parts: parts["back/top_rail"].extents[0]),
        ({"seat_tilt": 9.0}, "backwards", lambda parts: np.polyfit(*parts["seat/board"].vertices[:, [2, 1]].T, 1)[0]),
        ({"front_leg_inset": 0.08}, "backwards", lambda parts: -parts["leg/front_left"].centroid[2]),
    ],
)
def test_the_geometry_does_what_the_words_say(params, word, measure):
    assert any(word in text for text in said(edit_of(**params)))
    assert measure(CHAIR.replace(**params).parts()) > measure(CHAIR.parts()) + 1e-4


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("  RAISE the\tseat!", "raise the seat"),
        ("thicker legs, please", "make the legs thicker"),
        ("make the back much taller and add wheels", "make the back much taller, add wheels"),
        ("raise the seat much", "raise the seat a lot"),
        ("raise the front and back stretchers", "raise the front and back stretchers"),
    ],
)
def test_the_phrasebook_forgives_case_fillers_and_order(typed, understood):
    assert BOOK.reword(typed) == understood


@pytest.mark.parametrize(
    "text", ["", "...", "paint it red", "do not raise the seat", "raise the seat by 5 cm", "the seat", "x" * 3000]
)
def test_the_phrasebook_refuses_what_it_does_not_know(text):
    with pytest.raises(ValueError, match=r"such as|try"):
        BOOK.reword(text)


@pytest.mark.parametrize(
    ("template", "paraphrase", "wording"),
    [
        (
            "increase the seat height {after}",
            "Increase the height of the seat a little.",
            "increase the height of the seat {after}",
        ),
        ("increase the seat height {after}", "Slightly boost the seat height.", "{within} boost the seat height"),
        ("make the legs {before} thinner", "The legs must be a bit slimmer.", "the legs must be {before} slimmer"),
        ("use six slats", "Use 6 slats.", "use 6 slats"),
        ("make the legs {before} thicker", "Make the arms slightly thicker.", None),
        ("make the legs {before} thicker", "Make the legs slightly thinner.", None),
        ("make the legs {before} thicker", "Make the legs much thicker.", None),
        ("make the legs {before} thicker", "Make the legs thicker.", None),
        ("make the legs {before} thicker", "Do not make the legs slightly thicker.", None),
        ("use six slats", "Use seven slats.", None),
        ("change to loop armrests", "Change the loop armrests.", None),
        ("add a ring stretcher", "Add a stretcher ring.", None),
        ("add a seat cushion", "Add a seat cushion and a pillow.", None),
    ],
)
def test_a_paraphrase_must_keep_part_direction_count_and_strength(template, paraphrase, wording):
    assert faithful_wording(template, paraphrase) == wording


def test_the_bank_is_faithful_and_belongs_to_current_templates():
    bank = json.loads(PARAPHRASES.read_text())["paraphrases"]
    current = {
        text for name in categories() for change in every_change(get_program(name)) for text in templates(change)
    }
    assert len(bank) > 100
    assert set(bank) <= current
    assert all(
        faithful_wording(template, probe(found)) == found for template, founds in bank.items() for found in founds
    )


def test_held_out_wordings_are_tested_on_but_never_trained_on():
    def bare(text):
        return {" ".join(ADVERB.sub("", clause).split()) for clause in clauses(text)}

    chains = Chains()
    train, test = (
        [chains[number] for number in numbers] for numbers in ([n for n in range(150) if n % 10 < 8], range(9, 200, 10))
    )
    trained = {clause for chain in train for texts in chain["instructions"] for text in texts for clause in bare(text)}
    unseen = [
        text
        for chain in test
        for step in zip(chain["instructions"], chain["held_out"], strict=True)
        for text, flag in zip(*step, strict=True)
        if flag
    ]
    assert not any(flag for chain in train for flags in chain["held_out"] for flag in flags)
    assert len(unseen) > 50
    assert not [text for text in unseen if bare(text) <= trained]

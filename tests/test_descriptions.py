import random
from pathlib import Path

import numpy as np
import pytest
import trimesh
from datasets import load_dataset
from typer.testing import CliRunner

from shapewalk_hf import Glossaries, Shape, create, text_graph
from shapewalk_hf.cli.main import app
from shapewalk_hf.data.captions import Captions, coloured_shape
from shapewalk_hf.description import english
from shapewalk_hf.description.colours import PALETTE, face_colours
from shapewalk_hf.evaluation.attributes import COARSE, measured
from shapewalk_hf.evaluation.creation import evaluate_creation, read_cases
from shapewalk_hf.geometry.files import Surface

HELD_OUT = Path(__file__).parent / "data" / "descriptions_held_out.tsv"


def test_the_supplements_example():
    graph = text_graph("the table is round and has 3 legs. the table is rotating")
    assert [node.lemma for node in graph.nodes] == ["table", "leg"] and graph.relations == [(0, "have", 1)]
    assert graph["table"].attributes == ["round", "rotating"] and graph["leg"].count == 3
    assert np.asarray(graph.picture()).std() > 5


@pytest.mark.parametrize(
    ("description", "summary"),
    [
        ("A chair with four legs. They are thin, and it is RED!", "chair (red); 4 x leg (thin)"),
        ("chair the seat is blue legs are black", "chair; seat (blue); leg (black)"),
        ("ronud tabel", "table (round)"),
        ("stool, tall, no back or arms", "stool (tall); no back; no arm"),
        ("the desk doesn't have drawers and is not very tall", "desk (not tall); no drawer"),
        ("red high-back armless chair", "chair (red); back (high); no arm"),
        ("a chair with arms. the armrests are padded", "chair; arm (padded)"),
        ("a square table, 80 cm on each side", "table (square, 80 cm)"),
        ("a chair with a seat 30cm off the floor", "chair; seat (30 cm high)"),
        ("a table 3 feet on a side", "table (3 ft)"),
        ("a desk with two drawers on each side", "desk; 4 x drawer"),
        ("a chair to go with my round blue table", "chair"),
        ("a table 120cm wide", "table (120 cm wide)"),
    ],
)
def test_captions_are_read_as_people_type_them(description, summary):
    assert text_graph(description).summary() == summary


def test_parts_are_related_to_each_other():
    graph = text_graph("a table with a shelf between the legs")
    assert [(graph.nodes[head].lemma, name, graph.nodes[tail].lemma) for head, name, tail in graph.relations][:2] == [
        ("table", "have", "shelf"),
        ("shelf", "between", "leg"),
    ]


def test_glossaries_are_rebuilt_from_the_words_that_a_corpus_has_more_than_ten_times(tmp_path):
    corpus = ["The lamp has a wide shade for the bedroom."] * 11 + ["The lamp has a long cord."] * 10
    Glossaries.from_corpus(corpus).save(tmp_path / "lamps.json")
    glossaries = Glossaries.load(tmp_path / "lamps.json")
    assert [list(words) for words in (glossaries.roots, glossaries.parts, glossaries.common)] == [
        ["lamp"],
        ["shade"],
        ["bedroom"],
    ]
    assert glossaries.adjectives == {"wide": "width more"} and "have" in glossaries.relations
    assert text_graph("a lamp with two wide shades", glossaries).summary() == "lamp; 2 x shade (wide)"


def test_a_missing_model_is_an_error_with_the_install_command(monkeypatch):
    monkeypatch.setattr(english, "MODEL", "en_absent")
    with pytest.raises(OSError, match="python -m spacy download en_absent"):
        english.english.__wrapped__()


def test_captions_are_varied_and_true_of_the_geometry():
    rows = load_dataset("shapewalk", "captions", split="train", num_chains=150, num_points=16)
    assert set(rows["category"]) == {"chair", "table"} and np.shape(rows[0]["point_colours"]) == (16, 3)
    assert len({text for texts in rows["captions"] for text in texts}) > 0.97 * 3 * len(rows)
    agreed = []
    for row in rows:
        shape, colours = coloured_shape(row)
        assert not shape.problems() and all(set(stated) <= set(row["facts"]) for stated in row["stated"])
        on_mesh = measured(
            Surface(shape.assembly.vertices, shape.assembly.faces), face_colours(shape.assembly, colours)
        )
        keys = ("category", *COARSE[: 3 + (len(colours) == 1)])
        agreed += [fact in on_mesh for fact in row["facts"] if fact.partition("=")[0] in keys]
    assert np.mean(agreed) > 0.93


def test_captions_stream_export_and_refuse_the_options_of_chains(tmp_path):
    streamed = next(
        iter(load_dataset("shapewalk", "captions", split="test", streaming=True, category="table", meshes=True))
    )
    assert streamed["captions"] == Captions("table")[9]["captions"] and len(streamed["mesh"].geometry) > 1
    assert (
        CliRunner().invoke(app, ["generate", "--config", "captions", "-n", "20", "-o", str(tmp_path / "out")]).exit_code
        == 0
    )
    assert load_dataset(str(tmp_path / "out"))["test"][0]["captions"] == Captions()[9]["captions"]
    with pytest.raises(ValueError, match="for chains"):
        load_dataset("shapewalk", "captions", unit="edit")


def test_the_programs_meet_the_attributes_of_descriptions_written_apart():
    scores = evaluate_creation(["programs"], read_cases(HELD_OUT))["programs"]
    assert scores["stated"] >= 0.9 and scores["coarse"] >= 0.9 and scores["category"] >= 0.95


def test_exact_sizes_are_met_and_what_cannot_be_is_named():
    made = create("a glass table 150 cm long and 60 cm high with 4 legs, wheels and a headrest")
    assert made.shape.mesh().extents[:2] == pytest.approx([1.5, 0.6])
    assert sorted(made.unused) == ["glass", "headrest", "wheel"]
    assert create("a table with 9 legs, 40 m wide").unused == ("9 legs", "40 m wide")


@pytest.mark.parametrize("description", ["a purple dragon", "a vase", "", "   ", "123", None, "chair " * 400])
def test_what_is_no_description_of_a_chair_or_table_is_refused(description):
    with pytest.raises(ValueError, match="table"):
        create(description)


def test_any_string_of_known_words_gives_a_valid_shape():
    rng = random.Random(0)
    words = [
        word
        for row in read_cases(HELD_OUT.with_name("descriptions_development.tsv"))
        for word in row.description.split()
    ]
    for _ in range(60):
        assert not create(
            " ".join([rng.choice(["chair", "table"]), *rng.choices(words, k=rng.randint(1, 20))])
        ).shape.problems()


def test_a_created_shape_is_edited_further_and_keeps_its_colours(editor):
    made = create("a red chair with black legs")
    edited = editor.edit(made, "raise the seat by 5 cm")
    assert edited.shape.params["seat_height"] == pytest.approx(made.shape.params["seat_height"] + 0.05)
    assert {mesh.visual.material.name for mesh in edited.scene.geometry.values()} == {"red", "black"}


def test_the_command_writes_the_shape_and_says_what_it_could_not_use(tmp_path):
    for name in ("table.glb", "table.obj", "table.json"):
        done = CliRunner().invoke(
            app, ["create", "a fancy low round table with three legs", "-o", str(tmp_path / name)]
        )
        assert done.exit_code == 0 and "Not used: fancy" in done.output
    assert Shape.load(tmp_path / "table.json").params["leg_count"] == 3
    width, height, depth = trimesh.load_scene(tmp_path / "table.glb").extents
    assert width == pytest.approx(depth, abs=0.01) and height < 0.5


def test_a_ply_keeps_the_colours(tmp_path):
    create("a blue table with red legs").save(tmp_path / "table.ply")
    colours = np.unique(trimesh.load(tmp_path / "table.ply").visual.vertex_colors[:, :3], axis=0)
    assert np.allclose(colours, [PALETTE["blue"], PALETTE["red"]], atol=4)

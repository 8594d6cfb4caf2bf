import numpy as np
import pytest

from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.evaluation.outside import evaluate_table
from shapewalk_hf.evaluation.parts import parts_named
from shapewalk_hf.evaluation.tables import EditTable
from shapewalk_hf.training import train_classifier, train_editor

CHAIR = Shape.default("chair")
SHAPES = {"plain": CHAIR, "armed": CHAIR.replace(arms="post"), "tall": CHAIR.replace(back_height=0.8)}
TABLE = "source,instruction,target\nplain.npz,add armrests,armed.npz\nplain.npz,make the backrest taller,tall.npz\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    for name, shape in SHAPES.items():
        np.savez(folder / name, pointcloud=shape.points(4096, seed=0))
    return folder


def table(folder, text, encoding="utf-8"):
    (folder / "edits.csv").write_bytes(text.encode(encoding))
    return EditTable.read(folder / "edits.csv", up="+y", front="+z")


def test_a_table_reads_the_same_as_a_spreadsheet_saves_it(folder):
    saved = TABLE.replace("source", "Source ").replace(",", ";").replace("\n", "\r\n") + ";;\r\n\r\n"
    assert table(folder, saved, "utf-8-sig").rows == table(folder, TABLE).rows


def test_shapetalks_columns_are_understood(folder):
    text = "source_uid,target_uid,utterance_0,utterance_1,source_object_class,changeit_split\n"
    rows = table(folder, text + "plain,tall,it is taller,has a long back,chair,val\nlamp,lamp,thin,,lamp,test\n").rows
    assert [(row.instruction, row.target.name, row.split) for row in rows] == [
        ("it is taller", "tall.npz", "validation"),
        ("has a long back", "tall.npz", "validation"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,instruction\nlost.glb,wider\n", r"row 1 .*lost\.glb"),
        ("shape,words\nplain.npz,wider\n", "needs a 'source'"),
        ("source,instruction\nplain.npz,wider, and taller\n", "in quotes"),
        ("source,instruction,split\nplain.npz,wider,dev\n", "Unknown split"),
        ("", "no rows"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(folder, text, message):
    with pytest.raises(ValueError, match=message):
        table(folder, text)


@pytest.mark.parametrize(
    ("text", "parts"),
    [("thicker back legs", {"leg"}), ("the seat and the slats", {"seat", "back"}), ("more modern", set())],
)
def test_the_parts_that_a_sentence_names(text, parts):
    assert parts_named(text, "chair") == parts


def test_the_true_target_is_local_and_preferred_and_a_blind_change_is_not(folder):
    class Widener:
        def edit(self, source, instruction):
            return source * [1.5, 1, 1]

    found = evaluate_table({"blind": Widener()}, table(folder, TABLE))
    true, blind, untouched = (
        {metric: found.estimate(name, metric).mean for metric in ("gd", "l_gd", "lab")}
        for name in ("the target", "blind", "no edit")
    )
    assert untouched == {"gd": 0, "l_gd": 0, "lab": 0}
    assert true["l_gd"] < 0.5 * true["gd"] and true["l_gd"] < 0.5 * blind["l_gd"]
    assert true["lab"] > max(0.8, blind["lab"])


def test_an_editor_and_a_listener_train_on_a_table_and_take_its_wording(folder, tiny_bert, tmp_path):
    rows = ["plain,loftier,tall", "tall,squatter,plain", "plain,comfier,armed"]
    lines = [f"{row},{split}\n" for row in rows for split in ("train", "validation", "test")]
    edits = table(folder, "source,instruction,target,split\n" + "".join(lines))
    options = ["--preset=tiny", f"--dataset={edits.path}", f"--text_encoder={tiny_bert}", "--up=+y", "--front=+z"]
    train_editor.main([*options, f"--output_dir={tmp_path / 'editor'}"])
    train_classifier.main([*options, f"--output_dir={tmp_path / 'listener'}", "--max_steps=100"])
    assert ShapeEditor.from_pretrained(tmp_path / "editor").edit(CHAIR, "loftier").steps[0].applied
    found = evaluate_table(tmp_path / "editor", edits, tmp_path / "listener")
    assert len(found.sources) == 3 and found.estimate("editor", "refused").mean == 0
    assert found.estimate("the target", "lab").mean > 0.5

import numpy as np
import pytest

from shapewalk_hf import ShapeEditor, evaluate
from shapewalk_hf.cli.evaluate import evaluate as command
from shapewalk_hf.evaluation import markdown
from shapewalk_hf.evaluation.chains import EDITS, chains_hash, frozen_chains
from shapewalk_hf.evaluation.recognition import evaluate_classifier
from shapewalk_hf.evaluation.results import Results, baselines, chain_scores
from shapewalk_hf.evaluation.scoring import chain_points
from shapewalk_hf.evaluation.statistics import estimate
from shapewalk_hf.models.latent_editor.configuration import PAPER_VARIANTS

CHAINS = 3


class Refuser:
    def edit(self, source, instruction):
        raise ValueError("no")


class Stretcher:
    def edit(self, source, instruction):
        source *= 1.05
        return source


@pytest.fixture(scope="module")
def results(latent_editor):
    return evaluate({"mlp": latent_editor, "refuser": Refuser(), "a|b <i>": Stretcher()}, num_chains=CHAINS)


def test_the_frozen_chains_and_their_geometry_never_change():
    chains = frozen_chains()
    assert (len(chains), chains_hash()) == (200, "88b6770b6005d53246b6")
    assert all(len(chain.params) == EDITS + 1 == len(chain.unseen) + 1 for chain in chains)
    sizes = [np.abs(shape.vertices).mean() for chain in chains for shape in chain.assemblies()]
    assert np.mean(sizes) == pytest.approx(0.28230407, rel=1e-6)


def test_the_baselines_are_of_these_chains_and_the_bundled_editor_still_scores_the_same(results):
    shipped = baselines()
    assert {*PAPER_VARIANTS, "shapewalk-mlp", "shapewalk-program"} <= {row.name for row in shipped.rows}
    assert shipped["shapewalk-program"].knows_generator and not shipped["shapewalk-mlp"].knows_generator
    assert results.difference("mlp", shipped, "shapewalk-mlp", "final_l2").mean == pytest.approx(0, abs=0.02)


def test_the_controls_bracket_an_editor(results):
    def error(name):
        return results.estimate(name, "final_cd_real").mean

    assert error("sampling floor") < error("autoencoder's own error") < error("mlp") < error("no edit")
    assert error("mlp") < error("mlp, another chain's words")
    assert results.estimate("autoencoder's own error", "final_cd_rec").mean == 0
    assert results.estimate("mlp, oracle direction", "final_l2").mean < results.estimate("mlp", "final_l2").mean
    assert np.shape(results["mlp"].magnitudes) == (9, 9)


def test_a_refusal_counts_as_no_edit(results):
    assert results["refuser"].refused_share == 1
    assert results["refuser"].scores["final_cd_real"] == results["no edit"].scores["final_cd_real"]


def test_change_outside_the_edited_part_is_measured(results):
    assert results.estimate("no edit", "average_outside").mean == 0
    assert (
        results.estimate("a|b <i>", "average_outside").mean > results.estimate("sampling floor", "average_outside").mean
    )


def test_final_and_average_errors_are_of_each_length():
    scores = chain_scores({"l2": np.arange(1.0, EDITS + 1)})
    assert scores == {"final_l2": [10, 15, 20], "average_l2": [5.5, 8, 10.5]}


def test_intervals_are_over_anchors_and_not_chains():
    values = np.repeat([1.0, 2.0, 3.0, 4.0], 50)
    by_anchor, by_chain = estimate(values, values), estimate(values, range(200))
    assert by_anchor.mean == by_chain.mean == 2.5
    assert by_anchor.high - by_anchor.low > 4 * (by_chain.high - by_chain.low)


def test_results_load_as_saved_and_names_stay_text(results, tmp_path):
    results.save(tmp_path / "results.json")
    assert Results.load(tmp_path / "results.json") == results
    assert r"| a\|b \<i\> |" in markdown.page(results, baselines())


def test_latent_errors_of_other_autoencoders_are_not_compared(results):
    other = Results(**vars(results) | {"autoencoder_hash": "other"})
    assert results.difference("mlp", other, "mlp", "final_cd_real").mean == 0
    with pytest.raises(ValueError, match="another autoencoder"):
        results.difference("mlp", other, "mlp", "final_l2")


def test_a_folder_of_true_shapes_scores_at_the_floor_and_missing_files_are_refusals(tmp_path):
    command(tmp_path / "mine", num_chains=2, inputs=True)
    first, second = frozen_chains(2)
    assert (tmp_path / f"mine/{second.chain_id}/instructions.txt").read_text().splitlines() == second.instructions
    for step, points in enumerate(chain_points(first, 5).points[1:], 1):
        np.save(tmp_path / f"mine/{first.chain_id}/{step}.npy", points)
    command(tmp_path / "report", [str(tmp_path / "mine")], num_chains=2)
    found = Results.load(tmp_path / "report/results.json")
    ours, floor, untouched = (found[name].values("final_cd_real") for name in ("mine", "sampling floor", "no edit"))
    assert ours == pytest.approx([floor[0], untouched[1]], rel=0.1)
    assert found["mine"].refusals == [0, EDITS]
    assert {path.name for path in (tmp_path / "report").iterdir()} == {"results.json", "results.md", "errors.png"}
    with pytest.raises(FileExistsError):
        command(tmp_path / "report", [str(tmp_path / "mine")])


@pytest.mark.parametrize(
    ("editors", "message"), [(object(), "needs a method"), ([], "at least one"), ("mlp", "Unknown")]
)
def test_what_cannot_be_evaluated_is_refused(editors, message):
    with pytest.raises(ValueError, match=message):
        evaluate(editors)


def test_two_processes_give_what_one_does(results, launch, tmp_path):
    arguments = ["evaluate", "shapewalk-mlp", "-n", CHAINS, "-o", tmp_path / "report"]
    done = launch("shapewalk_hf/__main__.py", *arguments, processes=2)
    assert done.returncode == 0, done.stderr
    shared = Results.load(tmp_path / "report/results.json")
    assert shared["shapewalk-mlp"].values("final_l2") == pytest.approx(results["mlp"].values("final_l2"), rel=0.01)
    assert np.sum(shared["shapewalk-mlp"].magnitudes) == np.sum(results["mlp"].magnitudes)


def test_the_bundled_classifier_tells_source_from_target():
    found = evaluate_classifier(num_chains=10)
    assert found.accuracy["realistic"] > 0.9 and found.accuracy["random"] > 0.75
    assert sum(entry["edits"] for entry in found.parameters.values()) == found.edits["random"] == 100


def test_a_saved_pipeline_is_evaluated_without_rows_for_wordings_that_it_never_meets(tmp_path):
    editor = ShapeEditor.from_pretrained("shapewalk-diffusion")
    editor.model.scheduler.register_to_config(num_inference_steps=1)
    editor.save_pretrained(tmp_path / "mine")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(editor), "decode", lambda self, latent: latent[:, :3].numpy())  # Meshing is slow.
        rows = evaluate(tmp_path / "mine", num_chains=2).rows
    assert [row.condition for row in rows if row.editor == "mine"] == ["", "another chain's words"]

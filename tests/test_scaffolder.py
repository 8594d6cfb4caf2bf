import json
import string
from pathlib import Path

import numpy as np
import pytest
import torch
import trimesh
from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPProcessor, CLIPTokenizer
from typer.testing import CliRunner

from shapewalk_hf import Shape, ShapeScaffolder, create
from shapewalk_hf.cli.main import app
from shapewalk_hf.evaluation.clip import ClipScorer
from shapewalk_hf.evaluation.creation import evaluate_creation, read_cases
from shapewalk_hf.evaluation.fid import cloud_of, frechet_distance, trained_classifier
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.training import train_scaffolder


@pytest.fixture(scope="module")
def scaffolder():
    return ShapeScaffolder.from_pretrained("shapewalk-scaffolder")


def test_the_network_meets_coarse_attributes_of_descriptions_written_apart():
    cases = read_cases(Path(__file__).parent / "data" / "descriptions_held_out.tsv")[:24]
    (scores,) = evaluate_creation(["shapewalk-scaffolder"], cases).values()
    assert scores["category"] >= 0.9 and scores["coarse"] >= 0.75


def test_the_parts_of_each_level_divide_the_shape(scaffolder):
    made = scaffolder.create("a fancy green chair with arms")
    assert made.unused == ("fancy",) and made.mesh.is_watertight
    halves = made.parts(1)
    assert len(halves) == 2 and sum(part.volume for part in halves.values()) == pytest.approx(
        made.mesh.volume, rel=0.15
    )
    assert np.array_equal(made.face_parts(3) // 2, made.face_parts(2)) and len(set(made.face_parts(3))) >= 5
    assert made.hierarchy_picture(100).width == 400


def test_parts_of_two_shapes_mix(scaffolder):
    red, blue = scaffolder.create_batch(["a red chair", "a blue chair with arms"])
    mixed = red.mixed(blue, [0], level=1)
    assert torch.equal(mixed.leaves, torch.cat([blue.leaves[:4], red.leaves[4:]]))
    assert {"red", "blue"} <= set(mixed.scene.geometry)


def test_a_seed_draws_other_readings(scaffolder):
    extents = {tuple(scaffolder.create("a table", seed).extents.round(3)) for seed in range(6)}
    assert len(extents) > 1 and np.array_equal(*(scaffolder.create("a table", 3).extents for _ in range(2)))


def test_the_command_uses_the_network(tmp_path):
    options = [
        "--model",
        "shapewalk-scaffolder",
        "-o",
        str(tmp_path / "table.glb"),
        "--picture",
        str(tmp_path / "a.png"),
    ]
    assert CliRunner().invoke(app, ["create", "a low round red table", *options]).exit_code == 0
    scene = trimesh.load_scene(tmp_path / "table.glb")
    assert "red" in scene.geometry and scene.extents[1] < 0.56


@pytest.mark.parametrize("switch", ["--refiner", "--no-refiner", "--no-hierarchical", "--attention=word"])
def test_each_ablation_learns_and_opens(switch, tmp_path):
    train_scaffolder.main(["--preset=tiny", switch, f"--output_dir={tmp_path}"])
    history = json.loads((tmp_path / "training.json").read_text())["history"]
    assert history[-1][1] < history[0][1]
    assert ShapeScaffolder.from_pretrained(tmp_path).create("a red table").leaves.isfinite().all()


def test_the_frechet_distance_of_gaussians():
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 1, (20_000, 2)), rng.normal([3, 0], 2, (20_000, 2))
    assert frechet_distance(first, second) == pytest.approx(3**2 + 2 * (2 - 1) ** 2, rel=0.03)


def test_chairs_are_nearer_to_chairs_than_to_tables():
    def features(category, seeds):
        shapes = [Shape.random(category, seed).assembly for seed in seeds]
        return trained_classifier(40).features([cloud_of(Surface(shape.vertices, shape.faces)) for shape in shapes])

    chairs = features("chair", range(60))
    assert 2 * frechet_distance(chairs, features("chair", range(60, 120))) < frechet_distance(
        chairs, features("table", range(60))
    )


def test_the_clip_score_loads_a_model_and_sees_18_views(tmp_path):
    tokens = [
        *string.ascii_lowercase,
        *(f"{letter}</w>" for letter in string.ascii_lowercase),
        "<|startoftext|>",
        "<|endoftext|>",
    ]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    text = sizes | {"vocab_size": len(tokens), "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53}
    CLIPModel(CLIPConfig(text_config=text, vision_config=sizes, projection_dim=4)).save_pretrained(tmp_path)
    tokenizer = CLIPTokenizer(
        vocab={token: index for index, token in enumerate(tokens)}, merges=[], model_max_length=77
    )
    CLIPProcessor(CLIPImageProcessor(), tokenizer).save_pretrained(tmp_path)
    scorer, made, views = ClipScorer(str(tmp_path)), create("a red table"), []
    scorer.model.vision_model.register_forward_hook(
        lambda module, inputs, output: views.append(len(output.pooler_output))
    )
    assert -100 <= scorer("a red table " * 30, made.surface, made.face_colours) <= 100 and views == [18]

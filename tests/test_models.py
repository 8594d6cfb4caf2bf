import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.fitting.regression import regressed_vectors
from shapewalk_hf.models import (
    EditClassifier,
    EditClassifierConfig,
    LatentEditorConfig,
    LatentEditorModel,
    Regressor,
    RegressorConfig,
)
from shapewalk_hf.models.base import Dropout
from shapewalk_hf.models.latent_editor.configuration import PAPER_VARIANTS
from shapewalk_hf.models.regressor.edge_conv import EdgeConv
from shapewalk_hf.programs.registry import get_program

TINY = {"encoder_widths": [8, 16], "decoder_widths": [8], "input_points": 32, "output_points": 16}


@pytest.fixture
def model():
    torch.manual_seed(0)
    return LatentEditorModel(LatentEditorConfig(autoencoder=TINY, text_size=4)).eval()


@pytest.mark.parametrize(("variant", "millions"), [("direct-gen", 0.33), ("late-fusion-1024-decoupled", 1.88)])
def test_the_variants_have_the_sizes_in_the_authors_logs(variant, millions):
    model = LatentEditorModel(LatentEditorConfig(**PAPER_VARIANTS[variant]))
    assert (model.num_parameters() - model.autoencoder.num_parameters()) / 1e6 == pytest.approx(millions, abs=0.025)


def test_a_decoupled_edit_is_as_long_as_its_magnitude(model):
    latent, text = torch.randn(5, 16), torch.randn(5, 4)
    magnitude = model.magnitude(torch.cat([latent, text], dim=1))[:, 0]
    assert torch.allclose((model(latent, text).latent - latent).norm(dim=1), magnitude.abs(), atol=1e-6)


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropped = Dropout(0.2)(torch.ones(999, 101))
    assert (dropped == 0).float().mean() == pytest.approx(0.2, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.015)


def test_swapping_the_shapes_flips_the_modulated_classifier():
    model = EditClassifier(EditClassifierConfig(latent_size=8, text_size=4, modulated_blocks=1))
    first, second, text = torch.randn(5, 8), torch.randn(5, 8), torch.randn(5, 4)
    assert torch.allclose(model(first, second, text).logits, -model(second, first, text).logits)


@pytest.mark.parametrize("options", [*PAPER_VARIANTS.values(), {"modulated_blocks": 1}])
def test_a_saved_model_loads_whole_through_the_auto_class(options, tmp_path):
    model = LatentEditorModel(LatentEditorConfig(autoencoder=TINY, text_size=4, **options))
    model.adapt(torch.randn(50, 16), torch.randn(50, 4))
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert type(loaded) is LatentEditorModel
    assert all(torch.equal(value, loaded.state_dict()[name]) for name, value in model.state_dict().items())


@pytest.mark.parametrize("damage", ["cut", "missing", "resized"])
def test_a_damaged_checkpoint_is_an_error_and_never_random_weights(model, damage, tmp_path):
    model.save_pretrained(tmp_path)
    weights, config = tmp_path / "model.safetensors", tmp_path / "config.json"
    if damage == "cut":
        weights.write_bytes(weights.read_bytes()[:2000])
    elif damage == "missing":
        save_file(
            {name: value.clone() for name, value in load_file(weights).items() if name != "direction.0.weight"}, weights
        )
    else:
        config.write_text(json.dumps(json.loads(config.read_text()) | {"text_size": 5}))
    with pytest.raises(ValueError, match=r"model\.safetensors"):
        LatentEditorModel.from_pretrained(tmp_path)


def test_edge_conv_equals_the_maximum_over_explicit_edges():
    layer, points = EdgeConv(3, 8, neighbours=5).eval(), torch.randn(2, 60, 3)
    nearest = torch.cdist(points, points).topk(5, largest=False).indices
    neighbours = points[torch.arange(2)[:, None, None], nearest]
    edges = layer.edge(neighbours - points[:, :, None]) + layer.centre(points)[:, :, None]
    expected = torch.nn.functional.leaky_relu(layer.norm(edges.flatten(0, 2)), 0.2).view_as(edges).amax(dim=2)
    assert torch.allclose(layer(points), expected, atol=1e-5)


@pytest.mark.parametrize("category", ["chair", "table", "vase"])
def test_a_bundled_regressor_reads_shapes_far_better_than_the_default_shape_does(category):
    program, errors = get_program(category), []
    assert Regressor.from_pretrained(f"shapewalk-regressor-{category}").config.parameters.split() == list(program.names)
    for seed in range(12):
        points = Shape.random(category, seed=seed).points(2048, seed=0)
        guesses = (
            Shape(program, vector).points(2048, seed=1)
            for vector in (regressed_vectors(program, points)[0], program.defaults)
        )
        errors.append([chamfer_distance(*map(RegressorConfig().normalised, (guess, points))) for guess in guesses])
    regressed, default = np.mean(errors, axis=0)
    assert regressed < 0.5 * default

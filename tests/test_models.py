import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.fitting.regression import regressed_vectors
from shapewalk_hf.models import (
    LatentEditorConfig,
    LatentEditorModel,
    PointAutoencoder,
    PointAutoencoderConfig,
    Regressor,
    RegressorConfig,
)
from shapewalk_hf.models.chamfer import nearest_squared
from shapewalk_hf.models.regressor.edge_conv import EdgeConv
from shapewalk_hf.programs.registry import get_program

TINY = {"encoder_widths": [8, 16], "decoder_widths": [8], "input_points": 32, "output_points": 16}


@pytest.fixture
def model():
    torch.manual_seed(0)
    return LatentEditorModel(LatentEditorConfig(autoencoder=TINY, text_size=4)).eval()


def test_the_default_autoencoder_has_the_published_size():
    assert PointAutoencoder(PointAutoencoderConfig()).num_parameters() == 6_615_744


def test_encoding_only_the_winners_equals_the_maximum_over_all_points(model):
    encoder, points = model.autoencoder.encoder, torch.randn(3, 200, 3)
    for norm in encoder.norms:
        for values in (norm.weight.data, norm.bias.data, norm.running_mean):
            values.normal_()
    features = points.flatten(0, 1)
    for linear, norm in zip(encoder.linears, encoder.norms, strict=True):
        features = norm(linear(features)).relu()
    dense, sparse = features.unflatten(0, (3, -1)).amax(dim=1), encoder(points)
    assert torch.allclose(sparse, dense, atol=1e-5)
    assert torch.allclose(
        *(torch.autograd.grad(out.sum(), encoder.linears[0].weight)[0] for out in (sparse, dense)), atol=1e-4
    )


def test_the_chamfer_loss_and_its_gradient_agree_with_cdist():
    a, b = torch.randn(2, 70, 3, requires_grad=True), torch.randn(2, 50, 3)
    squared = torch.cdist(a, b).square()
    ours, theirs = nearest_squared(a, b), torch.cat([squared.amin(dim=2), squared.amin(dim=1)], dim=1)
    assert torch.allclose(ours, theirs, atol=1e-5)
    assert torch.allclose(*(torch.autograd.grad(out.sum(), a)[0] for out in (ours, theirs)), atol=1e-4)


def test_an_edit_is_a_unit_direction_times_a_magnitude(model):
    latent = torch.randn(5, 16)
    output = model(latent, torch.randn(5, 4))
    assert torch.allclose(output.direction.norm(dim=1), torch.ones(5))
    assert torch.allclose(output.latent - latent, output.magnitude[:, None] * output.direction, atol=1e-6)


def test_whitened_features_are_uncorrelated(model):
    features = torch.randn(2000, 4) @ torch.randn(4, 4) + 3
    model.whitening.fit(features)
    assert torch.allclose(model.whitening(features).T.cov(), torch.eye(4), atol=0.05)


def test_a_saved_model_loads_whole_through_the_auto_class(model, tmp_path):
    model.whitening.fit(torch.randn(50, 4))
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

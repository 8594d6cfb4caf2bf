from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from transformers import AutoModel

from shapewalk_hf import Shape, chamfer_distance
from shapewalk_hf.cli.convert import convert
from shapewalk_hf.geometry.arrays import transformed
from shapewalk_hf.models import PointAutoencoder, PointAutoencoderConfig
from shapewalk_hf.models.chamfer import nearest_squared
from shapewalk_hf.models.part_autoencoder.forms import groups_of, learn_forms

CHAIR = Shape.default("chair")


def test_the_default_point_autoencoder_has_the_published_size():
    assert PointAutoencoder(PointAutoencoderConfig()).num_parameters() == 6_615_744


def test_encoding_only_the_winners_equals_the_maximum_over_all_points():
    torch.manual_seed(0)
    encoder = PointAutoencoder(PointAutoencoderConfig(encoder_widths=[8, 16], output_points=1)).eval().encoder
    points = torch.randn(3, 200, 3)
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


@pytest.fixture
def published():
    """A small network with the published one's layout and names."""
    torch.manual_seed(0)
    layers = [nn.Conv1d(3, 8, 1), nn.BatchNorm1d(8), nn.ReLU(), nn.Conv1d(8, 6, 1), nn.BatchNorm1d(6), nn.ReLU()]
    decoder = nn.Sequential(nn.Linear(6, 9), nn.ReLU(), nn.Linear(9, 30))
    network = nn.ModuleDict(
        {
            "encoder": nn.ModuleDict({"pre_pooling_feature": nn.Sequential(*layers)}),
            "decoder": nn.ModuleDict({"net": decoder}),
        }
    )
    network.encoder.pre_pooling_feature(torch.randn(4, 3, 20) + 1)
    return network.eval()


def test_a_converted_checkpoint_computes_what_the_original_does(published, tmp_path):
    optimizer = torch.optim.Adam(published.parameters())
    states = {
        "model": published,
        "optimizer": optimizer,
        "lr_scheduler": torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer),
    }
    torch.save({"epoch": 3} | {name: part.state_dict() for name, part in states.items()}, tmp_path / "best_model.pt")
    convert(tmp_path / "best_model.pt", tmp_path / "converted")
    points = torch.randn(2, 50, 3)
    latent, output = (
        published.encoder.pre_pooling_feature(points.mT).amax(dim=2),
        AutoModel.from_pretrained(tmp_path / "converted")(points),
    )
    assert torch.allclose(output.latent, latent, atol=1e-5)
    assert torch.allclose(output.points, published.decoder.net(latent).view(2, 10, 3), atol=1e-5)


def test_pickled_code_is_refused_and_not_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"model": Touch()}, tmp_path / "model.pt")
    with pytest.raises(ValueError, match="besides weights"):
        convert(tmp_path / "model.pt", tmp_path / "converted")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("fault", ["cut", "empty", "text", "list", "other", "incomplete"])
def test_what_is_no_such_checkpoint_is_refused(published, fault, tmp_path):
    path, weights = tmp_path / "model.pt", published.state_dict()
    incomplete = {name: value for name, value in weights.items() if "running_var" not in name}
    torch.save({"other": nn.Linear(2, 2).state_dict(), "incomplete": incomplete, "list": [1]}.get(fault, weights), path)
    path.write_bytes({"cut": path.read_bytes()[:900], "empty": b"", "text": b"hello"}.get(fault, path.read_bytes()))
    with pytest.raises(ValueError, match=r"Cannot convert .*model\.pt"):
        convert(path, tmp_path / "converted")


def test_the_modes_of_a_form_span_how_it_deforms():
    shapes = [CHAIR.replace(seat_height=float(height)).assembly for height in np.linspace(0.35, 0.6, 9)]
    forms = learn_forms(((shape, shape.vertices) for shape in shapes[::2]), modes=2)
    for key, own in groups_of(shapes[3]).items():
        form, vertices = forms[key], torch.from_numpy(shapes[3].vertices[own]).float().ravel()
        rebuilt = form.mean + form.modes @ (vertices - form.mean) / len(own) @ form.modes
        assert torch.allclose(rebuilt, vertices, atol=2e-3)


def slats_of(points):
    """How many bars a level line through the middle of the back crosses, the posts included."""
    top, rear = points[:, 1].max(), points[:, 2].min()
    xs = np.sort(points[(abs(points[:, 1] - top + 0.35) < 0.1) & (points[:, 2] < rear + 0.3), 0])
    return 1 + int((np.diff(xs) > 0.025).sum())


def arm_share(points):
    """Of the points, those over the front half of the seat."""
    return np.mean((points[:, 1] > 0.3) & (points[:, 2] > 0))


@pytest.mark.parametrize("params", [{"slat_count": 3}, {"slat_count": 5}, {"arms": "post"}])
def test_the_bundled_autoencoder_gives_back_slats_and_arms(latent_editor, params):
    model, shape = latent_editor.autoencoder, CHAIR.replace(**params)
    points = transformed(shape.points(4096, seed=0), model.config.frame(shape.assembly.vertices))
    (decoded,) = model.clouds_of(model.latents_of(points[None]))
    assert chamfer_distance(decoded, points) < 6e-4
    if "arms" in params:
        assert arm_share(decoded) > 0.5 * arm_share(points) > 0.005
    else:
        assert slats_of(decoded) == params["slat_count"] + 2
        assert arm_share(decoded) == 0

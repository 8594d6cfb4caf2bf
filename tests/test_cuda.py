"""What a GPU computes is what a CPU does. Nothing here downloads a model."""

import json

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertModel

from shapewalk_hf import Shape, ShapeEditor, chamfer_distance, evaluate
from shapewalk_hf.creating.scaffolder import Scaffold
from shapewalk_hf.editing.listener import Listener
from shapewalk_hf.editing.reading import ClauseReader
from shapewalk_hf.models import Reader, Scaffolder, text
from shapewalk_hf.models.chamfer import nearest_squared
from shapewalk_hf.models.scaffolder.text import encoded
from shapewalk_hf.training.captioned import CaptionedShapes, load_rows
from shapewalk_hf.training.scaffolding import ScaffoldingLoss

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU here")
DEVICES = ("cpu", "cuda")
CHAIR = Shape.default("chair")


@pytest.fixture
def random_bert(tiny_bert, tmp_path, monkeypatch):
    """In the place of each text model, and as wide."""
    load = text.TextEncoder.__init__

    def load_random(self, name, device):
        torch.manual_seed(0)
        sizes = {"hidden_size": 768 if name == text.BERT else 384, "num_hidden_layers": 1, "intermediate_size": 16}
        BertModel(BertConfig(vocab_size=128, **sizes)).save_pretrained(tmp_path / name)
        AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path / name)
        load(self, tmp_path / name, device)

    monkeypatch.setattr(text.TextEncoder, "__init__", load_random)
    text.shared_encoder.cache_clear()
    yield
    text.shared_encoder.cache_clear()


@pytest.mark.parametrize("name", ["shapewalk-mlp", "shapewalk-diffusion"])
def test_a_latent_editor_gives_the_same_shape(name, random_bert):
    results = [ShapeEditor.from_pretrained(name, device=device).edit(CHAIR, "raise the seat") for device in DEVICES]
    assert results[1].latent.is_cuda and len(results[1].mesh.faces)
    assert (results[0].latent - results[1].latent.cpu()).abs().mean() < 0.01
    assert chamfer_distance(*(result.points for result in results)) < 1e-3


def test_the_reader_reads_the_same(random_bert):
    readers = [ClauseReader(Reader.from_pretrained("shapewalk-program").to(device)) for device in DEVICES]
    (frame, chance), (our_frame, our_chance) = (reader(["fatten the legs"])[0][0] for reader in readers)
    assert our_frame == frame and our_chance == pytest.approx(chance, abs=1e-3)


def test_the_listener_prefers_the_same(random_bert):
    clouds = np.stack([shape.points(4096, seed=0) for shape in (CHAIR, CHAIR.replace(seat_height=0.7))])
    listeners = [Listener("shapewalk-classifier", device) for device in DEVICES]
    scores = [each.preference(*each.autoencoder.latents_of(clouds).split(1), ["raise the seat"]) for each in listeners]
    assert float(scores[1]) == pytest.approx(float(scores[0]), abs=0.02)


def test_the_benchmark_scores_the_same(random_bert):
    editors = [ShapeEditor.from_pretrained("shapewalk-mlp", device=device) for device in DEVICES]
    results = evaluate(dict(zip(DEVICES, editors, strict=True)), num_chains=2, diagnostics=False)
    for key in results["cpu"].scores:
        np.testing.assert_allclose(results["cuda"].scores[key], results["cpu"].scores[key], rtol=0.05, atol=1e-3)


def test_chamfer_gradients_are_the_same():
    source, target = torch.rand(2, 2, 300, 3, generator=torch.Generator().manual_seed(0))
    source.requires_grad_()
    gradients = [torch.autograd.grad(nearest_squared(source.to(at), target.to(at)).sum(), source)[0] for at in DEVICES]
    assert torch.allclose(*gradients, atol=1e-4)


def test_the_scaffolder_grows_the_same_and_has_gradients():
    meshes = []
    for device in DEVICES:
        model = Scaffolder.from_pretrained("shapewalk-scaffolder").to(device)
        items = encoded([["chair", "a chair", "colour red"]], model.config)
        with torch.no_grad():
            grown = model(torch.from_numpy(items[None]).to(device))
        meshes.append(Scaffold(model, grown.levels[-1][0], grown.extents[0].double().cpu().numpy()).mesh)
    assert meshes[1].volume == pytest.approx(meshes[0].volume, rel=0.01)
    examples = CaptionedShapes(load_rows("shapewalk", 40)[0], items[None, None].repeat(4, axis=0))
    batch = examples.batch(np.arange(4), np.random.default_rng(0))
    with torch.autocast(device, torch.bfloat16):
        loss = ScaffoldingLoss(model).to(device)(**{name: value.to(device) for name, value in batch.items()}).loss
    loss.backward()
    assert 0 < model.text.meanings.weight.grad.norm() < torch.inf


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
@pytest.mark.parametrize("model", ["autoencoder", "vecset", "regressor", "reader", "editor", "classifier", "diffusion"])
def test_a_script_trains(model, precision, launch, tiny_bert, tmp_path):
    options = ["--preset=tiny", f"--output_dir={tmp_path}", f"--mixed_precision={precision}", "--num_workers=1"]
    options += [f"--text_encoder={tiny_bert}"] * (model in ("reader", "editor", "classifier", "diffusion"))
    done = launch(f"training/train_{model}.py", *options)
    assert done.returncode == 0, done.stderr[-3000:]
    record = json.loads((tmp_path / "training.json").read_text())
    assert torch.cuda.get_device_name() in record["hardware"]
    assert record["history"][-1][2] < record["history"][0][2]

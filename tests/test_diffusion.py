import argparse
import json
from pathlib import Path

import numpy as np
import pytest
import torch
import trimesh
from diffusers import DiffusionPipeline, ModelMixin, SchedulerMixin
from safetensors.torch import load_file
from transformers import AutoModel

from shapewalk_hf import Shape, ShapeDiffusionPipeline, ShapeEditor, chamfer_distance
from shapewalk_hf.cli.convert import convert
from shapewalk_hf.models import VecSetAutoencoder, VecSetConfig
from shapewalk_hf.models.denoiser.conversion import editor_from_generator
from shapewalk_hf.models.denoiser.modeling import SetDenoiser
from shapewalk_hf.models.denoiser.scheduling import EDMHeunScheduler, denoised, input_scale, timestep_of
from shapewalk_hf.models.published import read_weights
from shapewalk_hf.models.vecset.conversion import from_3dshape2vecset
from shapewalk_hf.training import train_diffusion, train_vecset
from shapewalk_hf.training.alignment import Anchored
from shapewalk_hf.training.denoising import DenoisingLoss

CHAIR = Shape.default("chair")
ARMCHAIR = CHAIR.replace(arms="post")
REFERENCE = Path(__file__).parents[2] / "shared" / "reference_checkpoints"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="no reference checkpoints here")


@pytest.fixture(scope="module")
def diffusion():
    return ShapeEditor.from_pretrained("shapewalk-diffusion")


@pytest.fixture(scope="module")
def pipe(diffusion):
    return diffusion.model


def seeded(seed):
    return torch.Generator().manual_seed(seed)


def reference_autoencoder():
    weights = read_weights(REFERENCE / "vecset_ae.weights.safetensors")
    return from_3dshape2vecset(weights, "reference", heads=2, num_latents=16, input_points=128)


@needs_reference
def test_the_converted_autoencoder_computes_what_the_published_code_does():
    case = load_file(REFERENCE / "vecset_ae.case.safetensors")
    output = reference_autoencoder()(case["points"], case["queries"])
    assert (output.latent - case["latent_mean"]).abs().max() < 1e-4
    assert (output.logits - case["logits"]).abs().max() < 1e-4


@needs_reference
def test_the_converted_denoiser_and_the_sampler_compute_what_the_published_code_does():
    case, path = (
        load_file(REFERENCE / "vecset_denoiser.case.safetensors"),
        REFERENCE / "vecset_denoiser.weights.safetensors",
    )
    denoiser = editor_from_generator(path, text_size=32, heads=2)
    assert torch.equal(denoiser.text(torch.randn(32)), load_file(path)["category_emb.weight"][18])
    denoiser.text = torch.nn.Identity()
    noise, sigma, source = case["noise"], case["sigma"][:, None, None], torch.randn(2, 16, 8)
    output = denoiser(noise * input_scale(sigma), timestep_of(case["sigma"]), source, case["context"]).sample
    assert (denoised(noise, output, sigma) - case["denoised"]).abs().max() < 1e-4

    scheduler, sample = EDMHeunScheduler(num_inference_steps=18), 80 * noise
    for timestep in scheduler.timesteps:
        output = denoiser(scheduler.scale_model_input(sample, timestep), timestep, source, case["context"]).sample
        sample = scheduler.step(output, timestep, sample).prev_sample
    assert len(scheduler.timesteps) == 35 and (sample - case["sampled"]).abs().max() < 1e-4


@needs_reference
def test_a_checkpoint_with_its_pickled_options_is_converted(tmp_path):
    weights = load_file(REFERENCE / "vecset_ae.weights.safetensors")
    torch.save({"model": weights, "epoch": 199, "args": argparse.Namespace(lr=1e-4)}, tmp_path / "checkpoint-199.pth")
    convert(tmp_path / "checkpoint-199.pth", tmp_path / "converted")
    assert torch.equal(AutoModel.from_pretrained(tmp_path / "converted").to_mean.weight, weights["mean_fc.weight"])


def test_the_sampler_is_of_second_order():
    """For data of spread 0.5, the exact flow scales a sample by the ratio of the total spreads."""

    def error(steps):
        scheduler, sample = EDMHeunScheduler(num_inference_steps=steps), torch.tensor([80.0])
        for timestep, sigma in zip(scheduler.timesteps, scheduler.sigmas, strict=False):
            output = (sample * 0.25 / (0.25 + sigma**2) - denoised(sample, 0, sigma)) / (sigma * input_scale(sigma))
            sample = scheduler.step(output, timestep, sample).prev_sample
        return abs(float(sample) - 0.5)

    assert 3.3 < error(32) / error(64) < 5


def test_the_paper_preset_has_the_published_sizes():
    with torch.device("meta"):
        autoencoder = VecSetAutoencoder(VecSetConfig(**train_vecset.PRESETS["paper"].config))
        denoiser = SetDenoiser(**train_diffusion.PRESETS["paper"].config)
    assert autoencoder.num_parameters() == 106_128_913
    # The published generator's, less its classes, plus the inputs for the source and the text.
    assert denoiser.num_parameters() == 164_218_368 - 55 * 512 + 8 * 512 + 769 * 512


def test_the_paper_denoiser_takes_a_training_step_and_a_sampling_step():
    denoiser, (source, target, noise) = SetDenoiser(), torch.randn(3, 1, 512, 8)
    denoiser.enable_gradient_checkpointing()
    text, present = torch.randn(1, 1, 768), torch.ones(1, 1, dtype=torch.bool)
    loss = DenoisingLoss(denoiser)(source, target, text, present, torch.ones(1, 1, 1), noise, 0 * noise).loss
    loss.backward()
    torch.optim.SGD(denoiser.parameters(), 0.1).step()
    pipeline = ShapeDiffusionPipeline(VecSetAutoencoder(VecSetConfig(depth=1)), denoiser, EDMHeunScheduler())
    assert denoiser.proj_out.weight.any() and pipeline.denoise(source, text, present, 1).isfinite().all()


@pytest.mark.parametrize("params", [{"seat_height": 0.55}, {"arms": "post"}, {"base": "pedestal"}, {"has_back": False}])
def test_carried_anchors_cover_the_target_and_mostly_stay(params):
    config, rng = VecSetConfig(**train_vecset.COMPACT), np.random.default_rng(0)
    before = Anchored.afresh(CHAIR.assembly, config, rng)
    after = before.edited(CHAIR.replace(**params).assembly, config, rng)
    gaps = np.linalg.norm(CHAIR.replace(**params).points(2000, seed=0)[:, None] - after.anchors, axis=2).min(axis=1)
    assert np.quantile(gaps, 0.99) < 0.08
    moves = after.anchors - before.anchors
    if "seat_height" in params:
        assert np.median(moves[:, 1]) == pytest.approx(0.55 - CHAIR.params["seat_height"], abs=1e-3)
    else:
        assert (np.linalg.norm(moves, axis=1) < 1e-3).mean() > 0.6


def test_coarse_to_fine_meshing_gives_the_dense_surface(diffusion):
    latent = diffusion.encode(Shape.random("chair", 5))[None]
    quick, dense = (diffusion.autoencoder.surfaces_of(latent, 64, dense)[0] for dense in (False, True))
    assert np.array_equal(quick.faces, dense.faces) and np.allclose(quick.vertices, dense.vertices, atol=1e-4)


def test_the_reconstruction_is_closed_and_in_the_frame_of_the_source(diffusion):
    mesh = CHAIR.mesh().apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0])).apply_scale(100)
    result = diffusion.edit(mesh, []).mesh
    assert result.is_watertight and result.volume > 0 and np.allclose(result.bounds, mesh.bounds, atol=2)


@pytest.mark.parametrize(
    ("source", "instruction", "target"),
    [
        (CHAIR, "add armrests", ARMCHAIR),
        (ARMCHAIR, "remove the armrests", CHAIR),
        (CHAIR, "raise the seat considerably", CHAIR.replace(seat_height=0.7)),
        (CHAIR, "change to a pedestal base", CHAIR.replace(base="pedestal")),
    ],
)
def test_an_edit_moves_towards_the_true_shape(diffusion, source, instruction, target):
    truth = target.points(4096, seed=0)
    before, after = (chamfer_distance(diffusion.edit(source, texts).points, truth) for texts in ([], instruction))
    assert after < 0.8 * before


def test_a_chain_stays_in_latent_space_and_repeats(diffusion):
    at_once = diffusion.edit(CHAIR, ["raise the seat", "add armrests"])
    assert torch.equal(at_once.latent, diffusion.edit(diffusion.edit(CHAIR, "raise the seat"), "add armrests").latent)


def test_it_is_made_of_diffusers_parts_and_saves_whole(pipe, tmp_path):
    assert isinstance(pipe, DiffusionPipeline)
    assert isinstance(pipe.denoiser, ModelMixin) and isinstance(pipe.scheduler, SchedulerMixin)
    pipe.save_pretrained(tmp_path)
    options = {"num_inference_steps": 3, "output_type": "latent"}
    results = [
        each(CHAIR, "add arms", generator=seeded(1), **options) for each in (pipe, type(pipe).from_pretrained(tmp_path))
    ]
    assert torch.allclose(results[0].latents, results[1].latents, atol=1e-3)


def test_a_batch_gives_what_its_members_would_alone(pipe):
    sources, prompts = [CHAIR, ARMCHAIR], ["add arms", "raise the seat and make the legs thicker"]
    options = {"num_inference_steps": 4, "guidance_scale": 1.5, "output_type": "latent"}
    together = pipe(sources, prompts, generator=[seeded(0), seeded(1)], **options).latents
    alone = [
        pipe(*pair, generator=seeded(seed), **options).latents[0]
        for seed, pair in enumerate(zip(sources, prompts, strict=True))
    ]
    assert torch.allclose(together, torch.stack(alone), atol=1e-2)
    with pytest.raises(ValueError, match="2 sources with 3 prompts"):
        pipe(sources, ["add arms"] * 3)


def test_the_seed_and_the_guidance_matter_and_the_callback_sees_each_step(pipe):
    seen = []

    def sampled(seed, **options):
        return pipe(
            CHAIR, "add arms", generator=seeded(seed), num_inference_steps=5, output_type="latent", **options
        ).latents

    plain = sampled(0, callback_on_step_end=lambda pipe, step, timestep, state: seen.append((step, state["estimate"])))
    assert [step for step, _ in seen] == list(range(5)) and torch.allclose(seen[-1][1], plain, atol=1e-4)
    assert not torch.equal(plain, sampled(1)) and not torch.equal(plain, sampled(0, guidance_scale=2.0))


def test_the_denoising_is_drawn(diffusion, monkeypatch):
    monkeypatch.setattr(diffusion, "sampling", {"num_inference_steps": 2})
    assert diffusion.denoising_strip(CHAIR, "add arms").width == 3 * 200


def test_what_is_no_chair_is_refused(diffusion):
    with pytest.raises(ValueError, match="does not look like a chair"):
        diffusion.edit(trimesh.creation.torus(1, 0.1), "raise the seat")


@pytest.mark.parametrize("local", [True, False])
def test_the_set_autoencoder_learns(local, tmp_path, monkeypatch):
    preset = train_vecset.PRESETS["tiny"]
    changes = {} if local else {"local": False, "spare_lattice": [0, 0, 0], **train_vecset.CENTRED_FRAME}
    monkeypatch.setitem(train_vecset.PRESETS, "tiny", preset._replace(config=preset.config | changes))
    train_vecset.main(["--preset=tiny", f"--output_dir={tmp_path}", "--gradient_checkpointing"])
    history = json.loads((tmp_path / "training.json").read_text())["history"]
    assert history[-1][1] < history[0][1] and AutoModel.from_pretrained(tmp_path).config.local == local


def test_two_processes_see_disjoint_edits_and_end_with_the_same_weights(launch, tiny_bert, tmp_path):
    options = ["--preset=tiny", f"--text_encoder={tiny_bert}", f"--output_dir={tmp_path}", "--report_to=tensorboard"]
    done = launch(
        "tests/watched_training.py", *options, "--max_steps=6", "--gradient_accumulation_steps=2", processes=2
    )
    assert done.returncode == 0, done.stderr
    first, second = (torch.load(tmp_path / f"rank-{rank}.pt") for rank in range(2))
    assert len(set(first["seen"])) == len(set(second["seen"])) == 24 and not set(first["seen"]) & set(second["seen"])
    assert first["weights"]["proj_out.weight"].any()
    assert all(torch.equal(weight, second["weights"][name]) for name, weight in first["weights"].items())
    assert list(tmp_path.glob("samples/*.png")) and list(tmp_path.glob("logs/events.*"))
    assert ShapeEditor.from_pretrained(tmp_path).edit(CHAIR, "add arms").mesh.is_watertight


def test_fine_tuning_starts_from_the_given_editor(pipe, tmp_path):
    options = ["--preset=tiny", "--from_pretrained=shapewalk-diffusion", f"--output_dir={tmp_path}"]
    with pytest.raises(ValueError, match="settles the networks"):
        train_diffusion.main([*options, "--no-aligned"])
    train_diffusion.main([*options, "--max_steps=2", "--num_edits=8", "--learning_rate=1e-3"])
    before, after = (each.denoiser.proj_out.weight for each in (pipe, type(pipe).from_pretrained(tmp_path)))
    assert 0 < (after - before).abs().max() < 0.01 < before.abs().max()


def test_the_scheduler_adds_the_noise_of_a_timestep():
    scheduler, clean = EDMHeunScheduler(), torch.ones(1, 2, 3)
    assert torch.allclose(scheduler.add_noise(clean, clean, scheduler.timesteps[:1]), 81 * clean)

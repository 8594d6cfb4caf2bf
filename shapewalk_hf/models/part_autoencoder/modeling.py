from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from shapewalk_hf.geometry.arrays import Floats
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.models.autoencoder import Autoencoder, AutoencoderOutput
from shapewalk_hf.models.base import mlp
from shapewalk_hf.models.part_autoencoder.configuration import PartAutoencoderConfig
from shapewalk_hf.models.part_autoencoder.forms import Form, groups_of
from shapewalk_hf.models.part_autoencoder.views import ViewEncoder

ABSENT, UNKNOWN = 0, -100  # Choices of form. Cross-entropy passes over the second.
CHOICE_WEIGHT = 0.007


class PartAutoencoder(Autoencoder):
    """For each group of parts, the decoder chooses a form or none, and says how far to deform it in each mode."""

    config: PartAutoencoderConfig
    means: Tensor
    modes: Tensor
    spreads: Tensor
    faces: Tensor

    def __init__(self, config: PartAutoencoderConfig) -> None:
        super().__init__(config)
        listed, groups = config.listed_forms, sorted(config.forms or {})
        self.numbers = {(group, form): number for number, (group, form, *_) in enumerate(listed)}
        self.groups = {group: place for place, group in enumerate(groups)}
        self.firsts = np.searchsorted([group for group, *_ in listed], groups)
        self.counts = np.diff([*self.firsts, len(listed)]).astype(int)
        self.vertex_starts, self.face_starts = np.cumsum([(0, 0), *(sizes[2:] for sizes in listed)], axis=0).T

        self.encoder = ViewEncoder(config)
        self.decoder = mlp(config.latent_size, [*config.decoder_widths, len(listed) * (1 + config.modes)], norm=False)
        self.register_buffer("means", torch.zeros(3 * self.vertex_starts[-1]))
        self.register_buffer("modes", torch.zeros(config.modes, 3 * self.vertex_starts[-1]))
        self.register_buffer("spreads", torch.zeros(len(listed), config.modes))
        self.register_buffer("faces", torch.zeros(self.face_starts[-1], 3, dtype=torch.int16))
        self.post_init()

    @classmethod
    def with_forms(cls, forms: dict[tuple[str, str], Form], **options: Any) -> Self:
        """An untrained model of what `learn_forms` gives."""
        sizes: dict[str, dict[str, list[int]]] = {}
        for (group, name), form in forms.items():
            sizes.setdefault(group, {})[name] = [len(form.mean) // 3, len(form.faces)]
        model = cls(PartAutoencoderConfig(**options, forms=sizes))
        means, modes, spreads, faces = zip(*(forms[key] for key in model.numbers), strict=True)
        model.means, model.modes, model.spreads = torch.cat(means), torch.cat(modes, dim=1), torch.stack(spreads)
        model.faces = torch.cat(faces).short()
        return model

    def encode(self, points: Tensor) -> Tensor:
        return self.encoder(points)

    def decode(self, latent: Tensor) -> Tensor:
        clouds = [mesh.points(self.config.output_points, np.random.default_rng(0)) for mesh in self.surfaces_of(latent)]
        return torch.from_numpy(np.stack(clouds)).to(latent)

    @torch.no_grad()
    def surfaces_of(self, latents: Tensor) -> list[Surface]:
        scores, amounts = self._outputs(latents.to(self.device, self.dtype))
        odds, best = scores[..., 1:].logsumexp(dim=2), scores[..., 1:].argmax(dim=2)
        present = (odds > 0) | (odds == odds.amax(dim=1, keepdim=True))
        meshes = []
        for there, chosen, own in zip(*(tensor.cpu().numpy() for tensor in (present, best, amounts)), strict=True):
            numbers = (self.firsts + chosen)[there]
            parts = [self._arrays[number] for number in numbers]
            vertices = [mean + own[number] @ modes for number, (mean, modes, _) in zip(numbers, parts, strict=True)]
            starts = np.cumsum([0, *map(len, vertices)]) // 3
            faces = [part[2] + start for part, start in zip(parts, starts, strict=False)]
            meshes.append(Surface(np.concatenate(vertices).reshape(-1, 3).astype(float), np.concatenate(faces)))
        return meshes

    def targets(self, shape: Assembly, vertices: Floats, rng: np.random.Generator) -> dict[str, np.ndarray]:
        choices, amounts = np.full(len(self.groups), ABSENT), np.zeros((len(self.groups), self.config.modes), "f4")
        for key, own in groups_of(shape).items():
            place, number = self.groups.get(key[0]), self.numbers.get(key)
            if number is not None:
                mean, modes, _ = self._arrays[number]
                choices[place] = 1 + number - self.firsts[place]
                amounts[place] = modes @ (vertices[own].astype("f4").ravel() - mean) / len(own)
            elif place is not None:
                choices[place] = UNKNOWN
        return {"choices": choices, "amounts": amounts}

    def forward(
        self, points: Tensor, choices: Tensor | None = None, amounts: Tensor | None = None
    ) -> AutoencoderOutput:
        """Reconstructs (B, N, 3) points or, given `targets`, gives the loss: mostly how far the vertices are off."""
        latent = self.encode(points)
        if choices is None or amounts is None:
            return AutoencoderOutput(points=self.decode(latent), latent=latent)
        scores, predicted = self._outputs(latent)
        numbers = choices.new_tensor(self.firsts) + (choices - 1).clamp(min=0)
        misses = (predicted.gather(1, numbers[..., None].expand_as(amounts)) - amounts)[choices > ABSENT]
        wrong = nn.functional.cross_entropy(scores.flatten(0, 1), choices.flatten(), reduction="sum") / len(points)
        return AutoencoderOutput(loss=misses.norm(dim=1).mean() + CHOICE_WEIGHT * wrong, latent=latent)

    def _outputs(self, latent: Tensor) -> tuple[Tensor, Tensor]:
        """(B, groups, 1 + most forms) scores, of which the first is for none, and (B, forms, modes) amounts."""
        outputs = self.decoder(latent).float().unflatten(1, (len(self.numbers), -1))
        places = np.arange(self.counts.max())
        used = torch.from_numpy(places < self.counts[:, None]).to(latent.device)
        scores = outputs[:, np.minimum(self.firsts[:, None] + places, len(self.numbers) - 1), 0]
        return nn.functional.pad((3 * scores).where(used, -1e4), (1, 0)), outputs[..., 1:] * self.spreads

    @cached_property
    def _arrays(self) -> list[tuple[np.ndarray, ...]]:
        """Each form's mean, modes and faces."""
        means, modes = (
            np.split(t.float().cpu().numpy(), 3 * self.vertex_starts[1:-1], -1) for t in (self.means, self.modes)
        )
        faces = np.split(self.faces.long().cpu().numpy(), self.face_starts[1:-1])
        return list(zip(means, map(np.ascontiguousarray, modes), faces, strict=True))

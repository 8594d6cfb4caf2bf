"""How weights are stepped and averaged."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

NARROWEST_HIDDEN = 64
MOMENTUM, NEWTON_SCHULZ = 0.95, (3.4445, -4.7750, 2.0315)


@dataclass(frozen=True)
class Schedule:
    """AdamW with a linear warm-up and a cosine decay.

    Attributes:
        batch_size: Over all processes and all of the `accumulation` passes of a step.
        ema: The decay of an average of the weights, which is what is checked and kept. With 0 there is none.
        muon: Train the matrices between hidden layers with Muon instead.
    """

    steps: int
    batch_size: int
    learning_rate: float
    warmup: float = 0.03
    final_rate: float = 0.01
    weight_decay: float = 0.01
    betas: tuple[float, float] = (0.9, 0.99)
    clip: float = 3.0
    checks: int = 20
    validation_size: int = 4096
    seed: int = 0
    accumulation: int = 1
    ema: float = 0.0
    muon: bool = False

    def rate(self, step: int) -> float:
        progress = (step + 1) / self.steps
        rise = (
            progress / self.warmup
            if progress < self.warmup
            else (1 + math.cos(math.pi * (progress - self.warmup) / (1 - self.warmup))) / 2
        )
        return self.learning_rate * (self.final_rate + (1 - self.final_rate) * rise)


def optimizers_for(model: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    matrices: list[nn.Parameter] = []
    others: list[nn.Parameter] = []
    for weight in filter(lambda weight: weight.requires_grad, model.parameters()):
        hidden = (
            weight.ndim == 2 and min(weight.shape) >= NARROWEST_HIDDEN and max(weight.shape) <= 4 * min(weight.shape)
        )
        (matrices if schedule.muon and hidden else others).append(weight)
    adam = torch.optim.AdamW(others, betas=schedule.betas, weight_decay=schedule.weight_decay, fused=True)
    if not matrices:
        return [adam]
    return [adam, Muon(matrices, {"lr": 0.0, "weight_decay": schedule.weight_decay})]


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, orthogonalised and scaled like AdamW's step (Jordan et al., 2024; Liu et al., 2025).

    Torch's own works in bfloat16, which takes most CPUs longer than the whole rest of a training step.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        alike = defaultdict(list)  # Matrices of one shape go together, or a GPU would wait for its orders.
        for weight in filter(lambda weight: weight.grad is not None, group["params"]):
            alike[weight.shape].append(weight)
        for shape, weights in alike.items():
            directions = _orthogonalised(torch.stack([self._pushed(weight) for weight in weights]))
            for weight, direction in zip(weights, directions, strict=True):
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(direction, alpha=group["lr"] * 0.2 * math.sqrt(max(shape)))

    def _pushed(self, weight: Tensor) -> Tensor:
        """Its gradient, after the momentum has taken it in."""
        assert weight.grad is not None
        if not (state := self.state[weight]):
            state["momentum_buffer"] = torch.zeros_like(weight)
        return weight.grad.lerp(state["momentum_buffer"].lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM)


def _orthogonalised(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    (a, b, c), matrices = NEWTON_SCHULZ, matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices


class WeightAverage:
    """An exponential moving average, whose memory is short at first. With a decay of 0 it does nothing."""

    def __init__(self, weights: list[nn.Parameter], decay: float) -> None:
        self.weights, self.decay = weights if decay else [], decay
        self.averages = [weight.detach().clone() for weight in self.weights]

    @torch.no_grad()
    def update(self, step: int) -> None:
        if self.weights:
            get_ema_multi_avg_fn(min(self.decay, step / (step + 10)))(self.averages, self.weights, None)

    @contextmanager
    def applied(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()

    def state_dict(self) -> dict[str, list[Tensor]]:
        return {"averages": self.averages}

    def load_state_dict(self, state: dict[str, list[Tensor]]) -> None:
        for average, saved in zip(self.averages, state["averages"], strict=True):
            average.copy_(saved)

    @torch.no_grad()
    def _swap(self) -> None:
        for average, weight in zip(self.averages, self.weights, strict=True):
            kept = weight.clone()
            weight.copy_(average)
            average.copy_(kept)

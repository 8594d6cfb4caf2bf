"""EDM (Karras et al., 2022) for data of unit variance: its preconditioning, loss weight and Heun sampler."""

import torch
from diffusers import ConfigMixin, SchedulerMixin
from diffusers.configuration_utils import register_to_config
from diffusers.schedulers.scheduling_utils import SchedulerOutput
from torch import Tensor

from shapewalk_hf.errors import check_whole

MOST_STEPS = 1000


def timestep_of(sigma: Tensor) -> Tensor:
    return sigma.log() / 4


def sigma_of(timestep: Tensor) -> Tensor:
    return (4 * timestep).exp()


def input_scale(sigma: Tensor) -> Tensor:
    return (sigma**2 + 1).rsqrt()


def denoised(sample: Tensor, output: Tensor, sigma: Tensor) -> Tensor:
    """The estimate of the clean sample, from the network's output."""
    return sample / (sigma**2 + 1) + output * sigma * input_scale(sigma)


def loss_weight(sigma: Tensor) -> Tensor:
    return (sigma**2 + 1) / sigma**2


class EDMHeunScheduler(SchedulerMixin, ConfigMixin):
    """Second order, so `timesteps` has two for each step but the last. `estimate` is of the clean sample, so far.

    A `temperature` under 1 starts from less noise, which gives cleaner and less varied samples.
    `num_inference_steps` and `guidance_scale` are the pipeline's defaults.
    """

    order = 2

    @register_to_config
    def __init__(
        self,
        sigma_min: float = 0.002,
        sigma_max: float = 80.0,
        rho: float = 7.0,
        num_inference_steps: int = 32,
        temperature: float = 1.0,
        guidance_scale: float = 1.0,
    ) -> None:
        self.init_noise_sigma = temperature * sigma_max
        self.set_timesteps(num_inference_steps)

    def set_timesteps(self, num_inference_steps: int, device: torch.device | str | None = None) -> None:
        check_whole("num_inference_steps", num_inference_steps, 1, MOST_STEPS)
        high, low = (sigma ** (1 / self.config.rho) for sigma in (self.config.sigma_max, self.config.sigma_min))
        levels = torch.linspace(high, low, num_inference_steps, dtype=torch.float64) ** self.config.rho
        self.sigmas = torch.cat([levels.repeat_interleave(2)[1:], torch.zeros(1)]).float()
        self.timesteps = timestep_of(self.sigmas[:-1]).to(device)
        self.estimate: Tensor | None = None
        self.step_index = 0
        self._trial: tuple[Tensor, Tensor] | None = None

    @property
    def mid_step(self) -> bool:
        """The last sample was only a trial, which the next call corrects."""
        return self.step_index % 2 == 1 and self.step_index < len(self.timesteps)

    def add_noise(self, original_samples: Tensor, noise: Tensor, timesteps: Tensor) -> Tensor:
        return original_samples + sigma_of(timesteps).view(-1, *[1] * (noise.ndim - 1)) * noise

    def scale_model_input(self, sample: Tensor, timestep: Tensor | None = None) -> Tensor:
        return sample * input_scale(self.sigmas[self.step_index])

    def step(self, model_output: Tensor, timestep: Tensor, sample: Tensor) -> SchedulerOutput:
        """Call it once for each of `timesteps`, in order."""
        sigma = self.sigmas[self.step_index]
        self.estimate = denoised(sample, model_output.float(), sigma)
        slope = (sample - self.estimate) / sigma
        if self._trial is None:
            self._trial, moved = (sample, slope), sample + (self.sigmas[self.step_index + 1] - sigma) * slope
        else:
            (start, first_slope), self._trial = self._trial, None
            moved = start + (sigma - self.sigmas[self.step_index - 1]) * (first_slope + slope) / 2
        self.step_index += 1
        return SchedulerOutput(prev_sample=moved)

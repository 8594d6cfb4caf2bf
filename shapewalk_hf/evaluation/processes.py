"""Which of Accelerate's processes this is."""

from accelerate import PartialState
from accelerate.utils import parse_flag_from_env


def this_process() -> PartialState:
    """Unlike `Accelerator`, a bare `PartialState` does not see that it was launched on CPUs."""
    return PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU"))

"""How large a change is: measured in notches, each about as easy to see, and told on a scale of 1 to 9."""

import math
from bisect import bisect_left

from shapewalk_hf.programs.parameters import Amount, Count, Length, Parameter

STRONGEST = 9
BOUNDS = (0.8, 1.2, 2.3, 3.4, 4.6, 6.1, 8.1, 11.0, 15.0, 19.0)  # Intensity i runs from notch bound i - 1 to bound i.
FEWEST_NOTCHES = 16  # In a whole range.
LARGEST_RATIO = 1.1


def is_size(parameter: Parameter) -> bool:
    """A size is judged by ratio: a centimetre is much on a leg and little on a tabletop."""
    return isinstance(parameter, Length) and parameter.limits[0] > 0


def notches(parameter: Parameter, before: float, after: float) -> float:
    """Negative for a decrease."""
    return (math.log(after / before) if is_size(parameter) else after - before) / _notch(parameter)


def moved(parameter: Parameter, before: float, by: float) -> float:
    """The number that lies some notches away, in range or not."""
    distance = by * _notch(parameter)
    return before * math.exp(distance) if is_size(parameter) else before + distance


def intensity_of(parameter: Parameter, before: float, after: float) -> int:
    """A change of kind is the strongest."""
    if not isinstance(parameter, Amount | Count):
        return STRONGEST
    return 1 + bisect_left(BOUNDS[1:-1], abs(notches(parameter, before, after)))


def typical_notches(intensity: int) -> float:
    return math.sqrt(BOUNDS[intensity - 1] * BOUNDS[intensity])


def _notch(parameter: Parameter) -> float:
    low, high, step = parameter.limits
    if is_size(parameter):
        return math.log(min(1 + step / parameter.default_number, LARGEST_RATIO))
    return min(step, (high - low) / FEWEST_NOTCHES)

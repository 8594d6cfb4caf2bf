"""What an instruction asks for, in a category's own terms but not yet applied to a shape."""

from collections.abc import Mapping
from dataclasses import dataclass

from shapewalk_hf.programs.parameters import Value
from shapewalk_hf.understanding.meanings import Dial, Feature
from shapewalk_hf.understanding.quantities import Quantity


@dataclass(frozen=True)
class Turn:
    """More (+1) or less (-1) of a dial, or with 0 just the `quantity`.

    Attributes:
        rests: Less stops at none.
        general: It is about the whole object, so it spares the parts that are to stay as they are.
        matched: An amount that then takes the value of another.
    """

    dial: Dial
    sign: int
    quantity: Quantity | None = None
    intensity: int | None = None
    rests: bool = False
    general: bool = False
    matched: tuple[str, str] | None = None


@dataclass(frozen=True)
class Hold:
    """A dial's amounts are spared and, if it is `measured`, its measure is put back."""

    dial: Dial
    measured: bool = True


@dataclass(frozen=True)
class Toggle:
    feature: Feature
    on: bool


@dataclass(frozen=True)
class Recount:
    """More (+1) or fewer (-1) of a feature, by one unless `quantity` says otherwise; or with 0, just so many."""

    feature: Feature
    sign: int
    quantity: Quantity | None = None


@dataclass(frozen=True, eq=False)
class Assign:
    values: Mapping[str, Value]


Request = Turn | Hold | Toggle | Recount | Assign

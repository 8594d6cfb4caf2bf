"""A new category in one file: a table lamp."""

from shapewalk_hf import register_program
from shapewalk_hf.geometry.solids import Knot, Solid, Sweep
from shapewalk_hf.programs.parameters import Length, Switch, Words, group
from shapewalk_hf.programs.program import Program, Values


def size(name: str, default: float, low: float, high: float, more: str, less: str) -> Length:
    """A length on a grid of one centimetre. Random lamps draw it from near its default."""
    words = Words(name.replace("_", " "), f"the {name.partition('_')[0]}", more, less)
    return Length(name, default, (low, high, 0.01), words, usual=(0.7 * default, 1.3 * default))


def ring(y: float, width: float) -> Knot:
    return 0, y, 0, width, width


def solids(p: Values) -> list[Solid]:
    # Each part reaches a little way into the one that carries it.
    profiles = {
        "base/disc": [ring(0, p.base_width), ring(0.02, p.base_width)],
        "stem/rod": [ring(0.01, 0.02), ring(p.stem_height + 0.01, 0.02)],
    }
    if p.has_shade:
        top = p.stem_height + p.shade_height
        profiles["shade/cone"] = [ring(p.stem_height, p.shade_width), ring(top, p.shade_width / 2)]
    return [Sweep(name, knots, roundness=1, steps=0, upright=True, sides=24) for name, knots in profiles.items()]


register_program(
    Program(
        category="lamp",
        parameters=[
            *group("stem", "stem", size("stem_height", 0.3, 0.1, 0.8, "taller", "shorter")),
            *group("base", "base", size("base_width", 0.16, 0.08, 0.4, "wider", "narrower")),
            *group("shade", "shade", Switch.of("has_shade", True, "a shade")),
            *group(
                "shade",
                "shade",
                size("shade_width", 0.26, 0.1, 0.6, "wider", "narrower"),
                size("shade_height", 0.18, 0.05, 0.4, "taller", "shorter"),
                when={"has_shade": True},
            ),
        ],
        solids=solids,
        size_parameters=["stem_height"],
    )
)

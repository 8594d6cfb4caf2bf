from pathlib import Path
from typing import Annotated

from typer import Argument

from shapewalk_hf.cli.shared import Category, Front, Units, Up, working


def diff(
    start: Annotated[Path, Argument(help="A mesh, point-cloud or shape file.")],
    goal: Annotated[Path, Argument(help="Another, of the same category.")],
    category: Category = None,
    up: Up = None,
    front: Front = None,
    units: Units = None,
) -> None:
    """List the instructions that lead from one shape to another."""
    from shapewalk_hf.editing.comparison import instructions_between

    with working("Comparing"):
        found = instructions_between(start, goal, category=category, up=up, front=front, units=units)
    print("\n".join(found) or "They have the same parameters.")

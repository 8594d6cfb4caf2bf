"""Options and output that the commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from typer import Option

from shapewalk_hf.storage import check_not_source

Category = Annotated[str | None, Option(help="What kind of shape it is. Worked out if not given.")]
Up = Annotated[str | None, Option(help="Its upward axis, such as +z. Worked out if not given.")]
Front = Annotated[str | None, Option(help="The axis that it faces, such as -y. Worked out if not given.")]
Units = Annotated[str | None, Option(help="m, cm, mm, in or ft. Believed if that gives a plausible size.")]
SavedFit = Annotated[
    Path | None, Option(help="A .json from `shapewalk fit`, perhaps corrected, instead of fitting again.")
]
Config = Annotated[str, Option(help="realistic or random.")]
ChainCategory = Annotated[str, Option(help="What kind of shape the chains hold.")]
Seed = Annotated[int, Option(help="Another seed gives other chains.")]
Anchors = Annotated[Path | None, Option(help="A file from `shapewalk fit FOLDER`, instead of the bundled anchors.")]


def progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def working(description: str) -> Iterator[None]:
    """A moving bar for work of unknown length."""
    with progress_bar() as bar:
        bar.add_task(description, total=None)
        yield


def check_output(output: Path, source: Path | None, suffixes: tuple[str, ...]) -> None:
    """Refuse a bad output name before the work is done."""
    from shapewalk_hf.geometry.files import check_suffix

    check_suffix(output, suffixes)
    check_not_source(output, source, False)


def fitted_source(source: Any, saved: Path | None, options: dict[str, str | None]) -> Any:
    """The source, or its saved fit."""
    from shapewalk_hf.fitting.fit import Fit

    if saved and (given := [name for name, value in options.items() if value]):
        raise ValueError(f"A saved fit already settles --{given[0]}. Give it to `shapewalk fit`, or leave it out.")
    return Fit.load(saved, source) if saved else source

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import Category, Front, SavedFit, Units, Up, fitted_source, progress_bar


def vary(
    source: Annotated[Path, Argument(help="A mesh or shape file.")],
    count: Annotated[int, Option("--count", "-n", help="How many variants.")] = 20,
    output: Annotated[Path | None, Option("--output", "-o", help="A new folder. By default NAME_variants.")] = None,
    seed: Annotated[int, Option(help="Another seed gives other variants.")] = 0,
    vary: Annotated[
        list[str] | None, Option(help="Change only these: names, patterns such as 'leg_*', or parts.")
    ] = None,
    lock: Annotated[list[str] | None, Option(help="Never change these.")] = None,
    fit: SavedFit = None,
    category: Category = None,
    up: Up = None,
    front: Front = None,
    units: Units = None,
) -> None:
    """Make distinct variants of a mesh, each with its edit vector, instructions and part labels."""
    from shapewalk_hf.fitting.sources import opened

    shape, output = opened(source), output or Path(f"{source.stem}_variants")
    options = {"category": category, "up": up, "front": front, "units": units}
    varied, locked = ([name.strip() for names in given or () for name in names.split(",")] for given in (vary, lock))
    with progress_bar() as bar:
        task = bar.add_task("Varying", total=count)
        from shapewalk_hf.editing.program_result import starting_point
        from shapewalk_hf.editing.variants import write_variants

        start = starting_point(fitted_source(shape, fit, options), **options)
        write_variants(start, output, count, seed=seed, vary=varied, lock=locked, on_variant=lambda: bar.advance(task))
    print(f"Wrote {count} variants to {output}. Open them with load_dataset('meshfolder', data_dir={str(output)!r}).")

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from shapewalk_hf.cli.shared import Anchors, Seed, progress_bar

if TYPE_CHECKING:
    from shapewalk_hf.data.export import Export

type Writer = Callable[[Export, int | None], dict[str, int] | None]
"""Carries out an export with so many processes, and gives the rows in each split if it was the one to finish."""


def generator(write: Writer) -> Callable[..., None]:
    def generate(
        output: Annotated[Path, Option("--output", "-o", help="A new folder.")],
        config: Annotated[str, Option(help="realistic, random or captions.")] = "realistic",
        category: Annotated[str | None, Option(help="By default chairs; for captions, chairs and tables.")] = None,
        num_chains: Annotated[
            int | None, Option("--num-chains", "-n", help="Over all splits. By default 26,000.")
        ] = None,
        seed: Seed = 0,
        anchors: Anchors = None,
        unit: Annotated[str, Option(help="A row for each `chain`, or for each `edit`.")] = "chain",
        num_points: Annotated[int | None, Option(help="Add point clouds of this size.")] = None,
        labels: Annotated[bool, Option("--labels", help="Add a part label for each point.")] = False,
        masks: Annotated[bool, Option("--masks", help="Add which points each edit moves.")] = False,
        correspondence: Annotated[
            bool, Option("--correspondence", help="Add where each edit takes each point.")
        ] = False,
        num_occupancy: Annotated[int | None, Option(help="Add this many inside/outside samples.")] = None,
        meshes: Annotated[bool, Option("--meshes", help="Add meshes.")] = False,
        chain_length: Annotated[int | None, Option(help="Shapes in a random chain.")] = None,
        parameters_per_edit: Annotated[int | None, Option(help="Parameters that a random edit changes.")] = None,
        min_intensity: Annotated[int | None, Option(help="Of a random edit, from 1 to 9.")] = None,
        num_proc: Annotated[
            int | None, Option(min=1, help="Processes. By default one for each core, for large sets.")
        ] = None,
    ) -> None:
        """Write chains as Parquet files that `datasets` loads without this package."""
        arguments = locals()
        from shapewalk_hf.data.export import Export
        from shapewalk_hf.data.recipe import OPTIONS, Recipe

        if rows := write(Export(output, Recipe.of(config, **{name: arguments[name] for name in OPTIONS})), num_proc):
            print(f"Wrote {output}: {', '.join(f'{count} {split}' for split, count in rows.items())} rows.")

    return generate


def _write_here(export: Export, processes: int | None) -> dict[str, int]:
    from shapewalk_hf.data.recipe import processes_for

    processes = processes or processes_for(export.recipe.num_chains) or 1
    with progress_bar() as bar:
        task = bar.add_task("Writing shards", total=len(export.shards))
        return export.run(processes, lambda shard: bar.advance(task))


generate = generator(_write_here)

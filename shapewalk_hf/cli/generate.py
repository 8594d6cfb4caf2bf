import os
from pathlib import Path
from typing import Annotated

from typer import Option

from shapewalk_hf.cli.shared import Anchors, ChainCategory, Config, Seed


def generate(
    output: Annotated[Path, Option("--output", "-o", help="A new folder.")],
    config: Config = "realistic",
    category: ChainCategory = "chair",
    num_chains: Annotated[int, Option("--num-chains", "-n", help="Over all splits.")] = 26_000,
    seed: Seed = 0,
    anchors: Anchors = None,
    unit: Annotated[str, Option(help="A row for each `chain`, or for each `edit`.")] = "chain",
    num_points: Annotated[int | None, Option(help="Add point clouds of this size.")] = None,
    meshes: Annotated[bool, Option("--meshes", help="Add meshes.")] = False,
    chain_length: Annotated[int | None, Option(help="Shapes in a random chain.")] = None,
    parameters_per_edit: Annotated[int | None, Option(help="Parameters that a random edit changes.")] = None,
    min_intensity: Annotated[int | None, Option(help="Of a random edit, from 1 to 9.")] = None,
    num_proc: Annotated[
        int | None, Option(min=1, help="Processes. By default one for each core, for large sets.")
    ] = None,
) -> None:
    """Write chains as Parquet files that `datasets` loads without this package."""
    from shapewalk_hf.data.export import export

    rows = export(
        output,
        config,
        category=category,
        num_chains=num_chains,
        seed=seed,
        anchors=anchors,
        unit=unit,
        num_points=num_points,
        meshes=meshes,
        chain_length=chain_length,
        parameters_per_edit=parameters_per_edit,
        min_intensity=min_intensity,
        num_proc=num_proc or (os.cpu_count() if num_chains > 500 else None),
    )
    print(f"Wrote {output}: {', '.join(f'{count} {split}' for split, count in rows.items())} rows.")

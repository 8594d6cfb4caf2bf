import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import Category, Front, Units, Up, check_output, progress_bar, working


def fit(
    source: Annotated[Path, Argument(help="A mesh or point-cloud file, or a folder of them.")],
    output: Annotated[
        Path, Option("--output", "-o", help="Parameters (.json) or a mesh; for a folder, anchors (.json).")
    ],
    category: Category = None,
    up: Up = None,
    front: Front = None,
    units: Units = None,
    workers: Annotated[int | None, Option(min=1, help="Processes for a folder. By default one for each core.")] = None,
    report: Annotated[
        Path | None, Option(help="For a folder: also write pictures and figures of the fits here.")
    ] = None,
) -> None:
    """Fit the shape program to a mesh, or make anchors of a folder of meshes."""
    from shapewalk_hf.fitting.fit import fit as fit_one
    from shapewalk_hf.geometry.files import MESH_SUFFIXES

    options = {"category": category, "up": up, "front": front, "units": units}
    check_output(output, source, (".json",) if source.is_dir() else (".json", *MESH_SUFFIXES))
    if source.is_dir():
        _fit_folder(source, output, workers, report, options)
        return
    if report:
        raise ValueError("--report describes a folder of fits. Give a folder, or leave it out.")
    with working("Fitting"):
        result = fit_one(source, **options)
    result.save(output)
    size = "" if result.true_size else " Its unit is unknown, so it has a typical size."
    print(f"Wrote {output}: a {result.shape.category} with an F-score of {result.score:.2f}.{size}")


def _fit_folder(
    folder: Path, output: Path, workers: int | None, report: Path | None, options: dict[str, str | None]
) -> None:
    from shapewalk_hf.data.anchors import save_anchors
    from shapewalk_hf.fitting.folder import fit_folder, mesh_files

    with progress_bar() as bar:
        task = bar.add_task("Fitting", total=len(mesh_files(folder)))
        result = fit_folder(folder, workers=workers, on_file=lambda path: bar.advance(task), **options)
    for reason in result.failed.values():
        print(f"Skipped: {reason}", file=sys.stderr)
    save_anchors(output, result.anchors, result.dropped)
    if report:
        from shapewalk_hf.fitting.report import write_report

        with working("Writing the report"):
            write_report(report, result)
    splits = ", ".join(
        f"{count} {split}" for split, count in Counter(anchor.split for anchor in result.anchors).items()
    )
    print(f"Wrote {output}: {len(result.anchors)} anchors ({splits}); dropped the worst {len(result.dropped)}.")

"""A result as a folder: JSON, Markdown and plots."""

from dataclasses import asdict
from pathlib import Path

from shapewalk_hf.evaluation import markdown, plots
from shapewalk_hf.evaluation.outside import TableResults
from shapewalk_hf.evaluation.processes import this_process
from shapewalk_hf.evaluation.recognition import Recognition
from shapewalk_hf.evaluation.results import Results, baselines
from shapewalk_hf.storage import PathLike, check_new_folder, write_json, writing


def write_report(results: Results | TableResults | Recognition, folder: PathLike) -> None:
    """Into a new or empty folder. Under `accelerate launch`, only the main process writes."""
    if not this_process().is_main_process:
        return
    check_new_folder(folder)
    with writing(Path(folder).resolve()) as scratch:
        if isinstance(results, Results):
            results.save(scratch / "results.json")
            plots.error_curves(results).savefig(scratch / "errors.png")
            if measured := [row for row in results.rows if row.magnitudes]:
                plots.magnitude_grids(measured).savefig(scratch / "magnitudes.png")
            text = markdown.page(results, baselines())
        else:
            kind = "recognition" if isinstance(results, Recognition) else "table-results"
            write_json(scratch / "results.json", kind, asdict(results))
            text = results.markdown()
        (scratch / "results.md").write_text(text, encoding="utf-8")

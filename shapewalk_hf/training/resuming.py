"""Going on with an earlier run, and with no other."""

import json
from collections.abc import Mapping
from pathlib import Path

from shapewalk_hf.models.stored import holds_model
from shapewalk_hf.storage import writing
from shapewalk_hf.training.loop import latest_checkpoint

OPTIONS = "options.json"


def checkpoint_to_resume(output_dir: Path, wanted: str | None) -> Path | None:
    """`wanted` is a checkpoint folder or "latest". An earlier run in `output_dir` is never overwritten."""
    latest = latest_checkpoint(output_dir)
    if wanted == "latest" and latest:
        return latest
    chosen = None if wanted in (None, "latest") else Path(str(wanted))
    if chosen and not (chosen / "progress.json").is_file():
        raise ValueError(f"Cannot resume from {chosen}: it is not a checkpoint folder. Try 'latest'.")
    if (latest or holds_model(output_dir)) and not (chosen and latest and chosen.samefile(latest)):
        raise ValueError(
            f"{output_dir} holds an earlier run. Add --resume_from_checkpoint, or choose another --output_dir."
        )
    return chosen


def record_options(folder: Path, options: Mapping[str, object]) -> None:
    with writing(folder / OPTIONS) as scratch:
        scratch.write_text(json.dumps({name: str(value) for name, value in options.items()}, indent=1) + "\n")


def check_same_options(folder: Path, options: Mapping[str, object]) -> None:
    """As those recorded in the folder, if any are."""
    path = folder / OPTIONS
    for name, value in (json.loads(path.read_bytes()) if path.is_file() else {}).items():
        if (now := str(options.get(name, value))) != value:
            raise ValueError(f"Cannot resume with --{name} {now}: the run in {folder} had {value}.")

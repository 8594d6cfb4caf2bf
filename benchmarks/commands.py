"""The command line and the demo, as whole processes. Cold means that no kernel has been compiled yet."""

import os
import tempfile
from pathlib import Path

from benchmarks.inputs import chair_file
from benchmarks.timing import header, process_seconds, row

DEMO = Path(__file__).parents[1] / "examples" / "demo.py"


def main(mesh: Path | None) -> None:
    header("Command", "Cold, s", "Warm, s")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        chair, shapewalk = chair_file(mesh, folder), ("-m", "shapewalk_hf")
        commands = {
            "shapewalk --help": (*shapewalk, "--help"),
            "shapewalk fit": (*shapewalk, "fit", chair, "-o", "fit.json"),
            "shapewalk edit": (*shapewalk, "edit", chair, "these legs look flimsy", "-o", "out.glb"),
            "shapewalk vary -n 100": (*shapewalk, "vary", chair, "-n", 100, "-o", "variants"),
            "shapewalk create": (*shapewalk, "create", "a low round table with three legs", "-o", "table.glb"),
            "shapewalk generate -n 100": (*shapewalk, "generate", "-n", 100, "-o", "chains"),
            "make demo": (DEMO, "demo.png"),
        }
        for title, command in commands.items():
            env = os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
            times = [process_seconds(*command, folder=Path(tempfile.mkdtemp(dir=folder)), env=env) for _ in range(2)]
            row(f"`{title}`", *times)

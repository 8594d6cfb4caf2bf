"""python -m benchmarks [SECTION ...] prints a table for each section. It needs the `benchmark` extra."""

import argparse
import platform
from importlib import import_module
from pathlib import Path

import psutil

SECTIONS = ("geometry", "dataset", "editing", "diffusion", "commands", "studio")
LONG_SECTIONS = ("large_dataset",)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"by default {', '.join(SECTIONS)}; also {', '.join(LONG_SECTIONS)}")
parser.add_argument("--mesh", type=Path, help="a chair of your own, instead of a generated one")
options = parser.parse_args()
if wrong := set(options.sections) - {*SECTIONS, *LONG_SECTIONS}:
    parser.error(f"there is no section {min(wrong)}")

print(f"{platform.platform()}, {psutil.cpu_count()} cores")
for section in options.sections or SECTIONS:
    print(f"\n## {section}\n")
    import_module(f"benchmarks.{section}").main(options.mesh and options.mesh.resolve())

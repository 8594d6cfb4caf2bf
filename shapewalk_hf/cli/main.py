import gc

import typer

from shapewalk_hf.cli.convert import convert
from shapewalk_hf.cli.create import create
from shapewalk_hf.cli.diff import diff
from shapewalk_hf.cli.edit import edit
from shapewalk_hf.cli.evaluate import evaluate
from shapewalk_hf.cli.fit import fit
from shapewalk_hf.cli.generate import generate
from shapewalk_hf.cli.push import push
from shapewalk_hf.cli.score import score
from shapewalk_hf.cli.show import show
from shapewalk_hf.cli.studio import studio
from shapewalk_hf.cli.vary import vary
from shapewalk_hf.errors import run_script

app = typer.Typer(
    help="Language-guided 3D shape editing.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
for command in (generate, create, fit, edit, vary, diff, show, evaluate, score, convert, push, studio):
    app.command()(command)


def main() -> None:
    # torch and transformers make a million objects, and sweeping them while importing takes seconds.
    gc.set_threshold(50_000)
    run_script(app)

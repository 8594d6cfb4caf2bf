from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import working


def score(
    makers: Annotated[list[str], Argument(help="`programs`, or networks by name, folder or Hub id.")],
    descriptions: Annotated[Path | None, Option(help="Your own: on each line a description, a tab, and facts.")] = None,
    count: Annotated[
        int, Option("--count", "-n", min=2, help="Test captions to use otherwise, which also give a FID.")
    ] = 300,
    clip: Annotated[str | None, Option(help="A CLIP model, such as openai/clip-vit-base-patch32.")] = None,
) -> None:
    """Score shapes made from descriptions: attribute accuracy, FID and CLIP."""
    with working("Scoring"):
        from shapewalk_hf.evaluation.creation import as_table, caption_cases, evaluate_creation, read_cases

        results = evaluate_creation(makers, read_cases(descriptions) if descriptions else caption_cases(count), clip)
    print(as_table(results))

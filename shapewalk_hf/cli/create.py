from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import check_output, working

if TYPE_CHECKING:
    from shapewalk_hf.creating.program import Creation
    from shapewalk_hf.creating.scaffolder import Scaffold

PICTURES = (".png", ".jpg", ".jpeg")


def create(
    description: Annotated[
        str, Argument(help='Of one chair or table, in quotes: "a low round table with three legs".')
    ],
    output: Annotated[Path, Option("--output", "-o", help="A mesh, or the parameters (.json).")],
    model: Annotated[
        str | None, Option(help="Use a network, such as shapewalk-scaffolder, and not the programs.")
    ] = None,
    seed: Annotated[int | None, Option(help="With --model: another reading of the description.")] = None,
    picture: Annotated[Path | None, Option(help="Also draw the shape beside its text graph (.png, .jpg).")] = None,
) -> None:
    """Make a shape from a description."""
    from shapewalk_hf.data.pictures import side_by_side
    from shapewalk_hf.description.parsing import text_graph
    from shapewalk_hf.documents.formats import WRITTEN_SUFFIXES
    from shapewalk_hf.storage import writing

    check_output(output, None, WRITTEN_SUFFIXES if model else (*WRITTEN_SUFFIXES, ".json"))
    if picture:
        check_output(picture, None, PICTURES)
    if seed is not None and not model:
        raise ValueError("--seed is for a network. Add --model shapewalk-scaffolder, or use `shapewalk vary`.")
    made: Creation | Scaffold
    with working("Creating"):
        graph = text_graph(description)
        if model:
            from shapewalk_hf.creating.scaffolder import ShapeScaffolder

            made = ShapeScaffolder.from_pretrained(model).create(description, seed)
        else:
            from shapewalk_hf.creating import program

            made = program.create(description)
        made.save(output)
        if picture:
            with writing(picture) as scratch:
                side_by_side([made.picture(480), graph.picture()]).save(scratch)
    print(f"Understood: {graph.summary()}")
    if made.unused:
        print(f"Not used: {', '.join(made.unused)}")
    print(f"Wrote {output}{f' and {picture}' if picture else ''}.")

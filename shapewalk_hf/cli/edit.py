from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import Category, Front, SavedFit, Units, Up, check_output, fitted_source, working


def edit(
    source: Annotated[Path, Argument(help="A mesh, point-cloud or shape file.")],
    output: Annotated[Path, Option("--output", "-o", help="A mesh, points, or the parameters (.json).")],
    instructions: Annotated[list[str] | None, Argument(help="Each in quotes. They are applied in order.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Set a parameter, in metres or degrees, before any words."),
    ] = None,
    picture: Annotated[Path | None, Option(help="Also draw before and after (.png, .jpg), or a morph (.gif).")] = None,
    clean: Annotated[bool, Option("--clean", help="Write the program's own mesh, not yours.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Allow the output to be the input.")] = False,
    editor: Annotated[str, Option(help="A bundled name, a folder or a Hub id.")] = "shapewalk-program",
    fit: SavedFit = None,
    category: Category = None,
    up: Up = None,
    front: Front = None,
    units: Units = None,
) -> None:
    """Edit a shape from words."""
    from shapewalk_hf.data.pictures import PICTURE_SUFFIXES, save_chain
    from shapewalk_hf.documents.formats import WRITTEN_SUFFIXES
    from shapewalk_hf.fitting.sources import opened, surface_from

    if not instructions and not settings:
        raise ValueError('Say what to change, as in: shapewalk edit chair.glb "raise the seat" -o out.glb')
    check_output(output, None if overwrite else source, (*WRITTEN_SUFFIXES, ".json"))
    if picture:
        check_output(picture, source, PICTURE_SUFFIXES)
    params, shape = dict(map(_setting, settings or ())), opened(source)  # A bad file is reported before torch loads.
    options = {"category": category, "up": up, "front": front, "units": units}
    with working("Editing"):
        import numpy as np

        from shapewalk_hf.editing.editor import ShapeEditor
        from shapewalk_hf.editing.program import ProgramShapeEditor
        from shapewalk_hf.editing.program_result import ProgramResult, starting_point
        from shapewalk_hf.editing.result import EditResult
        from shapewalk_hf.understanding.glossary import category_named

        chosen = ShapeEditor.from_pretrained(editor)
        if (params or clean) and not isinstance(chosen, ProgramShapeEditor):
            raise ValueError(f"--set and --clean need an editor that has parameters, not {editor}. Leave --editor out.")
        start = fitted_source(shape, fit, options)
        if isinstance(chosen, ProgramShapeEditor):
            results: list[EditResult] = [starting_point(start, category_named(instructions or ()), **options)]
        else:
            results = [chosen.edit(start, [], True, **options)]
        if params and isinstance(chosen, ProgramShapeEditor):
            results.append(chosen.set(results[-1], **params))
        for instruction in instructions or ():
            results.append(chosen.edit(results[-1], instruction))
        last = results[-1]
        (last.cleaned() if clean and isinstance(last, ProgramResult) else last).save(output, overwrite_source=overwrite)
        if picture:
            surfaces = [surface_from(shape), *(result.surface for result in results[1:])]
            upright = [found.transformed(np.linalg.inv(last.upright)) for found in surfaces]
            save_chain(picture, upright, ["Before", *(result.steps[0].instruction for result in results[1:])], size=480)
    for result in results[1:]:
        print(f"{result.steps[0].instruction}: {result.steps[0].understood}")
    print(f"Wrote {output}{f' and {picture}' if picture else ''}.")


def _setting(text: str) -> tuple[str, float | bool | str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise ValueError(f"Cannot read --set {text}: write it as NAME=VALUE, such as seat_height=0.5.")
    try:
        return name, float(value)
    except ValueError:
        return name, {"true": True, "false": False}.get(value.lower(), value)

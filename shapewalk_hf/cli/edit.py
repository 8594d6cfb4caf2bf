from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import Category, Front, Units, Up, check_output, working


def edit(
    source: Annotated[Path, Argument(help="A mesh, point-cloud or shape file.")],
    instructions: Annotated[list[str], Argument(help="Each in quotes. They are applied in order.")],
    output: Annotated[
        Path, Option("--output", "-o", help="Points (.ply, .xyz, .npy) or a mesh (.glb, .obj, .stl, .off).")
    ],
    editor: Annotated[str, Option(help="A bundled name, a folder or a Hub id.")] = "shapewalk-mlp",
    category: Category = None,
    up: Up = None,
    front: Front = None,
    units: Units = None,
) -> None:
    """Edit a shape from words."""
    from shapewalk_hf.fitting.sources import opened, surface_from
    from shapewalk_hf.geometry.files import MESH_SUFFIXES, POINT_SUFFIXES

    check_output(output, source, POINT_SUFFIXES + MESH_SUFFIXES)
    shape = opened(source)
    shape = surface_from(source) if shape is source else shape  # A bad file is reported before torch loads.
    with working("Editing"):
        from transformers.utils import logging

        from shapewalk_hf.editing.editor import ShapeEditor

        logging.disable_progress_bar()
        result = ShapeEditor.from_pretrained(editor).edit(
            shape, instructions, category=category, up=up, front=front, units=units
        )
        result.save(output)
    print(f"Wrote {output}: {'; '.join(str(step.understood) for step in result.steps)}.")

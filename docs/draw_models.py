"""Draws the pictures of the diffusion editor and of text-to-shape, into this folder."""

from pathlib import Path
from typing import cast

from shapewalk_hf import Shape, ShapeEditor, ShapeScaffolder, create
from shapewalk_hf.data.pictures import captioned, side_by_side, stacked, strip
from shapewalk_hf.editing.diffusion import DiffusionShapeEditor

FOLDER = Path(__file__).parent
EDITS = (
    "add armrests",
    "remove the armrests",
    "raise the seat a lot",
    "change to a pedestal base",
    "make the legs a lot thicker",
)
DESCRIPTIONS = (
    "a low round table with three legs",
    "red armchair, black legs",
    "A tall stool. Its seat is round and yellow.",
    "white desk with two drawers",
    "green oval tabel on a pedestal",
    "blue chair no arms high back",
)


def draw_edits() -> None:
    editor, plain = (
        cast(DiffusionShapeEditor, ShapeEditor.from_pretrained("shapewalk-diffusion")),
        Shape.default("chair"),
    )
    rows = []
    for chair in (plain, plain.replace(back_fill="panel", seat_roundness=0.5, has_cushion=True, leg_roundness=1.0)):
        results = [editor.edit(chair.replace(arms="post") if "remove" in text else chair, text) for text in EDITS]
        surfaces = [result.surface for result in (editor.edit(chair, []), *results)]
        rows.append(strip(surfaces, ["No edit", *EDITS], size=220))
    stacked(rows).quantize().save(FOLDER / "diffusion.png")
    editor.denoising_strip(plain, EDITS[0], columns=7).quantize().save(FOLDER / "denoising.png")


def draw_creations() -> None:
    grown = ShapeScaffolder.from_pretrained().create_batch(DESCRIPTIONS)
    rows = [
        [captioned(create(text).picture(200), text) for text in DESCRIPTIONS],
        [shape.picture(200) for shape in grown],
        [grown[1].hierarchy_picture(200), captioned(grown[1].mixed(grown[5], [1]).picture(200), "With another's back")],
    ]
    stacked(list(map(side_by_side, rows))).quantize().save(FOLDER / "creating.png")


if __name__ == "__main__":
    draw_edits()
    draw_creations()

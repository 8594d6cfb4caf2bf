"""Loads realistic chains, edits a chair from words with two editors, and draws it all.

Usage: python examples/demo.py PICTURE.png
"""

import sys
from itertools import islice
from typing import Any

from datasets import load_dataset
from PIL import Image

from shapewalk_hf import Chain, Shape, ShapeEditor
from shapewalk_hf.data.pictures import label, stacked, strip
from shapewalk_hf.storage import writing

COLUMNS, SHOWN = 6, 12
PLAIN_WORDS = [
    "these legs look flimsy",
    "it needs somewhere to rest my elbows",
    "20% wider, with six slats",
    "lean the back 12 degrees further",
    "swap the legs for a pedestal",
]
DATASET_WORDS = [
    "add armrests",
    "make the backrest much taller",
    "widen the seat a lot",
    "change to a solid backrest",
    "change to a pedestal base",
]


def liveliness(chain: dict[str, Any]) -> tuple[bool, int]:
    """Favours a chain from a real chair whose first edits are large, and short to tell."""
    steps = zip(chain["edits"][: SHOWN - 1], chain["instructions"], strict=False)
    return not any(chain["derived"]), sum(edit["intensity"] for edit, texts in steps if " and " not in texts[0])


def edited(name: str, instructions: list[str]) -> Image.Image:
    editor = ShapeEditor.from_pretrained(name)
    results = [editor.edit(Shape.default("chair"), [])]
    for instruction in instructions:
        results.append(editor.edit(results[-1], instruction))
    captions = ["Start", *(f'"{text}"' for text in instructions)]
    return strip([result.surface for result in results], captions, columns=COLUMNS)


def main(path: str) -> None:
    print("Loading chains. The first run also compiles the geometry kernels.")
    stream = load_dataset("shapewalk", "realistic", split="test", streaming=True)
    chain = max(islice(stream, 100), key=liveliness)
    whole = Chain.from_row(chain)
    start = Chain(whole.shapes[:SHOWN], whole.instructions[: SHOWN - 1])
    print("Editing a chair. The first run also downloads two text models.")
    rows = {
        "The start of a chain of the dataset, from one real chair towards another": start.picture(COLUMNS),
        "Edited from plain words by shapewalk-program": edited("shapewalk-program", PLAIN_WORDS),
        "Edited in latent space by shapewalk-mlp": edited("shapewalk-mlp", DATASET_WORDS),
    }
    with writing(path) as scratch:
        titled = [stacked([label(title, row.width, size=22, centred=False), row]) for title, row in rows.items()]
        stacked(titled).save(scratch)
    print(f"Wrote {path}.")


if __name__ == "__main__":
    main(sys.argv[1])

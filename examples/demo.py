"""Loads realistic chains, edits a chair from words, and draws both.

Usage: python examples/demo.py PICTURE.png
"""

import sys
from itertools import islice

from datasets import load_dataset
from transformers.utils import logging

from shapewalk_hf import Shape, ShapeEditor
from shapewalk_hf.data.pictures import chain_frames, label, stacked, strip
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.storage import writing

COLUMNS = 6
INSTRUCTIONS = [
    "add armrests",
    "make the backrest much taller",
    "widen the seat considerably",
    "change to a pedestal base",
]


def main(path: str) -> None:
    logging.disable_progress_bar()
    print("Loading chains. The first run also compiles the geometry kernels.")
    stream = load_dataset("shapewalk", "realistic", split="test", streaming=True)
    chain = min(islice(stream, 100), key=lambda row: abs(len(row["params"]) - 2 * COLUMNS))

    print("Editing a chair. The first run also downloads BERT.")
    editor, chair = ShapeEditor.from_pretrained("shapewalk-mlp"), Shape.default("chair")
    results = [editor.edit(chair, [])]
    for instruction in INSTRUCTIONS:
        results.append(editor.edit(results[-1], instruction))

    surfaces = [Surface(chair.assembly.vertices, chair.assembly.faces), *(result.surface for result in results)]
    walk = strip(*chain_frames(chain), columns=COLUMNS)
    edits = strip(
        surfaces, ["Input", "As the editor sees it", *(f'"{text}"' for text in INSTRUCTIONS)], columns=COLUMNS
    )
    titles = ("A chain of the dataset, between fits of two real chairs", "A chair edited from words by shapewalk-mlp")
    headings = [label(title, walk.width, size=22, centred=False) for title in titles]
    with writing(path) as scratch:
        stacked([headings[0], walk, headings[1], edits]).save(scratch)
    print(f"Wrote {path}.")


if __name__ == "__main__":
    main(sys.argv[1])

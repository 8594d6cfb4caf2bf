"""Rebuild the bundled anchors of a category from a folder of upright meshes and its manifest.

Usage: python dataset_builder/fit_anchors.py FOLDER CATEGORY
"""

import sys

from shapewalk_hf.data.anchors import save_anchors
from shapewalk_hf.fitting.folder import fit_folder
from shapewalk_hf.storage import ASSETS

if __name__ == "__main__":
    folder, category = sys.argv[1:]
    result = fit_folder(folder, category=category, up="+y", front="+z", on_file=print)
    save_anchors(ASSETS / "anchors" / f"{category}.json", result.anchors, result.dropped)
    print(f"Kept {len(result.anchors)}, dropped {result.dropped}, failed {result.failed}")

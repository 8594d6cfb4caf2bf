"""Language-guided 3D shape editing. Importing this package registers its dataset and its pipeline task."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from shapewalk_hf.data.registration import register

if TYPE_CHECKING:
    from shapewalk_hf.creating.program import create
    from shapewalk_hf.creating.scaffolder import ShapeScaffolder
    from shapewalk_hf.data.anchors import load_anchors
    from shapewalk_hf.data.collating import collate
    from shapewalk_hf.data.row_chain import Chain
    from shapewalk_hf.description.glossaries import Glossaries
    from shapewalk_hf.description.parsing import text_graph
    from shapewalk_hf.editing.comparison import instructions_between
    from shapewalk_hf.editing.diffusion_pipeline import ShapeDiffusionPipeline
    from shapewalk_hf.editing.editor import ShapeEditor
    from shapewalk_hf.editing.variants import write_variants
    from shapewalk_hf.evaluation.benchmark import evaluate
    from shapewalk_hf.fitting.fit import Fit, fit
    from shapewalk_hf.geometry.neighbours import chamfer_distance
    from shapewalk_hf.programs.registry import register_program
    from shapewalk_hf.programs.shape import Shape

__all__ = [
    "Chain",
    "Fit",
    "Glossaries",
    "Shape",
    "ShapeDiffusionPipeline",
    "ShapeEditor",
    "ShapeScaffolder",
    "chamfer_distance",
    "collate",
    "create",
    "evaluate",
    "fit",
    "instructions_between",
    "load_anchors",
    "register_program",
    "text_graph",
    "write_variants",
]

# Loaded on first use: the editors bring in torch, and the rest Numba.
_MODULES = {
    "Glossaries": "description.glossaries",
    "text_graph": "description.parsing",
    "ShapeScaffolder": "creating.scaffolder",
    "create": "creating.program",
    "ShapeDiffusionPipeline": "editing.diffusion_pipeline",
    "collate": "data.collating",
    "Chain": "data.row_chain",
    "Fit": "fitting.fit",
    "Shape": "programs.shape",
    "ShapeEditor": "editing.editor",
    "chamfer_distance": "geometry.neighbours",
    "evaluate": "evaluation.benchmark",
    "fit": "fitting.fit",
    "instructions_between": "editing.comparison",
    "load_anchors": "data.anchors",
    "register_program": "programs.registry",
    "write_variants": "editing.variants",
}

register()
register_post_import_hook(lambda _: import_module(f"{__name__}.editing.task"), "transformers.pipelines")


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

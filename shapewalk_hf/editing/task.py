"""`transformers.pipeline("shape-editing")`. Importing this registers the task."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY
from transformers.pipelines.base import Pipeline

from shapewalk_hf.editing.editor import ShapeEditor
from shapewalk_hf.editing.result import EditResult
from shapewalk_hf.errors import unknown
from shapewalk_hf.hub import PushOptions
from shapewalk_hf.storage import PathLike

TASK = "shape-editing"
OPTIONS = ("instructions", "strict", "category", "up", "front", "units")


class ShapeEditingPipeline(Pipeline):
    """An input is a source, or a dict with a `source` and its own `instructions`. A list gives a list of results."""

    _load_tokenizer = _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(self, model: Any, **options: Any) -> None:
        self.editor = ShapeEditor.from_model(model)
        options.pop("local_files_only", None)  # It was for loading.
        super().__init__(model, **options)

    def __call__(self, inputs: Any, instructions: str | Iterable[str] | None = None, **options: Any) -> Any:
        given = options if instructions is None else {"instructions": instructions, **options}
        # Meshes cannot be stacked, or sent to a loader's workers.
        return super().__call__(inputs, **given | {"batch_size": 1, "num_workers": 0})

    def save_pretrained(self, save_directory: PathLike, **options: Any) -> None:
        """Only the model: the stock method would add this class as remote code."""
        self.model.save_pretrained(save_directory, **options)

    def push_to_hub(self, repo_id: str, **options: Unpack[PushOptions]) -> str:
        return self.editor.push_to_hub(repo_id, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if wrong := options.keys() - set(OPTIONS):
            raise unknown("option", min(wrong), OPTIONS)
        return options, {}, {}

    def preprocess(self, inputs: Any, **options: Any) -> dict[str, Any]:
        arguments = options | (dict(inputs) if isinstance(inputs, Mapping) else {"source": inputs})
        if not {"source", "instructions"} <= arguments.keys():
            raise ValueError('Give a source and instructions, as in pipe("chair.glb", "raise the seat").')
        return {"edit": lambda: self.editor.edit(**arguments)}

    def _forward(self, inputs: dict[str, Any]) -> dict[str, EditResult]:
        return {"result": inputs["edit"]()}

    def postprocess(self, outputs: dict[str, EditResult]) -> EditResult:
        return outputs["result"]


PIPELINE_REGISTRY.register_pipeline(
    TASK, ShapeEditingPipeline, AutoModel, {"model": ("shapewalk-program", "main")}, "multimodal"
)

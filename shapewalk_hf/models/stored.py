"""Finding the folder of a stored model, and loading all of it or nothing."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from wrapt import FunctionWrapper

from shapewalk_hf import hub
from shapewalk_hf.errors import one_line, unknown
from shapewalk_hf.storage import BUNDLED, FORMAT_VERSION, PathLike, bundled_names

CONFIG, PIPELINE_INDEX = "config.json", "model_index.json"
MODEL_FILES = ("*.json", "*.safetensors", "README.md", "text_encoder/*")
WHOLE = {"output_loading_info": True, "use_safetensors": True, "ignore_mismatched_sizes": False}


def locate(name: PathLike, options: dict[str, Any] | None = None) -> Path:
    """The folder of a bundled name, a path or a Hub id. The options that say how to find it are taken out."""
    options = {} if options is None else options
    download = {key: value for key in hub.DOWNLOAD_OPTIONS if (value := options.pop(key, None)) is not None}
    if str(name) in bundled_names():
        folder = BUNDLED / name
    elif Path(name).is_dir():
        folder = Path(name)
    elif hub.is_hub_id(name):
        folder = hub.download(str(name), MODEL_FILES, **download)
    else:
        raise ValueError(
            f"{unknown('model', name, bundled_names())} A folder or a Hub id such as 'org/name' also works."
        )
    folder = folder / (options.pop("subfolder", None) or "")
    if not holds_model(folder):
        raise FileNotFoundError(f"Cannot load {name}: it has no {CONFIG}. Give what training wrote.")
    return folder


def accept_bundled_names(*auto_classes: type) -> None:
    """Their `from_pretrained` would look for a bundled name on the Hub, where it is not ours."""

    def with_folder(load: Callable[..., Any], _: object, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if arguments and isinstance(arguments[0], str) and arguments[0] in bundled_names():
            if not (BUNDLED / arguments[0] / CONFIG).is_file():
                raise ValueError(f"{arguments[0]} is a diffusers pipeline. Open it with ShapeEditor.from_pretrained.")
            arguments = (str(BUNDLED / arguments[0]), *arguments[1:])
        return load(*arguments, **options)

    for auto in auto_classes:
        # Bound anew for this class alone: the method of AutoModel belongs to a base that others share.
        auto.from_pretrained = FunctionWrapper(auto.from_pretrained, with_folder)  # type: ignore[attr-defined]


def holds_model(folder: Path) -> bool:
    return (folder / CONFIG).is_file() or (folder / PIPELINE_INDEX).is_file()


def model_type(folder: Path) -> str:
    """As its config gives it: a transformers `model_type`, or the name of a diffusers class."""
    path = folder / (PIPELINE_INDEX if (folder / PIPELINE_INDEX).is_file() else CONFIG)
    with naming(path):
        config = json.loads(path.read_bytes())
        if config.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise ValueError(f"it has format version {config['format_version']}. Upgrade shapewalk_hf.")
        return str(config.get("model_type") or config.get("_class_name"))


def load_whole[Model](folder: Path, kind: str, weights: str, load: Callable[[], tuple[Model, dict[str, Any]]]) -> Model:
    """`load` gives a model and the library's report. Anything missing, left over or not finite is an error."""
    if (found := model_type(folder)) != kind:
        raise ValueError(f"Cannot load {folder / CONFIG}: it is of a {found}, not a {kind}.")
    with naming(folder / weights):
        model, report = load()
        if faults := sorted({*report["missing_keys"], *report["unexpected_keys"]}):
            raise ValueError(f"it differs from its {CONFIG} in {faults[0]}.")
        if not all(weight.isfinite().all() for weight in model.parameters()):  # type: ignore[attr-defined]
            raise ValueError("some weights are NaN or infinite.")
    return model


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading a file names it."""
    try:
        yield
    except (SafetensorError, RuntimeError, OSError, TypeError, AttributeError, json.JSONDecodeError) as error:
        raise ValueError(
            f"Cannot load {path}: it is missing, damaged or of another size ({one_line(error)})."
        ) from error
    except ValueError as error:
        raise ValueError(f"Cannot load {path}: {one_line(error)}") from error


@contextmanager
def saving(folder: PathLike) -> Iterator[None]:
    """Torch and safetensors each have an error of their own for a full disk."""
    try:
        yield
    except (SafetensorError, RuntimeError) as error:
        raise OSError(f"Cannot write to {folder}. Is the disk full? ({one_line(error)})") from error

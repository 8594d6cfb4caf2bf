"""Makes the stock `datasets.load_dataset` know the name "shapewalk".

`datasets` has no plugin hook, so this wraps one private function, and pyproject.toml caps its version.
Importing `datasets` takes a second, so if it is not loaded yet the wrapping waits until it is.
"""

from functools import wraps
from types import ModuleType
from typing import Any

from wrapt import register_post_import_hook

NAME = "shapewalk"


def register() -> None:
    register_post_import_hook(_wrap_factory, "datasets.load")


def _wrap_factory(load: ModuleType) -> None:
    factory = load.dataset_module_factory

    @wraps(factory)
    def dataset_module_factory(path: str, *args: Any, **kwargs: Any) -> Any:
        if path != NAME:
            return factory(path, *args, **kwargs)
        return load.DatasetModule("shapewalk_hf.data.builder", NAME, {"dataset_name": NAME})

    load.dataset_module_factory = dataset_module_factory  # type: ignore[attr-defined]

"""Saving a model whole, and pushing it with its card and all else that it needs."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import torch
from safetensors.torch import load_file

from shapewalk_hf import hub
from shapewalk_hf.cards import bundled_card, card_for_hub, plain_card
from shapewalk_hf.models.stored import CONFIG, PIPELINE_INDEX, saving
from shapewalk_hf.storage import BUNDLED, PathLike, filling

OWN_FILES = ("*config.json", PIPELINE_INDEX, "*training.json", "*model*.safetensors*")
HELPERS = ("text_encoder", "autoencoder")  # Frozen models that a config may name.
OWN_FOLDERS = ("", *HELPERS, "denoiser", "denoiser/text_encoder", "scheduler")
STORAGE_KEYS = ("dtype", "transformers_version", "text_encoder")


class Publishable:
    """For a transformers or diffusers class, ahead of it. `origin` is the folder that it was loaded from."""

    origin: Path | None = None

    def save_pretrained(self, save_directory: PathLike, push_to_hub: bool = False, **options: Any) -> None:
        """What is there stays whole until all of the new files are."""
        pushing = {name: options.pop(name) for name in hub.PushOptions.__annotations__ if name in options}
        repo_id = options.pop("repo_id", Path(save_directory).name)
        if options.get("is_main_process", True):
            with filling(save_directory, last=(CONFIG, PIPELINE_INDEX)) as scratch, saving(save_directory):
                super().save_pretrained(str(scratch), **options)  # type: ignore[misc]
            if push_to_hub:
                self.push_to_hub(repo_id, **pushing)

    def push_to_hub(self, repo_id: str, **options: Unpack[hub.PushOptions]) -> str:
        """Upload it in one commit, and give the URL. A new repository is private unless `private=False`."""
        hub.check_can_push(repo_id, options.get("token"))
        with tempfile.TemporaryDirectory() as scratch:
            self.save_pretrained(scratch)
            unchanged = self.origin is not None and _same_model(Path(scratch), self.origin)
            return push_model(self.origin if self.origin and unchanged else Path(scratch), repo_id, **options)


def push_model(folder: Path, repo_id: str, **options: Unpack[hub.PushOptions]) -> str:
    """Of a model's folder, only the model, its record and its card: no checkpoints, logs or other files."""
    parts = [folder]
    if (folder / PIPELINE_INDEX).is_file():
        parts += [folder / name for name in json.loads((folder / PIPELINE_INDEX).read_bytes()) if name[0] != "_"]
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(scratch)
        for part in parts:
            (place := staged / part.relative_to(folder)).mkdir(exist_ok=True)
            for pattern in OWN_FILES:
                for path in part.glob(pattern):
                    shutil.copyfile(path, place / path.name)
            if (place / CONFIG).is_file():
                _make_portable(part, place)
        (staged / "README.md").write_text(card_for_hub(_card_of(folder), folder.name, repo_id), encoding="utf-8")
        files = {path.relative_to(staged).as_posix(): path for path in staged.rglob("*") if path.is_file()}
        upload = hub.Upload(repo_id, "model", **options)
        # What is left of an earlier model would be taken for part of this one.
        ours = (name for name in upload.existing if name.rpartition("/")[0] in OWN_FOLDERS)
        return upload.commit(files, {name for name in ours if any(map(Path(name).match, OWN_FILES))})


def helpers_in(folder: Path, config: Mapping[str, Any]) -> dict[str, str]:
    """The full paths of the frozen models that came along in a model's folder."""
    return {key: str((folder / key).absolute()) for key in HELPERS if config.get(key) == key}


def _make_portable(source: Path, staged: Path) -> None:
    """A frozen model that is a local folder goes along, and no local path stays in the config."""
    config = json.loads((staged / CONFIG).read_bytes())
    config.pop("_name_or_path", None)
    for key, name in (config | helpers_in(source, config)).items():
        if key in HELPERS and isinstance(name, str) and Path(name).is_absolute():
            (staged / key).mkdir()
            for path in Path(name).iterdir():
                if path.suffix in (".json", ".safetensors", ".txt", ".model") and path.is_file():
                    shutil.copyfile(path, staged / key / path.name)
            config[key] = key
    (staged / CONFIG).write_text(json.dumps(config, indent=2) + "\n")


def _card_of(folder: Path) -> str:
    if folder.parent == BUNDLED:
        return bundled_card(folder.name)
    return (folder / "README.md").read_text("utf-8-sig") if (folder / "README.md").is_file() else plain_card()


def _same_model(saved: Path, origin: Path) -> bool:
    for path in saved.rglob("*.safetensors"):
        if not (other := origin / path.relative_to(saved)).is_file():
            return False
        ours, theirs = load_file(path), load_file(other)
        if ours.keys() != theirs.keys() or not all(torch.equal(ours[key], theirs[key].to(ours[key])) for key in ours):
            return False
    return all(_settings(path) == _settings(origin / path.relative_to(saved)) for path in saved.rglob("*config.json"))


def _settings(path: Path) -> Any:
    """Of a config, less what only says how and where it was stored."""

    def kept(config: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in config.items() if key[0] != "_" and key not in STORAGE_KEYS}

    return json.loads(path.read_bytes(), object_hook=kept) if path.is_file() else None

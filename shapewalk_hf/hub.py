"""Fetching and publishing whole folders on the Hugging Face Hub."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict, Unpack

from huggingface_hub import HfApi, errors, get_token, snapshot_download
from huggingface_hub.utils import validate_repo_id

from shapewalk_hf.errors import one_line

DOWNLOAD_OPTIONS = ("revision", "token", "cache_dir", "force_download", "local_files_only")


class PushOptions(TypedDict, total=False):
    """As in `huggingface_hub`, except that a new repository is private unless `private` is false."""

    private: bool | None
    token: str | bool | None
    revision: str | None
    commit_message: str | None
    create_pr: bool


def is_hub_id(name: object) -> bool:
    """It reads as `org/name`, and not as a mistyped path."""
    path = Path(str(name))
    return str(name).count("/") == 1 and not (path.is_absolute() or path.exists() or _holds_models(path.parent))


def _holds_models(folder: Path) -> bool:
    return folder.name in ("", "..") or any(folder.glob("*/config.json")) or any(folder.glob("*/shapewalk.json"))


def download(repo_id: str, patterns: Sequence[str], repo_type: str = "model", **options: Any) -> Path:
    """The folder in the cache that has these files of one revision."""
    with _explained(f"load {repo_id}"):
        return Path(snapshot_download(repo_id, repo_type=repo_type, allow_patterns=list(patterns), **options))


def check_can_push(repo_id: str, token: str | bool | None = None) -> None:
    """For before the work whose result is to be pushed."""
    validate_repo_id(repo_id)
    if token is False or not (isinstance(token, str) or get_token()):
        raise PermissionError(f"Cannot push to {repo_id}: there is no token. Run `hf auth login`, or set HF_TOKEN.")


def push_folder(
    folder: Path, repo_id: str, repo_type: str = "model", replacing: Sequence[str] = (), **options: Unpack[PushOptions]
) -> str:
    """Upload in one commit, which also deletes the old files that match `replacing`. Gives the repository's URL."""
    check_can_push(repo_id, options.get("token"))
    api, revision = HfApi(token=options.get("token")), options.get("revision")
    with _explained(f"push to {repo_id}"):
        url = api.create_repo(repo_id, repo_type=repo_type, private=options.get("private") is not False, exist_ok=True)
        if revision and not revision.startswith("refs/"):
            api.create_branch(url.repo_id, branch=revision, repo_type=repo_type, exist_ok=True)
        api.upload_folder(
            repo_id=url.repo_id,
            repo_type=repo_type,
            folder_path=folder,
            delete_patterns=list(replacing),
            revision=revision,
            commit_message=options.get("commit_message") or "Upload with shapewalk_hf",
            create_pr=options.get("create_pr"),
        )
    return str(url)


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except errors.RevisionNotFoundError as error:
        raise FileNotFoundError(f"Cannot {action}: the repository has no such revision.") from error
    except errors.RepositoryNotFoundError as error:
        raise FileNotFoundError(
            f"Cannot {action}: there is no such folder here, and no such repository that your token may use. "
            "Check the name; for a private one, run `hf auth login`."
        ) from error
    except errors.LocalEntryNotFoundError as error:
        raise FileNotFoundError(
            f"Cannot {action}: it is not in the cache, and the Hub is out of reach or offline mode is on."
        ) from error
    except Exception as error:  # The client passes on those of its HTTP library, and wraps some in RuntimeError.
        raise OSError(f"Cannot {action}: {one_line(error)} It is safe to try again.") from error

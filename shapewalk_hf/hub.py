"""Fetching and publishing whole folders on the Hugging Face Hub."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any, TypedDict, Unpack

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, errors, get_token, snapshot_download
from huggingface_hub.utils import validate_repo_id

from shapewalk_hf.errors import one_line, unknown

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


class Upload:
    """One commit, so that a dropped connection leaves the repository as it was. It is created if it is not there."""

    def __init__(self, repo_id: str, repo_type: str, **options: Unpack[PushOptions]) -> None:
        if wrong := options.keys() - PushOptions.__annotations__.keys():
            raise unknown("option", min(wrong), PushOptions.__annotations__)
        check_can_push(repo_id, options.get("token"))
        self.api, self.options, revision = HfApi(token=options.get("token")), options, options.get("revision")
        with _explained(f"push to {repo_id}"):
            private = options.get("private") is not False
            self.url = self.api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True)
            if revision not in (None, "main") and not str(revision).startswith("refs/"):
                self.api.create_branch(self.url.repo_id, branch=str(revision), repo_type=repo_type, exist_ok=True)
            self.existing = set(self.api.list_repo_files(self.url.repo_id, revision=revision, repo_type=repo_type))

    def commit(self, files: Mapping[str, Path | bytes], stale: Set[str]) -> str:
        """Add files, delete the `stale` ones that they do not replace, and give the repository's URL."""
        with _explained(f"push to {self.url.repo_id}"):
            self.api.create_commit(
                self.url.repo_id,
                [
                    *map(CommitOperationDelete, sorted(stale - files.keys())),
                    *starmap(CommitOperationAdd, files.items()),
                ],
                repo_type=self.url.repo_type,
                revision=self.options.get("revision"),
                commit_message=self.options.get("commit_message") or "Upload with shapewalk_hf",
                create_pr=bool(self.options.get("create_pr")),
            )
        return str(self.url)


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

"""Writing that leaves nothing half done, and JSON files that carry a format version."""

import csv
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from shapewalk_hf.limits import bytes_of

PathLike = str | os.PathLike[str]

ASSETS = Path(__file__).parent / "assets"
BUNDLED = ASSETS / "models"
FORMAT_VERSION = 1


def bundled_names() -> list[str]:
    return sorted(path.name for path in BUNDLED.glob("shapewalk-*"))


@contextmanager
def writing(path: PathLike) -> Iterator[Path]:
    """A scratch path for a file or new folder, which takes the place of `path` once it is whole."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    try:
        yield scratch / path.name
        if path.is_dir() and not (scratch / path.name).is_dir():
            raise IsADirectoryError(f"Cannot write {path}: it is a folder. Give a file name.")
        (scratch / path.name).replace(path)
    finally:
        shutil.rmtree(scratch)


@contextmanager
def filling(folder: PathLike, last: Collection[str] = ()) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once all are whole. Those that mark it as whole go `last`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        yield Path(scratch)
        files = [path.relative_to(scratch) for path in Path(scratch).rglob("*") if path.is_file()]
        for marker in last:
            (folder / marker).unlink(missing_ok=True)  # Or a mix of old and new files could pass for whole.
        for file in sorted(files, key=lambda file: str(file) in last):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (scratch / file).replace(folder / file)


def check_new_folder(path: PathLike) -> None:
    if Path(path).exists() and (not Path(path).is_dir() or any(Path(path).iterdir())):
        raise FileExistsError(f"Cannot write {path}: it already exists. Remove it, or choose another name.")


def check_not_source(path: PathLike, source: PathLike | None, allowed: bool) -> None:
    if not allowed and source and Path(path).exists() and Path(source).exists() and Path(path).samefile(source):
        raise ValueError(f"Cannot write {path}: that is the input. Choose another name.")


def read_rows(path: Path) -> list[dict[str, str]]:
    """Of a table between commas, semicolons or tabs, by the lower-case names in its header. Blank rows are left out."""
    try:
        lines = bytes_of(path).decode("utf-8-sig").lstrip().splitlines(keepends=True)
        rows = list(csv.DictReader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count)))
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"Cannot read {path}: save it as a CSV file in UTF-8 ({error}).") from error
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from error
    if crowded := [number for number, row in enumerate(rows, 1) if "".join(row.pop(None, ())).strip()]:
        raise ValueError(
            f"Cannot read {path}: row {crowded[0]} has more cells than the header. "
            "The header must be the first line, and text with commas in quotes."
        )
    cleaned = ({key.strip().lower(): " ".join((value or "").split()) for key, value in row.items()} for row in rows)
    return [row for row in cleaned if any(row.values())]


def write_json(path: PathLike, kind: str, content: Mapping[str, Any], indent: int | None = 1) -> None:
    document = {"format": f"shapewalk/{kind}", "version": FORMAT_VERSION, **content}
    with writing(path) as scratch:
        scratch.write_text(json.dumps(document, indent=indent, ensure_ascii=False) + "\n", encoding="utf-8")


@contextmanager
def reading_json(path: PathLike, *kinds: str) -> Iterator[dict[str, Any]]:
    """The content of a file from `write_json`. Whatever goes wrong in using it names the file."""
    try:
        document = json.loads(bytes_of(Path(path)))
        if not isinstance(document, dict) or document.get("format") not in [f"shapewalk/{kind}" for kind in kinds]:
            raise ValueError(f"it is not a ShapeWalk {' or '.join(kinds)} file.")
        if document["version"] not in range(1, FORMAT_VERSION + 1):
            raise ValueError(f"it has format version {document['version']!r}. Upgrade shapewalk_hf to open it.")
        yield document
    except KeyError as error:
        raise ValueError(f"Cannot read {path}: it has no {error} entry.") from error
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"Cannot read {path}: it is not valid JSON ({error}).") from error
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"Cannot read {path}: {error}") from error

"""Where computed things are kept, and keys that change with whatever shaped them."""

import hashlib
import os
from functools import cache
from pathlib import Path


def cache_folder(name: str) -> Path:
    """A folder under `SHAPEWALK_CACHE`, by default `~/.cache/shapewalk`."""
    folder = Path(os.environ.get("SHAPEWALK_CACHE") or Path.home() / ".cache" / "shapewalk") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fingerprint(*things: object) -> str:
    """Of bytes, and of anything whose `repr` says all about it."""
    digest = hashlib.blake2b(digest_size=10)
    for thing in things:
        digest.update(hashlib.blake2b(thing if isinstance(thing, bytes) else repr(thing).encode()).digest())
    return digest.hexdigest()


@cache
def code_fingerprint(*layers: str) -> str:
    """Of the source of some subpackages, so that no cache outlives the code that filled it."""
    root = Path(__file__).parent
    return fingerprint(*(path.read_bytes() for layer in layers for path in sorted((root / layer).rglob("*.py"))))

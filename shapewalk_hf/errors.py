"""Wording that error messages share."""

import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches

MOST_LISTED = 16


def unknown(kind: str, name: object, known: Iterable[object]) -> ValueError:
    """The error for a name that is not one of `known`, with what would work."""
    names = [str(option) for option in known]
    if len(names) > MOST_LISTED:
        close = get_close_matches(str(name), names, n=4, cutoff=0)
        return ValueError(f"Unknown {kind} {name!r}. The closest are: {', '.join(close)}.")
    return ValueError(f"Unknown {kind} {name!r}. Use one of: {', '.join(names)}.")


def check_whole(name: str, value: object, low: int, high: int | None = None) -> None:
    """Refuse anything but a whole number from `low` to `high`."""
    index = value.__index__() if hasattr(value, "__index__") and not isinstance(value, bool) else None
    if index is None or index < low or (high is not None and index > high):
        allowed = f"of {low} or more" if high is None else f"from {low} to {high}"
        raise ValueError(f"Cannot use {name}={value!r}: give a whole number {allowed}.")


def one_line(error: BaseException) -> str:
    return " ".join(str(error).split()) or type(error).__name__


def run_script(main: Callable[[], None]) -> None:
    """Ends with one line, not a traceback, on bad input."""
    try:
        main()
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {one_line(error)}")

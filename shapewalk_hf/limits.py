"""How large an input may be. Each limit is far above real use, and is checked before the memory is spent."""

from pathlib import Path

LARGEST_FILE = 1_000_000_000  # Bytes, of a mesh with its buffers.
LARGEST_TEXT = 200_000_000  # Bytes, of a JSON file or a table.
MOST_TRIANGLES = 5_000_000
MOST_POINTS = 3 * MOST_TRIANGLES  # Of a cloud, and the vertices of a mesh.
MOST_OBJECTS = 100_000
LONGEST_INSTRUCTION = 2000  # Characters.
LONGEST_CHAIN = 1000


def check_count(count: int, most: int, things: str) -> None:
    """The caller names what has so many."""
    if count > most:
        raise ValueError(f"it has {count:,} {things}, and the limit is {most:,}.")


def check_geometry(points: int = 0, triangles: int = 0, objects: int = 0) -> None:
    check_count(triangles, MOST_TRIANGLES, "triangles")
    check_count(points, MOST_POINTS, "points")
    check_count(objects, MOST_OBJECTS, "objects")


def bytes_of(path: Path) -> bytes:
    check_count(path.stat().st_size, LARGEST_TEXT, "bytes")
    return path.read_bytes()

"""Which split a design family, a shape or a chain belongs to. All three depend on nothing else."""

import hashlib

from shapewalk_hf.geometry.arrays import Floats

SPLITS = ("train", "validation", "test")
CHAIN_SPLITS = ("train",) * 8 + ("validation", "test")  # Chain i is in the split at i modulo 10.
FAMILY_SPLITS = ("train",) * 7 + ("validation",) + ("test",) * 2
FAMILY_SALT = b"12099"  # Chosen once so that the bundled families fill every split of every category.


def split_of_family(family: str) -> str:
    return FAMILY_SPLITS[_digest(FAMILY_SALT + family.casefold().encode()) % len(FAMILY_SPLITS)]


def split_of_vector(vector: Floats) -> str:
    """The only split in which a shape on the grid may stand in the `random` set."""
    return SPLITS[_digest(vector.astype("<f8").tobytes()) % len(SPLITS)]


def split_of_chain(chain_id: int) -> str:
    return CHAIN_SPLITS[chain_id % len(CHAIN_SPLITS)]


def _digest(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), "little")

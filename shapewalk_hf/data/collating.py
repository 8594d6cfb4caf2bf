"""Rows of the dataset as batches for PyTorch's DataLoader. Torch is imported only when one is made."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

SHAPE_COLUMNS = ("params", "points", "labels", "occupancy_points", "occupancy")
EDIT_COLUMNS = ("edit_vectors", "source_masks", "target_masks", "moved_points")
RAGGED_COLUMNS = ("held_out", "derived")


def collate(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Numbers become tensors, and the rest lists.

    Chains are padded with zeros to the longest. `shape_mask` (B, N) and `edit_mask` (B, N - 1) say what is real.
    """
    import torch

    chains, batch = any(np.ndim(rows[0].get(name, ())) == 2 for name in ("params", "edit_vectors")), dict[str, Any]()
    for name in rows[0]:
        values = [row[name] for row in rows]
        if name in RAGGED_COLUMNS or not _numeric(values[0]):
            batch[name] = _plain(values)
            continue
        tensors = [value if isinstance(value, torch.Tensor) else torch.tensor(value) for value in values]
        if chains and name in SHAPE_COLUMNS + EDIT_COLUMNS:
            batch[name] = torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True)
            shapes = torch.tensor(list(map(len, tensors))) + (name in EDIT_COLUMNS)
            batch["shape_mask"] = torch.arange(int(shapes.max())) < shapes[:, None]
            batch["edit_mask"] = batch["shape_mask"][:, 1:]
        else:
            batch[name] = torch.stack(tensors)
    return batch


def _plain(value: Any) -> Any:
    """Without tensors: a worker would send each, however small, through shared memory of its own."""
    if isinstance(value, dict):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "is_floating_point") else value


def _numeric(value: Any) -> bool:
    while isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return isinstance(value, int | float) or hasattr(value, "is_floating_point")

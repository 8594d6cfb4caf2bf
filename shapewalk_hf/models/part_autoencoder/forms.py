"""The forms that each group of parts takes, and the main ways in which each deforms.

A program builds a form with the same vertices whatever its dimensions, so these are principal components.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly

MOST_EXAMPLES = 1000


class Form(NamedTuple):
    """`modes` is (K, 3V), and a unit of each moves the vertices by a root mean square distance of one."""

    mean: Tensor
    modes: Tensor
    spreads: Tensor
    faces: Tensor


def groups_of(shape: Assembly) -> dict[tuple[str, str], Ints]:
    """The vertices of each of a shape's groups, by group and form."""
    return _groups(shape.names, tuple(shape.vertex_starts.tolist()))


@lru_cache(maxsize=20_000)
def _groups(names: tuple[str, ...], starts: tuple[int, ...]) -> dict[tuple[str, str], Ints]:
    members = defaultdict(list)
    for name, (start, end) in zip(names, pairwise(starts), strict=True):
        group = name.removesuffix("_left").removesuffix("_right").rstrip("0123456789").removesuffix("_")
        members[group].append(np.arange(start, end))
    return {(group, f"{len(own)}:{sum(map(len, own))}"): np.concatenate(own) for group, own in members.items()}


def learn_forms(shapes: Iterable[tuple[Assembly, Floats]], modes: int) -> dict[tuple[str, str], Form]:
    """From shapes and their framed vertices. A form that is seen fewer times than it has modes is left out."""
    examples, faces = defaultdict[tuple[str, str], list[Floats]](list), {}
    for shape, vertices in shapes:
        for key, own in groups_of(shape).items():
            if key not in faces:
                faces[key] = np.searchsorted(own, shape.faces[np.isin(shape.faces[:, 0], own)])
            if len(examples[key]) < MOST_EXAMPLES:
                examples[key].append(vertices[own].ravel())
    forms = {}
    for key, rows in sorted(examples.items()):
        if len(rows) > modes:
            seen = torch.from_numpy(np.stack(rows))
            mean, root = seen.mean(dim=0), (seen.shape[1] / 3) ** 0.5
            _, sizes, directions = torch.svd_lowrank(seen - mean, q=modes + 10, niter=4)
            spreads = sizes[:modes] / root / len(rows) ** 0.5
            forms[key] = Form(
                mean.float(), root * directions.T[:modes].float(), spreads.float(), torch.tensor(faces[key])
            )
    return forms

"""The dataset's options, and chain number i under them. It depends on nothing else."""

import random
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from shapewalk_hf.caching import code_fingerprint, fingerprint
from shapewalk_hf.data.anchors import Anchor, anchor_file, load_anchors
from shapewalk_hf.data.random_chains import RandomChains
from shapewalk_hf.data.realistic import RealisticChains, visual_distances
from shapewalk_hf.data.splits import SPLITS, split_of_chain
from shapewalk_hf.errors import check_whole, unknown
from shapewalk_hf.language.edits import Edit
from shapewalk_hf.language.instructions import PARAPHRASES, instructions
from shapewalk_hf.language.intensity import STRONGEST
from shapewalk_hf.limits import LONGEST_CHAIN
from shapewalk_hf.programs.program import Program
from shapewalk_hf.programs.registry import get_program
from shapewalk_hf.storage import PathLike

Row = dict[str, Any]

CONFIGS = ("realistic", "random")
RANDOM_DEFAULTS = {"chain_length": 11, "parameters_per_edit": 1, "min_intensity": 1}


@dataclass(frozen=True)
class Chains:
    """An endless, numbered supply of chains. The attributes are options of `load_dataset`."""

    config: str = "realistic"
    category: str = "chair"
    seed: int = 0
    anchors: PathLike | None = None
    chain_length: int | None = None
    parameters_per_edit: int | None = None
    min_intensity: int | None = None

    def __post_init__(self) -> None:
        if self.config not in CONFIGS:
            raise unknown("config", self.config, CONFIGS)
        get_program(self.category)
        check_whole("seed", self.seed, 0)
        for name in RANDOM_DEFAULTS if self.config == "realistic" else ("anchors",):
            if getattr(self, name) is not None:
                other = CONFIGS[self.config == "realistic"]
                raise ValueError(f"The option {name} belongs to the {other!r} config, not to {self.config!r}.")
        for name, limits in zip(RANDOM_DEFAULTS, ((2, LONGEST_CHAIN), (1, 8), (1, STRONGEST)), strict=True):
            check_whole(name, self._random_option(name), *limits)

    @property
    def program(self) -> Program:
        return get_program(self.category)

    @property
    def splits(self) -> tuple[str, ...]:
        """Those that have chains: a realistic split needs two anchors."""
        return tuple(self._realistic) if self.config == "realistic" else SPLITS

    def fingerprint(self) -> str:
        """Changes with the options, the anchors' content and the generating code."""
        anchors = anchor_file(self.category, self.anchors).read_bytes() if self.config == "realistic" else b""
        options = (self.config, self.category, int(self.seed), *map(self._random_option, RANDOM_DEFAULTS))
        return fingerprint(
            options, anchors, PARAPHRASES.read_bytes(), self.program.fingerprint, code_fingerprint("language", "data")
        )

    def __getitem__(self, chain_id: int) -> Row:
        split, program = split_of_chain(chain_id), self.program
        rng = np.random.default_rng([self.seed, chain_id, CONFIGS.index(self.config)])
        if self.config == "realistic":
            if split not in self._realistic:
                raise ValueError(f"Chain {chain_id} is in the {split} split, which has fewer than two anchors.")
            chain = self._realistic[split].draw(rng)
            vectors, origin = (
                chain.vectors,
                {"level": chain.level, "anchors": list(chain.anchors), "derived": list(chain.derived)},
            )
        else:
            vectors = RandomChains(program, split, *map(self._random_option, RANDOM_DEFAULTS)).draw(rng)
            origin = {"level": 0, "anchors": [], "derived": []}
        edits = [Edit.between(program, *pair) for pair in pairwise(vectors)]
        wording = random.Random(int(rng.integers(2**63)))
        texts = [instructions(program, edit, wording, held_out=split != "train") for edit in edits]
        return {
            "chain_id": chain_id,
            "category": self.category,
            "params": np.array(vectors),
            "edit_vectors": np.diff(vectors, axis=0),
            "instructions": [list(found) for found in texts],
            "held_out": [list(found.values()) for found in texts],
            "edits": [edit.record() for edit in edits],
            **origin,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Chains, astuple(self)  # Without what is cached: another process makes its own.

    def _random_option(self, name: str) -> int:
        value: int | None = getattr(self, name)
        return RANDOM_DEFAULTS[name] if value is None else value

    @cached_property
    def _realistic(self) -> dict[str, RealisticChains]:
        anchors = load_anchors(self.category, self.anchors)
        distinct: list[Anchor] = list(
            {anchor.shape: anchor for anchor in anchors}.values()
        )  # Twins could straddle splits.
        by_split = {split: [anchor for anchor in distinct if anchor.split == split] for split in SPLITS}
        if all(len(members) < 2 for members in by_split.values()):
            raise ValueError(f"No split of {self.anchors} has two {self.category} anchors to join. Fit more meshes.")
        distances = visual_distances(distinct)
        span = (float(distances.min()), float(distances.max()))
        return {
            split: RealisticChains(self.program, members, span)
            for split, members in by_split.items()
            if len(members) > 1
        }

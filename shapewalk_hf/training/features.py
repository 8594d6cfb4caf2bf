"""The feature cache: what frozen networks make of shapes and sentences, computed once by all processes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor
from torch.utils.data import Dataset
from tqdm.auto import tqdm

from shapewalk_hf.caching import cache_folder, code_fingerprint, fingerprint
from shapewalk_hf.evaluation.tables import EditTable
from shapewalk_hf.geometry.arrays import Ints, transformed
from shapewalk_hf.models.autoencoder import Autoencoder
from shapewalk_hf.models.text import TextEncoder
from shapewalk_hf.storage import writing
from shapewalk_hf.training.chain_data import ChainSet
from shapewalk_hf.training.loop import in_order

CHAINS_A_SHARD, PAIRS_A_SHARD, TEXTS_A_SHARD = 100, 512, 1024


def cached_features(
    accelerator: Accelerator,
    title: str,
    keys: Sequence[str],
    compute: Callable[[Any], Tensor],
    inputs: Dataset[Any] | None = None,
    workers: int = 0,
) -> Tensor:
    """The rows of shards 0, 1, ... joined. A shard is computed only if no file has its key, from this code.

    `compute` gets the shard's number, or else its item of `inputs`, which so many `workers` prepare.
    """
    code = code_fingerprint("models", "training")
    paths = [cache_folder("features") / f"{fingerprint(key, code)}.npy" for key in keys]
    mine = range(accelerator.local_process_index, len(paths), _processes_here(accelerator))
    missing = [shard for shard in mine if not paths[shard].exists()]
    prepared = missing if inputs is None else in_order(inputs, missing, workers)
    bar = tqdm(prepared, title, disable=not missing or not accelerator.is_local_main_process)
    for shard, item in zip(missing, bar, strict=True):
        with writing(paths[shard]) as scratch:
            np.save(scratch, compute(item).cpu().numpy())
    accelerator.wait_for_everyone()
    return torch.from_numpy(np.concatenate([np.load(path) for path in paths]))


def _processes_here(accelerator: Accelerator) -> int:
    """Machines need not share a disk, so each fills its own cache."""
    ranks = accelerator.gather(torch.tensor([accelerator.local_process_index], device=accelerator.device))
    return int(ranks.max()) + 1


def identity(autoencoder: Autoencoder) -> str:
    """Its weights, and the settings that no weight shows."""
    return fingerprint(autoencoder.fingerprint, autoencoder.config.to_json_string())


def shape_latents(accelerator: Accelerator, chains: ChainSet, autoencoder: Autoencoder) -> Tensor:
    """(shapes, D). Unless the autoencoder frames each shape, those of a chain share the frame of one of them."""
    config, firsts = autoencoder.config, range(0, len(chains.starts) - 1, CHAINS_A_SHARD)

    def compute(shard: int) -> Tensor:
        rng, latents = np.random.default_rng(shard), []
        for start in chains.starts[:-1][firsts[shard] :][:CHAINS_A_SHARD].tolist():
            shapes = [chains.program.build(chains.vectors[index]) for index in chains.chain_of(start)]
            frames = config.frames([shape.vertices for shape in shapes], int(rng.integers(len(shapes) // 2 + 1)))
            clouds = [
                transformed(shape.surface.points(config.input_points, rng), frame)
                for shape, frame in zip(shapes, frames, strict=True)
            ]
            with accelerator.autocast():
                latents.append(autoencoder.latents_of(np.stack(clouds)))
        return torch.cat(latents)

    made_by = (identity(autoencoder), accelerator.mixed_precision)
    keys = [fingerprint("latents", chains.fingerprint(first, CHAINS_A_SHARD), made_by, first) for first in firsts]
    return cached_features(accelerator, "Encoding shapes", keys, compute)


def table_latents(accelerator: Accelerator, table: EditTable, autoencoder: Autoencoder) -> tuple[Tensor, Ints, Ints]:
    """(shapes, D) latents, and each row's source and target among them. A target takes its source's frame."""
    config = autoencoder.config
    pairs = {pair: place for place, pair in enumerate(dict.fromkeys((row.source, row.target) for row in table.rows))}
    shards = [list(pairs)[start : start + PAIRS_A_SHARD] for start in range(0, len(pairs), PAIRS_A_SHARD)]

    def compute(shard: int) -> Tensor:
        latents = []
        for source, target in shards[shard]:
            clouds = [table.cloud(path or source, source, config.input_points) for path in (source, target)]
            latents.append(autoencoder.chain_latents(clouds))
        return torch.cat(latents)

    contents = {path: fingerprint(path.read_bytes()) for path in {path for pair in pairs for path in pair} if path}
    reading = code_fingerprint("geometry", "programs", "documents", "fitting")
    made_by = (identity(autoencoder), reading, table.category, table.up, table.front)
    keys = [fingerprint("table", made_by, [contents.get(path) for pair in shard for path in pair]) for shard in shards]  # type: ignore[arg-type]
    sources = 2 * np.array([pairs[row.source, row.target] for row in table.rows])
    return cached_features(accelerator, "Encoding shapes", keys, compute), sources, sources + 1


def text_features(accelerator: Accelerator, texts: Sequence[str], encoder: TextEncoder, reading: str) -> Tensor:
    """(texts, T) in half precision."""
    return _of_texts(accelerator, texts, lambda shard: encoder.features(shard, reading))


def token_features(accelerator: Accelerator, texts: Sequence[str], encoder: TextEncoder) -> tuple[Tensor, Ints]:
    """(all their tokens, 2T) in half precision, and where each text's tokens start."""
    return _of_texts(accelerator, texts, encoder.tokens), np.cumsum([0, *encoder.lengths(texts)])


def _of_texts(accelerator: Accelerator, texts: Sequence[str], encode: Callable[[Sequence[str]], Tensor]) -> Tensor:
    shards = [texts[start : start + TEXTS_A_SHARD] for start in range(0, len(texts), TEXTS_A_SHARD)]
    signature = encode(["a sentence whose features tell one text model from another"]).numpy().round(2).tobytes()
    keys = [fingerprint("text", signature, accelerator.mixed_precision, shard) for shard in shards]
    with accelerator.autocast():
        return cached_features(accelerator, "Encoding instructions", keys, lambda shard: encode(shards[shard]).half())

"""The feature cache: what frozen networks make of shapes and sentences, computed once by all processes."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor
from tqdm.auto import tqdm

from shapewalk_hf.caching import cache_folder, fingerprint
from shapewalk_hf.geometry.arrays import Ints
from shapewalk_hf.models import PointAutoencoder
from shapewalk_hf.models.text import TextEncoder
from shapewalk_hf.storage import writing
from shapewalk_hf.training.chain_data import ChainSet

CHAINS_A_SHARD, TEXTS_A_SHARD = 100, 1024


def cached_features(
    accelerator: Accelerator, title: str, keys: Sequence[str], compute: Callable[[int], Tensor]
) -> Tensor:
    """The rows of shards 0, 1, ... joined. A shard is computed only if no file has its key."""
    paths = [cache_folder("features") / f"{key}.npy" for key in keys]
    mine = range(accelerator.local_process_index, len(paths), _processes_here(accelerator))
    missing = [shard for shard in mine if not paths[shard].exists()]
    for shard in tqdm(missing, title, disable=not missing or not accelerator.is_local_main_process):
        with writing(paths[shard]) as scratch:
            np.save(scratch, compute(shard).cpu().numpy())
    accelerator.wait_for_everyone()
    return torch.from_numpy(np.concatenate([np.load(path) for path in paths]))


def _processes_here(accelerator: Accelerator) -> int:
    """Machines need not share a disk, so each fills its own cache."""
    ranks = accelerator.gather(torch.tensor([accelerator.local_process_index], device=accelerator.device))
    return int(ranks.max()) + 1


def shape_latents(accelerator: Accelerator, chains: ChainSet, autoencoder: PointAutoencoder) -> Tensor:
    """(shapes, D). All shapes of a chain share one frame: that of one of them."""
    config, firsts = autoencoder.config, range(0, len(chains.starts) - 1, CHAINS_A_SHARD)
    weights = fingerprint(*(value.cpu().numpy().tobytes() for value in autoencoder.encoder.state_dict().values()))

    @torch.no_grad()
    def compute(shard: int) -> Tensor:
        rng, latents = np.random.default_rng(shard), []
        for start in chains.starts[:-1][firsts[shard] :][:CHAINS_A_SHARD].tolist():
            chain = chains.chain_of(start)
            frame = config.frame(chains.vertices(chain[rng.integers(len(chain) // 2 + 1)]))
            clouds = np.stack([chains.points(shape, frame, (config.input_points,), rng)[0] for shape in chain])
            latents.append(autoencoder.encode(torch.from_numpy(clouds).to(autoencoder.device)))
        return torch.cat(latents).float()

    keys = [fingerprint("latents", chains.fingerprint, weights, config.input_points, first) for first in firsts]
    return cached_features(accelerator, "Encoding shapes", keys, compute)


def text_features(accelerator: Accelerator, texts: Sequence[str], encoder: TextEncoder) -> Tensor:
    """(texts, T)."""
    return _of_texts(accelerator, texts, encoder)


def token_features(accelerator: Accelerator, texts: Sequence[str], encoder: TextEncoder) -> tuple[Tensor, Ints]:
    """(all their tokens, 2T) in half precision, and where each text's tokens start."""

    def encode(shard: Sequence[str]) -> Tensor:
        with accelerator.autocast():
            return encoder.tokens(shard).half()

    return _of_texts(accelerator, texts, encode), np.cumsum([0, *encoder.lengths(texts)])


def _of_texts(accelerator: Accelerator, texts: Sequence[str], encode: Callable[[Sequence[str]], Tensor]) -> Tensor:
    shards = [texts[start : start + TEXTS_A_SHARD] for start in range(0, len(texts), TEXTS_A_SHARD)]
    signature = encode(["a sentence whose features tell one text model from another"]).numpy().round(2).tobytes()
    keys = [fingerprint("text", signature, shard) for shard in shards]
    return cached_features(accelerator, "Encoding instructions", keys, lambda shard: encode(shards[shard]))

"""Opening 3DShape2VecSet's published autoencoder."""

from torch import Tensor

from shapewalk_hf.models.published import filled, renamed
from shapewalk_hf.models.vecset.configuration import CENTRED_FRAME, VecSetConfig
from shapewalk_hf.models.vecset.modeling import VecSetAutoencoder
from shapewalk_hf.storage import PathLike

HEADS = 8
NAMES = {
    r"point_embed\.mlp": "embed",
    r"cross_attend_blocks\.0\.fn": "encoder_attention.attention",
    r"cross_attend_blocks\.0": "encoder_attention",
    r"cross_attend_blocks\.1\.norm": "feed_norm",
    r"cross_attend_blocks\.1\.fn": "feed",
    r"layers\.(\d+)\.0\.norm": r"blocks.\1.attention_norm",
    r"layers\.(\d+)\.0\.fn": r"blocks.\1.attention",
    r"layers\.(\d+)\.1\.norm": r"blocks.\1.feed_norm",
    r"layers\.(\d+)\.1\.fn": r"blocks.\1.feed",
    r"net\.0": "widen",
    r"net\.2": "narrow",
    r"decoder_cross_attn\.fn": "decoder_attention.attention",
    "decoder_cross_attn": "decoder_attention",
    "to_outputs": "to_logit",
    "proj": "from_latent",
    "mean_fc": "to_mean",
    "logvar_fc": "to_log_variance",
}


def from_3dshape2vecset(
    weights: dict[str, Tensor], path: PathLike, heads: int = HEADS, **sizes: int
) -> VecSetAutoencoder:
    """The weights do not show `heads`, `num_latents` or `input_points`, which default to the published ones."""
    weights = renamed(weights, NAMES)
    weights.pop("point_embed.basis", None)  # The fixed frequencies.
    if "to_mean.weight" not in weights:
        raise ValueError(f"Cannot convert {path}: it has no KL bottleneck. Use a kl_* checkpoint.")
    channels, width = weights["to_mean.weight"].shape
    depth = sum(name.endswith(".attention_norm.bias") for name in weights)
    config = VecSetConfig(width=width, depth=depth, heads=heads, latent_channels=channels, **sizes, **CENTRED_FRAME)
    return filled(VecSetAutoencoder(config), weights, path)

from typing import Any

from shapewalk_hf.models.autoencoder import AutoencoderConfig

# Each shape centred in the unit ball, and facing -z as in the paper.
CENTRED_FRAME = {"centred": True, "axis_scales": [1.0, 1.0, -1.0], "frame_each_shape": True}


class VecSetConfig(AutoencoderConfig):
    """The defaults are the published kl_d512_m512_l8.

    Attributes:
        num_latents: Tokens in a set, one for each anchor.
        latent_channels: Of each token, after the KL bottleneck.
        width, depth, heads, expansion: Of the decoder's self-attention blocks.
        drop_path: How often training skips half a block.
        kl_weight: Of the mean KL divergence in the loss.
        surface_level: The logit at which it is meshed. Below 0, a part thinner than a cell is kept.
        local: Ours. A token's first three channels are its anchor, and both cross-attentions look only at what is
            nearest, relative to it.
        local_width: Of those cross-attentions.
        encoder_neighbours: The points that an anchor sees.
        decoder_neighbours: The tokens that a query sees.
        spare_lattice: So many anchors along each axis of the bounding box, where there may be nothing yet.
    """

    model_type = "shapewalk-vecset"

    input_points: int = 2048
    num_latents: int = 512
    latent_channels: int = 8
    width: int = 512
    depth: int = 24
    heads: int = 8
    expansion: int = 4
    drop_path: float = 0.1
    kl_weight: float = 1e-3
    surface_level: float = 0.0
    local: bool = False
    local_width: int = 64
    encoder_neighbours: int = 32
    decoder_neighbours: int = 6
    spare_lattice: list[int] | tuple[int, ...] = (0, 0, 0)

    def __post_init__(self, **kwargs: Any) -> None:
        if self.width % self.heads:
            raise ValueError(f"Cannot share a width of {self.width} among {self.heads} heads: use a multiple.")
        super().__post_init__(**kwargs)

    @property
    def token_size(self) -> int:
        return self.latent_channels + 3 * self.local

    @property
    def latent_size(self) -> int:
        return self.num_latents * self.token_size

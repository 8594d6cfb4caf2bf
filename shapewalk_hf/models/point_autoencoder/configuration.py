from shapewalk_hf.models.autoencoder import AutoencoderConfig

# The paper's frame: each shape centred, facing -z, and shrunk to the proportions of ShapeNet's chairs.
SHAPENET_FRAME = {"centred": True, "axis_scales": [0.33408, 0.39907, -0.35794], "frame_each_shape": True}


class PointAutoencoderConfig(AutoencoderConfig):
    """The defaults are the published PC-AE's sizes.

    Attributes:
        encoder_widths: Of the layers applied to each point; the last is the size of the latent.
        decoder_widths: Of the hidden layers.
    """

    model_type = "shapewalk-point-autoencoder"

    encoder_widths: list[int] | tuple[int, ...] = (32, 64, 64, 128, 256)
    decoder_widths: list[int] | tuple[int, ...] = (256, 256, 512)

    @property
    def latent_size(self) -> int:
        return self.encoder_widths[-1]

from shapewalk_hf.models.autoencoder import AutoencoderConfig


class PartAutoencoderConfig(AutoencoderConfig):
    """The defaults are the bundled model's sizes.

    Attributes:
        resolution: Pixels across each of the three views that the encoder sees.
        depth_layers: How many slices of depth a view tells apart.
        channels: Of the convolutions, each of which halves the resolution.
        bottleneck_widths: Of the layers after them; the last is the size of the latent.
        decoder_widths: Of the hidden layers.
        forms: For each group of parts (the slats), each form that it takes (five of them), with its numbers of
            vertices and faces.
        modes: How many ways each form can deform.
    """

    model_type = "shapewalk-part-autoencoder"

    resolution: int = 64
    depth_layers: int = 4
    channels: list[int] | tuple[int, ...] = (32, 48, 64, 64)
    bottleneck_widths: list[int] | tuple[int, ...] = (384, 384, 128)
    decoder_widths: list[int] | tuple[int, ...] = (384, 384)
    forms: dict[str, dict[str, list[int]]] | None = None
    modes: int = 20

    @property
    def latent_size(self) -> int:
        return self.bottleneck_widths[-1]

    @property
    def listed_forms(self) -> list[tuple[str, str, int, int]]:
        """Group, form, vertices and faces, in the order of the weights."""
        groups = sorted((self.forms or {}).items())
        return [(group, form, *sizes) for group, forms in groups for form, sizes in sorted(forms.items())]  # type: ignore[misc]

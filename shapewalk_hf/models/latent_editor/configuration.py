from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from shapewalk_hf.models.conditioning import InstructedConfig
from shapewalk_hf.models.point_autoencoder.configuration import PointAutoencoderConfig


class LatentEditorConfig(InstructedConfig):
    """The defaults are the paper's decoupled "Ours 512x4".

    Attributes:
        autoencoder: The frozen autoencoder whose latents are edited. Its weights are stored with the editor's.
        dataset_wording: It was trained on the dataset's wordings, so `edit` refuses any others.
        shape_widths: Layers that the latent passes through before it meets the text.
        direction_widths: Hidden layers of the network that gives the edit, or if decoupled its direction.
        magnitude_widths: Hidden layers of the one that gives its length. With none, the editor is coupled.
        positive_magnitude: End that one in a ReLU.
        residual: Add the edit to the latent, instead of taking it as the new latent.
        dropout: After every hidden layer.
    """

    model_type = "shapewalk-latent-editor"
    sub_configs: ClassVar[dict[str, Any]] = {"autoencoder": AutoConfig}

    autoencoder: dict[str, Any] | PreTrainedConfig | None = None
    dataset_wording: bool = True
    shape_widths: list[int] | tuple[int, ...] = ()
    direction_widths: list[int] | tuple[int, ...] = (256, 256, 256)
    magnitude_widths: list[int] | tuple[int, ...] = (256, 128, 64)
    positive_magnitude: bool = False
    residual: bool = True
    dropout: float = 0.2

    def __post_init__(self, **kwargs: Any) -> None:
        given = self.autoencoder.to_dict() if isinstance(self.autoencoder, PreTrainedConfig) else self.autoencoder
        options = {"model_type": PointAutoencoderConfig.model_type, **(given or {})}
        options.pop("_name_or_path", None)  # Where it was trained is no part of the editor.
        self.autoencoder = AutoConfig.for_model(**options)
        super().__post_init__(**kwargs)


def _late_fusion(width: int) -> dict[str, Any]:
    widths = {"shape_widths": [256, 256], "direction_widths": [width, 256, 256]}
    return {**widths, "positive_magnitude": True, "dropout": 0.1}


_FAMILIES = {f"late-fusion-{width}": _late_fusion(width) for width in (1024, 512, 256)} | {
    f"ours-512x{layers}": {"direction_widths": [256] * (layers - 1)} for layers in (8, 4)
}
PAPER_VARIANTS: dict[str, dict[str, Any]] = {
    "direct-gen": {"direction_widths": [256], "magnitude_widths": [], "residual": False},
    **{f"{name}-coupled": {**options, "magnitude_widths": []} for name, options in _FAMILIES.items()},
    **{f"{name}-decoupled": options for name, options in _FAMILIES.items()},
}

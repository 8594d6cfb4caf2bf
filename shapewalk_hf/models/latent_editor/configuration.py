from typing import Any, ClassVar

from transformers import PreTrainedConfig

from shapewalk_hf.models.point_autoencoder.configuration import PointAutoencoderConfig
from shapewalk_hf.storage import FORMAT_VERSION


class LatentEditorConfig(PreTrainedConfig):
    """The defaults are the paper's decoupled "Ours 512x4".

    Attributes:
        autoencoder: The frozen autoencoder whose latents are edited. Its weights are stored with the editor's.
        category: What it was trained on.
        text_encoder: The frozen text model, by Hub id or folder.
        text_size: The width of its features.
        by_clause: Encode each clause of an instruction alone and add the features, instead of the whole sentence.
        direction_widths: Hidden layers of the network that gives the edit's direction.
        magnitude_widths: Hidden layers of the one that gives its length.
        dropout: After every hidden layer.
    """

    model_type = "shapewalk-latent-editor"
    sub_configs: ClassVar[dict[str, Any]] = {"autoencoder": PointAutoencoderConfig}

    autoencoder: dict[str, Any] | PreTrainedConfig | None = None
    category: str = "chair"
    text_encoder: str = "google-bert/bert-base-uncased"
    text_size: int = 768
    by_clause: bool = False
    direction_widths: list[int] | tuple[int, ...] = (256, 256, 256)
    magnitude_widths: list[int] | tuple[int, ...] = (256, 128, 64)
    dropout: float = 0.2
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if not isinstance(self.autoencoder, PreTrainedConfig):
            self.autoencoder = PointAutoencoderConfig(**(self.autoencoder or {}))
        super().__post_init__(**kwargs)

from transformers import PreTrainedConfig

from shapewalk_hf.storage import FORMAT_VERSION


class ReaderConfig(PreTrainedConfig):
    """The defaults are those of `shapewalk-program`.

    Attributes:
        text_encoder: The frozen text model, by Hub id or folder.
        text_size: The width of its token features.
        labels: For the subject, the attribute and the direction, their names between spaces.
        vocabulary: The words that it was trained on, commonest first, between spaces. Typos are corrected to them.
        noise: Added to the tokens in training, against their own spread.
    """

    model_type = "shapewalk-reader"

    text_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    text_size: int = 768
    labels: list[str] | tuple[str, ...] = ()
    vocabulary: str = ""
    width: int = 192
    layers: int = 2
    heads: int = 6
    noise: float = 0.4
    format_version: int = FORMAT_VERSION

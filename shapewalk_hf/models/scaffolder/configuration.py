from typing import Any

from transformers import PreTrainedConfig

from shapewalk_hf.errors import unknown
from shapewalk_hf.storage import FORMAT_VERSION

ATTENTIONS = ("graph", "word")


class ScaffolderConfig(PreTrainedConfig):
    """The first three attributes are the supplement's ablations.

    Attributes:
        hierarchical: Split the shape in two at each of `levels`, instead of into all its parts at once.
        attention: Parts attend to the nodes of the text "graph", or to each "word".
        refiner: Add a residual field for detail.
        vocabulary: The meanings that have an embedding, between bars.
        levels: Of splits. The last has 2 ** levels parts, each mirrored from left to right.
        width: Of a part's latent.
        root_size: Of the shape's latent.
        readings: Root latents that the text proposes, since a description fits many shapes.
        resolution: Of the voxels that the shape encoder sees.
        refiner_width: Of its hidden layers.
    """

    model_type = "shapewalk-scaffolder"

    hierarchical: bool = True
    attention: str = "graph"
    refiner: bool = True
    vocabulary: str = ""
    levels: int = 3
    width: int = 128
    root_size: int = 48
    readings: int = 8
    resolution: int = 32
    refiner_width: int = 64
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.attention not in ATTENTIONS:
            raise unknown("attention", self.attention, ATTENTIONS)
        super().__post_init__(**kwargs)

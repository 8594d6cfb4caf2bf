"""The networks, as transformers models. Importing this registers them with the Auto classes."""

from transformers import AutoConfig, AutoModel

from shapewalk_hf.models.latent_editor.configuration import LatentEditorConfig
from shapewalk_hf.models.latent_editor.modeling import LatentEditorModel
from shapewalk_hf.models.point_autoencoder.configuration import PointAutoencoderConfig
from shapewalk_hf.models.point_autoencoder.modeling import PointAutoencoder
from shapewalk_hf.models.reader.configuration import ReaderConfig
from shapewalk_hf.models.reader.modeling import Reader
from shapewalk_hf.models.regressor.configuration import RegressorConfig
from shapewalk_hf.models.regressor.modeling import Regressor

__all__ = [
    "LatentEditorConfig",
    "LatentEditorModel",
    "PointAutoencoder",
    "PointAutoencoderConfig",
    "Reader",
    "ReaderConfig",
    "Regressor",
    "RegressorConfig",
]

for _config, _model in (
    (PointAutoencoderConfig, PointAutoencoder),
    (LatentEditorConfig, LatentEditorModel),
    (ReaderConfig, Reader),
    (RegressorConfig, Regressor),
):
    AutoConfig.register(_config.model_type, _config, exist_ok=True)
    AutoModel.register(_config, _model, exist_ok=True)

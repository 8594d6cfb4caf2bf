"""The networks, as transformers models. Importing this registers them with the Auto classes."""

from transformers import AutoConfig, AutoModel

from shapewalk_hf.models.edit_classifier.configuration import EditClassifierConfig
from shapewalk_hf.models.edit_classifier.modeling import EditClassifier
from shapewalk_hf.models.latent_editor.configuration import LatentEditorConfig
from shapewalk_hf.models.latent_editor.modeling import LatentEditorModel
from shapewalk_hf.models.part_autoencoder.configuration import PartAutoencoderConfig
from shapewalk_hf.models.part_autoencoder.modeling import PartAutoencoder
from shapewalk_hf.models.point_autoencoder.configuration import PointAutoencoderConfig
from shapewalk_hf.models.point_autoencoder.modeling import PointAutoencoder
from shapewalk_hf.models.reader.configuration import ReaderConfig
from shapewalk_hf.models.reader.modeling import Reader
from shapewalk_hf.models.regressor.configuration import RegressorConfig
from shapewalk_hf.models.regressor.modeling import Regressor
from shapewalk_hf.models.scaffolder.configuration import ScaffolderConfig
from shapewalk_hf.models.scaffolder.modeling import Scaffolder
from shapewalk_hf.models.stored import accept_bundled_names
from shapewalk_hf.models.vecset.configuration import VecSetConfig
from shapewalk_hf.models.vecset.modeling import VecSetAutoencoder

__all__ = [
    "EditClassifier",
    "EditClassifierConfig",
    "LatentEditorConfig",
    "LatentEditorModel",
    "PartAutoencoder",
    "PartAutoencoderConfig",
    "PointAutoencoder",
    "PointAutoencoderConfig",
    "Reader",
    "ReaderConfig",
    "Regressor",
    "RegressorConfig",
    "Scaffolder",
    "ScaffolderConfig",
    "VecSetAutoencoder",
    "VecSetConfig",
]

for _config, _model in (
    (PointAutoencoderConfig, PointAutoencoder),
    (PartAutoencoderConfig, PartAutoencoder),
    (LatentEditorConfig, LatentEditorModel),
    (EditClassifierConfig, EditClassifier),
    (ReaderConfig, Reader),
    (RegressorConfig, Regressor),
    (ScaffolderConfig, Scaffolder),
    (VecSetConfig, VecSetAutoencoder),
):
    AutoConfig.register(_config.model_type, _config, exist_ok=True)
    AutoModel.register(_config, _model, exist_ok=True)
accept_bundled_names(AutoConfig, AutoModel)

from shapewalk_hf.models.conditioning import InstructedConfig


class EditClassifierConfig(InstructedConfig):
    """The defaults are the paper's.

    Attributes:
        autoencoder: The frozen autoencoder whose latents it reads: a bundled name, a folder or a Hub id.
        autoencoder_hash: That one's fingerprint.
        latent_size: Of its latents.
        points: Of each shape that it is tested on. Many steps are smaller than the noise of sampling 4,096.
        width: Of the paper's network.
        dropout: After each of that one's hidden layers.
    """

    model_type = "shapewalk-edit-classifier"

    autoencoder: str = "shapewalk-mlp"
    autoencoder_hash: str = ""
    latent_size: int = 256
    points: int = 4096
    width: int = 512
    dropout: float = 0.1

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.storage import check_new_folder, writing


def convert(
    checkpoint: Annotated[Path, Argument(help="ChangeIt3D's best_model.pt, or 3DShape2VecSet's checkpoint-N.pth.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder.")],
) -> None:
    """Turn a published autoencoder into a model folder. No pickled code is run."""
    check_new_folder(output)
    from shapewalk_hf.models.base import quietly
    from shapewalk_hf.models.point_autoencoder.conversion import from_changeit3d
    from shapewalk_hf.models.published import read_weights
    from shapewalk_hf.models.vecset.conversion import from_3dshape2vecset

    weights = read_weights(checkpoint)
    if "category_emb.weight" in weights:
        raise ValueError(f"{checkpoint} is a denoiser. Give it as it is to train_diffusion.py, with --from_published.")
    model = (from_3dshape2vecset if "to_outputs.weight" in weights else from_changeit3d)(weights, checkpoint)
    with writing(output.resolve()) as scratch, quietly():
        model.save_pretrained(scratch)
    print(f"Wrote {output}: {model.num_parameters():,} parameters.")

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from shapewalk_hf.storage import check_new_folder, writing


def convert(
    checkpoint: Annotated[Path, Argument(help="ChangeIt3D's best_model.pt.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder.")],
) -> None:
    """Turn a published autoencoder into a model folder. No pickled code is run."""
    check_new_folder(output)
    from shapewalk_hf.models.base import quietly
    from shapewalk_hf.models.point_autoencoder.conversion import from_changeit3d

    model = from_changeit3d(checkpoint)
    with writing(output.resolve()) as scratch, quietly():
        model.save_pretrained(scratch)
    print(f"Wrote {output}: {model.num_parameters():,} parameters.")

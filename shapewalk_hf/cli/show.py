from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import Anchors, ChainCategory, Config, Seed, check_output, working

if TYPE_CHECKING:
    from shapewalk_hf.data.chains import Row


def show(
    what: Annotated[str, Argument(help="A chain's number, or a mesh, point-cloud or shape file with +y up.")] = "0",
    output: Annotated[Path, Option("--output", "-o", help="A strip (.png, .jpg) or an animation (.gif).")] = Path(
        "chain.png"
    ),
    config: Config = "realistic",
    category: ChainCategory = "chair",
    seed: Seed = 0,
    anchors: Anchors = None,
    dataset: Annotated[str | None, Option(help="Take the chain from a folder that `shapewalk generate` wrote.")] = None,
    columns: Annotated[int, Option(min=1, help="Shapes in each row of a strip.")] = 8,
) -> None:
    """Draw a chain, blue to orange with its instructions, or a single shape."""
    from shapewalk_hf.data.chains import Chains
    from shapewalk_hf.data.pictures import PICTURE_SUFFIXES, save_chain
    from shapewalk_hf.data.row_chain import Chain
    from shapewalk_hf.fitting.sources import surface_from

    check_output(output, Path(what), PICTURE_SUFFIXES)
    with working("Drawing"):
        if what.isdecimal():
            chain = (
                _exported_chain(dataset, int(what)) if dataset else Chains(config, category, seed, anchors)[int(what)]
            )
            Chain.from_row(chain).save(output, columns)
        else:
            save_chain(output, [surface_from(what)], [Path(what).name], size=640)
    print(f"Wrote {output}.")


def _exported_chain(folder: str, chain_id: int) -> Row:
    from shapewalk_hf.data.export import load_exported

    for split in load_exported(folder).values():
        if "params" not in split.column_names:
            raise ValueError(f"Cannot draw from {folder}: it has a row for each edit. Generate it with --unit chain.")
        if chain_id in (numbers := split["chain_id"][:]):
            return dict(split[numbers.index(chain_id)])
    raise ValueError(f"{folder} has no chain {chain_id}. Try a smaller number.")

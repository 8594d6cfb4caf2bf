import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from shapewalk_hf.cli.shared import progress_bar, working

if TYPE_CHECKING:
    from shapewalk_hf.data.recipe import Recipe

CHAINS_A_FILE = 10_000


def push(
    what: Annotated[str, Argument(help="`dataset`, a bundled model, a folder from training or `generate`, or `all`.")],
    repo_id: Annotated[str, Argument(help="ORG/NAME on the Hub. For `all`, just ORG.")],
    public: Annotated[bool, Option("--public", help="Make a new repository public, not private.")] = False,
    config: Annotated[list[str] | None, Option(help="Of the dataset. By default every one.")] = None,
    category: Annotated[list[str] | None, Option(help="Of the chains. By default every one.")] = None,
    num_chains: Annotated[int | None, Option("--num-chains", "-n", help="Of each. By default 26,000.")] = None,
    revision: Annotated[str | None, Option(help="The branch. By default main.")] = None,
) -> None:
    """Publish the dataset or a model on the Hugging Face Hub. Log in first, with `hf auth login`."""
    from shapewalk_hf.data.export import MANIFEST
    from shapewalk_hf.data.publishing import push_dataset
    from shapewalk_hf.hub import PushOptions, Upload, check_can_push
    from shapewalk_hf.storage import bundled_names

    options = PushOptions(private=not public, revision=revision)
    if what == "all" and "/" in repo_id:
        raise ValueError(f"`all` makes several repositories, so give only the owner: {repo_id.partition('/')[0]}")
    targets = (
        {name: f"{repo_id}/{name}" for name in ("shapewalk", *bundled_names())} if what == "all" else {what: repo_id}
    )
    if (config or category or num_chains) and not targets.keys() & {"dataset", "shapewalk"}:
        raise ValueError(f"--config, --category and --num-chains are for `dataset`. {what} is pushed as it is.")
    for name, target in targets.items():
        check_can_push(target)
        if (Path(name) / MANIFEST).is_file() and what != "all":
            with working("Uploading"):
                url = push_dataset([Path(name)], target, **options)
        elif name in ("dataset", "shapewalk"):
            recipes = _recipes(config, category, num_chains)
            Upload(target, "dataset", **options)  # A token that may not write is found out before the work.
            url = push_dataset(folders := list(map(_exported, recipes)), target, **options)
            for folder in folders:
                shutil.rmtree(folder)
        else:
            from shapewalk_hf.editing.loading import load_pretrained
            from shapewalk_hf.models.publishing import push_model

            with working("Uploading"):
                url = push_model(load_pretrained(name).origin, target, **options)  # What does not load is not pushed.
        print(f"Pushed {name} to {url}")


def _recipes(configs: list[str] | None, kinds: list[str] | None, num_chains: int | None) -> list[Recipe]:
    from shapewalk_hf.data.captions import CAPTIONS
    from shapewalk_hf.data.recipe import ALL_CONFIGS, Recipe
    from shapewalk_hf.programs.registry import categories

    return [
        Recipe.of(config, category=kind, num_chains=num_chains)
        for config in dict.fromkeys(configs or ALL_CONFIGS)
        for kind in dict.fromkeys([None] if config == CAPTIONS else kinds or categories())
    ]


def _exported(recipe: Recipe) -> Path:
    """It stays in the cache until it is pushed, so that a failed upload does not cost it."""
    from shapewalk_hf.caching import cache_folder
    from shapewalk_hf.data.export import Export
    from shapewalk_hf.data.recipe import processes_for

    if not (folder := cache_folder("exports") / recipe.fingerprint).exists():
        export = Export(folder, recipe, CHAINS_A_FILE)
        with progress_bar() as bar:
            task = bar.add_task(f"Writing {recipe.config}", total=len(export.shards))
            export.run(processes_for(recipe.num_chains) or 1, lambda shard: bar.advance(task))
    return folder

from importlib.util import find_spec
from typing import Annotated

from typer import Option


def studio(
    port: Annotated[int | None, Option(min=1, max=65535, help="By default the first free one from 7860.")] = None,
    host: Annotated[str, Option(help="Any other address lets other machines in, with no login.")] = "127.0.0.1",
    editor: Annotated[list[str] | None, Option(help="A folder or Hub id to offer beside the bundled editors.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Edit shapes and look through the dataset in your browser."""
    if not find_spec("gradio"):
        raise ValueError('The studio needs Gradio. In your clone, run: pip install ".[studio]"')
    from shapewalk_hf.studio.app import serve

    serve(host, port, editor or [], browser)

"""The page, and how it is served: on loopback, with no analytics and nothing fetched from other hosts."""

from collections.abc import Sequence

import gradio as gr

from shapewalk_hf.studio.chains_tab import ChainsTab
from shapewalk_hf.studio.editing_tab import EditingTab
from shapewalk_hf.studio.workbench import PROGRAM_EDITOR, editor_named

EDITORS = (PROGRAM_EDITOR, "shapewalk-mlp", "shapewalk-diffusion")
LARGEST_UPLOAD = 200 * 2**20
KEPT_SECONDS = 4 * 3600
# A viewer's own download would give the copy that it shows, which is turned and scaled.
STYLE = """
.problem textarea, .problem input { color: var(--error-text-color); }
.parameters { max-height: 640px; overflow-y: auto; flex-wrap: nowrap; }
.parameters > * { flex-shrink: 0; }
.viewer a[download] { display: none !important; }
"""


def build(editors: Sequence[str] = ()) -> gr.Blocks:
    with gr.Blocks(title="ShapeWalk studio", analytics_enabled=False, delete_cache=(600, KEPT_SECONDS)) as page:
        gr.Markdown("## ShapeWalk studio")
        with gr.Tab("Edit"):
            EditingTab(page, list(dict.fromkeys([*EDITORS, *editors])))
        with gr.Tab("Dataset") as tab:
            ChainsTab(tab)
    return page


def serve(host: str, port: int | None, editors: Sequence[str], browser: bool) -> None:
    """Every safe setting is given here, so that no GRADIO_* variable can undo it."""
    for name in (PROGRAM_EDITOR, *editors):
        editor_named(name)
    build(editors).launch(
        server_name=host,
        server_port=port,
        inbrowser=browser,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        max_file_size=LARGEST_UPLOAD,
        footer_links=[],
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=STYLE,
    )

"""What the studio's tabs share."""

from typing import Any

import gradio as gr

# One queue for all the work, because the editors and their tokenizers are shared.
IN_TURN: dict[str, Any] = {"concurrency_id": "work", "concurrency_limit": 1, "api_visibility": "private"}
# Gradio's viewer stops drawing when idle, at times before a new shape is ready. Any change of size wakes it.
REDRAW = """() => [1, 2, 4, 8, 16].forEach(seconds => setTimeout(() => {
    const padding = `${0.02 + Math.random() / 4}px`;
    document.querySelectorAll(".viewer canvas").forEach(canvas => canvas.style.paddingBottom = padding);
}, 1000 * seconds))"""


def viewer(label: str, height: int = 400) -> gr.Model3D:
    """From the front, a little to the side and above, for a shape whose diagonal is about 1."""
    shown = gr.Model3D(
        label=label,
        height=height,
        interactive=False,
        clear_color=(0.96, 0.96, 0.97, 1),
        camera_position=(120, 70, 1.45),
        elem_classes="viewer",
    )
    shown.change(None, js=REDRAW, api_visibility="private")
    return shown

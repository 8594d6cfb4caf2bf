"""What the studio's tabs share."""

from typing import Any

import gradio as gr

# One queue for all the work, because the editors and their tokenizers are shared.
IN_TURN: dict[str, Any] = {"concurrency_id": "work", "concurrency_limit": 1, "api_visibility": "private"}


def viewer(label: str, height: int = 400) -> gr.Model3D:
    """From the front, a little to the side and above, for a shape whose diagonal is about 1."""
    return gr.Model3D(
        label=label,
        height=height,
        interactive=False,
        clear_color=(0.96, 0.96, 0.97, 1),
        camera_position=(120, 70, 1.45),
        elem_classes="viewer",
    )

"""Chains as captioned strips and animations, blue to orange as in the paper's Figure 1."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from shapewalk_hf.geometry.files import Surface, check_suffix
from shapewalk_hf.geometry.render import BLUE, ORANGE, Camera, Colour, render
from shapewalk_hf.storage import PathLike, writing

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif")
INK = (45, 50, 60)
MORPH_FRAMES, MORPH_MS, HOLD_MS = 6, 50, 1100


def strip(
    surfaces: Sequence[Surface],
    captions: Sequence[str],
    *,
    columns: int = 8,
    size: int = 240,
    framed: Sequence[Surface] = (),
) -> Image.Image:
    """Upright surfaces in rows, each above its caption. One camera takes in all of them, or those to be `framed`."""
    camera, columns = _camera(framed or surfaces), min(columns, len(surfaces))
    tiles = [
        captioned(render(*surface[:2], size=size, camera=camera, colour=_tint(index, len(surfaces))), caption)
        for index, (surface, caption) in enumerate(zip(surfaces, captions, strict=True))
    ]
    return stacked([side_by_side(tiles[start : start + columns]) for start in range(0, len(tiles), columns)])


def save_chain(
    path: PathLike, surfaces: Sequence[Surface], captions: Sequence[str], *, columns: int = 8, size: int = 240
) -> None:
    """Write a strip or, if the name ends in `.gif`, an animation."""
    suffix = check_suffix(path, PICTURE_SUFFIXES)
    with writing(path) as scratch:
        if suffix == ".gif":
            _save_animation(scratch, surfaces, captions)
        else:
            strip(surfaces, captions, columns=columns, size=size).save(scratch)


def side_by_side(pictures: Sequence[Image.Image]) -> Image.Image:
    return stacked([picture.transpose(Image.Transpose.TRANSPOSE) for picture in pictures]).transpose(
        Image.Transpose.TRANSPOSE
    )


def stacked(pictures: Sequence[Image.Image]) -> Image.Image:
    sheet, top = Image.new("RGB", (max(p.width for p in pictures), sum(p.height for p in pictures)), "white"), 0
    for picture in pictures:
        sheet.paste(picture, (0, top))
        top += picture.height
    return sheet


def label(text: str, width: int, *, size: int, centred: bool = True) -> Image.Image:
    """Text wrapped to a width in pixels, as tall as it needs to be."""
    font, lines = ImageFont.load_default(size), [""]
    for word in text.split():
        if lines[-1] and font.getlength(f"{lines[-1]} {word}") > width - size:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    picture = Image.new("RGB", (width, int(size * (1.3 * len(lines) + 1))), "white")
    for row, line in enumerate(lines):
        place = (width / 2 if centred else size, size * (0.3 + 1.3 * row))
        ImageDraw.Draw(picture).text(place, line, INK, font, anchor="ma" if centred else "la")
    return picture


def _save_animation(path: Path, surfaces: Sequence[Surface], captions: Sequence[str], size: int = 400) -> None:
    camera, frames, durations = _camera(surfaces), [], []
    for index, (surface, caption) in enumerate(zip(surfaces, captions, strict=True)):
        before = surfaces[max(index - 1, 0)]
        morphs = (
            index > 0
            and len(before.vertices) == len(surface.vertices)
            and np.array_equal(np.asarray(before.faces), np.asarray(surface.faces))
        )
        for share in np.linspace(0, 1, MORPH_FRAMES + 1)[1:] if morphs else [1.0]:
            vertices = surface.vertices if share == 1 else (1 - share) * before.vertices + share * surface.vertices
            frames.append(
                captioned(
                    render(vertices, surface.faces, size=size, camera=camera, colour=_tint(index, len(surfaces))),
                    caption,
                )
            )
            durations.append(HOLD_MS if share == 1 else MORPH_MS)
    blank = Image.new("RGB", (1, max(frame.height for frame in frames)), "white")
    first, *rest = (side_by_side([frame, blank]) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def _camera(surfaces: Sequence[Surface]) -> Camera:
    return Camera.framing(*(surface.vertices for surface in surfaces))


def captioned(picture: Image.Image, caption: str) -> Image.Image:
    return stacked([picture, label(caption, picture.width, size=max(15, picture.width // 24))])


def _tint(index: int, count: int) -> Colour:
    share = index / max(count - 1, 1)
    red, green, blue = (start + share * (end - start) for start, end in zip(BLUE, ORANGE, strict=True))
    return red, green, blue

"""The colours that a description can name, and which parts each name of a part paints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
from PIL.Image import Image

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.files import Surface
from shapewalk_hf.geometry.render import render

if TYPE_CHECKING:
    from trimesh import Scene

PALETTE = {
    "brown": (140, 92, 54),
    "red": (200, 45, 45),
    "orange": (238, 130, 40),
    "yellow": (238, 205, 60),
    "green": (65, 150, 75),
    "blue": (55, 100, 200),
    "purple": (125, 70, 170),
    "pink": (240, 150, 185),
    "black": (42, 42, 46),
    "white": (238, 238, 235),
    "grey": (135, 138, 143),
    "beige": (218, 196, 158),
}
NAMES, RGB = tuple(PALETTE), np.array(list(PALETTE.values()))
Colours = Mapping[str, str]
"""By the start of a part's name, such as "leg" or "seat/cushion". The longest match holds, and "" matches all."""


def part_colours(assembly: Assembly, colours: Colours) -> Ints:
    """For each part, its colour's place in the palette."""
    keys = [max((key for key in colours if name.startswith(key)), key=len) for name in assembly.names]
    return np.array([NAMES.index(colours[key]) for key in keys])


def face_colours(assembly: Assembly, colours: Colours) -> Floats:
    """(faces, 3), from 0 to 255."""
    return RGB[part_colours(assembly, colours)].repeat(np.diff(assembly.face_starts), axis=0)


def coloured_picture(assembly: Assembly, colours: Colours, size: int = 320) -> Image:
    return render(assembly.vertices, assembly.faces, size=size, colour=face_colours(assembly, colours) / 255)


def coloured_scene(assembly: Assembly, colours: Colours) -> Scene:
    """A named mesh for each part."""
    paints = part_colours(assembly, colours)
    return painted_scene(
        (name, Surface(*assembly.part(index)), paints[index]) for index, name in enumerate(assembly.names)
    )


def painted_scene(pieces: Iterable[tuple[str, Surface, int]]) -> Scene:
    """From named meshes, each with its colour's place in the palette."""
    from trimesh import Scene
    from trimesh.visual import TextureVisuals
    from trimesh.visual.material import PBRMaterial

    scene = Scene()
    for name, surface, colour in pieces:
        light = (RGB[colour] / 255) ** 2.2  # glTF stores light, not what a screen shows.
        material = PBRMaterial(NAMES[colour], baseColorFactor=[*light, 1.0], metallicFactor=0.0, roughnessFactor=0.7)
        (mesh := surface.trimesh()).visual = TextureVisuals(material=material)
        scene.add_geometry(mesh, geom_name=name, node_name=name)
    return scene

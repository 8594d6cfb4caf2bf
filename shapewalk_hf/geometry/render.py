"""A software renderer for meshes and point clouds: no OpenGL, no display."""

from dataclasses import dataclass
from io import BytesIO
from itertools import product

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.transform import Rotation

from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, kernel

Colour = tuple[float, float, float]

BLUE: Colour = (0.33, 0.56, 0.89)
ORANGE: Colour = (0.98, 0.60, 0.24)
SUPERSAMPLING = 2
KEY_LIGHT = np.array([-0.35, 0.75, 0.56])  # In the camera's frame.
SHADOW_DRIFT = np.array([0.10, -1.0, -0.12])  # Where a point one metre up casts its shadow.


@dataclass(frozen=True)
class Camera:
    """An orthographic view. Shapes drawn with one camera can be compared in size."""

    rotation: Floats
    centre: Floats
    span: float
    floor: float

    @classmethod
    def framing(cls, *clouds: Floats, azimuth: float = 35, elevation: float = 20) -> Camera:
        """The closest view, from angles in degrees, that holds all of these (N, 3) points."""
        rotation = Rotation.from_euler("yx", [-azimuth, elevation], degrees=True).as_matrix()
        points = np.concatenate(clouds)
        seen = points @ rotation.T
        low, high = seen.min(axis=0), seen.max(axis=0)
        return cls(rotation, (low + high) / 2, 1.12 * max(high[:2] - low[:2]), float(points[:, 1].min()))

    def project(self, points: Floats, pixels: int) -> Floats:
        """Column, row and nearness to the camera, all in pixels."""
        seen = (points @ self.rotation.T - self.centre) * (pixels / self.span)
        return seen * [1, -1, 1] + [pixels / 2, pixels / 2, 0]


def render(
    vertices: Floats,
    faces: Ints | None = None,
    *,
    size: int = 320,
    colour: Colour | Floats = BLUE,
    camera: Camera | None = None,
) -> Image.Image:
    """A square picture of (V, 3) vertices with +y up: a mesh, or beads where there are no faces.

    A mesh may have a colour for each face.
    """
    vertices = np.asarray(vertices, dtype=np.float64)
    if faces is not None and not len(faces):
        return Image.new("RGB", (size, size), "white")
    camera = camera or Camera.framing(vertices)
    pixels = size * SUPERSAMPLING
    if faces is None:
        vertices, faces = beads(vertices, radius=0.011 * camera.span)
    faces = np.ascontiguousarray(faces, dtype=np.int64)

    visible, nearness = _rasterise(camera.project(vertices, pixels), faces, pixels)
    covered = visible >= 0
    light = _face_light(vertices @ camera.rotation.T, faces)[visible] * _openness(nearness, covered)

    on_floor = vertices + (vertices[:, 1:2] - camera.floor) * SHADOW_DRIFT
    shadow = _rasterise(camera.project(on_floor, pixels), faces, pixels)[0] >= 0
    ground = 1 - 0.13 * gaussian_filter(shadow.astype(np.float32), pixels / 90)

    paint = np.asarray(colour)[visible] if np.ndim(colour) == 2 else np.array(colour)
    picture = np.where(covered[..., None], light[..., None] * paint, ground[..., None])
    return Image.fromarray((255 * picture.clip(0, 1)).astype(np.uint8)).reduce(SUPERSAMPLING)


def png(picture: Image.Image) -> bytes:
    picture.save(content := BytesIO(), "png")
    return content.getvalue()


def beads(points: Floats, radius: float) -> tuple[Floats, Ints]:
    """A small octahedron at each point."""
    corners = radius * np.concatenate([np.eye(3), -np.eye(3)])
    faces = np.array(list(product((0, 3), (1, 4), (2, 5)))) + 6 * np.arange(len(points))[:, None, None]
    return (points[:, None] + corners).reshape(-1, 3), faces.reshape(-1, 3)


def _face_light(seen: Floats, faces: Ints) -> Floats:
    a, b, c = seen[faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    normals *= np.sign(normals[:, 2:])  # People's meshes are wound either way.
    return 0.42 + 0.52 * (normals @ KEY_LIGHT).clip(0) + 0.2 * normals[:, 2]


def _openness(nearness: Floats, covered: Bools) -> Floats:
    """Darkens what lies behind its surroundings, which tells apart parts that face the same way."""
    pixels = len(nearness)
    weight = gaussian_filter(covered.astype(np.float32), pixels / 70)
    around = gaussian_filter(np.where(covered, nearness, 0).astype(np.float32), pixels / 70)
    behind = np.where(covered, around / (weight + 1e-6) - nearness, 0) / pixels
    return 1 - 0.3 * np.tanh(14 * behind.clip(0))


@kernel
def _rasterise(projected: Floats, faces: Ints, pixels: int) -> tuple[Ints, Floats]:
    """The nearest face at each pixel (-1 for none), and its nearness."""
    visible = np.full((pixels, pixels), -1, np.int64)
    nearness = np.full((pixels, pixels), -1e30)
    for face in range(len(faces)):
        ax, ay, az = projected[faces[face, 0]]
        bx, by, bz = projected[faces[face, 1]]
        cx, cy, cz = projected[faces[face, 2]]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if area == 0:
            continue
        for row in range(max(0, int(min(ay, by, cy))), min(pixels, int(max(ay, by, cy)) + 1)):
            for column in range(max(0, int(min(ax, bx, cx))), min(pixels, int(max(ax, bx, cx)) + 1)):
                x, y = column + 0.5 - ax, row + 0.5 - ay
                u = (x * (cy - ay) - y * (cx - ax)) / area
                v = (y * (bx - ax) - x * (by - ay)) / area
                z = az + u * (bz - az) + v * (cz - az)
                if u >= 0 and v >= 0 and u + v <= 1 and z > nearness[row, column]:
                    visible[row, column], nearness[row, column] = face, z
    return visible, nearness

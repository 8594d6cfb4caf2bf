"""A mesh tied to the program shape that was fitted to it. Made once, whatever the number of edits."""

from functools import cached_property

import numpy as np

from shapewalk_hf.geometry.arrays import Floats, Ints, diagonal
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.closest import Nearest, PartIndex, nearest_parts
from shapewalk_hf.geometry.normals import area_normals
from shapewalk_hf.geometry.sampling import SurfacePoints, sample_surface
from shapewalk_hf.geometry.topology import Joins, components, welded
from shapewalk_hf.transfer.joints import Joints
from shapewalk_hf.transfer.membership import Membership, odds_of_belonging
from shapewalk_hf.transfer.warp import Warp

SAMPLES = 20_000


class Binding:
    """In the program's frame, and welded: vertices in one place move as one, so seams and joints stay closed.

    A cloud is bound as a mesh whose faces are single points.

    Attributes:
        firsts: For each welded vertex, one of the given ones.
        numbers: For each given vertex, the welded one.
        objects: For each face, a number that it shares with all that it hangs together with.
    """

    def __init__(self, assembly: Assembly, vertices: Floats, faces: Ints | None) -> None:
        self.index, self.size, self.is_cloud = PartIndex.of(assembly), diagonal(assembly.vertices), faces is None
        self.firsts, self.numbers = welded(vertices)
        self.vertices = vertices[self.firsts]
        self.floor = self.vertices[:, 1].min()
        self.faces = np.repeat(self.numbers[:, None], 3, axis=1) if faces is None else self.numbers[faces]
        self.objects: Ints
        self.areas: Floats
        if faces is None:
            self.areas, self.objects = np.ones(len(vertices)), np.zeros(len(vertices), np.int64)
        else:
            self.areas = np.linalg.norm(area_normals(self.vertices, self.faces), axis=1)
            self.objects = components(len(faces), self.joins.faces)

        self.membership, count = Membership.of(self.index, self.vertices, self.faces), len(assembly.names)
        self.odds = odds_of_belonging(self.membership.areas(self.areas, self.objects, count))
        self.membership.weigh(self.objects, self.odds)
        self.part_areas = self.membership.areas(self.areas, self.objects, count).sum(axis=0)
        self.warp = Warp(assembly, self.vertices, self.membership)
        self.joints = Joints(self.vertices, self.faces, self.objects, self.samples, self.size)

    @cached_property
    def joins(self) -> Joins:
        return Joins.of(self.faces)

    @cached_property
    def samples(self) -> SurfacePoints:
        """Evenly spread places on the mesh."""
        rng = np.random.default_rng(0)
        if self.is_cloud:
            chosen = rng.permutation(len(self.faces))[:SAMPLES]
            return SurfacePoints(chosen, np.zeros((len(chosen), 2)))
        return sample_surface(self.vertices, self.faces, SAMPLES, rng)

    @cached_property
    def nearest_to_samples(self) -> Nearest:
        return nearest_parts(self.index, self.samples.on(self.vertices, self.faces), 1, 0.0)

    @cached_property
    def face_parts(self) -> Ints:
        """The part that each face most belongs to."""
        strongest = self.membership.shares.argmax(axis=2)
        a, b, c = self.membership.nearest.parts[self.faces, strongest].T
        return np.where(b == c, b, a)

    def membership_of(self, vertices: Floats, faces: Ints, origins: Ints) -> Membership:
        """Of pieces of some faces."""
        used, faces = np.unique(faces, return_inverse=True)
        membership = Membership.of(self.index, vertices[used], faces)
        membership.weigh(self.objects[origins], self.odds)
        return membership

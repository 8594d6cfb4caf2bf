"""Keeps loose rods seated against what they butt on.

A modelled leg often ends under the apron, where the program's goes on up to the seat. Stretched as the program's is,
it would come away.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from shapewalk_hf.geometry.arrays import Floats, Ints
from shapewalk_hf.geometry.sampling import SurfacePoints

MOST_RODS = 200
SLENDER = 2.5
END, REACH = 0.008, 0.03  # In diagonals: how much of a rod is its end, and how near that must be to a face.
MOST_CORRECTION = 0.6  # Of the change in a rod's length.


class Rod(NamedTuple):
    """`shares` run from 0 to 1 along the axis. Each of the two `hosts` is a sample that an end butts on, or -1."""

    vertices: Ints
    shares: Floats
    axis: Floats
    ends: tuple[Ints, Ints]
    hosts: tuple[int, int]


class Joints:
    def __init__(self, vertices: Floats, faces: Ints, objects: Ints, samples: SurfacePoints, size: float) -> None:
        self.faces, self.samples, self.rods = faces, samples, list[Rod]()
        points, self.normals = samples.on(vertices, faces), samples.normals(vertices, faces)
        owners, of_vertex, tree = objects[samples.faces], np.full(len(vertices), -1), KDTree(points)
        of_vertex[faces] = objects[:, None]
        counts = np.bincount(owners)
        for number in np.argsort(-counts)[: MOST_RODS if np.count_nonzero(counts) > 1 else 0]:
            members = np.flatnonzero(of_vertex == number)
            if counts[number] < 10 or not len(members):
                continue
            spreads, axes = np.linalg.eigh(np.cov(points[owners == number].T))
            if spreads[2] < SLENDER**2 * spreads[1]:
                continue
            axis, along = axes[:, 2], vertices[members] @ axes[:, 2]
            ends, hosts = (members[along < along.min() + END * size], members[along > along.max() - END * size]), []
            for end in ends:
                near = np.array(tree.query_ball_point(middle := vertices[end].mean(axis=0), REACH * size), np.int64)
                near = near[(owners[near] != number) & (np.abs(self.normals[near] @ axis) > 0.6)]
                hosts.append(int(near[np.linalg.norm(points[near] - middle, axis=1).argmin()]) if len(near) else -1)
            if max(hosts) >= 0:
                self.rods.append(Rod(members, (along - along.min()) / np.ptp(along), axis, ends, (hosts[0], hosts[1])))

    def closed(self, motion: Floats) -> Floats:
        """The motion, with each rod stretched just enough to follow the faces at its ends."""
        of_samples, motion = self.samples.on(motion, self.faces), motion.copy()
        for rod in self.rods:
            at_ends = [motion[end].mean(axis=0) for end in rod.ends]
            limit = MOST_CORRECTION * abs((at_ends[1] - at_ends[0]) @ rod.axis)
            first, last = (
                (of_samples[host] - own) @ self.normals[host] / (rod.axis @ self.normals[host]) if host >= 0 else 0.0
                for host, own in zip(rod.hosts, at_ends, strict=True)
            )
            motion[rod.vertices] += np.outer(np.clip(first + (last - first) * rod.shares, -limit, limit), rod.axis)
        return motion

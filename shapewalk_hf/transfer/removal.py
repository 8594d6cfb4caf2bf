"""Takes parts out of a mesh: a minimum cut through its faces, and caps over the holes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from shapewalk_hf.documents.revision import Patch
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints
from shapewalk_hf.geometry.normals import area_normals, unit_length
from shapewalk_hf.geometry.topology import Joins, components, edge_keys
from shapewalk_hf.transfer.binding import Binding
from shapewalk_hf.transfer.caps import caps
from shapewalk_hf.transfer.membership import Membership

# In diagonals:
CUT_COST = 0.012  # A cut costs as much as a misjudged strip of this width beside it.
STRAY = 0.008  # Surface that is further than this from a part is not explained by it.
JOINT = 0.03
FINEST = 0.01  # Faces that lie across a boundary are halved down to this.
CREASE_DISCOUNT = 0.85  # Parts meet in hollow creases.
STRAY_SHARE, JOINT_TRUST = 0.85, 0.4
RINGS = 3  # Of faces round the doubtful ones, in which the cut may also run.
SCRAP = 0.25  # What is left of an object goes too if it is less than this share of it, and of every part that stays.


class Cut(NamedTuple):
    """`kept` faces, and a patch over the welded vertices and new ones: the middles of the (N, 2) `halved` edges."""

    kept: Bools
    patch: Patch
    halved: Ints


def with_middles(vertices: Floats, halved: Ints) -> Floats:
    """The vertices, and then the middles. An edge may end in an earlier middle."""
    vertices = np.concatenate([vertices, np.empty((len(halved), 3))])
    done = len(vertices) - len(halved)
    while len(halved):
        ready = int(np.append(halved.max(axis=1) >= done, True).argmax())
        vertices[done : done + ready], done, halved = (
            vertices[halved[:ready]].mean(axis=1),
            done + ready,
            halved[ready:],
        )
    return vertices


def cut_out(binding: Binding, lost: Bools) -> Cut:
    """The mesh without the surface that belongs to the `lost` parts."""
    joins, lost_areas = binding.joins.faces, binding.areas * binding.membership.share_in(lost).mean(axis=1)
    concerned = np.bincount(binding.objects, lost_areas) > 0.02 * np.bincount(binding.objects, binding.areas)

    def doom(membership: Membership, origins: Ints | slice) -> Floats:
        """Where the fit has missed a little, what no other part explains goes with the lost one."""
        gaps, in_reach = membership.gaps_to(lost), concerned[binding.objects[origins], None]
        to_lost, to_others = (found / binding.size for found in gaps)
        strays = np.clip(to_others / STRAY - 1, 0, 1) * (to_lost < 4 * to_others) * in_reach
        shares = np.maximum(membership.share_in(lost), STRAY_SHARE * strays)
        # Near both, the fit says little, and the mesh's own creases decide.
        return np.where(
            (np.maximum(to_lost, to_others) < JOINT) & in_reach, 0.55 + JOINT_TRUST * (shares - 0.5), shares
        )

    shares = doom(binding.membership, slice(None))
    going = shares.mean(axis=1) > 0.5
    band = (shares.min(axis=1) < 0.95) & (shares.max(axis=1) > 0.05)
    band[joins[going[joins[:, 0]] != going[joins[:, 1]]]] = True
    for _ in range(RINGS + 1):
        free = band.copy()
        band[joins[free[joins[:, 0]] | free[joins[:, 1]]]] = True
    near = np.flatnonzero(band)

    # Faces are halved wherever they might be divided, and then again only where they really were.
    divisible = free
    for _ in range(2):
        region = _Region(binding, doom, near, shares[near], divisible)
        removed = region.minimum_cut(free[region.origins])
        fates = [np.bincount(region.origins[side], minlength=len(going)) > 0 for side in (removed, ~removed)]
        if not len(region.halved):
            break
        divisible = fates[0] & fates[1]
    going[near] = ~fates[1][near]
    going |= _scraps(binding, lost, going)
    removed |= going[region.origins]

    pieces = Patch(region.faces, region.origins, region.corners, np.zeros(len(removed), bool))
    divided = np.bincount(region.origins, minlength=len(going)) > 1
    patch = pieces.where(divided[region.origins] & ~removed).joined(caps(pieces, region.vertices, removed))
    return Cut(~going & ~divided, patch, region.halved)


class _Region:
    """Some of a mesh's faces, halved where needed. `corners` places each in the face that it came from."""

    def __init__(
        self,
        binding: Binding,
        doom: Callable[[Membership, Ints], Floats],
        origins: Ints,
        shares: Floats,
        divisible: Bools,
    ) -> None:
        self.size, self.vertices, self.halved = binding.size, binding.vertices, np.empty((0, 2), np.int64)
        self.faces, self.origins, self.shares = binding.faces[origins], origins, shares
        self.corners = np.tile(np.eye(3), (len(origins), 1, 1))
        while True:
            lengths, doubt = self._lengths(), np.ptp(self.shares, axis=1)
            straddles = (self.shares.min(axis=1) < 0.5) & (self.shares.max(axis=1) > 0.5)
            mixed = (
                divisible[self.origins]
                & (doubt > 0.35)
                & straddles
                & (lengths.max(axis=1, initial=0) > FINEST * self.size)
            )
            if not mixed.any():
                return
            self._halve(np.unique(edge_keys(self.faces[mixed])[np.arange(mixed.sum()), lengths[mixed].argmax(axis=1)]))
            new = np.isnan(self.shares[:, 0])
            self.shares[new] = doom(
                binding.membership_of(self.vertices, self.faces[new], self.origins[new]), self.origins[new]
            )

    def _lengths(self) -> Floats:
        points = self.vertices[self.faces]
        return np.asarray(np.linalg.norm(np.roll(points, -1, axis=1) - points, axis=2))

    def _halve(self, keys: Ints) -> None:
        """In every face that has one of these edges, so that no crack opens."""
        first, ends = len(self.vertices), np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
        self.vertices, self.halved = with_middles(self.vertices, ends), np.concatenate([self.halved, ends])
        while (chosen := (marked := np.isin(found := edge_keys(self.faces), keys)).any(axis=1)).any():
            rows, start = np.flatnonzero(chosen), (marked * self._lengths())[chosen].argmax(axis=1)
            middles, each = first + np.searchsorted(keys, found[rows, start]), np.arange(len(rows))
            faces, corners = self.faces[rows], self.corners[rows]
            halfway = (corners[each, start] + corners[each, (start + 1) % 3]) / 2
            faces[each, start], corners[each, start] = middles, halfway
            self.faces[rows, (start + 1) % 3], self.corners[rows, (start + 1) % 3] = middles, halfway
            self.shares[rows] = np.nan
            self.faces, self.corners = np.concatenate([self.faces, faces]), np.concatenate([self.corners, corners])
            self.origins = np.concatenate([self.origins, self.origins[rows]])
            self.shares = np.concatenate([self.shares, self.shares[rows]])

    def minimum_cut(self, free: Bools) -> Bools:
        """Which faces go. Those that are not `free` keep to their share."""
        count, joins, normals = len(self.faces), Joins.of(self.faces), area_normals(self.vertices, self.faces)
        one, other = joins.faces.T
        middles = self.vertices[self.faces].mean(axis=1)
        rise = (unit_length(normals[one]) * unit_length(middles[other] - middles[one])).sum(axis=1)
        bend = 1 - (unit_length(normals[one]) * unit_length(normals[other])).sum(axis=1)
        seams = CUT_COST * self.size * self._lengths()[one, joins.corners[:, 0]]
        seams *= 1 - CREASE_DISCOUNT * (rise > 0) * np.minimum(4 * bend, 1)
        lean = 2 * self.shares.mean(axis=1) - 1
        pull = np.where(free, lean * np.linalg.norm(normals, axis=1), np.sign(lean) * self.size**2)

        every, source, sink = np.arange(count), count, count + 1
        starts = np.concatenate([one, other, np.where(pull > 0, source, every)])
        ends = np.concatenate([other, one, np.where(pull > 0, every, sink)])
        weights = np.ceil(np.minimum(np.concatenate([seams, seams, np.abs(pull)]) / self.size**2, 0.1) * 1e8)
        graph = csr_array((weights.astype(np.int32), (starts.astype(np.int32), ends.astype(np.int32))), (sink + 1,) * 2)
        spare = (graph - maximum_flow(graph, source, sink).flow) > 0
        return np.isin(every, breadth_first_order(spare, source, return_predecessors=False))


def _scraps(binding: Binding, lost: Bools, going: Bools) -> Bools:
    """Bits of a removed part that lie nearer to a part that stays."""
    joins, areas = binding.joins.faces, binding.areas * ~going
    fragments = components(len(going), joins[~going[joins[:, 0]] & ~going[joins[:, 1]]])
    fragments = np.where(going, 0, np.searchsorted(np.unique(fragments[~going]), fragments))
    in_parts = binding.membership.areas(areas, fragments, len(lost))[:, ~lost]
    matters = (in_parts > SCRAP * binding.part_areas[~lost]).any(axis=1)[fragments]
    whole = np.bincount(binding.objects, binding.areas)[binding.objects]
    lost_most = np.bincount(binding.objects, binding.areas * going)[binding.objects] > SCRAP * whole
    rim = joins[going[joins[:, 0]] != going[joins[:, 1]]]
    severed = np.isin(fragments, fragments[rim[~going[rim]]])
    small = in_parts.sum(axis=1)[fragments] < np.where(lost_most, SCRAP, 0.02) * whole
    return np.asarray(severed & small & ~matters)

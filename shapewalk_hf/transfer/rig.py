"""A fitted mesh that follows the program. Each result depends only on the fit and on the parameters asked for.

So nothing piles up over a history of edits, and the fitted parameters give the original back.
"""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from shapewalk_hf.documents.revision import Patch, Revision
from shapewalk_hf.fitting.fit import Fit
from shapewalk_hf.geometry.arrays import Bools, Floats, Ints, transformed
from shapewalk_hf.geometry.assembly import Assembly
from shapewalk_hf.geometry.correspondence import twins
from shapewalk_hf.geometry.normals import area_normals
from shapewalk_hf.geometry.sampling import sample_surface
from shapewalk_hf.geometry.topology import loose_share
from shapewalk_hf.programs.shape import Shape
from shapewalk_hf.transfer.attachment import Attached, attached
from shapewalk_hf.transfer.binding import Binding
from shapewalk_hf.transfer.materials import new_patch
from shapewalk_hf.transfer.rebuilding import rebuilt_parts
from shapewalk_hf.transfer.removal import Cut, cut_out, with_middles
from shapewalk_hf.transfer.warp import stretch_of

LEAST_MOTION = 1e-5  # In diagonals.
MOST_LOOSE = 0.01  # Of the surface.
REROUTED = 0.012  # In diagonals.
REMNANT = 0.3  # Of a part's area.


class Posed(NamedTuple):
    """A revision in the source's frame, and for each face of its patch the label of its part if that is new, or -1."""

    revision: Revision
    new_labels: Ints


class Rig:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.base, self.document = fit, fit.shape.assembly, fit.document
        self._cut = lru_cache(maxsize=8)(self._cut_out)
        self.posed = lru_cache(maxsize=2)(self._posed)

    @cached_property
    def binding(self) -> Binding:
        upright = transformed(self.document.vertices, np.linalg.inv(self.fit.transform))
        return Binding(self.base, upright, self.document.faces)

    def extents(self, shape: Shape) -> Floats:
        """The width, height and depth of the posed mesh, in the program's frame."""
        revision, faces = self.posed(shape).revision, self.document.faces
        used = np.ones(len(revision.vertices), bool)
        if faces is None:
            used[: len(revision.kept)] = revision.kept
        else:
            used[:] = False
            used[faces[revision.kept]] = used[revision.patch.faces] = True
        return np.ptp(np.linalg.inv(self.fit.transform[:3, :3]) @ revision.vertices[used].T, axis=1)

    def differs(self, before: Shape, after: Shape) -> bool:
        """Does a change of the parameters reach the mesh?"""
        old, new = self.posed(before).revision, self.posed(after).revision
        if old.vertices.shape != new.vertices.shape or not np.array_equal(old.kept, new.kept):
            return True
        least = LEAST_MOTION * self.binding.size * np.linalg.norm(self.fit.transform[:3, 0])
        return bool(np.abs(new.vertices - old.vertices).max() > least) or np.allclose(
            before.to_vector(), after.to_vector(), 0, 1e-3
        )

    def falls_apart(self, shape: Shape) -> bool:
        """Would taking out or adding parts leave a piece hanging in the air?"""
        revision, faces = self.posed(shape).revision, self.document.faces
        if faces is None or (revision.kept.all() and not len(revision.patch.faces)):
            return False
        return (
            loose_share(revision.vertices, np.concatenate([faces[revision.kept], revision.patch.faces]))
            > self._looseness + MOST_LOOSE
        )

    @cached_property
    def _looseness(self) -> float:
        assert self.document.faces is not None
        return loose_share(self.document.vertices, self.document.faces)

    def rebuilt(self, shape: Shape) -> set[str]:
        """The labels of the parts that have too few vertices to take this shape, and are replaced."""
        flags = rebuilt_parts(self.binding, self.fit.shape, shape)
        return {name.partition("/")[0] for name, flag in zip(self.base.names, flags, strict=True) if flag}

    def face_labels(self, shape: Shape) -> Ints:
        """The index in the program's labels of each kept face, then of each face of the patch."""
        (revision, new_labels), labels = self.posed(shape), self._labels(self.base)[self.binding.face_parts]
        return np.append(labels[revision.kept], np.where(new_labels < 0, labels[revision.patch.donors], new_labels))

    def _labels(self, assembly: Assembly) -> Ints:
        return np.array([self.fit.shape.program.labels.index(name.partition("/")[0]) for name in assembly.names])

    def _posed(self, shape: Shape) -> Posed:
        binding, original, linear = self.binding, self.document.vertices, self.fit.transform[:3, :3]
        target, lost, new = self._correspondence(shape)
        motion = binding.joints.closed(binding.warp.motion(target))
        motion[:, 1] = np.maximum(motion[:, 1], binding.floor - binding.vertices[:, 1])
        lost, new = self._with_remnants(shape, lost, new)
        kept, patch, halved = self._cut(lost.tobytes())
        vertices, labels = with_middles(binding.vertices + motion, halved), np.full(len(patch.faces), -1)
        if new.any():
            samples = binding.samples.on(vertices, binding.faces)
            standing = np.flatnonzero(kept[binding.samples.faces] | np.isin(binding.samples.faces, patch.donors))
            parts = attached(shape.assembly, new, samples[standing])
            if binding.is_cloud:
                vertices = np.concatenate([vertices, self._as_points(parts)])
            else:
                new_labels = self._labels(shape.assembly)[parts.parts]
                old_labels = self._labels(self.base)[binding.face_parts]
                parts = parts._replace(footholds=standing[parts.footholds])
                patch = patch.joined(new_patch(binding, vertices, kept, parts, new_labels, old_labels))
                vertices, labels = np.concatenate([vertices, parts.vertices]), np.append(labels, new_labels)

        extra = transformed(vertices[len(motion) :], self.fit.transform)
        numbers = np.append(binding.firsts, len(original) + np.arange(len(extra)))
        moved = original + (motion @ linear.T)[binding.numbers]
        return Posed(Revision(np.concatenate([moved, extra]), kept, patch._replace(faces=numbers[patch.faces])), labels)

    def _correspondence(self, shape: Shape) -> tuple[Floats, Bools, Bools]:
        """Where the fitted parts' vertices go, which of those parts are lost, and which of the shape's are new."""
        base, now, program = self.base, shape.assembly, shape.program
        old, current = self.fit.shape.to_vector(), shape.to_vector()
        # A lost part still pulls on its neighbours, so it is built as the new amounts would have had it.
        amounts = np.where(program.continuous & program.existing(current), current, old)
        target = (now if np.array_equal(amounts, current) else program.build(amounts)).vertices.copy()
        families = [Counter(map(_family, assembly.names)) for assembly in (base, now)]
        lost, new = np.ones(len(base.names), bool), np.ones(len(now.names), bool)
        rebuilt = rebuilt_parts(self.binding, self.fit.shape, shape)
        for part, twin in enumerate(twins(base.names, now.names).tolist()):
            vertices, family = (
                target[base.vertex_starts[part] : base.vertex_starts[part + 1]],
                _family(base.names[part]),
            )
            if twin < 0 or rebuilt[part] or len(theirs := now.part_vertices(twin)) != len(vertices):
                continue
            if (
                not np.array_equal(theirs, vertices)
                and stretch_of(vertices, theirs - vertices)[1] > REROUTED * self.binding.size
            ):
                continue  # Such as a handle that has lost the neck that it was fixed to.
            # Slats that close ranks are all replaced, so that they match.
            if families[0][family] == families[1][family] or np.allclose(theirs, vertices):
                vertices[:], lost[part], new[twin] = theirs, False, False
        return target, lost, new

    def _with_remnants(self, shape: Shape, lost: Bools, new: Bools) -> tuple[Bools, Bools]:
        """Where a part is replaced, one beside it of which the mesh has little left is built anew with it."""
        binding, base, now = self.binding, self.base, shape.assembly
        labels, twin = self._labels(base), twins(base.names, now.names)
        beside = ~lost & np.isin(labels, labels[lost]) & np.isin(labels, self._labels(now)[new])
        if not beside.any() or binding.is_cloud:
            return lost, new
        kept, patch, _ = self._cut(lost.tobytes())
        standing = kept | np.isin(np.arange(len(kept)), patch.donors[~patch.fresh])
        left = np.bincount(binding.face_parts, binding.areas * standing, len(lost))
        whole = np.add.reduceat(np.linalg.norm(area_normals(base.vertices, base.faces), axis=1), base.face_starts[:-1])
        remnants = beside & (left < REMNANT * whole)
        return lost | remnants, new | np.isin(np.arange(len(new)), twin[remnants])

    def _cut_out(self, flags: bytes) -> Cut:
        lost, binding = np.frombuffer(flags, bool), self.binding
        if lost.any() and not binding.is_cloud:
            return cut_out(binding, lost)
        return Cut(binding.membership.share_in(lost)[:, 0] < 0.5, Patch(), np.empty((0, 2), np.int64))

    def _as_points(self, parts: Attached) -> Floats:
        """As dense as the cloud."""
        new, old = (
            np.linalg.norm(area_normals(mesh.vertices, mesh.faces), axis=1).sum() for mesh in (parts, self.base)
        )
        count = max(round(len(self.document.vertices) * new / old), 1)
        return sample_surface(parts.vertices, parts.faces, count, np.random.default_rng(0)).on(*parts[:2])


class ExactRig(Rig):
    """For a source that is the program's own mesh: it is simply built again."""

    def extents(self, shape: Shape) -> Floats:
        return np.ptp(shape.assembly.vertices, axis=0)

    def differs(self, before: Shape, after: Shape) -> bool:
        return True

    def falls_apart(self, shape: Shape) -> bool:
        return False

    def rebuilt(self, shape: Shape) -> set[str]:
        return set()

    def _posed(self, shape: Shape) -> Posed:
        faces, first = shape.assembly.faces, len(self.document.vertices)
        vertices = np.concatenate([self.document.vertices, transformed(shape.assembly.vertices, self.fit.transform)])
        shares = np.broadcast_to(np.eye(3), (len(faces), 3, 3))
        patch = Patch(faces + first, np.zeros(len(faces), np.int64), shares, np.ones(len(faces), bool))
        labels = self._labels(shape.assembly)[shape.assembly.part_of_faces(np.arange(len(faces)))]
        return Posed(Revision(vertices, np.zeros(len(self.base.faces), bool), patch), labels)

    def face_labels(self, shape: Shape) -> Ints:
        return self.posed(shape).new_labels


def _family(name: str) -> str:
    return re.sub(r"\d+", "", name)

"""glTF and GLB. Nodes, materials, textures and extensions are written back as they were read."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.gltf_data import INDEX_DATA, GltfData, Json
from shapewalk_hf.documents.revision import NORMAL, POSITION, Attributes, Piece, Revised, Revision, revised_piece
from shapewalk_hf.geometry.arrays import Floats, Ints, transformed
from shapewalk_hf.geometry.normals import unit_length
from shapewalk_hf.limits import check_geometry
from shapewalk_hf.storage import writing

POINTS, TRIANGLES, STRIP, FAN = 0, 4, 5, 6

Changes = dict[int, Revised]
"""Of one copy of a mesh, by the number of the primitive."""


class GltfDocument(Document):
    """`pieces` has one for each primitive of triangles in each node, by the numbers of both."""

    suffixes, metres, up = (".glb", ".gltf"), 1.0, "+y"

    def __init__(self, path: Path) -> None:
        self.path, self.pieces = path, dict[tuple[int, int], Piece]()
        self.data = GltfData(self)
        tree, vertices, faces, vertex_count, face_count = self.data.tree, [], [], 0, 0
        clouds: list[Floats] = [np.empty((0, 3))]
        check_geometry(objects=len(tree.get("nodes", ())))
        placed = dict(self._placed_nodes())
        self._check_counts(Counter(tree["nodes"][node]["mesh"] for node in placed))
        self.data.check_references()
        for node, matrix in placed.items():
            for number, primitive in enumerate(tree["meshes"][tree["nodes"][node]["mesh"]]["primitives"]):
                points = transformed(self.data.read(primitive["attributes"][POSITION]).astype(np.float64), matrix)
                if primitive.get("mode") == POINTS:
                    clouds.append(points)
                elif len(triangles := self._triangles(primitive, len(points))):
                    ends = vertex_count + len(points), face_count + len(triangles)
                    piece = Piece(slice(vertex_count, ends[0]), slice(face_count, ends[1]), matrix)
                    self.pieces[node, number] = piece
                    vertices.append(points)
                    faces.append(vertex_count + (triangles[:, ::-1] if piece.mirrored else triangles))
                    vertex_count, face_count = ends
        self.vertices, self.faces = np.concatenate(vertices or clouds), np.concatenate(faces) if faces else None

    def _check_counts(self, copies: Counter[int]) -> None:
        accessors, points, triangles, pieces = self.data.tree.get("accessors", ()), 0, 0, 0
        for mesh, times in copies.items():
            for primitive in self.data.tree["meshes"][mesh]["primitives"]:
                count = accessors[primitive["attributes"][POSITION]]["count"]
                if any(accessors[index]["count"] != count for index in primitive["attributes"].values()):
                    raise ValueError("the attributes of a mesh differ in length")
                corners = accessors[primitive["indices"]]["count"] if "indices" in primitive else count
                triangles += times * {TRIANGLES: corners // 3, POINTS: 0}.get(primitive.get("mode", TRIANGLES), corners)
                points, pieces = points + times * count, pieces + times
                check_geometry(points, triangles, pieces)

    def _placed_nodes(self) -> Iterator[tuple[int, Floats]]:
        """The nodes of the scene that hold a mesh, each with its place in the world."""
        tree, seen = self.data.tree, set()
        roots = tree["scenes"][tree.get("scene", 0)].get("nodes", ()) if tree.get("scenes") else ()
        pending = [(index, np.eye(4)) for index in reversed(roots)]
        while pending:
            index, parent = pending.pop()
            if index in seen:
                raise ValueError(f"node {index} has two parents")
            seen.add(index)
            node, local = tree["nodes"][index], np.eye(4)
            local[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
            local[:3, 3] = node.get("translation", 0)
            matrix = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local)
            if "mesh" in node:
                yield index, matrix
            pending += [(child, matrix) for child in reversed(node.get("children", ()))]

    def _triangles(self, primitive: Json, count: int) -> Ints:
        order = self.data.read(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(count)
        mode, steps = primitive.get("mode", TRIANGLES), np.arange(len(order) - 2)
        if len(order) and order.max() >= count:
            raise ValueError("a face refers to a vertex that is not there")
        places = {
            TRIANGLES: lambda: np.arange(len(order) // 3 * 3).reshape(-1, 3),
            STRIP: lambda: np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2]),
            FAN: lambda: np.column_stack([steps + 1, steps + 2, 0 * steps]),
        }
        return order.astype(np.int64)[places[mode]()] if mode in places else np.empty((0, 3), np.int64)

    def write(self, path: Path, revision: Revision) -> None:
        assert self.faces is not None
        data, changes = self.data.copied(), defaultdict[int, Changes](dict)
        nodes, originals = data.tree["nodes"], data.tree["meshes"]
        for (node, number), piece in self.pieces.items():
            attributes = self._attributes(originals[nodes[node]["mesh"]]["primitives"][number])
            if revised := revised_piece(piece, attributes, self.vertices, self.faces, revision):
                changes[node][number] = _with_tangents(revised, attributes)

        users = defaultdict(list)
        for index, node_entry in enumerate(nodes):
            users[node_entry.pop("mesh", None)].append(index)
        meshes = data.tree["meshes"] = []
        for index, original in enumerate(originals):
            copies: list[tuple[Changes, list[int]]] = []  # Nodes go on sharing a mesh while their copies agree.
            for node in users[index]:
                if (twin := next((found for found in copies if _agree(found[0], changes[node])), None)) is None:
                    copies.append(twin := (changes[node], []))
                twin[1].append(node)
            for found, holders in copies or [({}, [])]:
                if (mesh := _revised_mesh(data, original, found))["primitives"]:
                    meshes.append(mesh)
                    for node in holders:
                        nodes[node]["mesh"] = len(meshes) - 1
        with writing(path) as scratch:
            scratch.write_bytes(data.packed(path))

    def _attributes(self, primitive: Json) -> Attributes:
        """Those of morph target n are named `n/NAME`."""
        named = dict(primitive["attributes"])
        for number, target in enumerate(primitive.get("targets", ())):
            named |= {f"{number}/{name}": index for name, index in target.items()}
        attributes = {name: self.data.read(index) for name, index in named.items()}
        return attributes | {POSITION: attributes[POSITION].astype(np.float64)}


def _with_tangents(revised: Revised, attributes: Attributes) -> Revised:
    """Tangents stay at right angles to their normals."""
    if "TANGENT" in attributes and NORMAL in attributes:
        normals, tangents = revised.attributes[NORMAL], (attributes | revised.attributes)["TANGENT"].astype(np.float64)
        nudged = tangents[:, :3] + [1e-6, 2e-6, 3e-6]  # On a new face, an inherited one may lie along the normal.
        tangents[:, :3] = unit_length(nudged - normals * (nudged * normals).sum(axis=1, keepdims=True))
        tangents[:, 3] = np.where(tangents[:, 3] < 0, -1, 1)
        revised.attributes["TANGENT"] = tangents
    return revised


def _agree(ours: Changes, theirs: Changes) -> bool:
    def same(a: Revised, b: Revised) -> bool:
        first, second = a.attributes[POSITION], b.attributes[POSITION]
        return np.array_equal(a.faces, b.faces) and np.allclose(first, second, 0, 1e-6 * np.abs(first).max(initial=0))

    return ours.keys() == theirs.keys() and all(same(ours[number], theirs[number]) for number in ours)


def _revised_mesh(data: GltfData, original: Json, changes: Changes) -> Json:
    mesh = copy.deepcopy(original)
    for number, revised in sorted(changes.items(), reverse=True):
        primitive = mesh["primitives"][number]
        if not len(revised.faces):
            del mesh["primitives"][number]
            continue
        for name, values in revised.attributes.items():
            target, _, key = name.rpartition("/")
            (primitive["targets"][int(target)] if target else primitive["attributes"])[key] = data.add(values)
        primitive |= {"mode": TRIANGLES, "indices": data.add(revised.faces.reshape(-1, 1).astype("<u4"), INDEX_DATA)}
    return mesh

"""Meshes in memory, and the formats that trimesh reads for us."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from shapewalk_hf.documents.document import Document
from shapewalk_hf.documents.revision import POSITION, Attributes, Piece, Revised, Revision, revised_piece
from shapewalk_hf.geometry.arrays import transformed
from shapewalk_hf.storage import writing

if TYPE_CHECKING:
    from trimesh import Scene, Trimesh


class SceneDocument(Document):
    """`pieces` has one for each node that holds triangles."""

    suffixes = (".ply", ".stl", ".off")

    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        self.original, self.path, self.pieces = scene, path, dict[Any, Piece]()
        vertices, faces, vertex_count, face_count = [], [], 0, 0
        for node in scene.graph.nodes_geometry:
            matrix, name = scene.graph[node]
            if len(getattr(mesh := scene.geometry[name], "faces", ())):
                ends = vertex_count + len(mesh.vertices), face_count + len(mesh.faces)
                piece = self.pieces[node] = Piece(slice(vertex_count, ends[0]), slice(face_count, ends[1]), matrix)
                vertices.append(transformed(np.asarray(mesh.vertices), matrix))
                faces.append(vertex_count + np.asarray(mesh.faces)[:, :: -1 if piece.mirrored else 1])
                vertex_count, face_count = ends
        self.vertices, self.faces = np.concatenate(vertices), np.concatenate(faces)

    def scene(self, revision: Revision) -> Scene:
        assert self.faces is not None
        scene = self.original.copy()
        for node, piece in self.pieces.items():
            name = self.original.graph[node][1]
            mesh = self.original.geometry[name]
            if revised := revised_piece(piece, _attributes(mesh), self.vertices, self.faces, revision):
                if len(scene.graph.geometry_nodes[name]) > 1:  # This copy parts ways with the others.
                    name, parent = f"{name}_{node}", scene.graph.transforms.parents[node]
                    scene.graph.update(node, parent, matrix=scene.graph.get(node, parent)[0], geometry=name)
                scene.geometry[name] = _revised_mesh(mesh, revised)
                if not len(revised.faces):
                    scene.delete_geometry(name)
        return scene

    def write(self, path: Path, revision: Revision) -> None:
        smooth = any("nx" in ply_columns(mesh) for mesh in self.original.geometry.values())
        write_flat(
            path, self.scene(revision), **({"vertex_normal": True} if smooth and path.suffix.lower() == ".ply" else {})
        )


def ply_columns(geometry: Any) -> Attributes:
    """What a PLY file holds for each vertex besides its place."""
    vertex = getattr(geometry, "metadata", {}).get("_ply_raw", {}).get("vertex", {"properties": {}})
    return {name: np.ravel(vertex["data"][name]) for name in vertex["properties"] if name not in ("x", "y", "z")}


def write_flat(path: Path, scene: Scene, **options: bool) -> None:
    """In a format that holds one mesh, and no materials: plain ones become the colours of its vertices."""
    from trimesh.visual import ColorVisuals
    from trimesh.visual.color import linear_to_srgb

    materials = [getattr(mesh.visual, "material", None) for mesh in scene.geometry.values()]
    if not any(getattr(each, name, None) for each in materials for name in ("image", "baseColorTexture")):
        for mesh, material in zip(scene.geometry.values(), materials, strict=True):
            if material is not None:
                colour = np.array(material.main_color)
                if hasattr(material, "baseColorFactor"):  # glTF's colours are linear.
                    colour[:3] = (255 * linear_to_srgb(colour[:3] / 255)).round()
                mesh.visual = ColorVisuals(mesh, vertex_colors=np.tile(colour, (len(mesh.vertices), 1)))
    with writing(path) as scratch, scratch.open("wb") as file:
        scene.to_mesh().export(file, file_type=path.suffix.lower()[1:], **options)


def _attributes(mesh: Trimesh) -> Attributes:
    attributes = {POSITION: np.asarray(mesh.vertices)}
    if mesh.visual.kind == "vertex":
        attributes["colours"] = np.asarray(mesh.visual.vertex_colors)
    if np.asarray(getattr(mesh.visual, "uv", None)).shape == (len(mesh.vertices), 2):
        attributes["uv"] = np.asarray(mesh.visual.uv)
    return attributes


def _revised_mesh(mesh: Trimesh, revised: Revised) -> Trimesh:
    from trimesh import Trimesh
    from trimesh.visual import TextureVisuals

    attributes, kind = _attributes(mesh) | revised.attributes, mesh.visual.kind
    return Trimesh(
        attributes[POSITION],
        revised.faces,
        vertex_colors=attributes.get("colours"),
        face_colors=mesh.visual.face_colors[revised.origins] if kind == "face" else None,
        visual=TextureVisuals(attributes.get("uv"), mesh.visual.material) if kind == "texture" else None,
        metadata=dict(mesh.metadata),
        process=False,
    )

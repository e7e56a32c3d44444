"""A glTF scene as a list of objects, each a mesh in metres in the world, and copies of it with objects moved."""

import copy
import io
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh import transformations

Json = dict[str, Any]
# The length of a GLB's header, and of the header of its first chunk.
GLB_HEAD = 20


@dataclass
class Object:
    """What one click selects in an editor: a node with meshes, and all beneath it."""

    node: int
    name: str
    # Its own, those of the nodes beneath it, and those of the nodes above it that hold nothing else.
    names: set[str]
    mesh: trimesh.Trimesh
    # Its node's transform.
    frame: np.ndarray


def read(path: Path) -> tuple[Json, bytes]:
    """The document, and the binary chunk of a GLB."""
    data = path.read_bytes()
    if not data.startswith(b"glTF"):
        return json.loads(data), b""
    end = GLB_HEAD + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[GLB_HEAD:end]), data[end:]


def encoded(document: Json, chunk: bytes) -> bytes:
    text = json.dumps(document).encode()
    if not chunk:
        return text
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, GLB_HEAD + len(text) + len(chunk), len(text), b"JSON") + text + chunk


def local(node: Json) -> np.ndarray:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    x, y, z, w = node.get("rotation", [0, 0, 0, 1])
    matrix = transformations.quaternion_matrix([w, x, y, z]) @ np.diag([*node.get("scale", [1, 1, 1]), 1.0])
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


def worlds(document: Json, unit: float) -> dict[int, np.ndarray]:
    """Each node's transform to metres in the world."""
    found = {}
    waiting = [(root, np.diag([unit, unit, unit, 1.0])) for root in roots(document)]
    while waiting:
        index, outer = waiting.pop()
        found[index] = outer @ local(document["nodes"][index])
        waiting += [(child, found[index]) for child in document["nodes"][index].get("children", [])]
    return found


def roots(document: Json) -> list[int]:
    return document["scenes"][document.get("scene", 0)]["nodes"]


class GltfScene:
    def __init__(self, path: Path, unit: float) -> None:
        self.path, self.unit = path, unit
        self.document, self.chunk = read(path)
        self.nodes: list[Json] = self.document["nodes"]
        self.worlds = worlds(self.document, unit)
        meshes = self.meshes()
        self.objects: list[Object] = []
        for top in self.tops(roots(self.document)):
            nodes = list(self.beneath(top))
            if parts := [meshes[node].copy().apply_transform(self.worlds[node]) for node in nodes if node in meshes]:
                names = {self.nodes[node].get("name", "") for node in [*nodes, *self.holders(top)]}
                name, mesh = self.nodes[top].get("name", ""), trimesh.util.concatenate(parts)
                self.objects.append(Object(top, name, names, mesh, self.worlds[top]))

    def meshes(self) -> dict[int, trimesh.Trimesh]:
        """By node. trimesh knows nodes by name, so it reads a copy in which their names are their numbers."""
        numbered = {**self.document, "nodes": [{**node, "name": str(at)} for at, node in enumerate(self.nodes)]}
        scene = trimesh.load_scene(
            io.BytesIO(encoded(numbered, self.chunk)),
            file_type="glb" if self.chunk else "gltf",
            resolver=trimesh.resolvers.FilePathResolver(self.path),
            merge_primitives=True,
            skip_materials=True,
        )
        used = {name: scene.geometry[scene.graph[name][1]] for name in scene.graph.nodes_geometry}
        solid = {name: mesh for name, mesh in used.items() if isinstance(mesh, trimesh.Trimesh)}
        return {int(name): trimesh.Trimesh(mesh.vertices, mesh.faces) for name, mesh in solid.items()}

    def beneath(self, top: int) -> Iterator[int]:
        yield top
        for child in self.nodes[top].get("children", []):
            yield from self.beneath(child)

    def holders(self, node: int) -> Iterator[int]:
        """The nodes above one that have no mesh and no other child."""
        for index, holder in enumerate(self.nodes):
            if holder.get("children") == [node] and "mesh" not in holder:
                yield index
                yield from self.holders(index)

    def tops(self, among: list[int]) -> Iterator[int]:
        """The objects' nodes. Some exporters put an object's mesh in children that have no transform."""
        for index in among:
            children = self.nodes[index].get("children", [])
            unmoved = [self.nodes[child] for child in children if np.allclose(local(self.nodes[child]), np.eye(4))]
            if any("mesh" in node for node in [self.nodes[index], *unmoved]):
                yield index
            else:
                yield from self.tops(children)

    def write(self, folder: Path, motions: dict[int, np.ndarray]) -> Path:
        """Writes a copy in which some objects have moved through the world."""
        document = copy.deepcopy(self.document)
        for index, motion in motions.items():
            node, world = document["nodes"][self.objects[index].node], self.worlds[self.objects[index].node]
            matrix = local(node) @ np.linalg.inv(world) @ motion @ world
            for key in ("translation", "rotation", "scale"):
                node.pop(key, None)
            node["matrix"] = [*np.vstack([matrix[:3], [0, 0, 0, 1]]).T.flat]
        for uri in (buffer.get("uri", "data:") for buffer in document["buffers"]):
            if not uri.startswith("data:"):
                (folder / uri).parent.mkdir(parents=True, exist_ok=True)
                (folder / uri).write_bytes((self.path.parent / uri).read_bytes())
        path = folder / f"planted{self.path.suffix}"
        path.write_bytes(encoded(document, self.chunk))
        return path

    def motions_in(self, path: Path) -> list[np.ndarray]:
        """How each object has moved in a copy of the scene."""
        after = worlds(read(path)[0], self.unit)
        return [after[it.node] @ np.linalg.inv(self.worlds[it.node]) for it in self.objects]

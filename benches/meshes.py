"""The benchmark's meshes, in metres with Y up, and a writer of binary glTF."""

import json
import struct
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Heights: TypeAlias = NDArray[np.float64]
Mesh: TypeAlias = tuple[NDArray[np.float32], NDArray[np.uint32]]


def terrain(heights: Heights, cell_size: float) -> Mesh:
    """Two triangles for each cell. Columns run along +X and rows along +Z."""
    rows, columns = heights.shape
    points = np.empty((rows, columns, 3), np.float32)
    points[..., 0] = np.arange(columns) * cell_size
    points[..., 1] = heights
    points[..., 2] = np.arange(rows)[:, None] * cell_size
    corners = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[:-1, :-1]
    steps = np.array([0, columns + 1, 1, 0, columns, columns + 1], np.uint32)
    return points.reshape(-1, 3), (corners[..., None] + steps).reshape(-1, 3)


def lathe(profile: list[tuple[float, float]], sides: int) -> Mesh:
    """A closed solid from (radius, height) pairs, bottom first. The first and last are its poles."""
    turns = np.arange(sides) * 2 * np.pi / sides
    rings = [(r * np.cos(turn), y, r * np.sin(turn)) for r, y in profile[1:-1] for turn in turns]
    points = [*rings, (0, profile[0][1], 0), (0, profile[-1][1], 0)]
    bottom, top, last = len(rings), len(rings) + 1, len(rings) - sides
    triangles = []
    for a in range(sides):
        b = (a + 1) % sides
        triangles += [(bottom, a, b), (top, last + b, last + a)]
        for low in range(0, last, sides):
            high = low + sides
            triangles += [(low + a, high + a, high + b), (low + a, high + b, low + b)]
    return np.array(points, np.float32), np.array(triangles, np.uint32)


def tree(height: float) -> Mesh:
    """A trunk under a cone: 48 triangles."""
    shape = [(0, 0), (0.035, 0), (0.035, 0.3), (0.17, 0.3), (0, 1)]
    return lathe([(radius * height, y * height) for radius, y in shape], 8)


def flower(height: float) -> Mesh:
    """A stem under a head: 36 triangles."""
    return lathe([(0, 0), (0.005, 0), (0.005, height - 0.04), (0.04, height - 0.02), (0, height)], 6)


def rock(seed: int, sides: int, rings: int) -> Mesh:
    """A lumpy ellipsoid about half a metre across, of 2 * sides * rings triangles."""
    random = np.random.default_rng(seed)
    points, triangles = lathe([(np.sin(a), -np.cos(a)) for a in np.linspace(0, np.pi, rings + 2)], sides)
    lumps = np.sin(points @ random.normal(0, 2, (3, 6)) + random.uniform(0, 2 * np.pi, 6))
    radii = random.uniform([0.2, 0.11, 0.16], [0.3, 0.24, 0.26])
    return (points * (1 + 0.04 * lumps.sum(axis=1, keepdims=True)) * radii).astype(np.float32), triangles


def ball(radius: float, sides: int, rings: int) -> Mesh:
    """It stands on the origin, and has 2 * sides * rings triangles."""
    return lathe([(radius * np.sin(a), radius * (1 - np.cos(a))) for a in np.linspace(0, np.pi, rings + 2)], sides)


def tuft(height: float) -> Mesh:
    """An upturned cone: 12 triangles."""
    return lathe([(0, 0), (0.02, 0), (0.3 * height, height), (0, height)], 3)


def write_glb(file: Path, name: str, mesh: Mesh, places: NDArray[np.float64] | None = None) -> None:
    """With `places`, the mesh is used by a node at each."""
    nodes = [
        {"name": name, "mesh": 0, "translation": place}
        for place in ([[0, 0, 0]] if places is None else places.tolist())
    ]
    points, triangles = mesh
    bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3", **bounds},
            {"bufferView": 1, "componentType": 5125, "count": triangles.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.nbytes},
            {"buffer": 0, "byteOffset": points.nbytes, "byteLength": triangles.nbytes},
        ],
        "buffers": [{"byteLength": points.nbytes + triangles.nbytes}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    data = points.tobytes() + triangles.tobytes()
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(header + text + struct.pack("<I4s", len(data), b"BIN\0") + data)

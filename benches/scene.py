"""A pipeline on one heightmap, in a folder that the benchmark may write to, and its variants."""

import copy
import glob
import io
import json
import math
import os
import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import meshes
import numpy as np
from meshes import Heights
from PIL import Image
from processes import BenchError

BUMP_RADIUS = 5.0
BUMP_HEIGHT = 2.0
PROPS_PER_PATCH = 200
STAND_SIZE = 40
THIN_DENSITY = 0.002


def png(heights: Heights, height_range: tuple[float, float]) -> bytes:
    low, high = height_range
    levels = np.clip(np.rint((heights - low) / (high - low) * 65535), 0, 65535)
    file = io.BytesIO()
    Image.fromarray(levels.astype(np.uint16)).save(file, "PNG")
    return file.getvalue()


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise BenchError(f"{file}: {error}") from error


def inline_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline_toml(key)} = {inline_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def copy_with_references(file: Path, folder: Path) -> Path:
    """Copy a file, and any that a string in it names. Whole paths are kept, so that `..` still works."""
    target = folder / file.relative_to(file.anchor)
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
        document = (
            read_toml(file)
            if file.suffix == ".toml"
            else json.loads(file.read_bytes())
            if file.suffix == ".gltf"
            else {}
        )
        for text in strings(document):
            for match in glob.glob(text.replace("\\", "/"), root_dir=file.parent, recursive=True):
                if (file.parent / match).is_file():
                    copy_with_references(Path(os.path.abspath(file.parent / match)), folder)
    return target


class Scene:
    def __init__(self, pipeline: Path) -> None:
        self.pipeline, self.folder, self.settings = (pipeline, pipeline.parent, read_toml(pipeline))
        try:
            (self.heightmap,) = self.settings["level"]["heightmap"]
            self.image = self.folder / self.heightmap["file"].replace("\\", "/")
            self.cell_size = float(self.heightmap.get("cell_size", 1))
            low, high = self.height_range = tuple(self.heightmap["height_range"])
            is_by_density = all("density" in layer and "family" in layer for layer in self.settings["layer"])
        except (KeyError, TypeError, ValueError) as error:
            raise BenchError(f"{pipeline.name} needs layers and one [[level.heightmap]] with square cells") from error
        if not is_by_density:
            raise BenchError(f"every layer of {pipeline.name} needs a `family` and a `density`")
        if not self.image.is_relative_to(self.folder):
            raise BenchError(f"{self.image} would be edited in place: give it a relative path")
        with Image.open(self.image) as image:
            if not image.mode.startswith("I"):
                raise BenchError(f"{self.image.name} must be a 16-bit grey PNG")
            self.heights: Heights = low + np.asarray(image, np.float64) / 65535 * (high - low)

    @classmethod
    def copy(cls, pipeline: Path, folder: Path) -> "Scene":
        return cls(copy_with_references(pipeline.resolve(), folder))

    def bump_centre(self, index: int) -> tuple[float, float]:
        """From the first sample. Bumps start in the middle and go side by side along +X."""
        depth, width = ((samples - 1) * self.cell_size for samples in self.heights.shape)
        return (width / 2 + index * 2 * BUMP_RADIUS) % width, depth / 2

    def bumped(self, bumps: int) -> Heights:
        """The terrain with so many bumps, each 10 m across."""
        rows, columns = np.indices(self.heights.shape, sparse=True)
        heights = self.heights.copy()
        for x, z in map(self.bump_centre, range(bumps)):
            distance = np.hypot(columns * self.cell_size - x, rows * self.cell_size - z)
            heights += BUMP_HEIGHT * np.cos(np.minimum(distance / BUMP_RADIUS, 1) * np.pi / 2) ** 2
        return heights

    def squares_near_bump(self, index: int, reach: float) -> int:
        """How many squares of the split output lie within `reach` of a bump's rim."""
        size, margin = self.settings["output"]["split_size"], BUMP_RADIUS + reach
        centre = np.add(self.bump_centre(index), self.heightmap.get("origin", [0, 0]))
        return int(np.prod((centre + margin) // size - (centre - margin) // size + 1))

    def variant(self, name: str, **changes: Any) -> Path:
        """Write the pipeline again with some of its top-level keys replaced."""
        file = self.folder / f"bench-{name}.toml"
        lines = (f"{key} = {inline_toml(value)}\n" for key, value in (self.settings | changes).items())
        file.write_text("".join(lines), "utf-8")
        return file

    def ten_times_the_area(self) -> Path:
        # Mirroring keeps the slopes, and so the work for each prop, as they were.
        growth = [(0, round((samples - 1) * (math.sqrt(10) - 1))) for samples in self.heights.shape]
        (self.folder / "bench-large.png").write_bytes(png(np.pad(self.heights, growth, "reflect"), self.height_range))
        heightmap = self.heightmap | {"name": self.terrain_name(), "file": "bench-large.png"}
        return self.variant("large", level={"heightmap": [heightmap]})

    def terrain_name(self) -> str:
        return str(self.heightmap.get("name", self.image.stem))

    def as_mesh(self) -> Path:
        meshes.write_glb(
            self.folder / "bench-terrain.glb", self.terrain_name(), meshes.terrain(self.heights, self.cell_size)
        )
        x, z = self.heightmap.get("origin", [0, 0])
        return self.variant("mesh", level={"files": [{"file": "bench-terrain.glb", "position": [x, 0, z]}]})

    def with_dense_rocks(self) -> Path:
        """Every fallen family becomes six rocks of 16,000 triangles."""
        families = copy.deepcopy(self.settings.get("family", {}))
        fallen = [family for family in families.values() if family.get("rest") == "fallen"]
        if not fallen:
            raise BenchError(f"{self.pipeline.name} has no fallen family to give dense rocks")
        for family in fallen:
            family["assets"] = "bench-rocks/*.glb"
        for index in range(6):
            meshes.write_glb(self.folder / f"bench-rocks/rock_{index}.glb", "Rock", meshes.rock(index, 100, 80))
        return self.variant("dense", family=families)

    def grouped(self) -> Path:
        """The first layer in stands, and the others in patches."""
        first, *others = self.settings["layer"]
        patches = [layer | {"patches": {"density": layer["density"] / PROPS_PER_PATCH}} for layer in others]
        return self.variant("groups", layer=[first | {"stands": {"size": STAND_SIZE}}, *patches])

    def in_layers(self, count: int) -> Path:
        """So many thin layers, of each family after the first in turn."""
        kinds = [{key: layer[key] for key in ("family", "on")} for layer in self.settings["layer"][1:]]
        layers = [kinds[index % len(kinds)] | {"name": f"l{index}", "density": THIN_DENSITY} for index in range(count)]
        return self.variant(f"layers-{count}", layer=layers)

    def with_tufts(self, count: int) -> Path:
        """About so many tufts that overlap, thinned by one field and tinted by another."""
        for index, height in enumerate([0.3, 0.4, 0.5]):
            meshes.write_glb(self.folder / f"bench-tufts/tuft_{index}.glb", "Tuft", meshes.tuft(height))
        area = self.heights.size * self.cell_size**2
        fields = {"lush": {"noise": {"size": 60}, "ramp": [-1, 0.5]}, "wet": {"wetness": {"reach": 40}}}
        tint = {"field": "wet", "colors": ["#a09a45", "#4a7a30"], "jitter": 0.1}
        layer = {"family": "tuft", "on": self.terrain_name(), "density": 1.05 * count / area, "max_slope": 60}
        return self.variant(
            "tufts",
            family={"tuft": {"assets": "bench-tufts/*.glb", "rest": "planted"}},
            field=fields,
            layer=[layer | {"where": "lush", "overlap": "self", "tint": tint}],
        )

    def counted(self, counts: dict[str, int]) -> Path:
        layers = copy.deepcopy(self.settings["layer"])
        for layer in layers:
            del layer["density"]
            layer["count"] = counts[layer.get("name", layer["family"])]
        return self.variant("count", layer=layers)

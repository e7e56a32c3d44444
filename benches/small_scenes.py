"""The benchmark's scenes that are not made from the hills."""

from pathlib import Path

import meshes
import numpy as np
import processes

# Each is a name, some text of the demo's pipeline, and what it becomes with a number that no earlier save had.
DEMO_EDITS = [
    ("a comment", "# The lane", "# The lane {}"),
    ("`density` of the last layer", "density = 0.28", "density = 0.28{:03}"),
    ("`seed` of an early layer", "count = 130", "count = 130\nseed = {}"),
    ("`spacing` of the glade, with its piles", "spacing = 0.2\n", "spacing = 0.2{:03}\n"),
    ("`bed_in` of the rocks, with the well's cover", "[family.rock]", "[family.rock]\nbed_in = 0.03{:03}"),
]


def pipeline(folder: Path, name: str, files: list[str], family: str, layer: str) -> Path:
    """One layer on `Ground`. `family` and `layer` are their further keys."""
    file = folder / f"bench-{name}.toml"
    file.write_text(
        f'level.files = {files}\n[family.thing]\n{family}\n[[layer]]\nfamily = "thing"\non = "Ground"\n{layer}\n'
    )
    return file


def flat_ground(folder: Path, size: int) -> str:
    name = f"bench-flat-{size}.glb"
    meshes.write_glb(folder / name, "Ground", meshes.terrain(np.zeros((21, 21)), size / 20))
    return name


def stones(folder: Path, count: int, sides: int = 7, rings: int = 3) -> str:
    for index in range(count):
        meshes.write_glb(folder / f"bench-stones-{count}/stone_{index}.glb", "Stone", meshes.rock(index, sides, rings))
    return f'assets = "bench-stones-{count}/*.glb"\nrest = "fallen"'


def forest(folder: Path) -> Path:
    """A square kilometre with 10,000 uses of one crown of 5,120 triangles."""
    places = np.random.default_rng(7).uniform(0, [1000, 0, 1000], (10_000, 3))
    meshes.write_glb(folder / "bench-trees.glb", "Tree", meshes.ball(2, 64, 40), places)
    files = [flat_ground(folder, 1000), "bench-trees.glb"]
    return pipeline(folder, "forest", files, stones(folder, 6), 'avoid = "Tree"\ndensity = 0.1')


def hopeless(folder: Path) -> dict[str, Path]:
    """Counts that cannot be met, by their causes."""
    rise = np.indices((21, 21))[0] * 30.0
    meshes.write_glb(folder / "bench-cliff.glb", "Ground", meshes.terrain(rise, 2))
    meshes.write_glb(folder / "bench-dish.glb", "Ground", meshes.terrain(np.zeros((21, 21)), 0.015))
    family = stones(folder, 6)
    return {
        "the ground is too steep": pipeline(folder, "steep", ["bench-cliff.glb"], family, "count = 20"),
        "the prop is too large": pipeline(folder, "large", ["bench-dish.glb"], f"{family}\nsize = 1", "count = 1"),
        "there is no room": pipeline(folder, "full", [flat_ground(folder, 20)], family, "count = 1000\nspacing = 2"),
    }


def family_of(count: int, folder: Path) -> Path:
    """10,000 stones from so many assets of 2,000 triangles."""
    return pipeline(
        folder, f"assets-{count}", [flat_ground(folder, 1000)], stones(folder, count, 50, 20), "density = 0.01"
    )


def demo(strew: str, folder: Path) -> Path:
    (folder / "bench-demo").mkdir()
    processes.output_of([strew, "init", "--demo"], folder / "bench-demo")
    return folder / "bench-demo/pipeline.toml"


def demo_saves(text: str, rounds: int) -> list[tuple[str, str]]:
    """The name and the text of each save. Each changes one thing from the save before."""
    if missing := [old for _, old, _ in DEMO_EDITS if old not in text]:
        raise processes.BenchError(f"the demo no longer has {missing}")
    current, saves = {}, []
    for number in range(1, rounds + 1):
        for name, old, new in DEMO_EDITS:
            current[old] = new.format(number)
            saved = text
            for before, after in current.items():
                saved = saved.replace(before, after, 1)
            saves.append((name, saved))
    return saves

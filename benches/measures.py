"""Each measure, as rows of the table. Runs that several measures need are made once."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import median

import numpy as np
import processes
import small_scenes
from processes import Build, Peer
from scene import Scene, png
from table import Row

# No rule of the scene carries an edit further than this, in metres.
EDIT_REACH = 20


def middle(builds: list[Build]) -> Build:
    """The median time and memory, with the report of a run from the middle."""
    typical = sorted(builds, key=lambda build: build.seconds)[len(builds) // 2]
    return replace(
        typical, seconds=median(build.seconds for build in builds), mib=median(build.mib for build in builds)
    )


class Bench:
    def __init__(self, scene: Scene, strew: str, blender_python: str, repeats: int) -> None:
        self.scene, self.strew, self.blender_python, self.repeats = (scene, strew, blender_python, repeats)

    def once(self, pipeline: Path, *flags: str) -> Build:
        with processes.workspace(pipeline) as arguments:
            return processes.build(self.strew, [*arguments, *flags])

    def repeated(self, pipeline: Path, *flags: str) -> Build:
        return middle([self.once(pipeline, *flags) for _ in range(self.repeats)])

    @cached_property
    def cold(self) -> Build:
        return self.repeated(self.scene.pipeline)

    @cached_property
    def peer(self) -> Peer:
        before, after = (self.scene.folder / "bench-before.npy", self.scene.folder / "bench-after.npy")
        np.save(before, self.scene.heights.astype(np.float32))
        np.save(after, self.scene.bumped(1).astype(np.float32))
        runs = [
            processes.blender(self.blender_python, before, after, self.scene.cell_size) for _ in range(self.repeats)
        ]
        return replace(
            runs[0],
            seconds=median(run.seconds for run in runs),
            edit_seconds=median(run.edit_seconds for run in runs),
            mib=median(run.mib for run in runs),
        )

    def cost(self, measure: str, build: Build, must: float, aim: float | None = None) -> Row:
        """A variant's time for each prop, against the cold build's."""
        measured = f"{build.props:,} props in {build.seconds:.2f} s, {build.mib:.0f} MiB"
        ratio = build.seconds_per_prop / self.cold.seconds_per_prop
        return Row(f"{measure}: time per prop", measured, ratio, must, aim, is_clean=build.report["ok"])


def cold(bench: Bench) -> list[Row]:
    own, peer = bench.cold, bench.peer
    measured = f"{own.props:,} in {own.seconds:.2f} s; Blender {peer.instances:,} in {peer.seconds:.2f} s"
    ratio = peer.seconds / peer.instances / own.seconds_per_prop
    return [
        Row(
            "Cold build: props per second, against Blender",
            measured,
            ratio,
            5,
            10,
            higher_is_better=True,
            is_clean=own.report["ok"],
        )
    ]


def memory(bench: Bench) -> list[Row]:
    own, peer = bench.cold.mib, bench.peer.mib
    return [Row("Peak memory, against Blender", f"{own:.0f} MiB; Blender {peer:.0f} MiB", own / peer, 0.5, 0.25)]


def cache(bench: Bench) -> list[Row]:
    return [Row("Its cache", "", bench.cold.cache_mb, 100, 50, unit=" MB")]


def watch(bench: Bench) -> list[Row]:
    scene = bench.scene
    saves = [png(scene.bumped(index + 1), scene.height_range) for index in range(bench.repeats)]
    with processes.workspace(scene.pipeline) as arguments:
        edits = processes.watch(bench.strew, arguments, scene.image, saves)
    own, peer = median(seconds for seconds, _ in edits), bench.peer.edit_seconds
    # An edit that rewrote nothing was not seen.
    is_clean = all(report["ok"] and report["written"] for _, report in edits)
    measured = f"{own * 1e3:.0f} ms; Blender {peer:.2f} s"
    rows = [
        Row(
            "Watch: a 10 m bump to outputs written, against Blender",
            measured,
            peer / own,
            60,
            200,
            higher_is_better=True,
            is_clean=is_clean,
        )
    ]
    if "split_size" in scene.settings.get("output", {}):
        _, report = edits[0]
        written, kept = (sum(not name.endswith(".csv") for name in report[key]) for key in ("written", "unchanged"))
        formats = sum(name != "csv" for name in scene.settings["output"].get("formats", ["gltf"]))
        allowed = formats * scene.squares_near_bump(0, EDIT_REACH)
        measure = f"Split files that the bump rewrote, against those within {EDIT_REACH} m"
        rows.append(Row(measure, f"{written} of {written + kept}", written, allowed, unit=""))
    return rows


def unchanged(bench: Bench) -> list[Row]:
    with processes.workspace(bench.scene.pipeline) as arguments:
        processes.build(bench.strew, arguments)
        again = middle([processes.build(bench.strew, arguments) for _ in range(bench.repeats)])
    measured = f"{again.seconds * 1e3:.0f} ms; cold {bench.cold.seconds:.2f} s"
    return [
        Row(
            "Nothing changed, against a cold build",
            measured,
            bench.cold.seconds / again.seconds,
            20,
            50,
            higher_is_better=True,
        )
    ]


def threads(bench: Bench) -> list[Row]:
    two = bench.cold if os.cpu_count() == 2 else bench.repeated(bench.scene.pipeline, "--jobs", "2")
    one = bench.repeated(bench.scene.pipeline, "--jobs", "1")
    measured = f"{two.seconds:.2f} s; one thread {one.seconds:.2f} s"
    return [Row("Two threads against one", measured, one.seconds / two.seconds, 1.7, 1.9, higher_is_better=True)]


def area(bench: Bench) -> list[Row]:
    # One run is as long as ten of the others, and as steady.
    large, small = bench.once(bench.scene.ten_times_the_area()), bench.cold
    measured = f"{large.mib:.0f} MiB; one area {small.mib:.0f} MiB"
    return [
        bench.cost("Ten times the area (one run)", large, 1.2, 1),
        Row("Ten times the area: peak memory", measured, large.mib / small.mib, 1.5, 1),
    ]


def mesh(bench: Bench) -> list[Row]:
    rows, columns = bench.scene.heights.shape
    measure = f"The terrain as a glTF of {2 * (rows - 1) * (columns - 1):,} triangles"
    return [bench.cost(measure, bench.repeated(bench.scene.as_mesh()), 2, 1.3)]


def rocks(bench: Bench) -> list[Row]:
    return [bench.cost("Rocks of 16,000 triangles", bench.repeated(bench.scene.with_dense_rocks()), 3)]


def groups(bench: Bench) -> list[Row]:
    return [bench.cost("Patches and stands", bench.repeated(bench.scene.grouped()), 2)]


def count(bench: Bench) -> list[Row]:
    counts = {name: layer["placed"] for name, layer in bench.cold.report["layers"].items()}
    return [bench.cost("Exact counts", bench.repeated(bench.scene.counted(counts)), 2)]


def forest(bench: Bench) -> list[Row]:
    build, measure = (
        bench.repeated(small_scenes.forest(bench.scene.folder)),
        "A forest of 10,000 instances, under `avoid`",
    )
    return [
        Row(measure, f"{build.props:,} props", build.seconds, 5, 1, unit=" s", is_clean=build.report["ok"]),
        Row(f"{measure}: peak memory", f"{build.cache_mb:.0f} MB of cache", build.mib, 300, unit=" MiB"),
    ]


def hopeless(bench: Bench) -> list[Row]:
    rows = []
    for cause, pipeline in small_scenes.hopeless(bench.scene.folder).items():
        with processes.workspace(pipeline) as arguments:
            build = processes.build(bench.strew, arguments, is_hopeless=True)
        if build.report["ok"]:
            raise processes.BenchError(f"the count was met, though {cause}")
        tried = sum(layer["candidates"] for layer in build.report["layers"].values())
        rows.append(Row(f"A count that cannot be met: {cause}", f"{tried:,} candidates", build.seconds, 1, unit=" s"))
    return rows


def layers(bench: Bench) -> list[Row]:
    few, many = (bench.repeated(bench.scene.in_layers(count)) for count in (10, 100))
    measured = f"{many.props:,} props in {many.seconds:.2f} s; {few.props:,} in {few.seconds:.2f} s"
    return [Row("100 layers, against 10", measured, many.seconds / few.seconds, 10, is_clean=many.report["ok"])]


def tufts(bench: Bench) -> list[Row]:
    build = bench.once(bench.scene.with_tufts(10 * bench.cold.props))
    return [bench.cost("Overlapping tufts with fields and tint (one run)", build, 1, 0.3)]


def assets(bench: Bench) -> list[Row]:
    few, many = (bench.once(small_scenes.family_of(count, bench.scene.folder)) for count in (50, 500))
    measured = (
        f"{many.seconds:.2f} s and {many.cache_mb:.0f} MB of cache; {few.seconds:.2f} s and {few.cache_mb:.0f} MB"
    )
    return [
        Row("A family of 500 assets, against 50", measured, many.seconds / few.seconds, 10, is_clean=many.report["ok"])
    ]


def demo(bench: Bench) -> list[Row]:
    pipeline = small_scenes.demo(bench.strew, bench.scene.folder)
    saves = small_scenes.demo_saves(pipeline.read_text("utf-8"), bench.repeats)
    with processes.workspace(pipeline) as arguments:
        results = processes.watch(bench.strew, arguments, pipeline, [text.encode() for _, text in saves])
    times = {
        name: median(it[0] for (own, _), it in zip(saves, results, strict=True) if own == name) for name, _ in saves
    }
    return [Row(f"A save of the demo: {name}", "", 1e3 * time, 100, 30, unit=" ms") for name, time in times.items()]


def stages(_: Bench) -> list[Row]:
    """No rows: the time by stage is always printed, and this asks for nothing else."""
    return []


MEASURES: dict[str, Callable[[Bench], list[Row]]] = {
    measure.__name__: measure
    for measure in (
        *(cold, watch, cache, area, mesh, forest, hopeless, layers, tufts, demo),
        *(assets, memory, unchanged, threads, rocks, groups, count, stages),
    )
}
NEED_BLENDER = {"cold", "memory", "watch"}

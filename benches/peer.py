#!/usr/bin/env python3
"""Time strew beside Blender Geometry Nodes on the same hills, and print a Markdown table.

Needs numpy and pillow, and for the rows that compare with Blender a Python with bpy.
Runs on Linux and macOS. Exits with 1 if a row misses what it must reach.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import hills
from measures import MEASURES, NEED_BLENDER, Bench
from processes import BenchError, compile_strew
from scene import Scene
from table import Row, stage_table, target_table


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--scene",
        type=Path,
        metavar="PIPELINE",
        help="time a copy of this pipeline: one 16-bit PNG heightmap, and layers by density",
    )
    source.add_argument(
        "--scale", type=float, default=1.0, help="the area of the generated hills; 1 gives about a million props"
    )
    parser.add_argument(
        "--strew", metavar="PATH", help="default: compile the last commit in a new clone, and time that"
    )
    parser.add_argument(
        "--blender-python", metavar="PATH", default=sys.executable, help="a Python with bpy; default: this one"
    )
    parser.add_argument(
        "--only",
        metavar="NAME,..",
        type=lambda text: text.split(","),
        default=list(MEASURES),
        help=f"any of {', '.join(MEASURES)}",
    )
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="runs behind each median")
    options = parser.parse_args()
    if unknown := [name for name in options.only if name not in MEASURES]:
        parser.error(f"--only takes {', '.join(MEASURES)}, not {', '.join(unknown)}")
    if options.repeats < 1 or not 0.001 <= options.scale <= 10:
        parser.error("--repeats must be at least 1, and --scale from 0.001 to 10")
    return options


def processor() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) if sys.platform == "linux" else []
    return names[0] if names else platform.processor()


def require_bpy(python: str) -> None:
    probe = "import importlib.util as u, sys; sys.exit(u.find_spec('bpy') is None)"
    if subprocess.run([python, "-c", probe], check=False).returncode:
        raise BenchError(f"{python} has no bpy: `pip install bpy`, or give --blender-python")


def run(options: argparse.Namespace, folder: Path) -> bool:
    if NEED_BLENDER.intersection(options.only):
        require_bpy(options.blender_python)
    strew, last_rows = options.strew, []
    if not strew:
        strew, seconds = compile_strew(Path(__file__).resolve().parents[1], folder / "clone")
        last_rows = [Row("The README's first command, from a new clone", "", seconds / 60, 6, 3, unit=" min")]
    scene = Scene.copy(options.scene, folder) if options.scene else hills.make(folder, options.scale)
    load = os.getloadavg()[0]
    bench = Bench(scene, strew, options.blender_python, options.repeats)
    rows: list[Row] = []
    for name in options.only:
        print(f"Measuring {name}", file=sys.stderr)
        rows += MEASURES[name](bench)
    rows += last_rows
    machine = f"{os.cpu_count()} cores ({processor()}), load {load:.1f} at the start"
    peer = f", Blender {bench.peer.version}" if NEED_BLENDER.intersection(options.only) else ""
    print(f"{bench.cold.props:,} props; {machine}{peer}; medians of {options.repeats}.\n")
    if rows:
        print(target_table(rows), end="\n\n")
    print(stage_table(bench.cold.report))
    return all(row.is_met for row in rows)


def main() -> int:
    options = arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="strew-bench-") as folder:
            return 0 if run(options, Path(folder)) else 1
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())

"""Applies the recipes of docs/architecture.md to a copy of the source, builds it, and tries what they add.

Usage: check_recipes.py
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import golden

BLOCK = re.compile(r"^```(diff|rust)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# A folder of its own, so that the changed binary never stands in for the real one.
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", golden.ROOT / "target")).resolve() / "recipes"
STREW = TARGET / "debug" / golden.PROGRAM
# The demo's level and families, with a layer that lacks only its amount.
LAYER = """
[[layer]]
name = "trial"
family = "flower"
on = ["Terrain"]
within = { center = [16, -18], radius = 18 }
"""

Rows = list[dict[str, str]]


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"error: it is not so that {claim}")
    print(f"ok: {claim}", flush=True)


def apply_diff(source: Path, diff: str) -> None:
    for name, hunks in re.findall(r"^--- (.+)\n((?:[ +].*\n)+)", diff, re.MULTILINE):
        text = (source / name).read_text(encoding="utf-8")
        for start, added in re.findall(r"^ (.*)\n((?:\+.*\n)+)", hunks, re.MULTILINE):
            lines = list(re.finditer(rf"^{re.escape(start)}.*\n", text, re.MULTILINE))
            if len(lines) != 1:
                sys.exit(f"error: docs/architecture.md: {len(lines)} lines of {name} begin `{start}`; one should")
            text = text[: lines[0].end()] + re.sub(r"(?m)^\+", "", added) + text[lines[0].end() :]
        (source / name).write_text(text, encoding="utf-8")


def apply_recipes(source: Path) -> None:
    for language, block in BLOCK.findall((source / "docs/architecture.md").read_text(encoding="utf-8")):
        if language == "diff":
            apply_diff(source, block)
        else:
            name, _, code = block.removeprefix("// ").partition("\n")
            (source / name).write_text(code, encoding="utf-8")


def build(source: Path) -> None:
    # Unoptimised code compiles fastest, and the trials are small.
    environment = os.environ | {"CARGO_TARGET_DIR": str(TARGET), "CARGO_PROFILE_DEV_OPT_LEVEL": "0"}
    command = ["cargo", "build", "--locked", "--quiet", "--workspace", "--bin", "strew", "--example", "write_key_docs"]
    subprocess.run(command, cwd=source, env=environment, check=True)
    subprocess.run([STREW.parent / "examples/write_key_docs"], cwd=source, check=True)


class Demo:
    def __init__(self, folder: Path) -> None:
        golden.run(STREW, ["init", "--demo"], folder)
        self.folder = folder
        self.head = (folder / "pipeline.toml").read_text(encoding="utf-8").partition("[[layer]]")[0]

    def build(self, keys: str, *flags: str) -> tuple[str, Rows]:
        """What strew reports, and the props that it places, for the trial layer with these further keys."""
        (self.folder / "pipeline.toml").write_text(self.head + LAYER + keys, encoding="utf-8")
        command = [str(STREW), "build", "--json", "--format", "csv", *flags]
        said = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, text=True, check=False).stdout
        if not json.loads(said)["written"] + json.loads(said)["unchanged"]:
            return said, []
        with (self.folder / "out/placements.csv").open(encoding="utf-8", newline="") as table:
            return said, list(csv.DictReader(table))


def try_key(demo: Demo) -> None:
    _, everywhere = demo.build("density = 0.2")
    said, north = demo.build("density = 0.2\nnorth_facing = true")
    require(0 < len(north) < len(everywhere) and '"aspect"' in said, "`north_facing` refuses some spots as `aspect`")


def try_pattern(demo: Demo) -> None:
    furrows = "furrows = { spacing = 3 }\n"
    _, fewer = demo.build(furrows + "count = 40")
    _, more = demo.build(furrows + "count = 90")
    require((len(fewer), len(more)) == (40, 90), "`furrows` meets a count")
    require(all(abs((float(prop["z"]) + 1.5) % 3 - 1.5) < 0.1 for prop in more), "its props are in furrows")
    require(all(prop in more for prop in fewer), "a higher count moves none of them")
    require(demo.build(furrows + "count = 90", "--set", "tile_size=7")[1] == more, "the tile size changes nothing")
    _, even = demo.build("density = 0.5")
    _, in_furrows = demo.build(furrows + "density = 0.5")
    require(0.8 < len(in_furrows) / len(even) < 1.2, "`furrows` meets a density")


def try_check(demo: Demo) -> None:
    for threshold, count in [(0.001, 10), (5, 0)]:
        said, _ = demo.build(f"count = 10\n[audit]\ntoo-tall = {{ threshold = {threshold} }}")
        found = [finding["check"] for finding in json.loads(said)["findings"]]
        require(found == ["too-tall"] * count, f"`too-tall` finds {count} of 10 flowers over {threshold} m")


def try_export(demo: Demo) -> None:
    _, props = demo.build("count = 10", "--format", "ids")
    listed = (demo.folder / "out/props.txt").read_text(encoding="utf-8").splitlines()[1:]
    require(len(listed) == 10 and listed == [prop["id"] for prop in props], "`ids` lists every prop")


def main() -> None:
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as folder:
        for name in subprocess.check_output(["git", "ls-files"], cwd=golden.ROOT, text=True).splitlines():
            Path(source, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(golden.ROOT / name, Path(source, name))
        apply_recipes(Path(source))
        build(Path(source))
        demo = Demo(Path(folder))
        for trial in [try_key, try_pattern, try_check, try_export]:
            trial(demo)


if __name__ == "__main__":
    main()

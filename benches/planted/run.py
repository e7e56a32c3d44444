#!/usr/bin/env python3
"""Plant faults in a glTF scene, and count those that `strew audit` finds and `strew reseat` mends.

Needs trimesh, python-fcl, embreex, networkx and scipy, and DracoPy for compressed meshes. The scene must be Y-up.
Exits with 1 if under 95% are found or mended, or if anything else moves.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from faults import PLAIN, PLANTERS, kind_of, of_unbedded_kinds, why_unmended
from gltf_scene import GltfScene, Json
from things import STILL, Thing, World

TARGET = 0.95
# Each seed plants up to this many of each fault, in one copy of the scene.
OF_EACH = 2
# A fault is drawn this many times for a thing before the next thing is tried.
DRAWS = 4
# A transform that differs by less than this has only been rounded.
STIRRED = 1e-4


@dataclass
class Planted:
    fault: str
    thing: Thing
    motion: np.ndarray
    # Around it, before and after.
    box: np.ndarray


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--strew", default="strew", metavar="PATH")
    parser.add_argument("--unit", type=float, default=1.0, help="metres per unit")
    parser.add_argument("--seeds", type=int, nargs=2, default=[1, 8], metavar=("FIRST", "LAST"))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep each seed's scenes here")
    return parser.parse_args()


def plant(world: World, things: list[Thing], unbedded: list[Thing], random: Random) -> list[Planted]:
    """Faults that are clear of each other, so that each is judged alone."""
    planted: list[Planted] = []
    for fault in random.sample(list(PLANTERS) * OF_EACH, len(PLANTERS) * OF_EACH):
        among = things if fault == "lifted" else unbedded
        if fault == "sunk":
            # Each is sunk alone: two of a small kind would be a style.
            taken = {kind_of(world, it.thing) for it in planted if it.fault == "sunk"}
            among = [thing for thing in among if kind_of(world, thing) not in taken]
        for thing in random.sample(among, len(among)):
            if any(it.thing.members & (thing.members | thing.bearers) for it in planted):
                continue
            draws = (PLANTERS[fault](world, thing, random) for _ in range(DRAWS))
            if (motion := next((it for it in draws if it is not None), None)) is None:
                continue
            points = np.vstack([world.points(thing.members, it) for it in (STILL, motion)])
            box = np.array([points.min(axis=0) - PLAIN, points.max(axis=0) + PLAIN])
            if not any((box[0] < it.box[1]).all() and (it.box[0] < box[1]).all() for it in planted):
                planted.append(Planted(fault, thing, motion, box))
                break
    return planted


def audit_and_reseat(strew: str, scene: GltfScene, path: Path) -> tuple[set[str], list[np.ndarray]]:
    """The names that get an error, and how each object has moved from the first scene once it is mended."""

    def run(*words: str | Path) -> Json:
        flags = ["--level", path.name, "--unit", str(scene.unit), "--json"]
        done = subprocess.run([strew, *words, *flags], cwd=path.parent, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(done.stdout + done.stderr)
        return json.loads(done.stdout)

    errors = {finding["id"] for finding in run("audit")["findings"] if finding["severity"] == "error"}
    mended = path.with_stem("mended")
    run("reseat", "--output", mended.name)
    return errors, scene.motions_in(mended)


def main(options: argparse.Namespace, folder: Path) -> int:
    scene = GltfScene(options.scene, options.unit)
    world = World(scene.objects)

    def trial(name: str, motions: dict[int, np.ndarray]) -> tuple[set[str], list[np.ndarray]]:
        (folder / name).mkdir(parents=True, exist_ok=True)
        return audit_and_reseat(options.strew, scene, scene.write(folder / name, motions))

    def names(group: set[int]) -> str:
        return scene.objects[min(group)].name + (f" and {len(group) - 1} more" if len(group) > 1 else "")

    # The scene's own faults are found and mended too, and count neither way.
    own_errors, own_motions = trial("as-dressed", {})
    sound = {it for it in world.all if np.allclose(own_motions[it], STILL, atol=STIRRED)}
    things = [thing for thing in world.things() if thing.members | thing.bearers <= sound]
    unbedded = of_unbedded_kinds(world, things)
    counts: Counter[str] = Counter()
    for seed in range(options.seeds[0], options.seeds[1] + 1):
        planted = plant(world, things, unbedded, Random(seed))
        moved = {member: it.motion for it in planted for member in it.thing.members}
        errors, motions = trial(str(seed), moved)
        for it in planted:
            is_found = any(scene.objects[member].names & (errors - own_errors) for member in it.thing.members)
            why = why_unmended(world, it.thing, it.motion, motions)
            counts.update({it.fault: 1, "planted": 1, "found": int(is_found), "mended": int(why is None)})
            if why or not is_found:
                print(f"seed {seed}: {it.fault} {names(it.thing.parts)}: {'found' if is_found else 'missed'}, {why}")
        if others := {it for it in sound - set(moved) if not np.allclose(motions[it], STILL, atol=STIRRED)}:
            counts["others moved"] += len(others)
            print(f"seed {seed}: also moved {names(others)}")
    totals = ", ".join(f"{counts[key]} {key}" for key in [*PLANTERS, "planted", "found", "mended", "others moved"])
    print(f"{options.scene.name}: {len(things)} things; {totals}")
    is_met = min(counts["found"], counts["mended"]) >= TARGET * counts["planted"] > 0 and not counts["others moved"]
    return 0 if is_met else 1


if __name__ == "__main__":
    chosen = arguments()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(chosen, chosen.keep or Path(scratch)))

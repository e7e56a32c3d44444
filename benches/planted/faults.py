"""Four faults that a player would see, each checked by geometry, and whether one has been mended."""

import re
from collections.abc import Callable
from random import Random

import numpy as np
import trimesh
from things import STILL, TOUCHING, UP, Thing, World, shift

# In metres. No fault is smaller, nor is any gap wider.
PLAIN = 0.03
WIDEST_GAP = 0.6
# The ranges that faults are drawn from: a share of the length, degrees, a share of the width, a share of the height.
LIFTS = (0.1, 0.4)
TIPS = (15.0, 35.0)
PUSHES = (0.25, 0.45)
SINKINGS = (0.3, 0.6)
# What is in the ground by this share of its height is bedded, like a rock. It would look no worse deeper or turned.
BEDDED = 0.1
# A wall is looked for within this many metres, or this many times a thing's length.
WALL_REACH = 1.5
# A mended thing is within this many degrees of how it stood.
UPRIGHT = 5.0


def heading(random: Random) -> np.ndarray:
    angle = random.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), 0.0, np.sin(angle)])


def newly_near(world: World, thing: Thing, motion: np.ndarray) -> set[int]:
    others = world.all - thing.members
    return world.near(thing.members, motion, 0, others) - world.near(thing.members, STILL, TOUCHING, others)


def is_bedded(world: World, thing: Thing) -> bool:
    depth = world.depth(thing.parts, STILL, thing.bearers)
    return depth is None or depth > TOUCHING + BEDDED * world.size(thing.parts)[1]


def kind_of(world: World, thing: Thing) -> str:
    """Its name without the number."""
    return re.sub(r"[\W\d_]+", "", world.objects[min(thing.parts)].name)


def of_unbedded_kinds(world: World, things: list[Thing]) -> list[Thing]:
    """Those that are not bedded, and nor is a quarter of their kind."""
    kinds = [kind_of(world, thing) for thing in things]
    bedded = np.array([is_bedded(world, thing) for thing in things])
    shares = {kind: bedded[np.array(kinds) == kind].mean() for kind in kinds}
    return [thing for thing, kind, own in zip(things, kinds, bedded, strict=True) if not own and shares[kind] < 0.25]


def lifted(world: World, thing: Thing, random: Random) -> np.ndarray | None:
    """It touches nothing, and would not if it came most of the way down."""
    depth = world.depth(thing.parts, STILL, thing.bearers)
    if depth is None:
        return None
    gap = np.clip(random.uniform(*LIFTS) * world.size(thing.parts).max(), PLAIN, WIDEST_GAP)
    motion, others = shift(UP * (depth + gap)), world.all - thing.members
    on_the_way = [shift(UP * (depth + share * gap)) for share in (0.25, 0.5, 0.75)]
    is_held = world.near(thing.members, motion, TOUCHING / 2, others)
    return None if is_held or any(world.near(thing.members, it, 0, others) for it in on_the_way) else motion


def tipped(world: World, thing: Thing, random: Random) -> np.ndarray | None:
    """It stands on one edge of its sole, with daylight under the other and nothing to lean on."""
    sole, size = world.sole(thing.parts), world.size(thing.parts)
    turn = trimesh.transformations.rotation_matrix(
        np.radians(random.uniform(*TIPS)), heading(random), sole.mean(axis=0)
    )
    motion = shift(UP * (sole[:, 1].min() - world.points(thing.parts, turn)[:, 1].min())) @ turn
    heights = trimesh.transform_points(sole, motion)[:, 1]
    stands_on_sole = heights.min() <= sole[:, 1].min() + TOUCHING
    shows = np.ptp(heights) >= max(PLAIN, 0.05 * size.max())
    touched = world.near(thing.members, motion, TOUCHING, world.all - thing.members)
    # Raised a little, it is clear of its bearers, so none of them is a wall that it leans on.
    raised = shift(UP * (2 * TOUCHING + (world.depth(thing.parts, STILL, thing.bearers) or 0.0))) @ motion
    is_free = touched and touched <= thing.bearers and not world.near(thing.members, raised, TOUCHING, thing.bearers)
    return motion if stands_on_sole and shows and is_free else None


def pushed(world: World, thing: Thing, random: Random) -> np.ndarray | None:
    """It has slid over its floor into an upright face that is as tall and twice as broad, and into nothing else."""
    box, size, way = world.box(thing.parts), world.size(thing.parts), heading(random)
    origins = box.mean(axis=0) + np.outer([-0.25, 0.0, 0.45], UP * size[1])
    is_broad = (np.ptp(world.bounds, axis=1)[:, [0, 2]].max(axis=1) > 2 * size[[0, 2]].max()).tolist()
    walls = [it for it in world.all - thing.members if it in world.level or is_broad[it]]
    wall = min(walls, key=lambda it: world.cast(origins[1:2], way, [it])[0])
    face = world.objects[wall].mesh.ray.intersects_first(origins[1:2], [way])[0]
    normal = world.objects[wall].mesh.face_normals[face]
    if face < 0 or abs(normal[1]) > 0.1:
        return None
    way = trimesh.unitize(normal * [1, 0, 1]) * np.sign(normal @ way)
    distances, along = world.cast(origins, way, [wall]), (world.points(thing.parts) - origins[1]) @ way
    if distances.max() > WALL_REACH * max(1.0, size.max()) or np.ptp(distances) > PLAIN:
        return None
    depth = random.uniform(*PUSHES) * np.ptp(along)
    move = way * (distances[1] - along.max() + depth)
    floors = [world.cast(origins[:1] + by, -UP, thing.bearers)[0] for by in (0 * move, move)]
    is_on_floor = np.isfinite(floors).all() and np.ptp(floors) <= TOUCHING
    # Half way out, and clear of its floor, it is still in the wall.
    is_in = world.near(thing.parts, shift(move - way * depth / 2 + UP * TOUCHING), 0, {wall})
    is_fault = depth >= PLAIN and move @ way >= depth / 2 and is_on_floor and is_in
    return shift(move) if is_fault and newly_near(world, thing, shift(move)) <= {wall} else None


def sunk(world: World, thing: Thing, random: Random) -> np.ndarray | None:
    """A good part of it is in what it stood on, and it is in nothing else."""
    depth = random.uniform(*SINKINGS) * world.size(thing.parts)[1]
    motion = shift(-UP * depth)
    is_in = world.near(thing.parts, motion, 0, thing.bearers)
    return motion if depth >= PLAIN and is_in and not newly_near(world, thing, motion) else None


PLANTERS: dict[str, Callable[[World, Thing, Random], np.ndarray | None]] = {
    "lifted": lifted,
    "tipped": tipped,
    "pushed": pushed,
    "sunk": sunk,
}


def why_unmended(world: World, thing: Thing, planted: np.ndarray, motions: list[np.ndarray]) -> str | None:
    """None if it is whole, stands as it stood, rests on something, is in nothing, and is near where it was."""
    size, motion, others = world.size(thing.parts), motions[min(thing.parts)], world.all - thing.members
    frame = world.objects[min(thing.parts)].frame
    if all(np.allclose(motions[it], planted, atol=1e-4) for it in thing.members):
        return "left"
    apart = max(np.abs(world.points({it}, motions[it]) - world.points({it}, motion)).max() for it in thing.members)
    if apart > TOUCHING:
        return "taken apart"
    # One that its author left a little askew may come back square.
    is_square = np.abs(trimesh.unitize((motion @ frame)[:3, :3].T)[:, 1]).max() > np.cos(np.radians(1))
    if np.degrees(np.arccos(min(motion[1, 1], 1.0))) > (TIPS[0] if is_square else UPRIGHT):
        return "tilted"
    was, put, now = (world.points(thing.parts, it).mean(axis=0) for it in (STILL, planted, motion))
    if min(np.linalg.norm((now - it)[[0, 2]]) for it in (was, put)) > size.max() / 2 + TOUCHING:
        return "far away"
    if not any(world.near(thing.parts, shift(-UP * drop) @ motion, TOUCHING / 2, others) for drop in (0, TOUCHING)):
        return "floating"
    # A kind that is bedded may go back to any depth at which it still shows.
    deepest = 0.9 * size[1] if is_bedded(world, thing) else TOUCHING + 2 * BEDDED * size[1]
    if now[1] < was[1] - deepest or (now[1] > was[1] + TOUCHING + size[1]):
        return "at another height"
    if is_bedded(world, thing) or np.linalg.norm((now - was)[[0, 2]]) < max(TOUCHING, 0.02 * size.max()):
        return None
    # Some small move frees it of all that it did not already cross.
    clear = UP * (TOUCHING + (world.depth(thing.parts, STILL, thing.bearers) or 0.0))
    among = others - world.near(thing.members, shift(clear), 0, others)
    nudges = [clear + TOUCHING * np.array([x, 0, z]) for x in (0, -1, 1) for z in (0, -1, 1)]
    return "in something" if all(world.near(thing.members, shift(it) @ motion, 0, among) for it in nudges) else None

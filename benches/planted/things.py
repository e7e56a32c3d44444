"""Which objects touch, and which of them make one thing, as the legs and the seat of a chair do. By geometry alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import fcl
import networkx
import numpy as np
import trimesh
from gltf_scene import Object

# In metres: objects touch, one hovers so little that it is set on the other, and they nearly touch.
TOUCHING = 0.01
HOVER = 0.025
NEARLY = 0.05
# What is shorter than this many metres is a key or a knob, and no thing of its own.
SHORTEST = 0.08
# An object that spans this share of the scene is its ground or its walls.
LEVEL_SPAN = 0.4
# A thing is set on another only if that is this many times as long. Otherwise they are parts of one.
BROADER = 1.5
# A sole is the vertices within this share of a thing's height of its lowest.
SOLE = 0.03
STILL = np.eye(4)
UP = np.array([0.0, 1.0, 0.0])


def shift(by: np.ndarray) -> np.ndarray:
    return trimesh.transformations.translation_matrix(by)


@dataclass
class Thing:
    """A whole thing that stands on something."""

    parts: set[int]
    # Its parts, and all that is set on it.
    members: set[int]
    # The objects that it is set on.
    bearers: set[int]


class World:
    def __init__(self, objects: list[Object]) -> None:
        self.objects = objects
        self.all = set(range(len(objects)))
        self.bounds = np.array([it.mesh.bounds for it in objects])
        self.solids = [trimesh.collision.mesh_to_BVH(it.mesh) for it in objects]
        self.colliders = [fcl.CollisionObject(solid) for solid in self.solids]
        span = self.size(self.all)[[0, 2]].max()
        self.level = {it for it in self.all if self.size({it})[[0, 2]].max() >= LEVEL_SPAN * span}
        self.touching = {it: self.near({it}, STILL, TOUCHING, self.all - {it}) for it in self.all - self.level}

    def box(self, group: Iterable[int]) -> np.ndarray:
        bounds = self.bounds[list(group)]
        return np.array([bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)])

    def size(self, group: Iterable[int]) -> np.ndarray:
        return np.ptp(self.box(group), axis=0)

    def points(self, group: Iterable[int], motion: np.ndarray = STILL) -> np.ndarray:
        return trimesh.transform_points(np.vstack([self.objects[it].mesh.vertices for it in sorted(group)]), motion)

    def sole(self, group: set[int]) -> np.ndarray:
        points = self.points(group)
        return points[points[:, 1] <= points[:, 1].min() + SOLE * self.size(group)[1]]

    def near(self, group: set[int], motion: np.ndarray, reach: float, among: set[int]) -> set[int]:
        """Those of `among` that a moved group crosses, or is within `reach` of."""
        found: set[int] = set()
        for index in group:
            corners = trimesh.transform_points(trimesh.bounds.corners(self.bounds[index]), motion)
            is_close = (self.bounds[:, 0] <= corners.max(axis=0) + reach) & (
                self.bounds[:, 1] >= corners.min(axis=0) - reach
            )
            own = fcl.CollisionObject(self.solids[index], fcl.Transform(motion[:3, :3], motion[:3, 3]))
            for other in among.intersection(np.flatnonzero(is_close.all(axis=1)).tolist()) - found:
                theirs = self.colliders[other]
                if fcl.collide(own, theirs) or (reach > 0 and fcl.distance(own, theirs) <= reach):
                    found.add(other)
        return found

    def cast(self, origins: np.ndarray, direction: np.ndarray, among: Iterable[int]) -> np.ndarray:
        """How far each ray goes. It is infinite for one that hits nothing."""
        distances = np.full(len(origins), np.inf)
        for other in among:
            at, rays, _ = self.objects[other].mesh.ray.intersects_location(
                origins, np.tile(direction, (len(origins), 1)), multiple_hits=False
            )
            if len(rays):
                distances[rays] = np.minimum(distances[rays], (at - origins[rays]) @ direction)
        return distances

    def depth(self, group: set[int], motion: np.ndarray, among: set[int]) -> float | None:
        """How far a moved group must rise to cross none of `among`: by steps, then bisection. None if over its height."""
        rises = np.linspace(0, self.size(group)[1] + TOUCHING, 33)
        high = next((rise for rise in rises if not self.near(group, shift(UP * rise) @ motion, 0, among)), None)
        if high is None:
            return None
        low = max(high - rises[1], 0.0)
        while high - low > TOUCHING / 20:
            middle = (low + high) / 2
            low, high = (middle, high) if self.near(group, shift(UP * middle) @ motion, 0, among) else (low, middle)
        return low

    def is_set_on(self, group: set[int], other: int) -> bool:
        """Whether a much broader object is under a group's sole."""
        own, theirs = self.size(group), self.size({other})
        is_broader = theirs.max() > BROADER * own.max() and theirs[[0, 2]].prod() > own[[0, 2]].prod()
        is_lower = self.bounds[other, 0, 1] < self.box(group)[0, 1] + TOUCHING
        if other not in self.level and not (is_broader and is_lower):
            return False
        # Rays start above the sole, which may be bedded in, and a little inside it, where they miss any wall.
        sole, start = self.sole(group), 0.9 * own[1] + TOUCHING
        sole = sole + 0.1 * (sole.mean(axis=0) - sole)
        is_over = np.median(self.cast(sole + UP * start, -UP, [other])) <= start + HOVER + SOLE * own[1]
        # A rock in a slope may have its sole deeper than it is tall.
        is_deep_in = other in self.level and np.isinf(self.cast(sole, -UP, self.level)).all()
        return bool(is_over or is_deep_in)

    def touched(self, group: set[int]) -> set[int]:
        return set().union(*(self.touching[it] for it in group)) - group

    def things(self) -> list[Thing]:
        """What is set on nothing is a part of what it touches, or failing that of what it nearly touches."""
        groups = [{it} for it in sorted(self.all - self.level)]
        while True:
            bearers = [{it for it in self.touched(group) if self.is_set_on(group, it)} for group in groups]
            place = {it: at for at, group in enumerate(groups) for it in group}
            joints, loads = networkx.empty_graph(len(groups)), networkx.empty_graph(len(groups), networkx.DiGraph)
            for at, group in enumerate(groups):
                load = {it for it, its_group in place.items() if bearers[its_group] & group}
                joined = self.touched(group) - self.level - load - bearers[at]
                if bearers[at]:
                    # A phone and its screen are both set on the desk, but in one place.
                    joined = {it for it in joined if self.shared(group, groups[place[it]]) > 0.5}
                elif not joined:
                    close = self.near(group, STILL, HOVER, self.all - group - load)
                    bearers[at] = {it for it in close if self.is_set_on(group, it)}
                    joined = set() if bearers[at] else self.nearly_touching(group, load)
                joints.add_edges_from((at, place[it]) for it in joined)
                loads.add_edges_from((place[it], at) for it in bearers[at] - self.level)
            if not joints.edges:
                break
            groups = [set().union(*(groups[at] for at in joined)) for joined in networkx.connected_components(joints)]
        return [
            Thing(group, group.union(*(groups[load] for load in networkx.descendants(loads, at))), bearers[at])
            for at, group in enumerate(groups)
            if bearers[at] and self.size(group).max() >= SHORTEST
        ]

    def shared(self, one: set[int], other: set[int]) -> float:
        """The share of the larger of two groups that the smaller covers in plan."""
        a, b = (self.box(group)[:, [0, 2]] for group in (one, other))
        both = np.clip(np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]), 0, None).prod()
        return float(both / max(TOUCHING**2, *(np.ptp(box, axis=0).prod() for box in (a, b))))

    def nearly_touching(self, group: set[int], load: set[int]) -> set[int]:
        """Of the objects within `NEARLY` of a group, the one that is most in its place."""
        others = self.near(group, STILL, NEARLY, self.all - group - load - self.level)
        return set(sorted(others, key=lambda other: self.shared(group, {other}))[-1:])

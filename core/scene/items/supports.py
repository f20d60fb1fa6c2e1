"""What rests on what: among all items of a floor by their footprints, and on one item by its very faces."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import SLACK, Boxes, gaps, near_pairs
from ...geometry.mesh import merged
from ...geometry.transforms import transformed
from ..dimensions import CLEAR_OF_GROUND, HOVER, RESTING_GAP, SUNK
from ..item import ItemShape, footprint
from ..objects import SceneObject, object_bounds
from .index import SceneIndex
from .item_mesh import ItemMesh, StandingMesh
from .standing import is_flat

MOST_OVERHANG = 12  # a shade may cover this many times the area of its stem or foot; a ceiling covers more
LOWEST_SHELF = 0.1  # m; a smaller gap is the inside of a board
SIDEWAYS = 0.5  # the cost of moving an item sideways, against that of giving it another height
# An item's child rests on it, and is no part of it, if it is:
INSET = 0.02  # this far inside its edges, unlike a backrest;
SMALLER = 0.5  # on at most this share of its footprint, unlike a shade or table top;
RAISED = 0.2  # and this high, unlike a lamp's stem on its foot.


def resting_pairs(shapes: Sequence[ItemShape], boxes: Boxes, sprawling: Bools) -> tuple[Ints, Ints]:
    """Items that rest on or in another, and those others; an item's highest support comes last.

    What stands on the floor rests on nothing. Nor does a `sprawling` item, which carries only what is on its top.
    """
    raised = np.flatnonzero((boxes.low > CLEAR_OF_GROUND) & ~sprawling)
    i, j = near_pairs(boxes[raised], boxes, any_height=True)
    i = raised[i]
    above, below = boxes[i], boxes[j]
    offsets = below.offsets(above.centre)
    on_top = (np.abs(above.low - below.high) <= RESTING_GAP) & (gaps(above, below) < -RESTING_GAP)
    within = (above.low <= below.high + RESTING_GAP) & (np.maximum(offsets.real, offsets.imag) < 0)
    within &= (above.area < below.area) & ~sprawling[j]
    rests = (below.low < above.low - 2 * SLACK) & ~is_flat(below) & (on_top | within)
    rests[rests] = _footprints_meet(shapes, i[rests], j[rests])
    order = np.lexsort([below.low[rests], on_top[rests]])
    return i[rests][order], j[rests][order]


def _footprints_meet(shapes: Sequence[ItemShape], i: Ints, j: Ints) -> Bools:
    """For pairs whose boxes overlap from above, whether the first is over the second and not in its hollow."""
    outline = cache(lambda item: footprint(shapes[item]))
    meet = np.ones(len(i), dtype=bool)
    for row, (above, below) in enumerate(zip(i.tolist(), j.tolist(), strict=True)):
        if shapes[below].footprint is not None:
            meet[row] = outline(below).distance(outline(above)) <= RESTING_GAP
    return meet


def carries(support: StandingMesh, low: Floats, high: Floats) -> bool:
    """Whether a box in the frame of a mesh rests on it, rather than on the floor beside or under it."""
    spots = (low + high)[:2] / 2 + (high - low)[:2] * np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]]) / 4
    lifts = low[2] - np.concatenate([support.heights(spot)[0] for spot in spots])
    return bool(low[2] > HOVER and ((lifts > -min(SUNK, (high - low)[2] / 2)) & (lifts < HOVER)).any())


def could_be_loose(whole: StandingMesh, low: Floats, high: Floats) -> bool:
    """Whether a box in the frame of a mesh is placed like an item on it, not like a part of it."""
    inset = (np.maximum(-low, high)[:2] < whole.size[:2] / 2 - INSET).all()
    return bool(inset and low[2] > RAISED and np.prod((high - low)[:2]) < SMALLER * np.prod(whole.size[:2]))


def landing(old: StandingMesh, new: StandingMesh, low: Floats, high: Floats) -> Floats:
    """The (3,) shift that takes a box from its old support to a like place on the new: top to top, shelf to shelf."""
    middle, half, height = (low + high)[:2] / 2, (high - low)[:2] / 2, high[2] - low[2]
    room = np.maximum(new.size[:2] / 2 - half, 0)
    wanted = middle * np.minimum(room / np.maximum(old.size[:2] / 2 - half, 1e-6), 1)
    wanted_height = low[2] * new.size[2] / max(old.size[2], 1e-6)
    on_top = not (old.heights(middle)[0] > low[2] + SUNK).any()
    steps = np.linspace(-1, 1, 5)
    spots = [wanted * share for share in (1, 0.8, 0.6, 0.3)] + [room * (x, y) for x in steps for y in steps]
    best, cheapest = np.array([*wanted, new.size[2]]), np.inf
    for spot in spots:
        sideways = SIDEWAYS * float(np.linalg.norm(spot - wanted))
        if sideways >= cheapest:
            continue
        heights, level = new.heights(spot)
        free = np.diff(heights, append=np.inf) > (1e30 if on_top else max(height, LOWEST_SHELF))
        for z in heights[level & free & (heights > min(SUNK, new.size[2] / 2))]:
            cost = sideways + abs(z - wanted_height)
            if cost < cheapest:
                best, cheapest = np.array([*spot, z]), cost
    return best - (*middle, low[2])


def resting_children(
    objects: Sequence[SceneObject], mesh_without: Callable[[Collection[SceneObject]], ItemMesh]
) -> set[SceneObject]:
    """What only stands on an item and was parented to it, such as a lamp on a desk, with its own descendants."""
    resting: set[SceneObject] = set()
    children = [obj for obj in objects if obj.parent in objects]
    if not children:
        return resting
    mesh = mesh_without(resting)
    whole = StandingMesh.of(mesh)
    for child in children:
        box = None if child in resting else _box_in(child, whole.pose_of(mesh))
        if box is None or not could_be_loose(whole, *box):
            continue
        rest = mesh_without(resting.union(child.family()))
        if rest.meshes and _rests_on(child, rest):
            resting.update(child.family())
    return resting


def _rests_on(root: SceneObject, mesh: ItemMesh) -> bool:
    support = StandingMesh.of(mesh)
    box = _box_in(root, support.pose_of(mesh))
    return box is not None and carries(support, *box)


def _box_in(root: SceneObject, pose: Floats) -> tuple[Floats, Floats] | None:
    """The (3,) corners of a hierarchy's box in the frame of a (4, 4) pose; None if it shows nothing."""
    inverse = np.linalg.inv(pose)
    points = [transformed(inverse @ at, mesh.vertices) for obj in root.family() for mesh, at in obj.meshes]
    return (np.concatenate(points).min(0), np.concatenate(points).max(0)) if points else None


class RestingStack(NamedTuple):
    roots: list[SceneObject]  # the item that rests on the support, then what is stacked on it
    low: Floats  # (3,) of that item's box, in the frame of the support
    high: Floats


class Supports:
    """What is right above and below single items of a scene. Each is given as its objects, its mesh and its pose."""

    def __init__(self, index: SceneIndex) -> None:
        rows = np.flatnonzero((index.highs > index.lows).any(1))
        self._shown, self._lows, self._highs = [index.visible[row] for row in rows], index.lows[rows], index.highs[rows]
        self._family_bounds = cache(_family_bounds)

    def stacks_on(self, objects: Collection[SceneObject], mesh: StandingMesh, pose: Floats) -> list[RestingStack]:
        corners, taken, stacks = transformed(pose, mesh.mesh.box), set(objects), []
        for root in self._over(np.array([corners.min(0), corners.max(0)]), taken):
            box = _box_in(root, pose)
            if root not in taken and box is not None and carries(mesh, *box):
                stacks.append(RestingStack(self._stack_from(root, taken), *box))
        return stacks

    def hangs(self, objects: Collection[SceneObject], mesh: StandingMesh, pose: Floats) -> bool:
        """Whether something is right above the item and nothing right under it, as with a ceiling lamp."""
        spot, bottom = pose[:2, 3], pose[2, 3]
        above = self._meeting(spot, bottom + mesh.size[2], objects)
        # A book on a table is above it too, but a ceiling is wider than its lamp.
        has_ceiling = any(obj.size[:2].min() > mesh.size[:2].max() for obj in above)
        return has_ceiling and not any(self._meeting(spot, bottom, objects))

    def _stack_from(self, root: SceneObject, taken: set[SceneObject]) -> list[SceneObject]:
        """The roots of a hierarchy and of all that are piled on it. They join those that are `taken`."""
        stack = [root]
        taken.update(root.family())
        for below in stack:
            for above in self._over(self._family_bounds(below), taken):
                if above not in taken:
                    stack.append(above)
                    taken.update(above.family())
        return stack

    def _meeting(self, spot: Floats, height: float, own: Collection[SceneObject]) -> Iterator[SceneObject]:
        """The other objects that have a face at a height over a (2,) spot."""
        near = ((self._lows[:, :2] <= spot) & (self._highs[:, :2] >= spot)).all(1)
        near &= (self._lows[:, 2] - SUNK <= height) & (height <= self._highs[:, 2] + SUNK)
        for obj in (self._shown[row] for row in np.flatnonzero(near)):
            if obj not in own and obj.meshes:
                heights, _ = StandingMesh(merged(obj.meshes), np.zeros(3)).heights(spot)
                if (np.abs(heights - height) < SUNK).any():
                    yield obj

    def _over(self, box: Floats, taken: set[SceneObject]) -> list[SceneObject]:
        """The largest hierarchies that start within a (2, 3) box or just on top of it, and are centred over it."""
        low, high = box

        def fit(lows: Floats, highs: Floats) -> Bools:
            middles = (lows + highs)[..., :2] / 2
            inside = ((middles >= low[:2]) & (middles <= high[:2])).all(-1)
            narrow = (highs - lows)[..., :2].prod(-1) <= MOST_OVERHANG * (high - low)[:2].prod()
            return inside & narrow & (lows[..., 2] > low[2] + SLACK) & (lows[..., 2] < high[2] + HOVER)

        roots = []
        for obj in (self._shown[row] for row in np.flatnonzero(fit(self._lows, self._highs))):
            if obj in taken or not obj.meshes:
                continue
            while obj.parent and obj.parent not in taken and fit(*self._family_bounds(obj.parent)):
                obj = obj.parent
            roots.append(obj)
        return sorted(dict.fromkeys(roots), key=lambda root: self._family_bounds(root)[0, 2])


def _family_bounds(root: SceneObject) -> Floats:
    """The (2, 3) lowest and highest corner of a hierarchy in the world."""
    lows, highs = object_bounds([member for member in root.family() if member.is_shown] or [root])
    return np.array([lows.min(0), highs.max(0)])

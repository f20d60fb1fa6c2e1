"""Which objects are one item: a hierarchy is whole, a mesh of clumps is split, and loose parts are joined."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry.indexing import members_of
from ...geometry.surface import Surface
from ..item import Item
from ..objects import SceneObject, object_bounds
from .index import SceneIndex
from .parts import join_parts
from .standing import stand_on

PILE_LIFT = 1e-3  # m; an imported mesh stands on its origin or surrounds it, and a drawer or mattress starts higher


def assembled(items: Sequence[Item], index: SceneIndex, surface: Surface | None) -> list[Item]:
    """The same items, with the loose parts among them joined. `surface` is that of their floor, if they have one."""
    loose = [item for item in items if _may_be_a_part(item)]
    if len(loose) < 2:
        return list(items)
    labels = join_parts([part.shape for part in loose], [part.root.meshes for part in loose], stand_on(loose, surface))
    if labels.max() == len(loose) - 1:
        return list(items)
    joined = [[loose[row] for row in rows] for rows in members_of(labels) if len(rows) > 1]
    joined = [kept for parts in joined for kept in _parted_by_groups(sorted(parts, key=_widest_first))]
    taken = {part for parts in joined for part in parts}
    wholes = [[obj for part in parts for obj in part.objects] for parts in joined]
    return [*(item for item in items if item not in taken), *index.items(wholes)]


def _may_be_a_part(item: Item) -> bool:
    """An instance, a clump, or a parent with children in sight is whole already."""
    root, *others = item.objects
    return root.is_one_mesh and not root.clump and not any(obj.meshes for obj in others)


def _parted_by_groups(parts: list[Item]) -> list[list[Item]]:
    """Parts that the artist put in different groups come apart. Those in none stay with the first that is in one."""
    names = [part.root.marks.group for part in parts if part.root.marks.group]
    if len(set(names)) < 2:
        return [parts]
    return [[part for part in parts if (part.root.marks.group or names[0]) == name] for name in dict.fromkeys(names)]


def _widest_first(part: Item) -> tuple[float, ...]:
    """An order in which names play no part."""
    return tuple(np.round([-part.shape.area, part.shape.bottom, *part.shape.centre], 3))


def for_copying(items: Sequence[Item], floor_owner: SceneObject) -> list[Item]:
    """A floor's items, each with its marks and with the unseen objects that shape it: a mirror's empty, a cutter."""
    taken = {floor_owner, *(obj for item in items for obj in item.objects)}
    return [_marked(_with_helpers(item, taken), item) for item in items]


def _with_helpers(item: Item, taken: set[SceneObject]) -> Item:
    objects = list(item.objects)
    for obj in objects:  # grows as it goes
        for helper in obj.linked_objects:
            if helper not in taken and not helper.meshes and helper not in objects:
                objects.append(helper)
    return item if len(objects) == len(item.objects) else Item(tuple(objects), item.shape)


def _marked(item: Item, without_helpers: Item) -> Item:
    roots = [obj for obj in without_helpers.objects if obj.marks.group and obj.parent not in without_helpers.objects]
    group = roots[0].marks.group if roots else None
    role = next((obj.marks.role for obj in item.objects if obj.marks.role), None)
    return Item(item.objects, replace(item.shape, group=group, role=role)) if group or role else item


def as_assets(objects: Sequence[SceneObject]) -> list[Sequence[SceneObject]]:
    """An item's objects as one asset, or as several if they are marked as such or were imported onto one spot."""
    among = set(objects)
    roots = [obj for obj in objects if obj.parent not in among]
    if len(roots) > 1 and (any(root.is_asset for root in roots) or _is_pile(roots)):
        return [root.family() for root in roots]
    return [objects]


def _is_pile(objects: Sequence[SceneObject]) -> bool:
    """Whether two of them share an origin and an axis, and one is mostly inside the other."""
    lows, highs = object_bounds(objects)
    origins, sizes = np.array([obj.matrix[:3, 3] for obj in objects]), highs - lows
    is_grounded = lows[:, 2] - origins[:, 2] < PILE_LIFT
    for one in range(1, len(objects)):
        others = slice(one)
        together = is_grounded[one] & is_grounded[others] & (origins[others] == origins[one]).all(1)
        offsets = np.abs((lows + highs)[others] - (lows + highs)[one])
        centred = (offsets < np.minimum(sizes[others], sizes[one]) / 2)[:, :2].all(1)
        shared = (np.minimum(highs[others], highs[one]) - np.maximum(lows[others], lows[one])).clip(0).prod(1)
        inside = shared > np.minimum(sizes[others].prod(1), sizes[one].prod()) / 2
        if (together & centred & inside).any():
            return True
    return False

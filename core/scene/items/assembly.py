"""Which objects are one item: a hierarchy is whole, a mesh of clumps is split, and loose parts are joined."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.graphs import connected
from ...geometry.indexing import mask_of, members_of
from ...geometry.mesh import MeshInstance
from ...geometry.surface import Surface
from ..dimensions import CROWN, TREE_HEIGHT
from ..item import Item, ItemShape
from ..objects import SceneObject, object_bounds
from .clumps import rejoined_clumps
from .index import SceneIndex
from .parts import part_links
from .sheds import shed_links
from .slender import are_cabled, bundle_links
from .standing import stand_on
from .unsupported import leaning_links, leftover_links

DRAWN = ("CURVE", "FONT", "SURFACE", "META")  # types whose own faces Blender hands over as an instance
PILE_LIFT = 1e-3  # m; an imported mesh stands on its origin or surrounds it, and a drawer or mattress starts higher


def assembled(items: Sequence[Item], index: SceneIndex, surface: Surface | None) -> list[Item]:
    """The same items, with the loose parts among them joined. `surface` is that of their floor, if they have one."""
    loose = [item for item in items if _has_one_body(item)]
    if len(loose) < 2:
        return list(items)
    joined = [parts for parts in _joined(loose, index, surface) if len(parts) > 1]
    joined = [kept for parts in joined for kept in _parted_by_groups(parts)]
    taken = {part for parts in joined for part in parts}
    return [*(item for item in items if item not in taken), *index.items(map(_objects_of, joined))]


def _joined(loose: list[Item], index: SceneIndex, surface: Surface | None) -> list[list[Item]]:
    """The parts of each item. What one pass joins is a part in the next: a rail with its bars is the side of a cot."""
    assembly = _Assembly(loose, index, surface)
    pairs = assembly.with_bundles(bundle_links(loose), assembly.fixed_pairs())
    has_joined = assembly.join(np.concatenate([pairs, assembly.shed_pairs()]))
    trees = assembly.take_trees()
    if has_joined and len(assembly.parts) > 1:
        assembly.join(np.concatenate([assembly.fixed_pairs(), assembly.leaning_pairs()]))
    if len(assembly.parts) > 1:
        assembly.join(assembly.leftover_pairs())
    return [*trees, *assembly.parts]


class _Assembly:
    """Loose items on their way to being joined. Pairs are (n, 2) rows of `parts`."""

    def __init__(self, loose: list[Item], index: SceneIndex, surface: Surface | None) -> None:
        self.parts = [[item] for item in loose]
        self._index = index
        self._standing = {item for item, stands in zip(loose, stand_on(loose, surface), strict=True) if stands}
        self._are_finished = np.array([_is_finished(item) for item in loose])

    def join(self, pairs: Ints) -> bool:
        """Returns whether anything was joined."""
        pairs = pairs[~self._are_finished[pairs].all(1)]
        if not len(pairs):
            return False
        members = members_of(connected(len(self.parts), *pairs.T))
        joined = [[part for row in rows for part in self.parts[row]] for rows in members]
        self.parts = [sorted(parts, key=_widest_first) if len(parts) > 1 else parts for parts in joined]
        self._are_finished = np.array([self._are_finished[rows].any() for rows in members])
        return True

    def take_trees(self) -> list[list[Item]]:
        """Removes and returns what is as large as a tree. It is complete after one pass, and a wood has thousands."""
        is_large = np.array([shape.height > TREE_HEIGHT and shape.size.min() > CROWN for shape in self._shapes()])
        trees = list(compress(self.parts, is_large))
        self.parts, self._are_finished = list(compress(self.parts, ~is_large)), self._are_finished[~is_large]
        return trees

    def with_bundles(self, bundled: Ints, fixed: Ints) -> Ints:
        """Both kinds of pairs. A stalk of a bundle holds its flower, but nothing that stands or is of a bundle."""
        is_bundled = mask_of(len(self.parts), bundled.ravel())
        is_stray = is_bundled[fixed].any(1) & (is_bundled | self._stands())[fixed].all(1)
        return np.concatenate([bundled, fixed[~is_stray]])

    def fixed_pairs(self) -> Ints:
        shapes, meshes = self._shapes(), self._meshes()
        pairs = part_links(shapes, meshes, self._stands())
        return pairs[~are_cabled(shapes, meshes, pairs)]

    def shed_pairs(self) -> Ints:
        return shed_links(self._shapes(), self._stands())

    def leftover_pairs(self) -> Ints:
        shapes, meshes = self._shapes(), self._meshes()
        frames = np.array([parts[0].root.whole.matrix for parts in self.parts])
        pairs = leftover_links(shapes, meshes, self._stands(), frames)
        return pairs[~are_cabled(shapes, meshes, pairs)]

    def leaning_pairs(self) -> Ints:
        feet = [[part.shape for part in parts if part in self._standing] for parts in self.parts]
        return leaning_links(self._shapes(), self._meshes(), feet)

    def _stands(self) -> Bools:
        return np.array([not self._standing.isdisjoint(parts) for parts in self.parts])

    def _meshes(self) -> list[list[MeshInstance]]:
        return [_meshes_of(parts) for parts in self.parts]

    def _shapes(self) -> list[ItemShape]:
        several = [[obj for part in parts for obj in part.objects] for parts in self.parts if len(parts) > 1]
        measured = iter(self._index.items(several))
        return [next(measured).shape if len(parts) > 1 else parts[0].shape for parts in self.parts]


def _has_one_body(item: Item) -> bool:
    """Whether its box says where it is. A light has none, and that of a hierarchy may span a room of empty space."""
    spans = [obj.span for obj in item.objects if obj.meshes]
    return len(spans) == 1 or max(spans, default=0) > item.shape.area / 2


def _is_finished(item: Item) -> bool:
    """Whether the artist has put it together: an instance, or a hierarchy of several meshes. Two such stay apart."""
    shown = [obj for obj in item.objects if obj.meshes]
    return len(shown) > 1 or not (shown[0].is_one_mesh or shown[0].type in DRAWN)


def _meshes_of(parts: list[Item]) -> list[MeshInstance]:
    return [instance for part in parts for obj in part.objects for instance in obj.meshes]


def _objects_of(parts: list[Item]) -> list[SceneObject]:
    return rejoined_clumps([obj for part in parts for obj in part.objects])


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
    objects = [obj for obj in objects if not obj.clump]  # the rest of its mesh belongs to other items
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

"""Plans the layout of one example on any number of targets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import LikewiseError
from ..geometry.transforms import wrapped
from ..mapping.alignment import SAME_ANGLE, Alignment, rank_alignments
from ..scene.floor import Floor
from ..scene.item import ItemShape
from ..steps import Progress, Steps, finish
from .edits import with_edits
from .example.example import Example
from .furniture.arrange import Arrangement, Arranger
from .plan import Plan
from .plan_builder import build_plan
from .planting.planting import Planting
from .planting.variation import can_vary, varied
from .revision import Layout, revised
from .target.copies import Copies
from .target.layout_map import LayoutMap, MapMethod
from .target.space import TargetSpace
from .target.target import Target

MOST_ITEMS = 100_000
MOST_ALTERNATIVES = 4  # a room has about this many good places for its leading stack
MOST_ALIGNMENTS = 8


class Planner:
    """Studies the example once, then plans each target by itself."""

    def __init__(
        self, floor: Floor, items: Sequence[ItemShape], *, fill: bool = False, method: MapMethod = "forest"
    ) -> None:
        if len(items) > MOST_ITEMS:
            raise LikewiseError(
                f"'{floor.name}' holds {len(items):,} items, and the limit is {MOST_ITEMS:,}. "
                "Mark the smallest as Stay, or paint a map to scatter them and use Transfer Maps."
            )
        _check_numbers(items)
        self.example, self.method = Example(floor, items, fill), method
        self._arranger, self._planting = Arranger(self.example), Planting(self.example)

    @cached_property
    def groups(self) -> list[list[int]]:
        """The indices of the items of each group of two or more that moves as one."""
        groups: dict[int, list[int]] = {}
        for item, key in enumerate(self.example.groups.leader_of[self.example.stacks.of_item].tolist()):
            groups.setdefault(key, []).append(item)
        return [group for group in groups.values() if len(group) > 1]

    def plan(self, target: Target, *, quick: bool = False) -> Plan:
        """`quick` gives a rough preview: fewer alignments, the bounding box as the map, and no second tries."""
        return finish(self.steps(target, quick=quick))

    def steps(self, target: Target, *, quick: bool = False) -> Steps[Plan]:
        yield Progress(f"Planning {target.floor.name}", 0.0)
        _check_numbers(target.obstacles)
        space = TargetSpace(self.example, target)
        self._planting.check_size(space)
        layout_maps = [
            LayoutMap(space, alignment, "box" if quick else self.method) for alignment in self._alignments(target)
        ]
        number = target.alternative
        if self._planting.count > len(self._arranger.relations.stacks) and len(layout_maps) > 1:
            # A garden lies as its shape and its gate say, so its alternatives are the next alignments.
            layout_maps, number = [layout_maps[number % len(layout_maps)]], 0
        found = yield from self._alternative(space, layout_maps, number, quick)
        if found is None:
            layout = yield from self._exact_layout(space, layout_maps, target.seed, quick)
        else:
            layout = yield from self._planted(space, found, target.seed, quick)
        layout = yield from with_edits(space, self._arranger, layout, target)
        return build_plan(space, layout, target, self._arranger.access if layout.cost and not quick else None)

    def _alignments(self, target: Target) -> list[Alignment]:
        """Those to try, best first. A forced one takes what the ranking knows of it, such as that it is exact."""
        ranked = rank_alignments(self.example.floor.outline, target.floor.outline)
        forced = target.alignment
        if forced is None:
            return ranked[:MOST_ALIGNMENTS]
        alike = (
            a for a in ranked if a.mirrored == forced.mirrored and abs(wrapped(a.angle - forced.angle)) < SAME_ANGLE
        )
        return [next(alike, replace(forced, exact=False))]

    def _alternative(
        self, space: TargetSpace, layout_maps: list[LayoutMap], number: int, quick: bool
    ) -> Steps[Arrangement | None]:
        """The best arrangement, or a later one with the leading stack elsewhere. None is the example's very own."""
        arranger = self._arranger
        first = None
        if not self._is_exact(layout_maps[0].alignment):
            first = yield from arranger.arrange(space, layout_maps, quick)
        found = [first]
        while len(found) <= min(number, MOST_ALTERNATIVES - 1) and arranger.order:
            leader = arranger.order[0].stacks[:1]
            last = found[-1].copies if found[-1] else layout_maps[0].rigidly(leader)
            space = space.excluding(last[last.stack == leader])
            other = yield from arranger.arrange(space, layout_maps, quick)
            if len(other.left_out) > (len(first.left_out) if first else 0) or not len(other.copies):
                break
            found.append(other)
        return found[number % len(found)]

    def _is_exact(self, alignment: Alignment) -> bool:
        """Whether the layout carries over as it is. A lopsided stack in a mirror image needs a search after all."""
        groupable = self.example.roles.groupable
        return alignment.exact and (not alignment.mirrored or bool(self.example.mirrorable[groupable].all()))

    def _exact_layout(self, space: TargetSpace, layout_maps: list[LayoutMap], seed: int, quick: bool) -> Steps[Layout]:
        """The example's own layout, less what an obstacle or a seed changes; a new one if that would lose more."""
        copies = varied(space, layout_maps[0].rigidly(np.arange(len(self.example))), seed)
        layout = Layout(layout_maps[0], copies, copies.stack[:0])
        loosened = space.is_disturbed(copies) | (bool(seed) & can_vary(self.example)[copies.stack])
        if loosened.any():
            layout = yield from revised(space, self._arranger, layout, loosened, Copies.none())
        if not np.isin(layout.left_out, self._arranger.relations.stacks).any():
            return layout
        found = yield from self._arranger.arrange(space, layout_maps, quick)
        afresh = yield from self._planted(space, found, seed, quick)
        return min(layout, afresh, key=lambda option: self.example.importance[option.left_out].sum())

    def _planted(self, space: TargetSpace, found: Arrangement, seed: int, quick: bool) -> Steps[Layout]:
        """The whole layout around some arranged furniture. A seat whose table is left out goes too."""
        without_table = np.isin(self.example.roles.table_of[found.copies.stack], found.left_out)
        furniture = found.copies[~without_table]
        placed, unplaced = yield from self._planting.plant(space, furniture, found.layout_map, seed, quick)
        left_out = np.concatenate(
            [found.left_out, found.copies.stack[without_table], np.setdiff1d(unplaced, placed.stack)]
        )
        return Layout(found.layout_map, Copies.joined([furniture, placed]), left_out, found.cost, found.unplaceable)


def _check_numbers(items: Sequence[ItemShape]) -> None:
    numbers = np.reshape([(*item.centre, *item.size, item.angle, item.bottom, item.top) for item in items], (-1, 7))
    for index in np.flatnonzero(~np.isfinite(numbers).all(1))[:1]:
        raise LikewiseError(
            f"'{items[index].name}' has coordinates that are not numbers. Repair it or mark it as Stay."
        )

"""Varies one plan. A change that would put a copy into another, a wall or a doorway is not made."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import mask_of
from ...geometry.transforms import pose, rotation
from ...scene.item import ItemShape, boxes_of
from ..plan import Plan
from ..planner import Planner
from ..target.target import Target
from .alternatives import StandIn, find_stand_ins
from .crowd import Crowd
from .leeway import find_leeway

# At most, at an amount of 1. Lengths are in metres.
FLOOR_SHIFT, FLOOR_TURN = 0.1, np.radians(12)
PROP_SHIFT, PROP_TURN = 0.06, np.radians(30)
SEAT_SHIFT = 0.25  # a seat from its table
ABSENCE = 0.45  # the chance that an optional item is
SHARES_TO_TRY = 1.0, -1.0, 0.4  # of a shift, until one fits
SIZE_BINS = 47.3  # to the metre; no round size lies on the edge of one


class Varied(NamedTuple):
    plan: Plan
    absent: list[int]  # the items that have no copy for the sake of variation
    stand_ins: dict[int, StandIn]  # by item


class Variation:
    """Of the plans of one planner. What happens to an item depends on its size and the seed, and not on its name."""

    def __init__(self, planner: Planner, alternatives: Sequence[ItemShape] = ()) -> None:
        example, ruled = planner.example, planner.design.ruled
        self._items, self._support = example.stacks.items, example.stacks.support
        is_ruled = (ruled.laid | ruled.in_row)[planner.design.found.stacks.of_item]
        self._leeway = find_leeway(example, is_ruled | example.roles.laid[example.stacks.of_item])
        self.stand_ins = find_stand_ins(example, self._leeway, alternatives)

    def varied(
        self, plan: Plan, target: Target, amount: float, seed: int, kept: Mapping[int, StandIn | None]
    ) -> Varied:
        """`amount` is from 0 to 1. `kept` has the items that must keep the alternative that they have, or none."""
        is_plain = ~mask_of(len(self._items), [*plan.bends, *(item for item, _ in (*plan.stretches, *plan.routes))])
        draws = self._draws(plan, seed)
        stays = ~((is_plain & self._leeway.is_optional)[plan.items] & (draws[:, 0] < ABSENCE * amount))
        absent = np.setdiff1d(plan.items, plan.items[stays]).tolist()

        # The pinned copies come last, as things to keep clear of and to rest on.
        count, pinned = int(stays.sum()), np.array([*target.pinned], int).reshape(-1, 2)
        items, ordinals = np.append(plan.items[stays], pinned[:, 0]), np.append(plan.ordinals[stays], pinned[:, 1])
        motions = np.concatenate([plan.motions[stays], np.reshape([*target.pinned.values()], (-1, 4, 4))])
        crowd = Crowd(target, items, ordinals, self._support)

        stand_ins = {item: each for item, each in kept.items() if each}
        drawn = {item: each for item, each in self._drawn(amount, seed).items() if item not in kept and is_plain[item]}
        clashing = crowd.clashes(*(crowd.boxes(self._boxes(each), motions) for each in (stand_ins, stand_ins | drawn)))
        refused = {self._items[item].key for item in items[clashing]}  # so that the chairs of a table stay a set
        stand_ins |= {item: each for item, each in drawn.items() if self._items[item].key not in refused}

        may_shift = (is_plain & self._leeway.shifts)[items] & (np.arange(len(items)) < count)
        shifts = amount * (2 * draws[stays, 1:] - 1)
        motions = self._shifted(crowd, self._boxes(stand_ins), items, motions, may_shift, shifts)
        plan = replace(plan, items=items[:count], ordinals=ordinals[:count], motions=motions[:count])
        return Varied(plan, absent, stand_ins)

    def _draws(self, plan: Plan, seed: int) -> Floats:
        """(n, 4) numbers from 0 to 1 for each copy, which stay the same when other items come and go."""
        may_vary, seen, numbers = self._leeway.shifts | self._leeway.is_optional, Counter[int](), {}
        for item in np.flatnonzero(may_vary).tolist():
            size = _size_number(self._items[item])
            numbers[item] = size, seen[size]
            seen[size] += 1
        draws = np.zeros((len(plan.items), 4))
        for row in np.flatnonzero(may_vary[plan.items]):
            draws[row] = np.random.default_rng([seed, *numbers[plan.items[row]], plan.ordinals[row]]).random(4)
        return draws

    def _drawn(self, amount: float, seed: int) -> dict[int, StandIn]:
        """Like items get the same alternative. At an amount of 1, an item is as likely as each of its alternatives."""
        drawn = {}
        for item, choices in self.stand_ins.items():
            chance, which = np.random.default_rng([_size_number(self._items[item]), seed]).random(2)
            if chance < amount * len(choices) / (len(choices) + 1):
                drawn[item] = choices[int(which * len(choices))]
        return drawn

    def _boxes(self, stand_ins: Mapping[int, StandIn]) -> Boxes:
        return boxes_of([stand_ins[row].shape if row in stand_ins else item for row, item in enumerate(self._items)])

    def _shifted(
        self, crowd: Crowd, boxes: Boxes, items: Ints, motions: Floats, waiting: Bools, shifts: Floats
    ) -> Floats:
        """The (n, 4, 4) motions, after each `waiting` copy has tried its shift. Those are (n, 3), from -1 to 1."""
        before, own = crowd.boxes(boxes, motions), np.tile(np.eye(4), (len(items), 1, 1))
        for share in SHARES_TO_TRY:
            trying = waiting.copy()
            for row in np.flatnonzero(trying):
                own[row] = self._shift(int(items[row]), share * shifts[row])
            while trying.any():  # a copy whose shift is taken back may be in the way of another
                after = crowd.boxes(boxes, motions @ crowd.carried(own))
                refused = crowd.with_supports(crowd.clashes(before, after)) & trying
                if not refused.any():
                    break
                own[refused], trying = np.eye(4), trying & ~refused
            waiting = waiting & ~trying
        return motions @ crowd.carried(own)

    def _shift(self, item: int, shift: Floats) -> Floats:
        """(4, 4) on the example. A seat is pulled straight out from its table, and never pushed in."""
        shape, table = self._items[item], self._leeway.table_of[item]
        reach, turn = (PROP_SHIFT, PROP_TURN) if self._support[item] >= 0 else (FLOOR_SHIFT, FLOOR_TURN)
        step = reach * shift[:2] / np.sqrt(2)
        if table >= 0:
            sides = np.vstack([rotation(shape.angle).T, -rotation(shape.angle).T])
            way = sides[1] if shape.has_front else sides[(sides @ (shape.centre - self._items[table].centre)).argmax()]
            step = way * SEAT_SHIFT * abs(shift[0])
        return pose(np.append(shape.centre + step, 0), turn * shift[2]) @ pose(np.append(-shape.centre, 0))


def _size_number(shape: ItemShape) -> int:
    return zlib.crc32(np.floor(SIZE_BINS * np.array([*np.sort(shape.size), shape.height])).astype("<i8").tobytes())

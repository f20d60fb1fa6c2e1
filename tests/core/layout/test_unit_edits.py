import numpy as np
import pytest

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from tools.fixtures.designs import restaurant
from tools.fixtures.layouts import rigid, room

FLOOR, ITEMS = restaurant()
HALL, TABLE = room(15, 14), 1  # its chairs and its pendant are the next five items
UNIT = {(TABLE + part, 1) for part in range(6)}


@pytest.fixture(scope="module")
def planner():
    return Planner(FLOOR, ITEMS, fill=True)


def by_copy(plan):
    return dict(zip(zip(plan.items.tolist(), plan.ordinals.tolist(), strict=True), plan.motions, strict=True))


def changed(before, after):
    return {copy for copy in {*before, *after} if copy not in after or not np.allclose(before[copy], after[copy])}


def test_a_deleted_unit_stays_away_and_nothing_else_moves(planner):
    first = by_copy(planner.plan(Target(HALL)))
    assert changed(first, by_copy(Planner(FLOOR, ITEMS, fill=True).plan(Target(HALL, deleted=frozenset(UNIT))))) == UNIT


def test_a_nudged_table_takes_its_own_unit_along(planner):
    first = by_copy(planner.plan(Target(HALL)))
    motion = rigid(0, 0.3, 0.2) @ first[TABLE, 1]
    second = by_copy(planner.plan(Target(HALL, pinned={(TABLE, 1): motion})))
    assert changed(first, second) == UNIT and all(np.allclose(second[copy], motion) for copy in UNIT - {(TABLE, 1)})


def test_a_unit_that_a_moved_one_stands_in_goes_whole_and_pushes_no_other(planner):
    first = by_copy(planner.plan(Target(HALL)))
    second = by_copy(planner.plan(Target(HALL, pinned=dict.fromkeys(UNIT, first[TABLE, 0]))))
    assert changed(first, second) == set(first) - set(second) == UNIT | {(item, 0) for item, _ in UNIT}

import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit
from tools.fixtures.layouts import dining_set, ell, garden, random_floor, room, tree, wood
from tools.fixtures.plans import places

GARDEN, GARDEN_ITEMS = garden()


def test_a_hall_of_many_dining_sets_keeps_each_whole():
    items = [item for x in range(6) for y in range(5) for item in dining_set(2 + 3 * x, 2.5 + 3 * y, f"{x}{y}")]
    floor = random_floor(np.random.default_rng(0), 380)
    plan = Planner(room(19, 17), items).plan(Target(floor))
    audit = Audit(room(19, 17), items, floor, plan)
    assert not plan.left_out and not audit.faults() and audit.together() == 1


@pytest.mark.parametrize("seed", range(6))
def test_any_lot_gets_one_copy_an_item_and_breaks_no_rule(garden_planner, seed):
    random = np.random.default_rng(seed)
    lot = random_floor(random, random.uniform(600, 2500))
    plan = garden_planner.plan(Target(lot, seed=seed))
    assert plan.items.tolist() == list(range(len(GARDEN_ITEMS))) and not plan.ordinals.any()
    assert not Audit(GARDEN, GARDEN_ITEMS, lot, plan).faults()


def test_a_lot_that_is_too_small_is_packed_without_overlap():
    floor, items = wood(400)
    lot = Floor("Bed", shapely.box(0, 0, 4, 4))
    plan = Planner(floor, items).plan(Target(lot))
    assert 70 < len(plan.items) == 400 - len(plan.left_out) and not Audit(floor, items, lot, plan).faults()


def test_an_orchard_stays_a_grid_on_a_lot_of_another_shape():
    items = [tree(f"apple {x} {y}", (x, y)) for x in range(4, 40, 4) for y in range(3, 30, 4)]
    trees = places(Planner(GARDEN, items).plan(Target(Floor("L", ell(55, 50)))), items)
    assert len(trees) == len(items) and len(np.unique(trees.round(2))) < 30


def test_an_even_wood_arrives_even():
    floor, items = wood(1000)
    side = (floor.polygon.area / 0.75) ** 0.5
    trees = places(Planner(floor, items).plan(Target(Floor("L", ell(side, side)))), items)
    counts = np.histogram2d(*trees.T, bins=4, range=[(0, side)] * 2)[0]
    assert len(trees) == 1000 and np.allclose(np.sort(counts.ravel())[4:], 1000 / 12, rtol=0.3)

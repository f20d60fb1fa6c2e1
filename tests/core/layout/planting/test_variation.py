import numpy as np
from scipy.spatial import KDTree

from likewise.core.layout.target.target import Target
from tools.fixtures.layouts import garden
from tools.fixtures.plans import places

GARDEN, GARDEN_ITEMS = garden()


def test_a_seed_varies_plants_and_nothing_else(garden_planner):
    plans = [garden_planner.plan(Target(GARDEN, seed=seed)) for seed in (0, 1, 1, 2)]
    assert np.allclose(plans[0].motions, np.eye(4)) and np.array_equal(plans[1].motions, plans[2].motions)
    changed = ~np.isclose(plans[1].motions, plans[3].motions).all((1, 2))
    assert {GARDEN_ITEMS[index].key for index in np.flatnonzero(changed)} == {"oak", "shrub", "poplar"}
    assert KDTree(places(plans[0], GARDEN_ITEMS, "oak")).query(places(plans[1], GARDEN_ITEMS, "oak"))[0].max() < 0.01
    assert not np.allclose(places(plans[0], GARDEN_ITEMS, "oak"), places(plans[1], GARDEN_ITEMS, "oak"))

from dataclasses import replace

import numpy as np
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.layouts import garden, tree, wood
from tools.fixtures.plans import places

GARDEN, GARDEN_ITEMS = garden()


def roles_of(planner):
    """The role of each item."""
    return planner.example.roles.role[planner.example.stacks.of_item].tolist()


def test_furniture_is_all_features(bedroom_planner):
    assert set(roles_of(bedroom_planner)) == {"FEATURE"}


def test_roles_are_guessed_and_can_be_set(garden_planner):
    roles = {"poplar": "ROW", "hedge": "ROW", "oak": "SCATTER", "shrub": "SCATTER"}
    assert roles_of(garden_planner) == [roles.get(item.key, "FEATURE") for item in GARDEN_ITEMS]
    marked = [replace(item, role="FEATURE") if item.key == "oak" else item for item in GARDEN_ITEMS]
    plan = Planner(GARDEN, marked, fill=True).plan(Target(Floor("Lot", shapely.box(0, 0, 60, 45))))
    assert len(places(plan, GARDEN_ITEMS, "oak")) == 20 and len(places(plan, GARDEN_ITEMS, "shrub")) > 60


def test_an_uneven_avenue_is_a_row_and_a_wood_holds_none():
    steps = np.cumsum(np.random.default_rng(0).uniform(2.6, 3.4, 10))
    avenue = [tree(f"lime {i}", (4 + x, 8 + x / 3)) for i, x in enumerate(steps)]
    assert set(roles_of(Planner(GARDEN, avenue))) == {"ROW"} and set(roles_of(Planner(*wood(3000)))) == {"SCATTER"}

from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import outline_of
from tools.fixtures.layouts import bedroom, box_item, ell, garden, terrain, tree, wood
from tools.fixtures.plans import motions

BEDROOM, FURNITURE = bedroom()
GARDEN, GARDEN_ITEMS = garden()


@pytest.mark.parametrize("ceiling", [2.4, 3.6])
def test_a_pendant_stays_fixed_to_another_ceiling(ceiling):
    pendant = box_item("pendant", (2.5, 1.2), (0.4, 0.4), top=3.0, bottom=2.6)
    items = [*FURNITURE, pendant]
    plan = Planner(replace(BEDROOM, ceiling=3.0), items).plan(Target(replace(BEDROOM, ceiling=ceiling)))
    rises = {name: motion[2, 3] for name, motion in motions(plan, items).items()}
    assert rises.pop("pendant") == pytest.approx(ceiling - 3.0)
    assert not any(rises.values())


def test_on_a_slope_trunks_are_upright_with_no_gap_and_as_deep_as_before():
    floor, items = wood(60)
    items = [replace(item, bottom=-0.2) for item in items]
    polygon = ell(45, 40)
    lot = Floor("Hill", polygon, terrain(polygon, lambda x, y: 0.47 * x + 0.5 * np.sin(y)))
    plan = Planner(floor, items).plan(Target(lot))
    assert np.allclose(plan.motions[:, 2, :3], [0, 0, 1])
    for index, motion in zip(plan.items, plan.motions, strict=True):
        lowest = lot.surface.heights(shapely.get_coordinates(outline_of(items[index], motion).segmentize(0.16))).min()
        assert items[index].bottom + motion[2, 3] == pytest.approx(lowest - 0.2, abs=0.02)


def test_what_lay_tilted_with_the_surface_does_so_again():
    floor = replace(GARDEN, surface=terrain(GARDEN.polygon, lambda x, y: 0.3 * x))
    slab = box_item("slab", (10, 10), (2, 2), 3.5, bottom=2.7, up=np.array([-0.3, 0, 1]) / np.hypot(0.3, 1))
    polygon = shapely.box(0, 0, 50, 35)
    lot = Floor("Lot", polygon, terrain(polygon, lambda x, y: 5 - 0.4 * y))
    plan = Planner(floor, [slab, tree("oak", (30, 20), bottom=8.9, top=15)]).plan(Target(lot))
    foot = plan.motions[0] @ [10, 10, 3, 1]
    assert np.allclose(plan.motions[0, :3, :3] @ slab.up, np.array([0, 0.4, 1]) / np.hypot(0.4, 1))
    assert foot[2] == pytest.approx(5 - 0.4 * foot[1]) and np.allclose(plan.motions[1, 2, :3], [0, 0, 1])

"""Water and steep slopes on a target."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.geometry.transforms import transformed
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor, Water
from tools.fixtures.layouts import box_item, terrain, wood

SQUARE = shapely.box(0, 0, 40, 40)


def cliff(x, y):
    """Level, but for a slope of 56 degrees across the middle."""
    return 1.5 * np.clip(x - 16, 0, 8)


def feet(floor, items, target, fill=False):
    plan = Planner(floor, items, fill=fill).plan(Target(target))
    starts = [np.array([*items[item].centre, items[item].bottom]) for item in plan.items]
    return np.array([transformed(motion, start) for motion, start in zip(plan.motions, starts, strict=True)])


@pytest.mark.parametrize("fill", [False, True])
def test_no_tree_stands_in_the_sea_or_on_a_cliff(fill):
    floor, items = wood(40)
    island = terrain(SQUARE, lambda x, y: 3 - 0.012 * ((x - 20) ** 2 + (y - 20) ** 2))
    found = feet(floor, items, Floor("Island", SQUARE, island, waters=(Water(SQUARE.buffer(9), 0.0),)), fill)
    assert len(found) >= 40 and found[:, 2].min() > -0.05
    found = feet(floor, items, Floor("Cliff", SQUARE, terrain(SQUARE, cliff)), fill)
    assert len(found) >= 40 and not (np.abs(found[:, 0] - 20) < 3).any()


def test_what_stood_on_a_steep_slope_may_do_so_again():
    floor, items = wood(40)
    hillside = replace(floor, surface=terrain(floor.polygon, lambda x, y: 1.4 * x))
    items = [replace(item, bottom=1.4 * item.centre[0], top=1.4 * item.centre[0] + 6) for item in items]
    found = feet(hillside, items, Floor("Cliff", SQUARE, terrain(SQUARE, cliff)))
    assert (np.abs(found[:, 0] - 20) < 3).any()


def test_stepping_stones_take_the_angle_of_a_slope():
    items = [box_item(f"slab {number}", (20, 5 + 1.3 * number), (0.9, 0.9), 0.04) for number in range(8)]
    polygon = shapely.box(0, 0, 46, 35)
    plan = Planner(Floor("Lawn", SQUARE), items).plan(
        Target(Floor("Slope", polygon, terrain(polygon, lambda x, y: x / 4)))
    )
    assert len(plan.items) == 8
    for item, motion in zip(plan.items, plan.motions, strict=True):
        corners = np.array([(*items[item].centre + corner, 0) for corner in ((0.45, 0.45), (-0.45, 0.45), (0, -0.45))])
        x, _, z = transformed(motion, corners).T
        assert np.allclose(z, x / 4, atol=1e-3)

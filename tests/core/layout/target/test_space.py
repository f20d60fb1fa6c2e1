from dataclasses import dataclass

import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.layouts import bedroom, box_item, garden, room, window
from tools.fixtures.plans import footprints, motions, places

BEDROOM, FURNITURE = bedroom()
INDEX = {item.name: index for index, item in enumerate(FURNITURE)}
GARDEN, GARDEN_ITEMS = garden()


@dataclass(frozen=True)
class Pond:
    """Zone 1 is a pond, which arrives on the target larger than `forward` would have it."""

    def forward(self, points):
        return points * 1.5

    def on_example(self, points):
        return (np.hypot(*(points - (20, 15)).T) < 5).astype(int)

    def on_target(self, points):
        return (np.hypot(*(points - (30, 22)).T) < 12).astype(int)


def test_nothing_tall_covers_a_window_and_nothing_backs_on_an_open_side(bedroom_planner):
    open_side = shapely.LineString([(0, 5), (7, 5)])
    floor = room(7, 5, windows=(window((0, 1), (0, 4)),), open_sides=open_side)
    plan = bedroom_planner.plan(Target(floor))
    placed, glass = footprints(plan, FURNITURE), shapely.LineString(floor.windows[0].ends)
    assert not plan.left_out and min(placed[name].distance(glass) for name in ("wardrobe", "picture")) > 0.1
    for name in ("bed", "wardrobe", "desk", "dresser", "picture"):
        item = FURNITURE[INDEX[name]]
        assert (motions(plan, FURNITURE)[name][:2, :2] @ [-np.sin(item.angle), np.cos(item.angle)])[1] < 0.5


@pytest.mark.parametrize("fill", [False, True])
def test_items_end_in_the_zone_that_they_stood_in(fill):
    items = [*GARDEN_ITEMS, box_item("boat", (20, 15), (2, 1))]
    plan = Planner(GARDEN, items, fill=fill).plan(Target(Floor("Lot", shapely.box(0, 0, 60, 45)), zones=Pond(), seed=3))
    before = Pond().on_example(np.array([items[index].centre for index in plan.items]))
    assert not plan.left_out and np.array_equal(before, Pond().on_target(places(plan, items)))

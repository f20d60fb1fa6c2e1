"""What artists' rooms have, and tidy ones do not."""

import numpy as np
import pytest
import shapely

from likewise.core.layout.furniture.access import Paths, count_closed_off
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from likewise.core.scene.item import boxes_of
from tools.fixtures.audit import outline_of
from tools.fixtures.layouts import box_item, ell, room, terrain
from tools.fixtures.plans import motions


def test_a_groove_under_one_corner_does_not_lift_an_item():
    outline = shapely.box(0, 0, 6, 5)
    floor = Floor("Room", outline, terrain(outline, lambda x, y: np.where(np.abs(x - 2) < 0.25, -0.08, 0.0)))
    items = [box_item("bench", (3, 2.5), (2, 0.5), 0.5, bottom=0.05)]
    assert motions(Planner(floor, items).plan(Target(room(8, 6))), items)["bench"][2, 3] == pytest.approx(0)


def test_a_radiator_whose_end_touches_a_wall_keeps_its_long_side_to_one():
    example = Planner(room(5, 4), [box_item("radiator", (4.5, 3.75), (1.0, 0.1), 0.7, bottom=0.1)]).example
    assert example.contact.against[0] and example.contact.side[0] == pytest.approx(1j)


def test_a_radiator_that_is_half_sunk_into_a_wall_keeps_its_long_side_to_one():
    radiator = box_item("radiator", (2, 4.02), (0.19, 0.56), 0.9, degrees=90, bottom=0.3)
    assert Planner(room(5, 4), [radiator]).example.contact.side[0] == pytest.approx(1j)


def test_a_chest_whose_end_touches_a_wall_has_its_back_to_the_other():
    contact = Planner(room(5, 4), [box_item("chest", (4.2, 3.4), (1.54, 0.6), 1.2)]).example.contact
    assert contact.against[0] and contact.side[0] == pytest.approx(1j)


@pytest.mark.parametrize("width", [3.4, 5])
def test_a_sunk_counter_that_ran_from_wall_to_wall_keeps_one_of_its_corners(width):
    items = [box_item("counter", (1.15, 2.91), (2.28, 0.58), 0.9), box_item("table", (1.15, 1), (1.2, 0.8), 0.75)]
    counter = outline_of(items[0], motions(Planner(room(2.3, 3), items).plan(Target(room(width, 4))), items)["counter"])
    assert counter.distance(shapely.MultiPoint([(0, 0), (width, 0), (width, 4), (0, 4)])) < 0.03


def test_a_bed_does_not_close_off_a_wing():
    items = [box_item("bed", (2.4, 3), (1.6, 2.0), 0.9)]
    target = Floor("Target", ell(8, 4.6))
    bed = outline_of(items[0], motions(Planner(room(4.8, 4), items).plan(Target(target)), items)["bed"])
    parts = shapely.get_parts(target.polygon.difference(bed).buffer(-0.25))
    assert (shapely.area(parts) > 1).sum() == 1


def test_parts_of_a_floor_that_are_closed_off_are_counted():
    paths = Paths(room(8, 2.3), boxes_of([]))
    across, at_end = (boxes_of([box_item("bed", (x, 1.3), (1.6, 2.0))]) for x in (4, 7.2))
    assert [count_closed_off(paths.between(boxes)) for boxes in (across, at_end)] == [1, 0]

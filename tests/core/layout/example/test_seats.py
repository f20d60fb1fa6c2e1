from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import outline_of
from tools.fixtures.layouts import box_item, dining_set, ell, room
from tools.fixtures.plans import motions


def placed(floor, items, target, **options):
    """The outline of each item on the target, by name."""
    by_name = motions(Planner(floor, items, **options).plan(Target(target)), items)
    return {item.name: outline_of(item, by_name[item.name]) for item in items if item.name in by_name}


def growth(items, outlines, first, second):
    before = {item.name: outline_of(item) for item in items}
    return outlines[first].distance(outlines[second]) - before[first].distance(before[second])


@pytest.mark.parametrize("gap", [-0.2, 0.1, 0.6])
def test_chairs_that_have_lost_their_axes_stay_at_their_table(gap):
    spots = [(x, y * (0.72 + gap)) for x in (-0.6, 0, 0.6) for y in (-1, 1)]
    chairs = [box_item(f"chair{i}", (3 + x, 2.8 + y), (0.44, 0.44), 0.9) for i, (x, y) in enumerate(spots)]
    items = [box_item("table", (3, 2.8), (2, 1), 0.75), *(replace(chair, key="chair") for chair in chairs)]
    outlines = placed(room(9, 5.6), items, Floor("Target", ell(12, 8)))
    assert max(growth(items, outlines, chair.name, "table") for chair in chairs) < 0.01


@pytest.mark.parametrize(
    ("columns", "rows"), [([1.6, 4.6], [1.5, 4.2, 7.9]), ([1.6, 4.4, 8.5, 11.3], [1.4, 4, 7.5, 10.1])]
)
def test_many_tables_keep_their_chairs_and_their_lines(columns, rows):
    sets = [dining_set(x + 1, y + 1, f"{x}-{y}-") for x in columns for y in rows]
    items = [replace(item, angle=0.0) for members in sets for item in members]
    width, depth = columns[-1] + 3.5, rows[-1] + 3
    outlines = placed(room(width, depth), items, Floor("Target", ell(1.4 * width, 1.25 * depth)))
    assert max(growth(items, outlines, table.name, chair.name) for table, *chairs in sets for chair in chairs) < 0.01
    centres = np.array([outlines[table.name].centroid.coords[0] for table, *_ in sets])
    lines = (np.diff(np.sort(centres, axis=0), axis=0) > 0.08).sum() + 2
    assert lines <= 1.5 * (len(columns) + len(rows))


def test_a_chair_belongs_to_the_desk_that_it_faces():
    chair = box_item("chair", (3, 3), (0.44, 0.44), 0.9, has_front=True)
    desks = [box_item("desk ahead", (3, 2.1), (1.4, 0.7), 0.75), box_item("desk behind", (3, 3.7), (1.4, 0.7), 0.75)]
    example = Planner(room(6, 6), [chair, *desks]).example
    assert example.roles.table_of[example.stacks.of_item[0]] == example.stacks.of_item[1]


def test_a_nightstand_stays_by_its_bed():
    items = [box_item("bed", (3, 5), (2, 2), 1.0), box_item("nightstand", (4.7, 5.78), (0.6, 0.44), 0.6)]
    assert growth(items, placed(room(7, 6), items, room(10, 7)), "bed", "nightstand") < 0.01


def test_fill_leaves_a_ring_of_stones_round_its_fire():
    spots = [(0.7 + 0.03 * i) * np.exp(1j * i * 1.05) for i in range(6)]
    stones = [box_item(f"stone {i}", (7 + z.real, 12 + z.imag), (0.8, 0.8), 0.6, 23 * i) for i, z in enumerate(spots)]
    items = [box_item("fire", (7, 12), (0.6, 0.6), 0.3), *stones]
    lot, target = Floor("Lot", shapely.box(0, 0, 20, 20)), Floor("Target", shapely.box(0, 0, 40, 30))
    planner = Planner(lot, items, fill=True)
    assert planner.groups == [list(range(7))] and not planner.example.roles.planted.any()
    outlines = placed(lot, items, target, fill=True)
    assert max(growth(items, outlines, "fire", stone.name) for stone in stones) < 0.01


def test_an_item_as_wide_as_the_room_takes_nothing_with_it():
    roof = box_item("roof", (3, 2.5), (9, 8), 3.5, bottom=0.9)
    items = [roof, *dining_set(3, 2.5), box_item("picture", (3, 4.98), (0.8, 0.04), 2.0, bottom=1.4)]
    assert set(placed(room(6, 5), items, room(7, 6))) == {item.name for item in items[1:]}


def test_nothing_rests_in_the_hollow_of_an_l():
    desk = box_item("desk", (2, 2), (2, 2), 0.75, footprint=shapely.box(-1, -1, 1, 1) - shapely.box(-0.4, -0.4, 1, 1))
    over, beside = (box_item("box", at, (0.2, 0.2), 0.95, bottom=0.75) for at in ((1.3, 1.3), (2.5, 2.5)))
    assert Planner(room(6, 6), [desk, over, beside]).example.stacks.support.tolist() == [-1, 0, -1]


def test_on_a_larger_floor_a_cupboard_with_no_free_wall_stands_free():
    items = [box_item(f"{name}", (x, 3.7), (2.4, 0.6), 2.0) for name, x in (("wardrobe", 1.3), ("cupboard", 5.6))]
    target = Floor(
        "Target", shapely.box(0, 0, 7, 7), open_sides=shapely.LineString([(2.6, 7), (7, 7), (7, 0), (0, 0), (0, 7)])
    )
    assert set(placed(room(7, 4), items, target)) == {"wardrobe", "cupboard"}

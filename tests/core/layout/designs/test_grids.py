from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from likewise.core.errors import LikewiseError
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit
from tools.fixtures.designs import classroom, outlines, restaurant, set_down, table_for_four, ward
from tools.fixtures.layouts import bedroom, box_item, dining_set, ell, random_floor, room, tree
from tools.fixtures.plans import places

RESTAURANT, TABLES = restaurant()


def lines_of(values):
    """The distinct places among some, in order."""
    values = np.sort(values)
    return values[np.diff(values, prepend=-np.inf) > 0.01]


def turns_of(plan, items, key):
    rows = [row for row, index in enumerate(plan.items) if items[index].key == key]
    return np.exp(1j * np.array([items[i].angle for i in plan.items[rows]])) * (plan.motions[rows, :2, 0] @ [1, 1j])


@pytest.mark.parametrize("seed", range(10))
def test_tables_set_out_by_hand_fill_any_hall_whole_and_straight(seed):
    random = np.random.default_rng(seed)
    floor, items = restaurant(random)
    hall = random_floor(random, random.uniform(170, 300))
    plan = Planner(floor, items, fill=True).plan(Target(hall))
    tables, turns = places(plan, items, "table"), turns_of(plan, items, "table")
    assert (
        len(tables) > 0.6 * 6 * hall.polygon.area / floor.polygon.area and not Audit(floor, items, hall, plan).faults()
    )
    assert np.allclose(KDTree(tables).query(places(plan, items, "pendant"))[0], 0, atol=1e-6)
    assert np.allclose(KDTree(places(plan, items, "chair")).query(tables, 4)[0], 0.66)
    assert len(places(plan, items, "chair")) == 4 * len(tables) and len(places(plan, items, "bar")) == 1
    assert np.allclose(turns**4, turns[0] ** 4)
    square = (tables @ [1, 1j]) / turns[0]
    assert all(np.diff(lines_of(values)).min() > 2.55 for values in (square.real, square.imag))
    assert len({*zip(plan.items, plan.ordinals, strict=True)}) == len(plan.items) and not plan.left_out


def test_without_fill_desks_keep_their_count_their_lines_and_their_wider_aisle():
    floor, items = classroom()
    plan = Planner(floor, items).plan(Target(Floor("L", ell(19, 20))))
    desks = places(plan, items, "desk")
    steps = sorted((np.diff(lines_of(values)).round(2).tolist() for values in desks.T), key=len)
    assert len(desks) == 20 and steps[0] == [1.5] * 3 and sorted(steps[1]) == [1.5, 1.5, 1.5, 2.3]
    assert np.allclose(turns_of(plan, items, "desk"), -turns_of(plan, items, "board"))


def test_with_fill_the_wider_aisle_is_there_once_and_the_front_stays_free():
    floor, items = classroom()
    plan = Planner(floor, items, fill=True).plan(Target(room(15, 14)))
    desks, board = places(plan, items, "desk"), places(plan, items, "board")[0]
    assert len(desks) > 50 and np.sum(np.diff(lines_of(desks[:, 0])) > 2) == 1
    assert board[1] - desks[:, 1].max() == pytest.approx(8.77 - 6.3, abs=0.05)


def test_a_grid_skips_a_column_and_an_obstacle():
    hall = Floor("Hall", shapely.box(0, 0, 17, 16) - shapely.box(8, 4, 8.4, 4.4), doors=RESTAURANT.doors)
    piano = box_item("piano", (12, 8), (1.6, 2.2), 1.0)
    plan = Planner(RESTAURANT, TABLES, fill=True).plan(Target(hall, obstacles=(piano,)))
    assert not Audit(RESTAURANT, TABLES, hall, plan).faults() and len(places(plan, TABLES, "table")) > 20
    assert not shapely.intersects(outlines(plan, TABLES, "chair"), shapely.box(11.2, 6.9, 12.8, 9.1)).any()


def test_shelves_back_to_back_stay_so():
    pairs = [(2 * row + 1.2 + 0.35 * side, 180 * side) for row in range(2) for side in range(2)]
    items = [
        box_item(f"shelf {x} {y}", (1.5 + 0.9 * x, y), (0.9, 0.35), 2, turn) for x in range(4) for y, turn in pairs
    ]
    shelves = places(Planner(room(5.7, 4.8), items, fill=True).plan(Target(room(11, 9.3))), items)
    steps = np.diff(lines_of(shelves[:, 1]))
    assert len(shelves) > 60 and np.allclose(steps, np.resize([0.35, 1.65], len(steps))) and len(steps) % 2


def test_a_staggered_grid_stays_staggered():
    spots = [(2 + 3 * column + 1.5 * (row % 2), 2 + 2.6 * row) for row in range(3) for column in range(3 - row % 2)]
    items = [item for spot in spots for item in set_down(table_for_four(), *spot)]
    tables = places(Planner(room(10, 9.2), items, fill=True).plan(Target(room(19, 17))), items, "table")
    assert len(tables) > 24 and np.allclose(KDTree(tables).query(tables, 2)[0][:, 1], 3, atol=0.01)


def test_two_kinds_of_unit_each_keep_their_part_of_the_room():
    small = [box_item("bistro", (0, 0), (0.6, 0.6), 0.75), box_item("stool", (0, 0.55), (0.4, 0.4), 0.8)]
    items = [item for x in (1.8, 3.3) for y in (1.8, 4, 6.2) for item in set_down(small, x, y)]
    items += [item for x in (5.8, 8.5) for y in (1.9, 4.6) for item in set_down(table_for_four(), x, y)]
    plan = Planner(room(10.3, 7.8), items, fill=True).plan(Target(room(18, 13)))
    small, large = places(plan, items, "bistro"), places(plan, items, "table")
    assert len(small) >= 15 and len(large) >= 9 and small[:, 0].max() < large[:, 0].min()


def test_each_wing_of_an_angled_room_has_its_own_direction():
    turn = np.exp(-0.6j)
    ring = np.array([0, 12, 12 + 12 * turn, 12 + (12 + 9j) * turn, 12 + 9j * turn, 12 + 9j, 9j])
    hall = Floor("Wings", shapely.Polygon(np.column_stack([ring.real, ring.imag])), doors=RESTAURANT.doors)
    plan = Planner(RESTAURANT, TABLES, fill=True).plan(Target(hall))
    turns = turns_of(plan, TABLES, "table") ** 4
    assert min(np.isclose(turns, 1).sum(), np.isclose(turns, turn**4).sum()) >= 6
    assert not Audit(RESTAURANT, TABLES, hall, plan).faults()


def test_ceiling_lights_are_a_grid_of_their_own():
    lights = [box_item(f"light {x} {y}", (x, y), (0.12, 0.12), 2.6, bottom=2.55) for x in (1, 3, 5) for y in (1, 3)]
    items = [box_item("sofa", (3, 3.54), (2, 0.9)), *lights]
    filled, spread = (
        places(Planner(room(6, 4), items, fill=fill).plan(Target(room(12, 6))), items, "light")
        for fill in (True, False)
    )
    assert len(filled) == 18 and np.allclose(lines_of(filled[:, 0]), np.arange(1, 12, 2))
    assert len(spread) == 6 and np.ptp(spread[:, 0]) > 6 and len(lines_of(spread[:, 1])) == 2


def test_beds_fill_both_walls_with_their_lockers_and_lamps():
    floor, items = ward()
    plan = Planner(floor, items, fill=True).plan(Target(room(18, 7)))
    beds = places(plan, items, "bed")
    assert len(beds) == len(places(plan, items, "locker")) == len(places(plan, items, "lamp")) >= 12
    assert np.allclose(lines_of(beds[:, 1]), [1.07, 5.93]) and not Audit(floor, items, room(18, 7), plan).faults()
    assert np.allclose(KDTree(beds).query(places(plan, items, "lamp"))[0], 1)


@pytest.mark.parametrize("count", [1, 4, 13, 24])
@pytest.mark.parametrize("fill", [False, True])
def test_a_count_is_met(count, fill):
    plan = Planner(RESTAURANT, TABLES, fill=fill).plan(Target(room(18, 17), count=count))
    assert len(places(plan, TABLES, "table")) == count == len(places(plan, TABLES, "chair")) / 4 and not plan.notes
    assert {reason for _, reason in plan.left_out} <= {f"the count is {count}"}


def test_a_count_that_does_not_fit_is_noted_and_a_vast_one_refused():
    planner = Planner(RESTAURANT, TABLES)
    assert "of the 40 like 'table" in planner.plan(Target(RESTAURANT, count=40)).notes[0]
    assert len(places(planner.plan(Target(room(9000, 9000), count=24)), TABLES, "table")) == 24
    with pytest.raises(LikewiseError, match="Ask for fewer"):
        planner.plan(Target(room(9000, 9000), count=100_000))


def test_a_count_without_a_grid_is_noted(bedroom_planner):
    assert "no grid or row" in bedroom_planner.plan(Target(room(6, 5), count=3)).notes[0]


def test_the_same_floor_keeps_every_unit_as_it_was_placed():
    floor, items = restaurant(np.random.default_rng(0))
    plan = Planner(floor, items, fill=True).plan(Target(floor))
    assert len(plan.items) == len(items) and np.allclose(plan.motions, np.eye(4))


def test_a_preview_and_an_alternative_are_grids_too():
    planner = Planner(RESTAURANT, TABLES, fill=True)
    plans = [planner.plan(Target(room(14, 13), alternative=number), quick=not number) for number in (0, 1)]
    assert all(len(places(plan, TABLES, "table")) >= 12 for plan in plans)
    assert np.abs(places(plans[0], TABLES, "bar") - places(plans[1], TABLES, "bar")).max() > 1


def test_an_orchard_at_an_angle_goes_on_at_that_angle():
    spots = [20 + 15j + 4 * np.exp(0.4j) * complex(x, y) for x in range(-3, 4) for y in range(-2, 3)]
    items = [tree(f"apple {spot}", (spot.real, spot.imag)) for spot in spots]
    lot = Floor("Lot", shapely.box(0, 0, 80, 60))
    trees = places(Planner(Floor("Orchard", shapely.box(0, 0, 40, 30)), items, fill=True).plan(Target(lot)), items)
    assert len(trees) > 100 and np.allclose(np.diff(lines_of(((trees @ [1, 1j]) / np.exp(0.4j)).real)), 4)


PENDANTS = [box_item(f"pendant {x}", (x, 2.5), (0.2, 0.2), 2.5, bottom=1.7) for x in (2.5, 3, 3.5)]
ARMCHAIRS = [box_item(f"armchair {x} {y}", (x, y), (0.8, 0.8), 0.8, 180 * (y < 2)) for x in (2, 4) for y in (1.2, 3.8)]
PLANTS = [box_item(f"plant {x} {y}", (x, y), (0.5, 0.5), 1.2) for x in (0.5, 5.5) for y in (1.1, 4.5)]


@pytest.mark.parametrize(
    "items",
    [bedroom()[1], dining_set(3, 2.5) + PENDANTS, [box_item("table", (3, 2.5), (1, 0.8), 0.4), *ARMCHAIRS], PLANTS],
)
def test_pairs_and_fours_of_ordinary_furniture_follow_no_rule(items):
    design = Planner(room(6, 5), items, fill=True).design
    assert not design.grids and not design.runs


@pytest.mark.parametrize(("role", "lines"), [("FEATURE", None), ("ROW", 2), ("GRID", 5)])
def test_a_role_drops_or_changes_a_grid(role, lines):
    items = [replace(item, role=role) if item.key == "table" else item for item in TABLES]
    plan = Planner(RESTAURANT, items, fill=True).plan(Target(room(17, 16)))
    tables = places(plan, items, "table")
    assert len(places(plan, items, "pendant")) == len(tables)
    assert len(tables) == 6 if lines is None else min(len(lines_of(values)) for values in tables.T) == lines


def test_a_row_that_is_marked_grid_gains_lines():
    floor, items = restaurant(rows=1)
    items = [replace(item, role="GRID") if item.key == "table" else item for item in items]
    assert len(lines_of(places(Planner(floor, items, fill=True).plan(Target(room(17, 12))), items, "table")[:, 1])) > 2

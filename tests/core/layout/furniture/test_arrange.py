import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit, moved
from tools.fixtures.layouts import bedroom, box_item, random_floor, room, window
from tools.fixtures.plans import motions

BEDROOM, FURNITURE = bedroom()


@pytest.mark.parametrize("seed", range(12))
def test_any_roomy_floor_gets_everything_and_breaks_no_rule(bedroom_planner, seed):
    random = np.random.default_rng(seed)
    floor = random_floor(random, random.uniform(20, 40))
    plan = bedroom_planner.plan(Target(floor))
    audit, by_name = Audit(BEDROOM, FURNITURE, floor, plan), motions(plan, FURNITURE)
    assert not plan.left_out and not audit.faults() and not any("path" in note for note in plan.notes)
    assert audit.together() == 1 and audit.likeness() > 0.5
    assert np.allclose(np.linalg.det(plan.motions), 1)
    assert np.allclose(by_name["book"], by_name["desk"]) and np.allclose(by_name["lamp"], by_name["nightstand left"])


def test_a_small_room_keeps_the_bed_and_says_what_went(bedroom_planner):
    floor = room(2.3, 2.9)
    plan = bedroom_planner.plan(Target(floor))
    assert "bed" in motions(plan, FURNITURE) and not Audit(BEDROOM, FURNITURE, floor, plan).faults()
    assert sorted([*plan.items, *dict(plan.left_out)]) == list(range(len(FURNITURE)))
    assert plan.left_out and all(reason for _, reason in plan.left_out) and plan.difficulty > 1


def test_a_sofa_still_faces_its_television():
    items = [box_item("sofa", (3, 3.54), (2.2, 0.9)), box_item("television", (3, 0.21), (1.2, 0.4), 1.1, 180)]
    by_name = motions(Planner(room(5, 4), items).plan(Target(room(8, 3.6))), items)
    way = moved(items[1].centre, by_name["television"]) - moved(items[0].centre, by_name["sofa"])
    assert by_name["sofa"][:2, :2] @ [0, -1] @ way > 0.98 * np.hypot(*way)


def test_a_kitchen_run_bends_before_it_loses_a_unit():
    items = [box_item(f"unit {i}", (0.3 + 0.6 * i, 2.7), (0.6, 0.6), 0.9) for i in range(8)]
    floor = room(3.3, 3.3)
    plan = Planner(room(5, 3), items).plan(Target(floor))
    audit = Audit(room(5, 3), items, floor, plan)
    assert not plan.left_out and not audit.faults() and audit.together() > 0.8 and "Rearranged" in plan.notes[0]


def test_a_mirrored_layout_keeps_a_corner_sofa_clear_of_its_table():
    shape = shapely.box(-1.3, -1, 1.3, 1).difference(shapely.box(-0.4, -1, 1.3, 0.1))
    items = [box_item("sofa", (3, 2.99), (2.6, 2), footprint=shape), box_item("table", (3.4, 2.4), (1, 0.6), 0.4)]
    floor = room(6, 4.5)
    plan = Planner(room(5, 4), items).plan(Target(floor, alignment=Alignment(0.0, True)))
    assert plan.alignment.mirrored and not plan.left_out and not Audit(room(5, 4), items, floor, plan).faults()


def test_what_no_wall_can_take_stands_free_with_a_note():
    items = [box_item("wardrobe", (2.5, 3.7), (1.6, 0.6), 2.1)]
    corners = [(0, 0), (5, 0), (5, 5), (0, 5), (0, 0)]
    floor = Floor("Conservatory", shapely.Polygon(corners), windows=tuple(map(window, corners, corners[1:])))
    plan = Planner(room(5, 4), items).plan(Target(floor))
    assert len(plan.items) == 1 and "stands free" in plan.notes[0]

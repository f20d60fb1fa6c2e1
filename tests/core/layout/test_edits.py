import numpy as np

from likewise.core.layout.target.target import Target
from tools.fixtures.audit import outline_of
from tools.fixtures.layouts import bedroom, garden, rigid, room
from tools.fixtures.plans import footprints, motions

BEDROOM, FURNITURE = bedroom()
INDEX = {item.name: index for index, item in enumerate(FURNITURE)}
GARDEN, GARDEN_ITEMS = garden()


def test_edits_leave_the_rest_where_it_was(bedroom_planner):
    floor = room(6, 4.5)
    first = motions(bedroom_planner.plan(Target(floor)), FURNITURE)
    nudged = {(INDEX["chair"], 0): first["chair"] @ rigid(0, 0.05, 0.1)}
    plan = bedroom_planner.plan(Target(floor, pinned=nudged, deleted=frozenset({(INDEX["nightstand left"], 0)})))
    assert set(first) - set(motions(plan, FURNITURE)) == {"chair", "nightstand left", "lamp"}
    assert all(np.allclose(motion, first[name]) for name, motion in motions(plan, FURNITURE).items())
    assert plan.left_out == ((INDEX["lamp"], "it goes with 'nightstand left', which was deleted"),)


def test_a_moved_desk_takes_its_items_along_and_others_make_way(bedroom_planner):
    motion = rigid(0, 2.6, 0.31) @ rigid(-np.pi / 2, 0, 0) @ rigid(0, -4.69, -1.2)
    plan = bedroom_planner.plan(Target(BEDROOM, pinned={(INDEX["desk"], 0): motion}))
    by_name = motions(plan, FURNITURE)
    assert "desk" not in by_name and np.allclose(by_name["book"], motion) and np.allclose(by_name["chair"], motion)
    assert footprints(plan, FURNITURE)["dresser"].intersection(outline_of(FURNITURE[INDEX["desk"]], motion)).area < 1e-3
    assert np.allclose(by_name["bed"], np.eye(4))


def test_a_moved_tree_displaces_only_the_one_it_lands_on(garden_planner):
    first, second = [index for index, item in enumerate(GARDEN_ITEMS) if item.key == "oak"][:2]
    motion = np.eye(4)
    motion[:2, 3] = GARDEN_ITEMS[second].centre - GARDEN_ITEMS[first].centre
    plan = garden_planner.plan(Target(GARDEN, pinned={(first, 0): motion}))
    assert first not in plan.items and plan.items[~np.isclose(plan.motions, np.eye(4)).all((1, 2))].tolist() == [second]

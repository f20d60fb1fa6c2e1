from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from tools.fixtures.designs import hotel_room, outlines
from tools.fixtures.layouts import door, room, window
from tools.fixtures.plans import places

HOTEL, ITEMS = hotel_room()
SUITE = room(7, 5, windows=(window((0.8, 5), (3, 5)), window((4.6, 5), (5.6, 5))))


def test_with_fill_every_window_is_dressed_to_its_own_width():
    plan = Planner(HOTEL, ITEMS, fill=True).plan(Target(SUITE))
    assert np.allclose(np.sort(places(plan, ITEMS, "curtain")[:, 0]), [0.72, 3.08, 4.52, 5.68])
    assert np.allclose(np.sort(places(plan, ITEMS, "radiator")[:, 0]), [1.9, 5.1])
    assert np.allclose(np.sort(shapely.bounds(outlines(plan, ITEMS, "rail"))[:, ::2].ravel()), [0.5, 3.3, 4.3, 5.9])


def test_without_fill_one_window_is():
    plan = Planner(HOTEL, ITEMS).plan(Target(SUITE))
    assert plan.items.tolist() == list(range(len(ITEMS)))
    assert places(plan, ITEMS, "curtain")[:, 0].mean() == pytest.approx(places(plan, ITEMS, "radiator")[0, 0])


def test_by_a_corner_the_curtain_slides_in_and_the_switch_changes_sides():
    target = replace(room(5, 5, windows=(window((0.1, 5), (1.6, 5)),)), doors=(door((4, 0), (4.9, 0)),))
    plan = Planner(HOTEL, ITEMS).plan(Target(target))
    assert all(target.polygon.covers(each) for key in ("rail", "curtain") for each in outlines(plan, ITEMS, key))
    assert np.allclose(places(plan, ITEMS, "switch"), [3.8, 0.01]) and np.allclose(
        places(plan, ITEMS, "mat"), [4.45, 0.35]
    )


def test_the_same_floor_with_another_window_moves_only_its_set():
    plan = Planner(HOTEL, ITEMS).plan(Target(replace(HOTEL, windows=(window((0, 2), (0, 3.4)),))))
    assert np.allclose(places(plan, ITEMS, "radiator"), [0.06, 2.7]) and np.allclose(plan.motions[0], np.eye(4))


def test_a_floor_without_windows_still_gets_every_item():
    plan = Planner(HOTEL, ITEMS, fill=True).plan(Target(room(5, 6)))
    assert plan.items.tolist() == list(range(len(ITEMS))) and not plan.stretches

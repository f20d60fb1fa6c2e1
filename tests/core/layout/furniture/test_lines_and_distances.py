import numpy as np
import pytest

from likewise.core.geometry.transforms import rotation
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.layouts import box_item, ell, random_floor, room, window
from tools.fixtures.plans import motions, places


def view(plan, items):
    """From the sofa to the television: metres to the side, and ahead."""
    way = places(plan, items, "television")[0] - places(plan, items, "sofa")[0]
    return way @ motions(plan, items)["sofa"][:2, :2] @ rotation(items[0].angle) * [1, -1]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("depth", [4, 6])
def test_a_sofa_keeps_its_distance_in_a_hall_whether_or_not_it_stood_against_a_wall(depth, seed):
    sofa = box_item("sofa", (3, 3.54), (2.2, 0.9), has_front=True)
    items = [sofa, box_item("television", (3, 0.21), (1.4, 0.4), 1.1, 180), box_item("table", (3, 2.4), (1, 0.55), 0.4)]
    plan = Planner(room(5, depth), items).plan(Target(random_floor(np.random.default_rng(seed), 90)))
    aside, ahead = view(plan, items)
    assert abs(aside) < 0.3 and 2.8 < ahead < 4.6


@pytest.mark.parametrize(("size", "least"), [((14, 13), 4), ((11.2, 9.6), 2.5)])
def test_a_wide_sofa_faces_a_far_bench_from_as_far_as_the_floor_allows(size, least):
    items = [
        box_item("sofa", (4, 1.6), (6.2, 2), 1.2, 180, has_front=True),
        box_item("television", (4, 7), (6.6, 2), 1),
    ]
    aside, ahead = view(Planner(room(8, 8), items).plan(Target(Floor("L", ell(*size)))), items)
    assert abs(aside) < 0.3 and ahead > least


def test_what_was_centred_on_a_wall_on_a_window_or_on_the_floor_stays_so():
    floor = room(5, 4, windows=(window((5, 1.4), (5, 2.6)),))
    items = [
        box_item("bed", (2.5, 3.19), (2, 1.6), 0.6),
        box_item("desk", (4.69, 2), (1.2, 0.6), 0.75, -90),
        box_item("pendant", (2.5, 2), (0.5, 0.5), 2.5, bottom=2.1),
    ]
    plan = Planner(floor, items).plan(Target(room(7, 5.4, windows=(window((7, 0.9), (7, 2.1)),))))
    assert np.allclose(places(plan, items), [(3.5, 4.59), (6.69, 1.5), (3.5, 2.7)], atol=0.01)

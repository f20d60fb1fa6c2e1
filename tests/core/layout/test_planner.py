from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.errors import LikewiseError
from likewise.core.geometry.surface import Surface
from likewise.core.layout import planner as planner_module
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import moved
from tools.fixtures.layouts import bedroom, box_item, random_floor, rigid, room
from tools.fixtures.plans import footprints, motions

BEDROOM, FURNITURE = bedroom()


def carried(floor, motion):
    def openings(found):
        return tuple(replace(opening, ends=moved(opening.ends, motion)) for opening in found)

    polygon = shapely.transform(floor.polygon, lambda xy: moved(xy, motion))
    axis = floor.axis + np.arctan2(motion[1, 0], motion[0, 0])
    return replace(floor, polygon=polygon, doors=openings(floor.doors), windows=openings(floor.windows), axis=axis)


def test_the_same_floor_gets_the_same_layout_even_where_it_breaks_a_rule():
    items = [*FURNITURE, box_item("crate", (0.6, 0.3), (0.5, 0.5)), box_item("screen", (4.9, 2.3), (0.5, 0.5), 2.0)]
    motion = rigid(0.7, 5000, -3000)
    plan = Planner(BEDROOM, items).plan(Target(replace(carried(BEDROOM, motion), surface=Surface(3.0))))
    motion[2, 3] = 3
    assert len(plan.items) == len(items) and np.allclose(plan.motions, motion, atol=1e-6) and plan.difficulty == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_result_depends_on_neither_order_nor_place(bedroom_planner, seed):
    random = np.random.default_rng(seed)
    floor, motion = random_floor(random, 24), rigid(random.uniform(0, 6), 5000, 5000)
    shuffled = [replace(FURNITURE[i], centre=FURNITURE[i].centre + 4000) for i in random.permutation(len(FURNITURE))]
    near = footprints(bedroom_planner.plan(Target(floor)), FURNITURE)
    far = footprints(
        Planner(carried(BEDROOM, rigid(0, 4000, 4000)), shuffled).plan(Target(carried(floor, motion))), shuffled
    )
    assert all(shapely.transform(near[n], lambda xy: moved(xy, motion)).hausdorff_distance(far[n]) < 0.01 for n in near)


def test_alternatives_differ_and_come_round_again():
    planner = Planner(BEDROOM, FURNITURE[:2])
    for floor in (room(6, 4.5), BEDROOM):
        beds = [footprints(planner.plan(Target(floor, alternative=n)), FURNITURE)["bed"] for n in range(7)]
        assert beds[0].hausdorff_distance(beds[1]) > 0.5 and beds[1].hausdorff_distance(beds[2]) > 0.5
        assert any(beds[0].equals_exact(bed, 1e-9) for bed in beds[3:])


def test_turning_the_alignment_turns_the_layout(bedroom_planner):
    plan = bedroom_planner.plan(Target(room(6, 6), alignment=Alignment(-np.pi / 2)))
    assert np.allclose(motions(plan, FURNITURE)["bed"][:2, :2], [[0, 1], [-1, 0]], atol=1e-6)


def test_no_items_and_no_room(bedroom_planner):
    assert Planner(BEDROOM, []).plan(Target(room(3, 3))).motions.shape == (0, 4, 4)
    assert len(bedroom_planner.plan(Target(Floor("Tile", shapely.box(0, 0, 0.1, 0.1)))).left_out) == len(FURNITURE)


def test_bad_input_is_refused_by_name(monkeypatch):
    with pytest.raises(LikewiseError, match="ghost"):
        Planner(BEDROOM, [box_item("ghost", (np.nan, 1), (1, 1))])
    monkeypatch.setattr(planner_module, "MOST_ITEMS", 5)
    with pytest.raises(LikewiseError, match="limit is 5"):
        Planner(BEDROOM, FURNITURE)

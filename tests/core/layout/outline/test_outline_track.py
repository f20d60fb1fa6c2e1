import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit, moved
from tools.fixtures.layouts import bedroom, box_item, door, room
from tools.fixtures.plans import footprints, motions

BEDROOM, FURNITURE = bedroom()
INDEX = {item.name: index for index, item in enumerate(FURNITURE)}


def test_a_round_room_has_backs_on_its_wall(bedroom_planner):
    floor = Floor("Round", shapely.Point(0, 0).buffer(3.2), doors=(door((-0.45, -3.17), (0.45, -3.17)),))
    plan = bedroom_planner.plan(Target(floor))
    assert not plan.left_out and all("wall" in fault for fault in Audit(BEDROOM, FURNITURE, floor, plan).faults())
    for name in ("bed", "wardrobe", "desk", "dresser", "nightstand left", "picture"):
        item, motion = FURNITURE[INDEX[name]], motions(plan, FURNITURE)[name]
        back, place = motion[:2, :2] @ [-np.sin(item.angle), np.cos(item.angle)], moved(item.centre, motion)
        assert footprints(plan, FURNITURE)[name].distance(
            floor.polygon.boundary
        ) < 0.03 and back @ place > 0.99 * np.hypot(*place)


@pytest.mark.parametrize("sides", [16, 48, 256])
def test_a_back_with_no_gap_spans_a_curved_wall(sides):
    items = [box_item("bed", (2.5, 3), (1.6, 2))]
    floor = Floor("Round", shapely.Point(0, 0).buffer(2.2, quad_segs=sides // 4))
    plan = Planner(room(5, 4), items).plan(Target(floor))
    assert not plan.notes and 0 <= footprints(plan, items)["bed"].distance(floor.polygon.boundary) < 0.01

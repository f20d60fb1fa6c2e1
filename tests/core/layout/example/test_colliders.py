import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit, outline_of
from tools.fixtures.layouts import box_item, ell, room, wood
from tools.fixtures.plans import places


def test_pedestal_tables_collide_by_their_tops():
    foot = shapely.box(-0.15, -0.15, 0.15, 0.15)
    items = [
        box_item(f"table {x}{y}", (2 * x + 1.5, 2 * y + 1.5), (1, 1), 0.75, base=foot)
        for x in range(4)
        for y in range(3)
    ]
    floor = room(4.8, 4.2)
    assert not Audit(room(9, 7), items, floor, Planner(room(9, 7), items).plan(Target(floor))).faults()


def test_crowns_may_meet_but_trunks_keep_out_of_a_house_and_off_its_drive():
    floor, items = wood(300)
    house = box_item("house", (15, 12), (12, 10), 6, footprint=shapely.transform(ell(12, 10), lambda xy: xy - (6, 5)))
    drive = box_item("drive", (15, 3.5), (3, 7), 0.02)
    lot = Floor("Lot", shapely.box(0, 0, 30, 24))
    plan = Planner(floor, items).plan(Target(lot, obstacles=(house, drive)))
    audit = Audit(floor, items, lot, plan)
    assert not plan.left_out and not audit.faults()
    assert shapely.area(shapely.intersection(audit.after, outline_of(house) | outline_of(drive))).max() < 1e-3
    assert shapely.contains_xy(shapely.box(15, 12, 21, 17), *places(plan, items).T).any()

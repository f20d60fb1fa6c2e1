import numpy as np

from likewise.core.layout.target.target import Target
from tools.fixtures.audit import Audit, outline_of
from tools.fixtures.layouts import bedroom, box_item
from tools.fixtures.plans import footprints, motions

BEDROOM, FURNITURE = bedroom()


def test_an_obstacle_on_the_same_floor_moves_only_what_it_meets(bedroom_planner):
    pillar = box_item("pillar", (2.6, 0.2), (0.4, 0.4), 2.6)
    harmless = (
        box_item("mat", (2.6, 3), (2, 2), 0.0, bottom=-0.01),
        box_item("fan", (2.6, 3), (1, 1), 2.6, bottom=2.3),
    )
    plan = bedroom_planner.plan(Target(BEDROOM, obstacles=(pillar, *harmless)))
    assert {name for name, motion in motions(plan, FURNITURE).items() if not np.allclose(motion, np.eye(4))} == {
        "dresser",
        "rug",
    }
    assert footprints(plan, FURNITURE)["dresser"].intersection(outline_of(pillar)).area < 1e-3


def test_a_pillar_in_the_bed_moves_the_bed_with_its_group(bedroom_planner):
    plan = bedroom_planner.plan(Target(BEDROOM, obstacles=(box_item("pillar", (3.3, 3.2), (0.3, 0.3), 2.6),)))
    audit = Audit(BEDROOM, FURNITURE, BEDROOM, plan)
    assert not plan.left_out and not audit.faults() and audit.together() == 1
    assert not np.allclose(motions(plan, FURNITURE)["bed"], np.eye(4))

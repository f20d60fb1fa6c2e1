import numpy as np
import pytest
import shapely

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit
from tools.fixtures.designs import kitchen, outlines
from tools.fixtures.layouts import box_item, door, room, window
from tools.fixtures.plans import places


def base_units(plan, items):
    return [*outlines(plan, items, "cabinet"), *outlines(plan, items, "oven")]


@pytest.mark.parametrize("legs", [1, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_a_kitchen_takes_the_length_of_any_wall(legs, seed):
    random = np.random.default_rng(seed)
    width, depth = random.uniform(3.9, 7), random.uniform(3.5, 5)
    middle = random.uniform(1.6, width - 1.9)
    glass = window((middle - 0.55, depth), (middle + 0.55, depth))
    floor, items = kitchen(legs)
    plan = Planner(floor, items, fill=True).plan(Target(room(width, depth, windows=(glass,))))
    units = base_units(plan, items)
    whole = shapely.union_all(shapely.buffer(units, 1e-3, join_style="mitre"))
    assert whole.geom_type == "Polygon" and whole.area == pytest.approx(shapely.area(units).sum(), rel=0.01)
    assert whole.bounds[3] == pytest.approx(depth, abs=0.01) and width - 0.6 < np.ptp(whole.bounds[::2]) < width + 0.01
    assert [len(outlines(plan, items, key)) for key in ("oven", "hood", "tap", "worktop")] == [1, 1, 1, 1]
    assert outlines(plan, items, "worktop")[0].hausdorff_distance(whole) < 0.04
    assert abs(places(plan, items, "tap")[0, 0] - middle) < 0.55
    assert np.allclose(places(plan, items, "hood")[0, 0], places(plan, items, "oven")[0, 0])
    hanging = [*outlines(plan, items, "cupboard"), *outlines(plan, items, "hood")]
    assert len(hanging) > 1 and shapely.union_all(hanging).area == pytest.approx(shapely.area(hanging).sum())
    assert shapely.length(shapely.intersection(hanging, shapely.LineString(glass.ends - (0, 0.1)))).max() < 0.01


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_u_without_a_worktop_is_gapless_either_way_round(mirrored):
    floor, items = kitchen(3)
    items = [item for item in items if item.key not in ("worktop", "tap")]
    plan = Planner(floor, items, fill=True).plan(Target(room(5.15, 4), alignment=Alignment(0.0, mirrored)))
    units = base_units(plan, items)
    back_wall = shapely.box(0, 3.4, 5.15, 4)
    assert back_wall.difference(shapely.union_all(units)).area < 1e-3 and len(plan.stretches) == 1
    assert shapely.union_all(units).area == pytest.approx(shapely.area(units).sum())
    assert (places(plan, items, "oven")[0, 0] < 2.5) == mirrored


def test_without_fill_a_kitchen_stays_as_it_is_where_it_fits_and_else_loses_one_cabinet():
    floor, items = kitchen()
    planner = Planner(floor, items)
    roomy, tight = planner.plan(Target(room(5.5, 4))), planner.plan(Target(room(4, 3.2)))
    assert len(roomy.items) == len(items) and not roomy.stretches
    assert len(base_units(tight, items)) == 6 and not tight.ordinals.any()
    assert [each.added for stretches in tight.stretches.values() for each in stretches] == pytest.approx([-0.6])


def test_a_run_of_shelves_leaves_a_gap_for_a_door():
    items = [box_item(f"shelf {x}", (0.5 + x, 3.8), (1, 0.4), 2) for x in range(5)]
    shop = Floor("Shop", shapely.box(0, 0, 9, 5), doors=(door((0.2, 0), (1.1, 0)), door((4.05, 5), (4.95, 5))))
    plan = Planner(room(5, 4), items, fill=True).plan(Target(shop))
    assert len(plan.items) >= 5 and not Audit(room(5, 4), items, shop, plan).faults()


@pytest.mark.parametrize("fill", [False, True])
def test_counters_that_are_sunk_into_two_walls_stay_in_line_against_one(fill):
    items = [box_item(f"counter {x}", (0.15 + 0.6 * x, 2.05), (0.6, 0.6), 0.8, 180) for x in range(5)]
    target = Floor("Target", shapely.box(0, 0, 3.05, 2.6))
    counters = outlines(
        Planner(Floor("Traced", shapely.box(0, 0, 2.9, 2.2)), items, fill=fill).plan(Target(target)), items, "counter"
    )
    assert shapely.union_all(counters).envelope.area == pytest.approx(1.8, abs=0.01) and len(counters) == 5
    assert shapely.intersects(counters, target.polygon.boundary).all()

"""Times the layout solver alone, with no scene to read or write."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor

from ..fixtures.audit import Audit
from ..fixtures.designs import kitchen, restaurant
from ..fixtures.layouts import bedroom, ell, garden, random_floor, room, terrain, wood
from ..fixtures.plans import places
from .report import Report


def run(report: Report, scale: int) -> None:
    _rooms(report, 10 * scale)
    _lots(report, 20 * scale)
    _woods(report, 2000 * scale)
    _designs(report, 10 * scale)
    _map_methods(report)


def _rooms(report: Report, count: int) -> None:
    random, scene = np.random.default_rng(1), bedroom()
    floors = [random_floor(random, random.uniform(17, 34)) for _ in range(count)]
    with report.timed("Study a bedroom of 12 items and plan its first room"):
        planner = Planner(*scene)
        planner.plan(Target(random_floor(random, 25)))
    with report.timed(f"Preview {count} rooms"):
        for floor in floors:
            planner.plan(Target(replace(floor)), quick=True)
    with report.timed(f"Plan {count} rooms"):
        plans = [planner.plan(Target(floor)) for floor in floors]
    clean = [
        not plan.left_out and not Audit(*scene, floor, plan).faults() for floor, plan in zip(floors, plans, strict=True)
    ]
    report.figure("  share with every item placed and no rule broken", float(np.mean(clean)))
    with report.timed("Plan 5 rooms that are far too small"):
        for _ in range(5):
            planner.plan(Target(random_floor(random, 8)))


def _lots(report: Report, count: int) -> None:
    random, scene = np.random.default_rng(2), garden(shrubs=49)
    lots = [random_floor(random, random.uniform(800, 2400)) for _ in range(count)]
    lots = [replace(lot, surface=terrain(lot.polygon, lambda x, y: 0.3 * x + np.sin(y / 3))) for lot in lots]
    with report.timed(f"Plan {count} sloped lots of 100 plants, a shed and a dining set"):
        planner = Planner(*scene)
        placed = sum(len(planner.plan(Target(lot, seed=seed)).items) for seed, lot in enumerate(lots))
    report.figure("  share placed", placed / count / len(scene[1]))


def _woods(report: Report, count: int) -> None:
    for trees in sorted({2000, count}):
        floor, items = wood(trees)
        width = floor.polygon.bounds[2]
        with report.timed(f"Study and plan {trees:,} trees, from a rectangle to an L"):
            plan = Planner(floor, items).plan(Target(Floor("L", ell(1.2 * width, 1.1 * width))))
        report.figure("  share placed", len(plan.items) / trees)
    if count > 2000:
        small, large = list(report.seconds.values())[-2:]
        report.figure(f"  time for {count:,} against 2,000", large / small)
    floor, items = wood(500)
    side = (floor.polygon.area * count / 500 / 0.75) ** 0.5
    with report.timed(f"Fill an L with about {count:,} trees from 500"):
        plan = Planner(floor, items, fill=True).plan(Target(Floor("L", ell(side, side))))
    report.figure("  density against the example's", len(plan.items) / count)


def _designs(report: Report, count: int) -> None:
    random, scene = np.random.default_rng(3), restaurant()
    halls = [random_floor(random, random.uniform(120, 300)) for _ in range(count)]
    with report.timed(f"Fill {count} halls from a restaurant of 6 tables"):
        planner = Planner(*scene, fill=True)
        plans = [planner.plan(Target(hall)) for hall in halls]
    clean = [not Audit(*scene, hall, plan).faults() for hall, plan in zip(halls, plans, strict=True)]
    report.figure("  share with no rule broken", float(np.mean(clean)))
    with report.timed(f"Fill {count} rooms from an L-shaped kitchen"):
        planner = Planner(*kitchen(legs=2), fill=True)
        for width in random.uniform(4, 7, count):
            planner.plan(Target(room(width, 4)))
    for side in sorted({18, round(5.8 * count**0.5)}):
        floor, items = restaurant(random, side, side)
        width = floor.polygon.bounds[2]
        with report.timed(f"Study and plan a banquet of {len(items):,} items, from a rectangle to an L"):
            plan = Planner(floor, items).plan(Target(Floor("L", ell(1.25 * width, 1.2 * width))))
        report.figure("  share placed", len(plan.items) / len(items))


def _map_methods(report: Report) -> None:
    """How evenly each map method spreads an even wood over an L of the same area."""
    floor, items = wood(2000)
    side = (floor.polygon.area / 0.75) ** 0.5
    centres = np.array([item.centre for item in items])
    for method in ("forest", "box"):
        plan = Planner(floor, items, method=method).plan(Target(Floor("L", ell(side, side))))
        arrived = places(plan, items)
        before, after = (KDTree(p).query_ball_point(p, 10, return_length=True).max() for p in (centres, arrived))
        report.figure(f"Most trees within 10 m of one, against the example, guided by the {method}", after / before)

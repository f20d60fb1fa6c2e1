from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from likewise.core.errors import LikewiseError
from likewise.core.layout.planner import Planner
from likewise.core.layout.target import Target
from likewise.core.scene.floor import Floor
from tools.layouts.audit import Audit, moved, outline_of
from tools.layouts.samples import ell, garden, random_floor, terrain, thing, tree, wood

FLOOR, ITEMS = garden()


@pytest.fixture(scope="module")
def planner():
    return Planner(FLOOR, ITEMS)


def places(plan, kind=None, items=ITEMS):
    pairs = zip(plan.items, plan.motions, strict=True)
    return np.array([moved(items[i].centre, motion) for i, motion in pairs if kind in (None, items[i].key)])


def spacings(points):
    return KDTree(points).query(points, 2)[0][:, 1]


def test_roles_are_guessed_and_can_be_set(planner):
    roles = {"poplar": "ROW", "hedge": "ROW", "oak": "SCATTER", "shrub": "SCATTER"}
    assert planner.roles == [roles.get(item.key, "FEATURE") for item in ITEMS]
    told = [replace(item, role="FEATURE") if item.key == "oak" else item for item in ITEMS]
    plan = Planner(FLOOR, told, fill=True).plan(Target(Floor("Lot", shapely.box(0, 0, 60, 45))))
    assert len(places(plan, "oak")) == 20 and len(places(plan, "shrub")) > 60


@pytest.mark.parametrize("seed", range(6))
def test_any_lot_gets_one_copy_an_item_and_breaks_no_rule(planner, seed):
    random = np.random.default_rng(seed)
    lot = random_floor(random, random.uniform(600, 2500))
    plan = planner.plan(Target(lot, seed=seed))
    assert plan.items.tolist() == list(range(len(ITEMS))) and not plan.ordinals.any()
    assert not Audit(FLOOR, ITEMS, lot, plan).faults()


def test_fill_keeps_density_and_spacing_and_features_keep_their_count():
    lot = Floor("Lot", shapely.box(0, 0, 80, 60))
    plan = Planner(FLOOR, ITEMS, fill=True).plan(Target(lot))
    assert len(places(plan, "oak")) + len(places(plan, "shrub")) == pytest.approx(240, rel=0.15)
    assert len(places(plan, "poplar")) >= 17 and np.allclose(spacings(places(plan, "poplar")), 4)
    assert np.allclose(shapely.distance(shapely.points(places(plan, "poplar")), lot.polygon.boundary), 2, atol=0.01)
    assert len(places(plan, "hedge")) > 35 and np.allclose(spacings(places(plan, "hedge")), 1)
    assert len(places(plan, "shed")) == 1 and len(places(plan, "chair")) == 4
    assert len({*zip(plan.items, plan.ordinals, strict=True)}) == len(plan.items) and not plan.left_out
    assert not Audit(FLOOR, ITEMS, lot, plan).faults()


def test_fill_carries_an_orchard_on_as_a_grid():
    items = [tree(f"apple {x} {y}", (x, y)) for x in range(4, 40, 4) for y in range(3, 30, 4)]
    trees = places(Planner(FLOOR, items, fill=True).plan(Target(Floor("L", ell(80, 70)))), items=items)
    assert (
        len(trees) == pytest.approx(len(items) * 3.5, rel=0.25) and np.mean(np.abs(spacings(trees) - 4) < 0.01) > 0.95
    )


def test_fill_has_a_limit():
    with pytest.raises(LikewiseError, match="County"):
        Planner(FLOOR, ITEMS, fill=True).plan(Target(Floor("County", shapely.box(0, 0, 9000, 9000))))


def test_crowns_may_meet_but_trunks_keep_out_of_a_house_and_off_its_drive():
    floor, items = wood(300)
    house = thing("house", (15, 12), (12, 10), 6, footprint=shapely.transform(ell(12, 10), lambda xy: xy - (6, 5)))
    drive = thing("drive", (15, 3.5), (3, 7), 0.02)
    lot = Floor("Lot", shapely.box(0, 0, 30, 24))
    plan = Planner(floor, items).plan(Target(lot, obstacles=(house, drive)))
    audit = Audit(floor, items, lot, plan)
    assert not plan.left_out and not audit.faults()
    assert shapely.area(shapely.intersection(audit.after, outline_of(house) | outline_of(drive))).max() < 1e-3
    assert shapely.contains_xy(shapely.box(15, 12, 21, 17), *places(plan, items=items).T).any()


def test_a_lot_that_is_too_small_is_packed_without_overlap():
    floor, items = wood(400)
    lot = Floor("Bed", shapely.box(0, 0, 4, 4))
    plan = Planner(floor, items).plan(Target(lot))
    assert 70 < len(plan.items) == 400 - len(plan.left_out) and not Audit(floor, items, lot, plan).faults()


def test_a_seed_varies_plants_and_nothing_else(planner):
    plans = [planner.plan(Target(FLOOR, seed=seed)) for seed in (0, 1, 1, 2)]
    assert np.allclose(plans[0].motions, np.eye(4)) and np.array_equal(plans[1].motions, plans[2].motions)
    changed = ~np.isclose(plans[1].motions, plans[3].motions).all((1, 2))
    assert {ITEMS[index].key for index in np.flatnonzero(changed)} == {"oak", "shrub", "poplar"}
    assert KDTree(places(plans[0], "oak")).query(places(plans[1], "oak"))[0].max() < 0.01
    assert not np.allclose(places(plans[0], "oak"), places(plans[1], "oak"))


def test_a_moved_tree_displaces_only_the_one_it_lands_on(planner):
    first, second = [index for index, item in enumerate(ITEMS) if item.key == "oak"][:2]
    motion = np.eye(4)
    motion[:2, 3] = ITEMS[second].centre - ITEMS[first].centre
    plan = planner.plan(Target(FLOOR, pinned={(first, 0): motion}))
    assert first not in plan.items and plan.items[~np.isclose(plan.motions, np.eye(4)).all((1, 2))].tolist() == [second]


def test_on_a_slope_trunks_are_upright_with_no_gap_and_as_deep_as_before():
    floor, items = wood(60)
    items = [replace(item, bottom=-0.2) for item in items]
    polygon = ell(45, 40)
    lot = Floor("Hill", polygon, terrain(polygon, lambda x, y: 0.47 * x + 0.5 * np.sin(y)))
    plan = Planner(floor, items).plan(Target(lot))
    assert np.allclose(plan.motions[:, 2, :3], [0, 0, 1])
    for index, motion in zip(plan.items, plan.motions, strict=True):
        lowest = lot.surface.heights(shapely.get_coordinates(outline_of(items[index], motion).segmentize(0.16))).min()
        assert items[index].bottom + motion[2, 3] == pytest.approx(lowest - 0.2, abs=0.02)


def test_what_lay_tilted_with_the_ground_does_so_again():
    floor = replace(FLOOR, surface=terrain(FLOOR.polygon, lambda x, y: 0.3 * x))
    slab = thing("slab", (10, 10), (2, 2), 3.5, bottom=2.7, up=np.array([-0.3, 0, 1]) / np.hypot(0.3, 1))
    polygon = shapely.box(0, 0, 50, 35)
    lot = Floor("Lot", polygon, terrain(polygon, lambda x, y: 5 - 0.4 * y))
    plan = Planner(floor, [slab, tree("oak", (30, 20), bottom=8.9, top=15)]).plan(Target(lot))
    foot = plan.motions[0] @ [10, 10, 3, 1]
    assert np.allclose(plan.motions[0, :3, :3] @ slab.up, np.array([0, 0.4, 1]) / np.hypot(0.4, 1))
    assert foot[2] == pytest.approx(5 - 0.4 * foot[1]) and np.allclose(plan.motions[1, 2, :3], [0, 0, 1])


class Pond:
    """Zone 1 is a pond, which arrives on the target larger than `forward` would have it."""

    def forward(self, points):
        return points * 1.5

    def on_example(self, points):
        return (np.hypot(*(points - (20, 15)).T) < 5).astype(int)

    def on_target(self, points):
        return (np.hypot(*(points - (30, 22)).T) < 12).astype(int)


@pytest.mark.parametrize("fill", [False, True])
def test_items_end_in_the_zone_that_they_stood_in(fill):
    items = [*ITEMS, thing("boat", (20, 15), (2, 1))]
    plan = Planner(FLOOR, items, fill=fill).plan(Target(Floor("Lot", shapely.box(0, 0, 60, 45)), zones=Pond(), seed=3))
    before = Pond().on_example(np.array([items[index].centre for index in plan.items]))
    assert not plan.left_out and np.array_equal(before, Pond().on_target(places(plan, items=items)))


def test_an_orchard_stays_a_grid_on_a_lot_of_another_shape():
    items = [tree(f"apple {x} {y}", (x, y)) for x in range(4, 40, 4) for y in range(3, 30, 4)]
    trees = places(Planner(FLOOR, items).plan(Target(Floor("L", ell(55, 50)))), items=items)
    assert len(trees) == len(items) and len(np.unique(trees.round(2))) < 30


def test_fill_enlarges_a_small_bed_of_a_vast_park_in_proportion():
    items = [thing(f"leek {x} {y}", (700 + x / 2, 500 + y / 2), (0.2, 0.2), 0.4) for x in range(8) for y in range(8)]
    park, larger = (Floor("Park", shapely.box(0, 0, 2000 * scale, 1500 * scale)) for scale in (1, 2))
    assert len(Planner(park, items, fill=True).plan(Target(larger)).items) == pytest.approx(256, rel=0.3)


def test_an_uneven_avenue_is_a_row_and_a_wood_holds_none():
    steps = np.cumsum(np.random.default_rng(0).uniform(2.6, 3.4, 10))
    avenue = [tree(f"lime {i}", (4 + x, 8 + x / 3)) for i, x in enumerate(steps)]
    assert set(Planner(FLOOR, avenue).roles) == {"ROW"} and set(Planner(*wood(3000)).roles) == {"SCATTER"}


def test_an_even_wood_arrives_even():
    floor, items = wood(1000)
    side = (floor.polygon.area / 0.75) ** 0.5
    trees = places(Planner(floor, items).plan(Target(Floor("L", ell(side, side)))), items=items)
    counts = np.histogram2d(*trees.T, bins=4, range=[(0, side)] * 2)[0]
    assert len(trees) == 1000 and np.allclose(np.sort(counts.ravel())[4:], 1000 / 12, rtol=0.3)

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from likewise.core.errors import LikewiseError
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from tools.fixtures.audit import Audit
from tools.fixtures.layouts import box_item, ell, garden, tree
from tools.fixtures.plans import places

GARDEN, GARDEN_ITEMS = garden()


def spacings(points):
    return KDTree(points).query(points, 2)[0][:, 1]


def test_fill_keeps_density_and_spacing_and_features_keep_their_count():
    lot = Floor("Lot", shapely.box(0, 0, 80, 60))
    plan = Planner(GARDEN, GARDEN_ITEMS, fill=True).plan(Target(lot))
    assert len(places(plan, GARDEN_ITEMS, "oak")) + len(places(plan, GARDEN_ITEMS, "shrub")) == pytest.approx(
        240, rel=0.15
    )
    assert len(places(plan, GARDEN_ITEMS, "poplar")) >= 17 and np.allclose(
        spacings(places(plan, GARDEN_ITEMS, "poplar")), 4
    )
    assert np.allclose(
        shapely.distance(shapely.points(places(plan, GARDEN_ITEMS, "poplar")), lot.polygon.boundary), 2, atol=0.01
    )
    assert len(places(plan, GARDEN_ITEMS, "hedge")) > 35 and np.allclose(
        spacings(places(plan, GARDEN_ITEMS, "hedge")), 1
    )
    assert len(places(plan, GARDEN_ITEMS, "shed")) == 1 and len(places(plan, GARDEN_ITEMS, "chair")) == 4
    assert len({*zip(plan.items, plan.ordinals, strict=True)}) == len(plan.items) and not plan.left_out
    assert not Audit(GARDEN, GARDEN_ITEMS, lot, plan).faults()


def test_fill_carries_an_orchard_on_as_a_grid():
    items = [tree(f"apple {x} {y}", (x, y)) for x in range(4, 40, 4) for y in range(3, 30, 4)]
    trees = places(Planner(GARDEN, items, fill=True).plan(Target(Floor("L", ell(80, 70)))), items)
    assert (
        len(trees) == pytest.approx(len(items) * 3.5, rel=0.25) and np.mean(np.abs(spacings(trees) - 4) < 0.01) > 0.95
    )


def test_fill_has_a_limit():
    with pytest.raises(LikewiseError, match="County"):
        Planner(GARDEN, GARDEN_ITEMS, fill=True).plan(Target(Floor("County", shapely.box(0, 0, 9000, 9000))))


def test_fill_enlarges_a_small_bed_of_a_vast_park_in_proportion():
    items = [box_item(f"leek {x} {y}", (700 + x / 2, 500 + y / 2), (0.2, 0.2), 0.4) for x in range(8) for y in range(8)]
    park, larger = (Floor("Park", shapely.box(0, 0, 2000 * scale, 1500 * scale)) for scale in (1, 2))
    assert len(Planner(park, items, fill=True).plan(Target(larger)).items) == pytest.approx(256, rel=0.3)

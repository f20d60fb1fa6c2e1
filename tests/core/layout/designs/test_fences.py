"""Fences on outlines of any shape: they close, keep to the boundary, and open where the solver says."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from likewise.core.errors import LikewiseError
from likewise.core.geometry.plane import as_xy
from likewise.core.layout.designs.fences import lay_fences
from likewise.core.layout.designs.summary import summarise
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.space import TargetSpace
from likewise.core.layout.target.target import Target
from likewise.core.scene.floor import Floor
from likewise.core.scene.items.fence_finding import find_fences
from tools.fixtures.designs import outlines
from tools.fixtures.fences import DEPTH, WIDTH, bays, corners
from tools.fixtures.layouts import box_item, door, garden, jittered, random_floor, tree

LOT = Floor("Lot", shapely.box(0, 0, WIDTH, DEPTH))
WIDER = Floor("Wider", shapely.box(0, 0, 27, 33))
DISC = shapely.Point(0, 0).buffer(0.5, quad_segs=16)


def along(name, pieces, thickness, top, gap=0.0, **more):
    return [
        box_item(name, as_xy(np.array((a + b) / 2)), (abs(b - a) - gap, thickness), top, np.angle(b - a, True), **more)
        for a, b in pieces
    ]


def fence(points, gate=True):
    pieces = bays(points)
    ends = dict.fromkeys(np.round(end, 6) for piece in pieces for end in piece)
    gates = pieces[-2:-1] if gate else []
    return [
        *(box_item("post", (end.real, end.imag), (0.1, 0.1), 1.25) for end in ends),
        *along("panel", [piece for piece in pieces if piece not in gates], 0.04, 1.1, 0.1),
        *along("gate", gates, 0.05, 0.9, 0.1),
    ]


def planned(items, floor, fill=False, **more):
    return Planner(LOT, items, fill=fill, method="box").plan(Target(floor, **more))


def covered(plan, items, *keys):
    return shapely.union_all([each for key in keys for each in outlines(plan, items, key)])


def bare(floor, area, reach=0.3):
    """The pieces of the boundary that have nothing within reach, longest first."""
    pieces = shapely.get_parts(shapely.line_merge(floor.polygon.exterior - area.buffer(reach)))
    return sorted(pieces, key=lambda piece: -piece.length)


def winding_floor(seed):
    """With a round end, short edges and corners of any angle."""
    random = np.random.default_rng(seed)
    polygon = random_floor(random, 900).polygon
    corner = shapely.Point(polygon.exterior.coords[1]).buffer(random.uniform(4, 9), quad_segs=random.integers(3, 30))
    return Floor("Winding", polygon | corner if seed % 2 else polygon - corner)


@pytest.mark.parametrize("seed", range(8))
def test_a_fence_closes_round_any_outline_with_a_post_at_each_end_of_each_panel(seed):
    floor, items = winding_floor(seed), fence(corners())
    plan = planned(items, floor, fill=seed > 3)
    posts, panels, gates = (outlines(plan, items, key) for key in ("post", "panel", "gate"))
    assert len(gates) == 1 and len(posts) == len(panels) + 2
    assert (shapely.dwithin(np.array(panels + gates)[:, None], posts, 0.03).sum(1) == 2).all()
    assert floor.polygon.buffer(0.05).contains(shapely.union_all(panels))
    assert max(shapely.length(panels)) / 2 < 2 * 1.4
    drive, *others = bare(floor, shapely.union_all([*posts, *panels, *gates]))
    assert 3 < drive.length < 4.3 and sum(each.length for each in others) < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_the_blocks_of_a_hedge_are_mitred_and_neither_overlap_nor_part(seed):
    floor, items = winding_floor(seed), along("block", bays(corners(0.5), 1.2), 0.8, 1.4)
    blocks = outlines(planned(items, floor), items, "block")
    whole = shapely.union_all(shapely.make_valid(blocks))
    assert sum(shapely.area(blocks)) < 1.005 * whole.area and floor.polygon.contains(whole)
    assert whole.buffer(0.01).buffer(-0.35).geom_type == "Polygon"


def test_bushes_keep_their_size_and_their_spacing():
    items = [box_item("bush", (a.real, a.imag), (1, 1), 1.2, footprint=DISC) for a, _ in bays(corners(0.7), 0.9)]
    plan = planned(items, WIDER)
    assert not plan.stretches and len(plan.items) == pytest.approx((2 * (27 + 33) - 8 * 0.7 - 4) / 0.9, abs=3)


def test_rails_and_pickets_keep_their_sides_of_the_posts():
    pieces = bays(corners(0.3))
    items = [item for item in fence(corners(0.3), gate=False) if item.key == "post"]
    items += [rail for z in (0.3, 0.8) for rail in along("rail", pieces, 0.04, z + 0.1, 0.1, bottom=z)]
    items += along("picket", bays(corners(0.22), 0.2), 0.02, 1.1, 0.1, bottom=0.08)
    plan = planned(items, WIDER)
    posts, rails, pickets = (outlines(plan, items, key) for key in ("post", "rail", "picket"))
    assert len(rails) == 2 * (len(posts) - 1) and len(pickets) == pytest.approx(10 * len(rails) / 2, rel=0.05)
    offsets = (np.median(WIDER.polygon.exterior.distance(shapely.centroid(each))) for each in (posts, pickets))
    assert tuple(offsets) == pytest.approx((0.3, 0.22), abs=0.005)


@pytest.mark.parametrize(("sides", "length"), [(1, 27), (3, 27 + 2 * 33)])
def test_only_the_sides_that_were_fenced_are_fenced_from_corner_to_corner(sides, length):
    items = fence(corners(sides=sides), gate=False)
    (unfenced,) = bare(WIDER, covered(planned(items, WIDER), items, "post", "panel"), 0.2)
    assert unfenced.length == pytest.approx(WIDER.polygon.length - length, abs=1)
    assert unfenced.dwithin(shapely.Point(13, 0), 0.01)


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_gateway_keeps_its_width_and_is_centred_where_the_solver_sends_it(is_mirrored):
    items = fence(corners())
    planner = Planner(LOT, items)

    def boundary_map(points):
        x = np.interp(points[:, 0], [0, 7, 12, WIDTH], [0, 13, 21, 27])
        return np.column_stack([27 - x if is_mirrored else x, points[:, 1] * 33 / DEPTH])

    laid = lay_fences(TargetSpace(planner.example, Target(WIDER)), planner.design.fences, boundary_map)
    keys = np.array([items[item].key for item in planner.example.stacks.main_item[laid.copies.stack]])
    places = laid.copies.motion.points(planner.example.centres[laid.copies.stack])
    x = np.where(is_mirrored, 27 - places.real, places.real)
    posts = np.sort(x[(keys == "post") & (places.imag < 1)])
    assert x[keys == "gate"] == pytest.approx(13, abs=0.05)
    assert posts[np.diff(posts).argmax() :][:2] == pytest.approx([19, 23], abs=0.05)


def test_a_fence_stops_at_what_stands_on_its_line_and_at_the_targets_own_gate():
    items, shed = fence(corners()), box_item("shed", (26, 16), (2, 5), 2.5)
    floor = replace(WIDER, doors=(door((0, 20), (0, 21.5)),))
    planner = Planner(LOT, items, method="box")
    plan = planner.plan(Target(floor, (shed,), alignment=planner.plan(Target(WIDER)).alignment))
    panels = covered(plan, items, "panel")
    assert 0 < panels.distance(shapely.box(25, 13.5, 27, 18.5)) < 0.2
    assert 0.7 < panels.distance(shapely.Point(0.1, 20.75)) < 0.9


def test_corner_piers_go_to_the_corners_in_place_of_posts():
    items = fence(corners(0.3), gate=False)
    is_corner = [item.key == "post" and complex(*item.centre.round(3)) in corners(0.3)[1:5] for item in items]
    items = [box_item("pier", i.centre, (0.4, 0.4), 1.6) if at else i for i, at in zip(items, is_corner, strict=True)]
    floor = Floor("Ell", WIDER.polygon - shapely.box(18, 22, 27, 33))
    plan = planned(items, floor)
    assert len(outlines(plan, items, "pier")) == 6 and covered(plan, items, "pier").disjoint(
        covered(plan, items, "post")
    )


def test_a_gate_of_a_panels_size_is_told_by_its_mesh():
    items = [replace(item, vertex_count=8) for item in fence(corners(), gate=False)]
    items[-2] = replace(items[-2], key="gate", vertex_count=40)
    assert len(outlines(planned(items, Floor("Large", shapely.box(0, 0, 60, 70))), items, "gate")) == 1


def test_shrubs_benches_bollards_and_part_of_a_side_are_no_fence():
    spots = jittered(LOT.polygon, 500, np.random.default_rng(0))
    shrubs = [box_item("shrub", spot, (1, 1), 1, footprint=DISC) for spot in spots]
    benches = along("bench", bays(corners(0.8), 4), 0.5, 0.8, 2.4)
    trees = [tree("oak", (a.real, a.imag)) for a, _ in bays(corners(2), 3)]
    bollards = [box_item("bollard", (a.real, a.imag), (0.2, 0.2), 1) for a, _ in bays(corners(0.5), 4)]
    planters = along("planter", bays(corners(0.8), 7), 0.5, 0.8, 3.4)
    assert not any(find_fences(LOT, items) for items in (shrubs, benches, trees, bollards, planters))
    assert not find_fences(*garden())


def test_a_fence_is_listed_as_a_rule_and_can_be_dropped():
    items = fence(corners())
    (rule,) = summarise(Planner(LOT, items).design)
    assert rule.title == f"Fence of {len(items)} items"
    assert not Planner(LOT, [replace(item, role="FEATURE") for item in items]).design.fences


def test_a_floor_too_narrow_or_too_vast_for_the_fence_is_reported():
    items = fence(corners(1))
    plan = planned(items, Floor("Strip", shapely.box(0, 0, 1.5, 30)))
    assert {reason for _, reason in plan.left_out} == {"this floor is too narrow for the fence"}
    with pytest.raises(LikewiseError, match="A fence round 'Vast'"):
        planned(items, Floor("Vast", shapely.box(0, 0, 1e5, 1e5)))

"""Houses, drives, paths, streams and ponds on lots of other shapes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely

from likewise.core.geometry.plane import as_points
from likewise.core.geometry.transforms import transformed
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.item import footprint
from tools.fixtures.layouts import bedroom, box_item, rigid, terrain
from tools.fixtures.lots import brookside, covered, farmhouse, on_street, random_lot, suburban

JOINS = 0.1  # m


@cache
def studied(make):
    floor, items = make()
    return floor, items, Planner(floor, items, fill=True)


def planned(make, floor, **decided):
    _, items, planner = studied(make)
    plan = planner.plan(Target(floor, **decided))
    return plan, {
        name: shapes if name in ("birch", "stone") else shapes[0] for name, shapes in covered(plan, items).items()
    }


def lot_like(make, seed):
    random = np.random.default_rng(seed)
    return random_lot(random, studied(make)[0].polygon.area * random.uniform(1, 2))


def number_of(make, name):
    return [item.name for item in studied(make)[1]].index(name)


def motion_of(make, plan, name):
    return plan.motions[plan.items.tolist().index(number_of(make, name))]


def street_of(floor):
    return shapely.LineString(floor.doors[0].ends)


def width_of(shape):
    return 2 * shapely.maximum_inscribed_circle(shape, 0.01).length


@pytest.mark.parametrize("seed", range(6))
def test_the_house_faces_its_street_and_the_drive_and_path_still_lead_there(seed):
    floor = lot_like(suburban, seed)
    plan, shapes = planned(suburban, floor)
    motion, street = motion_of(suburban, plan, "house"), street_of(floor)
    front, back, garage, door = shapely.points(
        transformed(motion, np.array([(12, 8, 0), (12, 16, 0), (16, 8, 0), (8.5, 8, 0)]))[:, :2]
    )
    assert floor.polygon.contains(shapes["house"])
    assert street.distance(back) - street.distance(front) == pytest.approx(8, abs=0.01)
    for name, start, width in (("drive", garage, 3.4), ("path", door, 1.1)):
        assert max(shapes[name].distance(start), shapes[name].distance(street)) < JOINS
        assert width_of(shapes[name]) == pytest.approx(width, rel=0.2)
    assert shapes["terrace"].distance(shapes["house"]) < 1e-6 and shapes["terrace"].contains(shapes["table"])
    rims = [shapes["water"].centroid.distance(stone.centroid) for stone in shapes["stone"]]
    assert rims == pytest.approx([2.9] * 12, abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_trees_keep_their_spacing_and_stay_off_all_that_is_built(seed):
    _, shapes = planned(suburban, lot_like(suburban, seed))
    trunks = shapely.MultiPoint(shapely.centroid(shapes["birch"]))
    assert len(trunks.geoms) > 8 and shapely.minimum_clearance(trunks) > 3.7
    assert shapes["house"].distance(trunks) > 1.8
    assert min(shapes[name].distance(trunks) for name in ("drive", "path", "water")) > 1


@pytest.mark.parametrize("seed", range(4))
def test_paths_that_turn_corners_join_both_buildings_and_the_car_stays_on_the_drive(seed):
    floor = lot_like(farmhouse, seed)
    _, shapes = planned(farmhouse, floor)
    assert max(shapes["path"].distance(shapes[name]) for name in ("house", "barn")) < JOINS
    assert max(shapes["drive"].distance(each) for each in (shapes["house"], street_of(floor))) < JOINS
    assert shapes["drive"].buffer(JOINS).contains(shapes["car"])
    assert floor.polygon.buffer(0.4).contains(shapes["path"])
    assert (shapes["path"] & (shapes["house"] | shapes["barn"])).area < 0.5


@pytest.mark.parametrize("seed", range(4))
def test_a_stream_runs_from_side_to_side_and_its_bridge_carries_the_path_over_it(seed):
    floor = lot_like(brookside, seed)
    _, shapes = planned(brookside, floor)
    banks = shapely.get_parts(floor.polygon.buffer(-0.5) - shapes["stream"])
    assert len(banks) == 2 and width_of(shapes["stream"]) == pytest.approx(2, rel=0.25)
    assert all(shapes["bridge"].intersects(bank) for bank in banks)
    assert max(shapes["bridge"].distance(shapes[name]) for name in ("approach", "path")) < 2 * JOINS
    assert shapes["path"].distance(shapes["cabin"]) < JOINS


@pytest.mark.parametrize("make", [suburban, farmhouse, brookside])
def test_the_same_lot_gets_the_same_hardscape_with_no_new_mesh(make):
    floor, items, _ = studied(make)
    plan, _ = planned(make, floor)
    assert len(plan.items) == len(items) and not plan.bends
    assert np.allclose(plan.motions, np.eye(4), atol=1e-6)


def test_on_a_shallow_lot_the_house_comes_forward_and_the_drive_gets_shorter():
    _, shapes = planned(suburban, on_street(40, 24))
    setback = shapes["house"].bounds[1]
    assert 3 < setback < 7 and shapes["drive"].area == pytest.approx(3.4 * setback, rel=0.02)


def test_the_house_finds_a_place_where_nothing_stands_in_its_drive():
    rock = box_item("rock", (20, 3), (3, 3), 1)
    plan, shapes = planned(suburban, on_street(36, 36), obstacles=(rock,))
    assert not any(shapes[name].intersects(footprint(rock)) for name in ("house", "drive", "path"))
    assert not plan.notes


def test_a_house_that_fits_nowhere_is_left_out_with_what_leads_to_it():
    plan, shapes = planned(suburban, on_street(7.5, 60))
    reasons = {studied(suburban)[1][item].name: reason for item, reason in plan.left_out}
    assert reasons["house"] == "it fits nowhere on this floor" and "water" in shapes
    assert reasons["drive"] == reasons["path"] == "it leads to 'house', which is left out"


def test_the_drive_follows_a_house_that_was_moved_by_hand_and_distant_trees_stay():
    floor, house = on_street(34, 44), number_of(suburban, "house")
    first, before = planned(suburban, floor)
    moved = rigid(0, -2, 3) @ motion_of(suburban, first, "house")
    _, after = planned(suburban, floor, pinned={(house, 0): moved})
    garage = shapely.Point(transformed(moved, np.array([16, 8, 0]))[:2])
    assert max(after["drive"].distance(each) for each in (garage, street_of(floor))) < JOINS
    assert after["water"].equals_exact(before["water"], 1e-6)
    kept = [any(tree.equals_exact(other, 1e-6) for other in after["birch"]) for tree in before["birch"]]
    assert np.mean(kept) > 0.85


def test_a_mirrored_lot_has_its_house_on_the_other_side_but_not_mirrored():
    floor = on_street(44, 44)
    plain, mirrored = (planned(farmhouse, floor, alignment=Alignment(0, flag))[1] for flag in (False, True))
    assert plain["house"].centroid.x < 22 < mirrored["house"].centroid.x
    assert mirrored["drive"].centroid.x > mirrored["house"].centroid.x


def test_a_drive_lies_on_uneven_ground_and_water_without_a_basin_shows():
    floor = on_street(30, 40)
    floor = replace(floor, surface=terrain(floor.polygon, lambda x, y: 0.1 * x + 0.3 * np.sin(y / 3)))
    plan, _ = planned(suburban, floor)
    tops = np.column_stack([np.random.default_rng(0).uniform((14.3, 0), (17.7, 8), (50, 2)), np.full(50, 0.03)])
    laid = transformed(motion_of(suburban, plan, "drive"), plan.bends[number_of(suburban, "drive")].moved(tops))
    assert np.allclose(laid[:, 2] - floor.surface.heights(laid[:, :2]), 0.03)
    flat, _ = planned(suburban, on_street(30, 40))
    assert 0 < transformed(motion_of(suburban, flat, "water"), np.array([16, 27, -0.12]))[2] < 0.03


def test_the_pads_take_the_ground_along_and_a_room_has_none():
    _, _, planner = studied(suburban)
    target = Target(lot_like(suburban, 0))
    pads, points = planner.hardscape(target).pads, np.array([(12, 12, 0), (5.2, 8, 0)])
    places, shares = pads.bend(as_points(points[:, :2]), np.zeros(2, complex), 2.0)
    expected = transformed(motion_of(suburban, planner.plan(target), "house"), points)
    assert np.allclose(places, as_points(expected[:, :2]), atol=0.01) and (shares == 1).all()
    assert not Planner(*bedroom()).has_hardscape

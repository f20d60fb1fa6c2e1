import numpy as np
import pytest
import shapely
from helpers.outlines import DISC, ELL, ROOM, YARD, lot, moved, retessellated, star

from likewise.core.geometry.transforms import rotation, wrapped
from likewise.core.mapping.outline import Outline


def assert_same_points(found, expected, tolerance=1e-6):
    assert len(found) == len(expected)
    assert np.linalg.norm(found[:, None] - np.array(expected), axis=2).min(0).max() < tolerance


@pytest.mark.parametrize(
    ("polygon", "count"),
    [
        (ROOM, 4),
        (ELL, 6),
        (YARD, 8),
        (star(5), 10),
        (DISC, 0),
        (shapely.Point(0, 0).buffer(3, quad_segs=4), 0),
        (shapely.Point(0, 0).buffer(3, quad_segs=2), 8),
        (shapely.Point(0, 0).buffer(3, quad_segs=12_500), 0),
        (moved(DISC, np.diag([2, 1])), 0),
        (DISC & shapely.box(-4, 0, 4, 4), 2),
        (shapely.box(0, 0, 100, 0.01), 4),
    ],
)
def test_corners_are_those_a_person_counts(polygon, count):
    outline = Outline(polygon)
    assert outline.corners.shape == (count, 2)
    assert len(outline.edges) == count


@pytest.mark.parametrize(
    "polygon",
    [
        ROOM | shapely.box(1, -0.12, 1.9, 0),
        ROOM | shapely.box(0.05, -0.12, 0.95, 0) | shapely.box(5, 1, 5.15, 2.6),
        ROOM.buffer(-0.15).buffer(0.15, join_style="bevel"),
        ROOM.buffer(-0.2).buffer(0.2),
    ],
    ids=["sill", "sills", "bevelled", "rounded"],
)
def test_sills_and_bevels_leave_a_room_its_four_corners(polygon):
    outline = Outline(polygon)
    assert_same_points(outline.corners, ROOM.exterior.coords[:-1])
    assert [len(edge) for edge in outline.edges] == [2] * 4


def test_a_door_shows_that_a_deep_bump_in_a_small_room_is_a_sill():
    closet = shapely.box(0, 0, 1.5, 2)
    outline = Outline(closet | shapely.box(0.3, -0.15, 1.2, 0), doors=np.array([[[0.3, 0], [1.2, 0]]]))
    assert_same_points(outline.corners, closet.exterior.coords[:-1])


@pytest.mark.parametrize("seed", range(12))
def test_an_outline_is_seen_alike_however_it_is_meshed_placed_and_scaled(seed):
    matrix, offset = 1000 * rotation(seed), (5e6, -3e6)
    plain, other = Outline(lot(seed)), Outline(moved(retessellated(lot(seed)), matrix, offset))
    assert_same_points(other.corners, moved(plain.corners, matrix, offset), 1e-3)
    assert other.diagonal == pytest.approx(1000 * plain.diagonal)
    assert wrapped(other.heading - plain.heading - seed) == pytest.approx(0, abs=1e-6)


def test_edges_run_from_corner_to_corner_with_the_floor_on_their_left():
    for edge in Outline(retessellated(YARD)).edges:
        left = edge.mean(0) + 0.01 * rotation(np.pi / 2) @ (edge[1] - edge[0])
        assert YARD.contains(shapely.Point(left))


def test_a_round_floor_runs_along_its_own_axis():
    assert Outline(DISC, axis=0.3).directions == [0.3]


@pytest.mark.parametrize("polygon", [YARD, star(7, 0.1), shapely.Polygon([(0, 0), (100, 100), (100, 100.0001)])])
def test_clamping_moves_only_outside_points_and_no_farther_than_needed(polygon):
    points = np.vstack([np.random.default_rng(0).uniform(-2, 32, (200, 2)), polygon.exterior.coords])
    clamped = Outline(polygon).clamp(points)
    assert shapely.contains_xy(polygon, *clamped.T).all()
    inside = shapely.contains_xy(polygon, *points.T)
    assert (clamped[inside] == points[inside]).all()
    if polygon.area > 0.1:
        assert np.hypot(*(clamped - points).T) == pytest.approx(polygon.distance(shapely.points(points)), abs=1e-3)

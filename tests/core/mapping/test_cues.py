import numpy as np
import pytest
import shapely
from helpers.outlines import ELL, lot, points_in

from likewise.core.mapping.outline import Outline
from likewise.core.mapping.outline_samples import OutlineSamples
from likewise.core.mapping.point_features import corner_offsets
from likewise.core.mapping.view import View
from likewise.core.mapping.wall_map import WallMap

SQUARE = shapely.box(0, 0, 1, 1)


def wall_map(source, target):
    return WallMap(*(OutlineSamples(View(Outline(polygon), np.eye(2))) for polygon in (source, target)))


@pytest.mark.parametrize("polygon", [ELL, lot(1), lot(2)])
def test_equal_walls_move_no_point(polygon):
    points = points_in(SQUARE, 50)
    assert wall_map(polygon, polygon).carry(points) == pytest.approx(points)


def test_a_point_follows_the_side_of_a_wing_that_widens_and_does_not_slide_along_it():
    narrow, wide = (SQUARE - shapely.box(width, 0.4, 1, 1) for width in (0.4, 0.55))
    moving, still = wall_map(narrow, wide).carry(np.array([[0.38, 0.7], [0.02, 0.7]]))
    assert moving == pytest.approx([0.53, 0.7], abs=0.02)
    assert still == pytest.approx([0.02, 0.7], abs=0.02)


def test_the_offset_is_from_the_nearest_corner_and_never_jumps():
    corners = np.array([[0.0, 0], [1, 0]])
    offsets = corner_offsets(np.linspace([0.01, 0.02], [0.99, 0.02], 200), corners)
    assert offsets[[0, -1]] == pytest.approx(np.array([[0.01, 0.02], [-0.01, 0.02]]), rel=0.1)
    assert np.abs(np.diff(offsets, axis=0)).max() < 0.01


def test_without_corners_there_is_no_offset():
    assert corner_offsets(np.array([[0.3, 0.4]]), np.empty((0, 2))).tolist() == [[0, 0]]

import numpy as np
import pytest
import shapely

from likewise.core.geometry.boxes import Boxes, collisions, cover, gaps
from likewise.core.geometry.plane import Motions, as_xy, nearest
from likewise.core.geometry.polygons import hull_of


def points(random, count, extent):
    return random.uniform(0, extent, (count, 2)) @ [1, 1j]


def random_boxes(random, count, extent):
    axes, halves = np.exp(7j * random.random(count)), points(random, count, 1) + 0.05 + 0.05j
    return Boxes(points(random, count, extent), axes, halves, np.zeros(count), np.ones(count))


def test_a_gap_is_negative_where_boxes_overlap_and_never_more_than_their_distance():
    random = np.random.default_rng(0)
    a, b = random_boxes(random, 2000, 3), random_boxes(random, 2000, 3)
    assert np.array_equal(gaps(a, b) < 0, shapely.intersects(a.polygons(), b.polygons()))
    assert (gaps(a, b) <= shapely.distance(a.polygons(), b.polygons()) + 1e-9).all()


@pytest.mark.parametrize("count", [50, 600])
def test_few_and_many_boxes_give_every_collision_and_neighbour(count):
    boxes = random_boxes(np.random.default_rng(1), count, 20)
    expected = np.argwhere(gaps(boxes[:, None], boxes[None, :]) < -1e-3)
    assert sorted(np.column_stack(collisions(boxes, boxes)).tolist()) == expected.tolist()
    distances = np.sort(np.abs(boxes.centre[:, None] - boxes.centre))
    assert np.allclose(nearest(boxes.centre, boxes.centre, 3)[0], distances[:, :3])


def test_a_cover_holds_its_shape_and_leaves_the_notch_free():
    shape = shapely.box(0, 0, 3, 2).difference(shapely.box(0.9, 0.8, 3, 2))
    centres, halves = cover(shape)
    union = shapely.union_all(Boxes(centres, np.ones_like(centres), halves, centres.real, centres.real).polygons())
    assert union.symmetric_difference(shape).area < 1e-9


def test_motions_invert_and_can_lose_their_mirroring():
    random = np.random.default_rng(2)
    centres, axes = points(random, 50, 9), np.exp(7j * random.random(50))
    motions = Motions(random.random(50) < 0.5, np.exp(7j * random.random(50)), points(random, 50, 9))
    assert np.allclose(motions.inverse().points(motions.points(centres)), centres)
    proper = motions.with_mirroring(False, centres, axes)
    assert not proper.mirrored.any() and np.allclose(proper.points(centres + axes), motions.points(centres + axes))


@pytest.mark.parametrize("squeeze", [1, 1e-3, 0])
def test_the_hull_of_many_points_is_that_of_all(squeeze):
    cloud = as_xy(points(np.random.default_rng(0), 3000, 1)) * [1, squeeze] + 500
    assert hull_of(cloud).equals(shapely.multipoints(cloud).convex_hull)

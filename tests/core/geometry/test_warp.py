import numpy as np
import pytest
import shapely

from likewise.core.geometry.plane import Motions, as_points
from likewise.core.geometry.warp import Warp

RING = shapely.box(0, 0, 9, 6).difference(shapely.box(2, 2, 7, 4))


@pytest.mark.parametrize("seed", range(4))
def test_a_rigid_warp_moves_every_point_rigidly_and_its_inverse_brings_it_back(seed):
    random = np.random.default_rng(seed)
    motion = Motions.taking(0j, complex(*random.uniform(-50, 50, 2)), np.exp(7j * random.random()))
    warp, points = Warp.of(RING).then(motion), as_points(random.uniform(-3, 12, (200, 2)))
    places, distances = warp.follow(points)
    assert np.allclose(places, motion.points(points))
    assert np.allclose(distances, shapely.distance(RING, shapely.points(points.real, points.imag)))
    assert np.allclose(warp.inverse.points(places), points)
    assert warp.shape.symmetric_difference(RING).area < 1e-9 and warp.folded_share == 0


def test_a_warp_that_turns_over_or_collapses_says_so_and_still_gives_places():
    warp = Warp.of(RING)
    assert Warp(warp.nodes, warp.nodes.conj(), warp.triangles, warp.rim).folded_share == 1
    flattened = Warp(warp.nodes, warp.nodes.real + 0j, warp.triangles, warp.rim)
    assert flattened.folded_share == 1 and np.isfinite(flattened.inverse.points(np.array([1 + 1j]))).all()

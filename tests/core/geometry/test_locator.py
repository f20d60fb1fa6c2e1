import numpy as np
import pytest
from scipy.spatial import Delaunay

from likewise.core.geometry.locator import Locator


def fan():
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)]), np.array([(0, i, i + 1) for i in range(1, 299)])


def uneven():
    vertices = np.random.default_rng(0).normal(size=(3000, 2)) ** 3
    return vertices, np.vstack([[(0, 0, 1)], Delaunay(vertices).simplices])  # the first has no area


@pytest.mark.parametrize("mesh", [fan, uneven])
def test_the_located_corners_and_weights_give_back_the_point(mesh):
    vertices, triangles = mesh()
    points = np.random.default_rng(1).uniform(-0.7, 0.7, (5000, 2))
    found, weights = Locator(vertices + 5000, triangles).locate(points + 5000)
    assert np.allclose((vertices[triangles[found]] * weights[:, :, None]).sum(1), points, atol=1e-3)


def test_a_point_far_from_every_triangle_finds_none():
    assert Locator(*fan()).locate(np.array([[0.99, 0.99]]))[0] == -1


def test_the_highest_of_overlapping_triangles_is_found():
    vertices, triangles = fan()
    locator = Locator(np.vstack([vertices, vertices]), np.vstack([triangles, triangles + 300]))
    points = np.array([(-0.5, 0.1), (0.5, 0.1), (2, 2)])
    assert np.allclose(locator.highest(points, np.append(vertices[:, 0], np.zeros(300)))[1], [0, 0.5, -np.inf])

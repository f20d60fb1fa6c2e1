import numpy as np
import pytest
from painted import RECTANGLE, pond, triangulated, wear
from scipy.spatial import Delaunay

from likewise.core.geometry.locator import Locator
from likewise.core.maps.channels import ChannelSet
from likewise.core.maps.map_values import MapValues, MeshSampler
from likewise.core.maps.spline import Lattice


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


def channel_of(values, triangles):
    sampler = MeshSampler(triangles)
    return ChannelSet(sampler, {0: MapValues(values[:, None], sampler)}).channels[0]


def test_masks_soft_masks_and_gradients_are_told_apart():
    vertices, triangles = triangulated(RECTANGLE)
    assert channel_of(0.2 + 0.5 * pond(vertices), triangles).labels is not None
    assert channel_of(vertices[:, 0] // 30, triangles).labels is not None
    assert channel_of(((20 - np.hypot(*(vertices - 40).T)) / 8).clip(0, 1), triangles).is_mask
    assert not channel_of(wear(vertices), triangles).is_region


def test_two_values_at_the_ends_of_one_quad_are_a_gradient():
    assert not channel_of(np.array([0.0, 0, 1, 1]), np.array([(0, 1, 2), (0, 2, 3)])).is_region


def test_a_spline_has_the_slopes_of_its_values():
    rng = np.random.default_rng(0)
    lattice = Lattice(rng.uniform(0, 1, (900, 2)), np.array([0.1, 0.2]))
    controls, points = rng.normal(size=lattice.size), rng.uniform(0.1, 0.9, (50, 2))
    assert np.allclose(lattice.basis(points).sum(1), 1)
    for axis, step in enumerate(1e-7 * np.eye(2)):
        change = (lattice.basis(points + step) - lattice.basis(points)) @ controls / 1e-7
        assert np.allclose(lattice.basis(points, axis) @ controls, change, atol=1e-3)

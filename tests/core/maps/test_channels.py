import numpy as np
from helpers.paint import PARK, pond, triangulated, wear

from likewise.core.maps.channels import ChannelSet
from likewise.core.maps.map_values import MapValues, MeshSampler


def channel_of(values, triangles):
    sampler = MeshSampler(triangles)
    return ChannelSet(sampler, {0: MapValues(values[:, None], sampler)}).channels[0]


def test_masks_soft_masks_and_gradients_are_told_apart():
    vertices, triangles = triangulated(PARK)
    assert channel_of(0.2 + 0.5 * pond(vertices), triangles).labels is not None
    assert channel_of(vertices[:, 0] // 30, triangles).labels is not None
    assert channel_of(((20 - np.hypot(*(vertices - 40).T)) / 8).clip(0, 1), triangles).is_mask
    assert not channel_of(wear(vertices), triangles).is_region


def test_two_values_at_the_ends_of_one_quad_are_a_gradient():
    assert not channel_of(np.array([0.0, 0, 1, 1]), np.array([(0, 1, 2), (0, 2, 3)])).is_region

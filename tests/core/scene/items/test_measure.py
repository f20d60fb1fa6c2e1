"""An item's box, footprint and base are true to its mesh under any placement."""

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation

from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from likewise.core.scene.items.measure import Measurer, RigidMeshes

CUBE = Mesh(
    np.indices((2, 2, 2)).reshape(3, 8).T - np.array([0.5, 0.5, 0]),
    np.array([[0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3], [0, 4, 5], [0, 5, 1], [2, 3, 7], [2, 7, 6]]),
)


def frame(size=(1, 1, 1), at=(0, 0, 0), turn=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("xyz", turn).as_matrix() * size, at
    return matrix


def measured(mesh, matrix):
    return Measurer().measure([RigidMeshes("Item", matrix, (MeshInstance(mesh, matrix),))])[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_box_is_tight_around_the_mesh(seed):
    rng = np.random.default_rng(seed)
    mesh = merged(MeshInstance(CUBE, frame(rng.uniform(0.2, 1, 3), rng.uniform(3, 4, 3))) for _ in range(3))
    tilt = [(0, 0), (np.pi / 2, 0), (0, np.pi), (0.2, -0.1)][seed % 4]
    matrix = frame(rng.uniform(0.5, 2, 3) * rng.choice([-1, 1], 3), rng.uniform(-99, 99, 3), (*tilt, rng.uniform(0, 7)))
    item, points = measured(mesh, matrix), merged([MeshInstance(mesh, matrix)]).vertices
    own = (points[:, :2] - item.centre) @ Rotation.from_euler("z", item.angle).as_matrix()[:2, :2]
    np.testing.assert_allclose([-own.min(0), own.max(0)], [item.size / 2] * 2, atol=0.02)
    assert (item.bottom, item.top) == pytest.approx((points[:, 2].min(), points[:, 2].max()), abs=0.02)
    assert (item.up is not None) == (seed % 4 == 3)
    if item.footprint:
        assert shapely.dwithin(item.footprint, shapely.points(own), 0.03).all()


def test_a_tree_has_its_trunk_for_a_base():
    tree = merged([MeshInstance(CUBE, frame((0.3, 0.3, 2))), MeshInstance(CUBE, frame((3, 3, 3), (0.5, 0, 2)))])
    item = measured(tree, frame((2, 2, 2)))
    assert item.base.bounds == pytest.approx((-1.3, -0.3, -0.7, 0.3))


def test_an_l_shaped_sofa_leaves_its_hollow_free():
    sofa = merged([MeshInstance(CUBE, frame((3, 1, 1), (0, 1, 0))), MeshInstance(CUBE, frame((1, 3, 1), (1, 0, 0)))])
    assert measured(sofa, np.eye(4)).footprint.area == pytest.approx(5, rel=0.1)


def test_equal_meshes_are_one_kind_whatever_their_scale():
    twin, other = Mesh(CUBE.vertices.copy(), CUBE.triangles), Mesh(CUBE.vertices * 2, CUBE.triangles)
    kinds = [measured(mesh, frame((size,) * 3)).key for mesh, size in ((CUBE, 1), (twin, 1.3), (other, 1))]
    assert kinds[0] == kinds[1] != kinds[2]

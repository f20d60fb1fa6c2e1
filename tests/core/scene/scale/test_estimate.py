"""The scale of a scene, from plain geometry."""

import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import MeshInstance
from likewise.core.scene.items.index import SceneIndex
from likewise.core.scene.objects import SceneObject
from likewise.core.scene.scale.estimate import ScaleEstimate, infer_scale
from likewise.core.scene.scale.survey import MOST_OBJECTS, survey_floor
from tools.fixtures.meshes import box, chair, flat, joined, pose, table, walls_around

ROOM = shapely.box(0, 0, 6, 4)


def placed(mesh, matrix=None, factor=1.0):
    matrix = np.diag([factor, factor, factor, 1]) @ (np.eye(4) if matrix is None else matrix)
    return SceneObject.of_meshes("Object", matrix, [MeshInstance(mesh, matrix)])


def dining_room(factor, motion):
    """The floor comes first. The table and the chairs are loose parts."""
    meshes = [(flat(ROOM, 0), np.eye(4)), (walls_around([ROOM], [], 0.15), np.eye(4))]
    meshes += [(part, pose(3, 2)) for part in table(1.6, 0.9)]
    meshes += [(part, pose(x, y)) for x in (2.6, 3.4) for y in (1.2, 2.8) for part in chair()]
    return [placed(mesh, motion @ matrix, factor) for mesh, matrix in meshes]


@pytest.mark.parametrize("motion", [np.eye(4), pose(40, -7, 0.6, z=12)])
@pytest.mark.parametrize("is_named", [True, False])
def test_loose_parts_give_the_scale_wherever_they_are(motion, is_named):
    objects = dining_room(7, motion)
    estimate = infer_scale(SceneIndex(objects), objects[:1] if is_named else [], 1.0)
    assert estimate.factor == pytest.approx(1 / 7, rel=0.1)
    assert {"walls", "tables"} <= set(estimate.evidence)


def test_a_bare_floor_or_none_keeps_the_unit():
    floor = placed(flat(ROOM, 0), factor=1000)
    assert infer_scale(SceneIndex([floor]), [floor], 1.0) == infer_scale(SceneIndex([]), [], 1.0) == ScaleEstimate()


def test_blocks_around_a_square_are_no_walls():
    floor, block = placed(flat(shapely.box(-9, -9, 9, 9), 0)), box((-1.5, 1.5), (-1.5, 1.5), (0, 5))
    ring = [placed(block, pose(6 * np.cos(turn), 6 * np.sin(turn))) for turn in np.arange(10) * np.pi / 5]
    chairs = [placed(joined(chair()), pose(x, 0)) for x in np.linspace(-3, 3, 12)]
    assert survey_floor(SceneIndex([floor, *ring, *chairs]), [floor]).wall_height is None


def test_only_a_few_of_many_objects_are_measured():
    floor, mesh = placed(flat(shapely.box(0, 0, 100, 100), 0)), joined(chair())
    places = np.random.default_rng(0).uniform((0, 0, 0.2), (100, 100, 5), (3000, 3))
    many = [placed(mesh, pose(x / size, y / size), size) for x, y, size in places]
    assert 0 < len(survey_floor(SceneIndex([floor, *many]), [floor]).objects) <= MOST_OBJECTS

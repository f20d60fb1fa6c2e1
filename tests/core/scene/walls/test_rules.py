"""This object, this verdict. No Blender is needed."""

import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import Mesh, MeshInstance
from likewise.core.geometry.transforms import pose
from likewise.core.scene.floor import Floor
from likewise.core.scene.items.index import SceneIndex
from likewise.core.scene.objects import Marks, SceneObject
from likewise.core.scene.rooms.contents import RoomContents
from likewise.core.scene.walls.enclosure import Enclosure

QUADS = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)])
UNIT_BOX = np.array([(x, y, z) for z in (0, 1) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])


def box(at, size, mark=None):
    matrix, mesh = pose(np.array(at, float)), Mesh(UNIT_BOX * size, np.vstack([QUADS[:, :3], QUADS[:, [0, 2, 3]]]))
    return SceneObject.of_meshes("Box", matrix, [MeshInstance(mesh, matrix)], marks=Marks(mark))


def verdict_on(obj):
    """In a room of 6 by 4 m between four slabs."""
    walls = [box((3, y, 0), (6.4, 0.2, 2.6)) for y in (-0.1, 4.1)]
    walls += [box((x, 2, 0), (0.2, 4, 2.6)) for x in (-0.1, 6.1)]
    enclosure = Enclosure(Floor("Floor", shapely.box(0, 0, 6, 4)), SceneIndex([*walls, obj]), ())
    contents = RoomContents(max(enclosure.rooms, key=lambda room: room.polygon.area), enclosure)
    assert [contents.verdicts[wall].kind for wall in walls] == ["WALL"] * 4
    assert (obj in contents.verdicts) != any(obj in item.objects for item in contents.items)
    return contents.verdicts.get(obj)


@pytest.mark.parametrize(
    ("at", "size", "kind", "reason"),
    [
        ((2, 1, 0), (0.1, 2, 2.6), "WALL", "as high as the walls"),
        ((3, 2, 0), (0.5, 0.5, 2.6), "WALL", "pillar"),
        ((3, 2, 2.6), (6.4, 4.4, 0.2), "CEILING", "overhead"),
        ((3, 2, 0), (6, 4, 0.01), "FINISH", "covers the floor"),
        ((3, 0.01, 0), (6, 0.02, 0.1), "FINISH", "runs along the outline"),
    ],
    ids=["partition", "pillar", "ceiling", "fitted carpet", "skirting board"],
)
def test_architecture_stays_for_a_reason(at, size, kind, reason):
    verdict = verdict_on(box(at, size))
    assert verdict.kind == kind and reason in verdict.reason


@pytest.mark.parametrize(
    ("at", "size"),
    [
        ((3, 3.7, 0), (1.5, 0.6, 2.2)),
        ((3, 3.85, 0), (2.5, 0.3, 2.6)),
        ((3, 2, 0), (1.5, 0.05, 1.6)),
        ((3, 2, 0), (3, 2, 0.01)),
        ((3, 3.98, 1.2), (0.8, 0.04, 0.6)),
    ],
    ids=["wardrobe", "bookcase to the ceiling", "screen", "rug", "picture"],
)
def test_furniture_is_an_item(at, size):
    assert verdict_on(box(at, size)) is None


def test_a_mark_overrides_the_rules():
    assert verdict_on(box((3, 2, 0), (0.5, 0.5, 2.6), "TRAVEL")) is None
    assert verdict_on(box((3, 3.7, 0), (1.5, 0.6, 2.2), "OBSTACLE")).kind == "OBSTACLE"

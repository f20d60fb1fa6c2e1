import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import Mesh, MeshInstance
from likewise.core.geometry.transforms import transformed, wrapped
from likewise.core.layout.planner import Planner
from likewise.core.layout.target.target import Target
from likewise.core.mapping.alignment import Alignment
from likewise.core.scene.floor import Floor
from likewise.core.scene.items.measure import Measurer, RigidMeshes
from tools.fixtures.layouts import box_item, rigid
from tools.fixtures.plans import motions

CORNERS = np.indices((2, 2, 2)).reshape(3, 8).T
QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
TRIANGLES = np.vstack([QUADS[:, :3], QUADS[:, [0, 2, 3]]])

# Boxes by their lowest and highest corners, with the back towards +Y.
CHAIR = [[(-0.22, -0.22, 0), (0.22, 0.22, 0.45)], [(-0.22, 0.18, 0.45), (0.22, 0.22, 0.9)]]
BED = [[(-0.8, -1, 0), (0.8, 1, 0.5)], [(-0.8, 0.92, 0.5), (0.8, 1, 1)]]
CHEST = [[(-0.5, -0.25, 0), (0.5, 0.25, 0.9)], *([(-0.1, -0.28, z), (0.1, -0.25, z + 0.02)] for z in (0.2, 0.5, 0.7))]
LEAN_TO = [[(-1.5, 0, 0), (1.5, 1, 2.6)], [(-1.5, -1, 0), (1.5, 0, 1.2)]]


def measured(boxes, applied):
    """The shape of a mesh whose (4, 4) placement is applied to its vertices."""
    vertices = np.vstack([np.array(box, float)[CORNERS, [0, 1, 2]] for box in boxes])
    mesh = Mesh(transformed(applied, vertices), np.vstack([TRIANGLES + 8 * i for i in range(len(boxes))]))
    return Measurer().measure([RigidMeshes("item", np.eye(4), (MeshInstance(mesh, np.eye(4)),))])[0]


@pytest.mark.parametrize("degrees", [0, 37, 90, 180, 250])
@pytest.mark.parametrize(("boxes", "has_front"), [(CHAIR, True), (BED, True), (CHEST, False)])
def test_the_front_survives_an_applied_rotation(boxes, has_front, degrees):
    shape = measured(boxes, rigid(np.radians(degrees), 3, 4))
    assert abs(wrapped(shape.angle - np.radians(degrees))) < 0.01 and shape.has_front == has_front


def test_a_plain_box_keeps_its_own_axes():
    shape = measured(CHEST[:1], np.eye(4))
    assert shape.angle == 0 and not shape.has_front


def test_a_lean_to_keeps_its_high_side_to_the_hall_in_a_mirrored_layout():
    items = [box_item("hall", (8, 10), (4, 4), 3), measured(LEAN_TO, rigid(np.pi / 2, 11, 10))]
    target = Target(Floor("Target", shapely.box(0, 0, 26, 22)), alignment=Alignment(0.0, True, 0.0, False))
    by_name = motions(Planner(Floor("Lot", shapely.box(0, 0, 20, 20)), items).plan(target), items)
    hall = transformed(by_name["hall"], np.array([[8.0, 10, 0]]))
    high, low = np.linalg.norm(transformed(by_name["item"], np.array([[10.0, 10, 0], [12, 10, 0]])) - hall, axis=1)
    assert high == pytest.approx(2) and low == pytest.approx(4)

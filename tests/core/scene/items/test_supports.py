import numpy as np
import pytest

from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from likewise.core.geometry.transforms import pose
from likewise.core.library.descriptions import digest
from likewise.core.scene.items.item_mesh import ItemMesh, StandingMesh, facing
from likewise.core.scene.items.scale import likely_unit
from likewise.core.scene.items.supports import carries, landing

CORNERS = np.array([(x, y, z) for z in (0, 1) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
QUADS = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)])
CUBE = Mesh(CORNERS, QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def boxes(*pairs):
    return [MeshInstance(CUBE, pose(np.array(at, float)) @ np.diag([*size, 1.0])) for size, at in pairs]


def body(*pairs):
    return StandingMesh(merged(boxes(*pairs)), np.zeros(3))


def shelves(width, levels):
    return body(((width, 0.02, levels[-1]), (0, 0.19, 0)), *(((width, 0.4, 0.02), (0, 0, z - 0.02)) for z in levels))


def landed(old, new, at, size=(0.1, 0.1, 0.1)):
    low = np.subtract(at, (size[0] / 2, size[1] / 2, 0))
    assert carries(old, low, low + size)
    return at + landing(old, new, low, low + size)


@pytest.mark.parametrize("seed", range(20))
def test_a_moved_turned_and_scaled_copy_has_the_same_digest(seed):
    rng = np.random.default_rng(seed)
    parts = boxes(((1, 0.5, 0.25), (0, 0, 0)), ((0.125, 0.125, 1), (0.25, 0, 0.25)))
    motion = pose(rng.uniform(-20, 20, 3), rng.uniform(-np.pi, np.pi), rng.uniform(0.5, 3))
    moved = [MeshInstance(mesh, (motion @ at).astype(np.float32).astype(float)) for mesh, at in parts]
    original, copy = ItemMesh.of("a", parts, np.eye(4)), ItemMesh.of("b", moved, motion)
    assert digest(copy.mesh()) == digest(original.mesh()) and copy.key == original.key


@pytest.mark.parametrize("own", [np.eye(4), np.diag([-1.0, 2, 1, 1]), np.eye(4)[[0, 2, 1, 3]] * [1, 1, -1, 1]])
def test_facing_sees_past_mirroring_and_an_importers_quarter_turn(own):
    assert facing(pose(np.zeros(3), 2.0) @ own) == pytest.approx(2.0)


def test_items_go_from_top_to_top_and_from_shelf_to_shelf():
    old, new = shelves(1, [0.1, 0.5, 1.0]), shelves(0.6, [0.1, 0.45, 0.8, 1.15, 1.5])
    assert landed(old, new, np.array([0.4, 0, 1.0]))[2] == pytest.approx(1.5)
    x, _, z = landed(old, new, np.array([0.4, 0, 0.5]))
    assert z == pytest.approx(0.8) and x <= 0.25


def test_a_cushion_lands_on_the_seat_and_not_on_the_back():
    old = body(((2, 1, 0.4), (0, 0, 0)), ((2, 0.1, 0.5), (0, 0.45, 0.4)))
    new = body(((2, 1, 0.45), (0, 0, 0)), ((2, 0.4, 0.5), (0, 0.3, 0.45)))
    _, y, z = landed(old, new, np.array([0, 0.3, 0.4]))
    assert z == pytest.approx(0.45) and y < 0.1


def test_nothing_lands_in_the_notch_of_an_l():
    old, new = body(((2, 2, 0.7), (0, 0, 0))), body(((2, 0.6, 0.8), (0, 0.7, 0)), ((0.6, 2, 0.8), (-0.7, 0, 0)))
    x, y, z = landed(old, new, np.array([0.5, -0.5, 0.7]))
    assert z == pytest.approx(0.8) and (x < -0.4 or y > 0.4)


@pytest.mark.parametrize(("size", "unit"), [(0.1, 1), (12, 1), (150, 0.01), (600, 0.001), (2000, 0.001)])
def test_a_unit_is_guessed_only_for_an_absurd_size(size, unit):
    assert likely_unit(size, 1.0) == unit

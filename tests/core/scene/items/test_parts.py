import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import MeshInstance, merged
from likewise.core.geometry.surface import Surface
from likewise.core.scene.items.clumps import find_clumps
from likewise.core.scene.items.measure import Measurer, RigidMeshes
from likewise.core.scene.items.parts import join_parts
from tools.fixtures.meshes import bed, box, cabinet, chair, joined, pose, prism, sofa, table, tree


def assert_recovered(*items, seed=0):
    """Each item is (meshes, pose). They are turned as a whole, and their parts shuffled."""
    random = np.random.default_rng(seed)
    turn = pose(3, -2, random.uniform(0, 6.3))
    parts = [(number, MeshInstance(mesh, turn @ at)) for number, (meshes, at) in enumerate(items) for mesh in meshes]
    parts = [parts[index] for index in random.permutation(len(parts))]
    items = Measurer().measure([RigidMeshes("", part.matrix, (part,)) for _, part in parts])
    labels = join_parts(items, [(part,) for _, part in parts], np.array([item.bottom < 0.05 for item in items]))
    truth = np.array([number for number, _ in parts])
    assert (np.equal.outer(labels, labels) == np.equal.outer(truth, truth)).all(), sorted(
        zip(truth, labels, strict=True)
    )


def lamp():
    middle = shapely.Point(0, 0)
    return [prism(middle.buffer(r, 3), a, b) for r, a, b in ((0.08, 0, 0.03), (0.01, 0.03, 0.3), (0.13, 0.28, 0.45))]


def book():
    return [box((-0.1, 0.1), (-0.14, 0.14), (0, 0.03))]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("meshes", [bed(), bed(0.9), table(1.6, 0.9), chair(), sofa(), cabinet(1, 0.5), tree(), lamp()])
def test_parts_make_one_item(meshes, seed):
    assert_recovered((meshes, pose(0, 0)), seed=seed)


@pytest.mark.parametrize("whole_table", [False, True])
@pytest.mark.parametrize("whole_chairs", [False, True])
@pytest.mark.parametrize("distance", [0.67, 0.45, 0.27])  # touching, half under, and with its back at the edge
def test_chairs_at_their_table_stay_apart(whole_table, whole_chairs, distance):
    top, seat = table(1.6, 0.9), chair()
    top, seat = [joined(top)] if whole_table else top, [joined(seat)] if whole_chairs else seat
    chairs = [(seat, pose(x, side * distance, np.pi * (side < 0))) for x in (-0.22, 0.22) for side in (1, -1)]
    assert_recovered((top, pose(0, 0)), *chairs)


def test_what_lies_on_a_table_is_not_part_of_it():
    bottle = [prism(shapely.Point(0, 0).buffer(0.04, 2), 0, 0.3)]
    on_top = [(book(), pose(0.3, 0.1, 0, 0.75)), (lamp(), pose(-0.6, 0.2, 0, 0.75)), (bottle, pose(0, 0, 0, 0.75))]
    assert_recovered((table(1.6, 0.9, sunk=0.1), pose(0, 0)), *on_top)


def test_a_bed_its_nightstands_and_its_rug():
    rug, stand = [box((-1.5, 1.5), (-1.5, 0.5), (0, 0.01))], cabinet(0.4, 0.4, 0.5)
    stands = [(stand, pose(x, 0.825)) for x in (-1, 1)]
    assert_recovered((bed(), pose(0, 0)), (rug, pose(0, 0)), *stands, (lamp(), pose(1, 0.825, 0, 0.5)))


@pytest.mark.parametrize("height", [0, 1.4])
def test_a_row_of_cabinets(height):
    assert_recovered(*((cabinet(0.6, 0.6), pose(0.6 * i, 0, 0, height)) for i in range(4)))


def test_books_in_a_bookcase():
    sides = [box((x, x + 0.02), (0, 0.3), (0, 1.8)) for x in (0, 0.78)]
    case = [*sides, *(box((0.02, 0.78), (0, 0.3), (z, z + 0.02)) for z in (0.1, 0.6, 1.2, 1.78))]
    for meshes in (case, [joined(case)]):
        assert_recovered((meshes, pose(0, 0)), (book(), pose(0.3, 0.15, 0, 0.62)))


def test_trees_whose_crowns_touch_and_a_bench_under_them():
    assert_recovered(*((tree(3, 4 + i / 2), pose(2.2 * i, 0)) for i in range(4)), (table(1.2, 0.4), pose(1, 0.5)))


def clumps_of(items):
    mesh = merged(MeshInstance(joined(meshes), at) for meshes, at in items)
    truth = np.repeat(np.arange(len(items)), [len(joined(meshes).triangles) for meshes, _ in items])
    return find_clumps(mesh, Surface()), truth


@pytest.mark.parametrize("spacing", [8, 2.4])
def test_each_tree_of_one_mesh_is_a_clump(spacing):
    random = np.random.default_rng(0)
    places = np.indices((4, 3)).reshape(2, -1).T * spacing + random.uniform(-0.2, 0.2, (12, 2))
    found, truth = clumps_of([(tree(3, random.uniform(4, 6)), pose(*at)) for at in places])
    assert (found == truth).all()


@pytest.mark.parametrize("meshes", [chair(), bed(), table(4, 1.2), sofa(3.5), tree()])
def test_loose_parts_in_one_mesh_are_one_item(meshes):
    assert clumps_of([(meshes, pose(0, 0, 0.4))])[0] is None


def test_a_fence_and_a_pergola_are_not_groves():
    posts = [box((x, x + 0.1), (y, y + 0.1), (0, 2.2)) for x in range(0, 8, 2) for y in (0, 3)]
    rails = [box((0, 6.1), (y, y + 0.1), (2.2, 2.3)) for y in (0, 3)]
    rafters = [box((x, x + 0.05), (0, 3.1), (2.3, 2.4)) for x in np.arange(0, 6.1, 0.5)]
    assert clumps_of([([*posts[::2], rails[0]], pose(0, 0))])[0] is None
    assert clumps_of([([*posts, *rails, *rafters], pose(0, 0))])[0] is None

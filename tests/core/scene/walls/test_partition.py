from itertools import pairwise

import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import Mesh, MeshInstance
from likewise.core.geometry.polygons import overlap
from likewise.core.geometry.transforms import transformed
from likewise.core.scene.floor import Floor
from likewise.core.scene.walls.openings import openings_in_walls
from likewise.core.scene.walls.partition import Partition
from likewise.core.scene.walls.plan import WallPlan
from likewise.core.scene.walls.sections import Faces
from tools.fixtures.meshes import HEIGHT, WINDOW, Hole, box, joined, pose, prism, sheets, subdivided, walls_around

PLOT = shapely.box(-5, -5, 15, 10)
LEFT, RIGHT = shapely.box(0, 0, 4, 3), shapely.box(4.2, 0, 7, 3)


def rooms_of(walls, floor=PLOT, outdoors=False):
    plan = WallPlan(Faces.of([MeshInstance(walls, np.eye(4))], 0))
    rooms = Partition(Floor("Floor", floor), plan, openings_in_walls(plan)).rooms
    return [room for room in rooms if room.is_outdoors == outdoors]


def agreement(a, b):
    return (a & b).area / (a | b).area


def spans(openings):
    return sorted(tuple(shapely.LineString(o.ends).bounds) for o in openings)


def flat_of_two(door_top=2.05, thickness=0.2):
    holes = [Hole((4, 1), (4, 1.9), 0, door_top), Hole((1, 0), (2, 0), 0, door_top), Hole((5, 3), (6.5, 3), *WINDOW)]
    return walls_around([LEFT, RIGHT], holes, thickness)


@pytest.mark.parametrize("door_top", [2.05, 2.45, HEIGHT])
def test_doorways_are_bridged_with_or_without_a_lintel(door_top):
    left, right = rooms_of(flat_of_two(door_top))
    assert agreement(left.polygon, LEFT) > 0.998 and agreement(right.polygon, RIGHT) > 0.998
    assert np.allclose(spans(left.doors), [(1, 0, 2, 0), (4, 1, 4, 1.9)], atol=0.02)
    assert np.allclose(spans(right.doors), [(4.2, 1, 4.2, 1.9)], atol=0.02)
    assert np.allclose(spans(right.windows), [(5, 3, 6.5, 3)], atol=0.02)
    assert (right.windows[0].bottom, right.windows[0].top) == pytest.approx(WINDOW)
    assert not left.windows and left.open_sides is None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("door_top", [2.05, HEIGHT])
def test_rooms_do_not_depend_on_place_winding_or_tessellation(seed, door_top):
    random = np.random.default_rng(seed)
    matrix = pose(*random.uniform(-5000, 5000, 2), random.uniform(0, 6.3))
    mesh = subdivided(flat_of_two(door_top), seed % 3)
    triangles = random.permutation(mesh.triangles)
    flipped = random.random(len(triangles)) < seed % 2 / 2
    triangles[flipped] = triangles[flipped, ::-1]
    jitter = random.normal(0, 2e-4 * (seed > 3), mesh.vertices.shape)

    def moved(polygon):
        return shapely.transform(polygon, lambda points: points @ matrix[:2, :2].T + matrix[:2, 3])

    found = rooms_of(Mesh(transformed(matrix, mesh.vertices + jitter), triangles), moved(PLOT))
    left, right = sorted(found, key=lambda room: -room.polygon.area)
    assert agreement(left.polygon, moved(LEFT)) > 0.995 and agreement(right.polygon, moved(RIGHT)) > 0.995
    assert [(len(room.doors), len(room.windows)) for room in (left, right)] == [(2, 0), (1, 1)]


@pytest.mark.parametrize("lintel", [True, False])
def test_walls_without_thickness(lintel):
    ring = [[0, 0], [7, 0], [7, 3], [0, 3], [0, 0]]
    lines = [*pairwise(ring), [[4, 0], [4, 1]], [[4, 1.9], [4, 3]]]
    walls = [sheets(np.array(lines, float), 0, HEIGHT)]
    walls += [sheets(np.array([[[4, 1], [4, 1.9]]]), 2, HEIGHT)] * lintel
    left, right = rooms_of(joined(walls), shapely.box(0, 0, 7, 3))
    assert agreement(left.polygon, LEFT) > 0.998 and agreement(right.polygon, shapely.box(4, 0, 7, 3)) > 0.998
    assert np.allclose(spans(left.doors + right.doors), [(4, 1, 4, 1.9)] * 2, atol=0.02)


@pytest.mark.parametrize("door_top", [2.05, HEIGHT])
@pytest.mark.parametrize("stand_off", [0, 0.05])
def test_a_clean_floor_keeps_its_outline_and_gains_its_openings(door_top, stand_off):
    floor = LEFT.buffer(-stand_off, join_style="mitre")
    (room,) = rooms_of(flat_of_two(door_top), floor)
    assert room.polygon is floor and room.open_sides is None and len(room.doors) == 2
    assert max(floor.boundary.distance(shapely.points(door.ends)).max() for door in room.doors) < 0.002


def test_pillars_are_holes_and_a_screen_parts_nothing():
    hall = shapely.box(0, 0, 9, 6)
    pillars = [box((x, x + 0.3), (1, 1.3), (0, HEIGHT)) for x in (3, 4.2)]
    screen = box((7, 7.1), (4.5, 6), (0, HEIGHT))
    (room,) = rooms_of(joined([walls_around([hall], [Hole((1, 0), (2, 0))], 0.2), *pillars, screen]))
    assert len(room.polygon.interiors) == 2 and len(room.doors) == 1
    assert not room.polygon.intersects(shapely.Point(7.05, 5))


def test_the_inside_of_a_thick_wall_is_no_room():
    (room,) = rooms_of(walls_around([LEFT], [Hole((1, 0), (2.2, 0)), Hole((1, 3), (2.5, 3), *WINDOW)], 1.1))
    assert agreement(room.polygon, LEFT) > 0.998 and len(room.doors) == len(room.windows) == 1


def test_a_leaf_and_a_pane_in_the_wall_mesh_leave_their_openings():
    fitted = [box((4.08, 4.12), (1, 1.9), (0, 2.05)), box((5, 6.5), (3.09, 3.11), WINDOW)]
    _, right = rooms_of(joined([flat_of_two(), *fitted]))
    assert agreement(right.polygon, RIGHT) > 0.998 and len(right.doors) == len(right.windows) == 1


def test_skirting_wainscot_and_cornice_are_no_openings():
    trim = [prism(LEFT - LEFT.buffer(-0.06), 0, 0.9), prism(LEFT - LEFT.buffer(-0.2), 2.3, HEIGHT)]
    (room,) = rooms_of(joined([walls_around([LEFT], [], 0.2), *trim]))
    assert agreement(room.polygon, LEFT.buffer(-0.06)) > 0.99 and not room.doors and not room.windows


def test_two_walls_leave_two_open_sides():
    (room,) = rooms_of(sheets(np.array([[[0, 0], [0, 3]], [[0, 3], [4, 3]]], float), 0, HEIGHT), LEFT)
    assert agreement(room.polygon, LEFT) > 0.999
    assert room.open_sides.hausdorff_distance(shapely.LineString([(0, 0), (4, 0), (4, 3)])) < 0.08


def test_a_round_room():
    disc = shapely.Point(3, 3).buffer(3)
    (room,) = rooms_of(walls_around([disc], [Hole((2.5, 0.04), (3.5, 0.04))], 0.2))
    assert agreement(room.polygon, disc) > 0.995
    assert sum(shapely.LineString(door.ends).length for door in room.doors) == pytest.approx(1, abs=0.15)


def test_the_grounds_are_outdoors():
    (grounds,) = rooms_of(flat_of_two(), outdoors=True)
    assert grounds.polygon.area == pytest.approx(PLOT.area - 7.4 * 3.4, abs=0.1)


def test_a_floor_that_is_all_under_walls_has_no_rooms():
    assert not rooms_of(flat_of_two(HEIGHT), shapely.box(4.05, 0, 4.15, 0.99))


def test_shapes_that_also_touch_along_a_line_share_only_their_area():
    other = shapely.box(1, 1, 2, 2) | shapely.box(4, 0, 5, 3)
    assert overlap(LEFT, other).equals(shapely.box(1, 1, 2, 2))

"""Outlines and surfaces do not depend on how a floor is meshed."""

import numpy as np
import pytest
import shapely

from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from likewise.core.geometry.polygons import filled_loops
from likewise.core.scene.floors.walkable import walkable_top

SEEDS = range(12)


def blob(rng):
    angles = np.sort(rng.uniform(0, 2 * np.pi, 14))
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(4, 9, (14, 1))
    return shapely.Polygon(ring).union(shapely.box(-3, -3, 3, 3)) - shapely.box(-1, -1, 0.5, 1)


def soup(shape, height=0.0, flipped=False):
    corners = shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape)).reshape(-1, 4, 2)[:, :3]
    corners = (corners if flipped else corners[:, ::-1]).reshape(-1, 2)
    return Mesh(np.column_stack([corners, np.full(len(corners), height)]), np.arange(len(corners)).reshape(-1, 3))


def joined(*meshes):
    return merged(MeshInstance(mesh, np.eye(4)) for mesh in meshes)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_outline_survives_shuffling_flipping_overlaps_and_t_junctions(seed):
    rng = np.random.default_rng(seed)
    shape = blob(rng)
    left = shapely.box(-10, -10, rng.uniform(-2, 2), 10)
    mesh = joined(soup(shape & left), soup((shape - left).segmentize(0.7)), soup(shape & shapely.box(1, 1, 3, 3)))
    triangles = rng.permuted(rng.permutation(mesh.triangles), axis=1)
    (outline,) = walkable_top(Mesh(mesh.vertices, triangles)).outlines
    assert outline.symmetric_difference(shape).area < 1e-3 * shape.area
    assert len(outline.interiors) == len(shape.interiors)


@pytest.mark.parametrize("seed", SEEDS)
def test_heights_and_normals_are_those_of_a_tilted_plane(seed):
    rng = np.random.default_rng(seed)
    shape, slope = blob(rng), rng.uniform(-0.5, 0.5, 2)
    mesh = soup(shape.segmentize(0.5))
    mesh.vertices[:, 2] = mesh.vertices[:, :2] @ slope
    points = rng.uniform(-12, 12, (500, 2))
    inside, surface = shapely.contains_xy(shape, *points.T), walkable_top(mesh).surface
    np.testing.assert_allclose(surface.heights(points)[inside], points[inside] @ slope, atol=1e-6)
    np.testing.assert_allclose(surface.normals(points), np.tile([*-slope, 1] / np.linalg.norm([*slope, 1]), (500, 1)))
    assert np.abs(surface.heights(points)).max() <= np.abs(mesh.vertices[:, 2]).max() + 1e-9


def test_the_floor_of_a_shell_is_neither_its_wall_tops_nor_its_ceiling_nor_its_underside():
    room, block = shapely.box(0, 0, 5, 4), shapely.box(-0.2, -0.2, 5.2, 4.2)
    walkable = walkable_top(
        joined(soup(block, -0.2, flipped=True), soup(room), soup(block - room, 2.7), soup(room, 2.5))
    )
    assert walkable.surface.is_level
    assert walkable.surface.level == 0
    assert walkable.outlines[0].area == pytest.approx(room.area, rel=1e-4)


def test_gapped_planks_are_one_floor_but_two_rooms_are_two():
    planks = [soup(shapely.box(0, y, 5, y + 0.19)) for y in np.arange(0, 4, 0.2)]
    outlines = walkable_top(joined(*planks, soup(shapely.box(5.1, 0, 8, 4)))).outlines
    assert [round(outline.area) for outline in outlines] == [20, 12]


def test_a_loop_inside_a_loop_is_a_hole_and_a_crossed_loop_is_two_outlines():
    def lines(*rings):
        rings = [np.pad(ring, ((0, 0), (0, 1))) for ring in rings]
        return np.concatenate([np.stack([ring, np.roll(ring, 1, 0)], 1) for ring in rings])

    square = np.array([(0.0, 0), (4, 0), (4, 4), (0, 4)])
    assert walkable_top(filled_loops(lines(square, square / 4 + 1))).outlines[0].area == pytest.approx(15)
    assert [round(outline.area) for outline in walkable_top(filled_loops(lines(square[[0, 1, 3, 2]]))).outlines] == [
        4,
        4,
    ]

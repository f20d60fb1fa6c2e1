"""Materials by face keep thin paths, with clean edges."""

import bmesh
import bpy
import numpy as np
import pytest
import shapely
from helpers.painted_floors import add_materials, material_names, places

import likewise
from tools.fixtures.scenes import add_floor, add_grid, add_mesh

LOT = [(0, 0), (24, 0), (24, 22), (0, 22)]


def add_lawn(width, lean=6):
    """Three faces, of which the middle one is a path that crosses the lawn aslant."""
    corners = [(x + (lean if y and 0 < x < 20 else 0), y, 0) for x in (0, 7, 7 + width, 20) for y in (0, 20)]
    lawn = add_mesh("Lawn", corners, [(k, k + 2, k + 3, k + 1) for k in (0, 2, 4)])
    add_materials(lawn, "Grass", "Path")
    lawn.data.polygons[1].material_index = 1
    return lawn


def path_of(obj):
    at = places(obj)
    faces = [face for face, name in zip(obj.data.polygons, material_names(obj), strict=True) if name == "Path"]
    return shapely.union_all([shapely.Polygon(at[list(face.vertices)]) for face in faces])


@pytest.mark.parametrize("width", [2, 0.2])
@pytest.mark.parametrize("faces", [1, 30])
def test_a_path_stays_whole_with_smooth_edges(width, faces):
    lot = add_grid("Lot", (24, 22), (faces, faces), at=(50, 0, 0))
    likewise.transfer_maps(add_lawn(width), lot)
    path = path_of(lot)
    assert path.geom_type == "Polygon" and not path.interiors and 0.7 < path.area / (24 * 22) / (width / 20) < 1.4
    assert path.length < 1.02 * path.convex_hull.length and not lot.data.validate()
    assert np.isclose(sum(face.area for face in lot.data.polygons), 24 * 22)


def test_earlier_cuts_do_not_pile_up():
    lawn, lot, fresh = add_lawn(1), add_floor("Lot", LOT, (50, 0, 0)), add_floor("Fresh", LOT, (100, 0, 0))
    for shift in (0, 0, 1.3, -3):
        for vertex in lawn.data.vertices[2:6]:
            vertex.co.x += shift
        lawn.data.update()
        likewise.transfer_maps(lawn, lot)
    likewise.transfer_maps(lawn, fresh)
    assert len(lot.data.vertices) == len(fresh.data.vertices) and len(lot.data.polygons) == len(fresh.data.polygons)
    assert (path_of(lot) ^ path_of(fresh)).area < 0.01 and not lot.data.validate()


def test_a_path_that_the_artist_has_raised_keeps_its_kerb():
    lawn, lot = add_lawn(2), add_floor("Lot", LOT, (50, 0, 0))
    likewise.transfer_maps(lawn, lot)
    area, mesh = path_of(lot).area, bmesh.new()
    mesh.from_mesh(lot.data)
    path = [face for face in mesh.faces if face.material_index == 1]
    raised = bmesh.ops.extrude_face_region(mesh, geom=path)["geom"]
    bmesh.ops.translate(mesh, verts=[each for each in raised if isinstance(each, bmesh.types.BMVert)], vec=(0, 0, 0.1))
    bmesh.ops.delete(mesh, geom=path, context="FACES")
    mesh.to_mesh(lot.data)
    bpy.context.view_layer.update()
    likewise.transfer_maps(lawn, lot)
    top = [face.area for face in lot.data.polygons if face.center.z > 0.099]
    assert np.isclose(sum(top), area) and all(abs(face.normal.z) % 0.999 < 0.002 for face in lot.data.polygons)


def test_without_subdivision_nothing_is_cut():
    lot = add_grid("Lot", (24, 22), (30, 30), at=(50, 0, 0))
    likewise.transfer_maps(add_lawn(2), lot, subdivide=False)
    assert len(lot.data.polygons) == 900


def test_transfer_adds_the_path_to_a_floors_own_material_and_transfer_maps_paints_it_over():
    lawn = add_lawn(2)
    own, other = (add_floor("Lot", LOT, (x, 0, 0)) for x in (40, 80))
    for lot in (own, other):
        add_materials(lot, "Moss")
    for _ in range(2):
        likewise.transfer(lawn, own)
        assert {name[:4] for name in material_names(own)} == {"Moss", "Path"}
    likewise.transfer_maps(lawn, other)
    assert set(material_names(other)) == {"Grass", "Path"}


@pytest.mark.parametrize(("width", "written"), [(7.05, []), (7.5, ["Materials by Face"])])
def test_a_material_that_only_lies_beside_the_floor_is_no_map(width, written):
    lawn = add_lawn(2, lean=0)
    piece = add_floor("Example", [(0, 0), (width, 0), (width, 20), (0, 20)], (0, 0, 0.5))
    (result,) = likewise.transfer_maps(piece, add_floor("Lot", LOT, (40, 0, 0)), terrain=lawn)
    assert result.written == written

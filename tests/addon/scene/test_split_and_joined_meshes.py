"""Items as artists and exporters leave them: split by material, drawn as curves, or joined with other items."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import copies_of

import likewise
from likewise.addon.scene.reader import SceneReader
from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from likewise.core.geometry.surface import Surface
from likewise.core.scene.items.clumps import clumps_of
from tools.fixtures.mesh_objects import add_model, add_parts
from tools.fixtures.meshes import bed, box, cabinet, chair, flat, joined, pose, prism, sheets, table
from tools.fixtures.scenes import add_box, add_floor, add_object, parent, select
from tools.fixtures.storeys import furniture_in_parts


@pytest.fixture
def floor():
    return add_floor("Example", shapely.box(-1, -1, 8, 7))


def assert_items(floor, *expected):
    bpy.context.view_layer.update()
    assert set(map(frozenset, likewise.find_rooms(floor)[0].items)) == set(map(frozenset, expected))


def applied(meshes, at):
    """The same meshes with their transform applied, as most exporters write them."""
    return [merged([MeshInstance(mesh, at)]) for mesh in meshes]


def add_applied(name, meshes, at):
    return add_parts(name, applied(meshes, at), np.eye(4))


def disc(radius, bottom, top):
    return prism(shapely.Point(0, 0).buffer(radius, 4), bottom, top)


def test_the_faces_of_one_skin_are_one_item(floor):
    outline = shapely.box(0, 0, 1.7, 1.3)
    ring = shapely.get_coordinates(outline)
    sides = [sheets(ring[None, i : i + 2], 0, 0.01) for i in range(4)]
    assert_items(floor, add_applied("Rug", [flat(outline, 0.01), *sides], pose(3, 3, 0.3)))


def test_a_row_of_cabinets_without_bottoms_stays_apart(floor):
    outline = shapely.box(0, 0, 0.6, 0.6)
    ring = shapely.get_coordinates(outline)
    shell = joined([flat(outline, 0.9), sheets(np.stack([ring[:-1], ring[1:]], 1), 0, 0.9)])
    assert_items(floor, *(add_applied("Cabinet", [shell], pose(1 + 0.6 * i, 2)) for i in range(4)))


@pytest.mark.parametrize("distance", [0.67, 0.45, 0.27])
def test_chairs_stay_apart_from_their_table_when_all_share_one_frame(floor, distance):
    chairs = [add_applied("Chair", chair(), pose(3 + x, 3 + distance)) for x in (-0.22, 0.22)]
    assert_items(floor, add_applied("Table", table(1.6, 0.9), pose(3, 3)), *chairs)


def test_a_seat_between_arms_that_both_reach_the_floor(floor):
    frame = joined([box((0, 2), (0.9, 1), (0, 0.8)), *(box((x, x + 0.3), (0, 0.9), (0, 0.65)) for x in (0, 1.7))])
    assert_items(floor, add_parts("Sofa", [frame, box((0.3, 1.7), (0, 0.9), (0, 0.45))], pose(2, 2)))


def test_the_halves_of_a_sofa_hold_each_other_up(floor):
    arms = [box((x, x + 0.15), (0, 0.8), (0, 0.5)) for x in (0, 1.55)]
    seats = [box((x, x + 0.7), (0, 0.8), (0.1, 0.75)) for x in (0.15, 0.85)]
    assert_items(floor, add_parts("Sofa", [*arms, *seats], pose(2, 2, 0.4)))


def test_a_thick_backrest_that_reaches_the_floor(floor):
    parts = [box((0, 1), (0, 0.8), (0, 0.5)), box((0, 1), (0.8, 1.1), (0, 1.15))]
    assert_items(floor, add_parts("Armchair", parts, pose(2, 2)))


def test_a_table_of_foot_stem_and_top(floor):
    parts = [disc(0.3, 0, 0.22), disc(0.12, 0.1, 0.6), disc(0.45, 0.55, 0.65)]
    assert_items(floor, add_parts("Table", parts, pose(2, 2)))


def test_runners_go_with_the_desk_that_stands_on_them(floor):
    desk = add_model("Desk", joined(table(1.2, 0.6)), pose(2, 2, 0, 0.03))
    runners = [add_box("Runner", (2 + x, 2, 0), (0.15, 0.7, 0.03)) for x in (-0.55, 0.55)]
    assert_items(floor, [desk, *runners])


def test_each_fern_is_one_item_where_their_leaves_cross(floor):
    leaf = Mesh(
        np.array([(0, 0, 0), (0.3, -0.06, 0.2), (0.5, 0, 0.25), (0.3, 0.06, 0.2)]), np.array([(0, 1, 2), (0, 2, 3)])
    )
    ferns = [[add_model("Leaf", leaf, pose(x, 2, turn)) for turn in np.arange(7) * 0.9] for x in (2, 2.7)]
    assert_items(floor, *ferns)


def test_a_leg_may_be_a_curve(floor):
    legs = []
    for x, y in [(2.1, 2.1), (2.1, 2.5), (2.9, 2.1), (2.9, 2.5)]:
        curve = bpy.data.curves.new("Leg", "CURVE")
        curve.dimensions, curve.bevel_depth = "3D", 0.02
        points = curve.splines.new("POLY").points
        points.add(1)
        points[0].co, points[1].co = (x, y, 0, 1), (x, y, 0.7, 1)
        legs.append(add_object("Leg", curve))
    assert_items(floor, [add_box("Top", (2.5, 2.3, 0.7), (1, 0.6, 0.04)), *legs])


def test_a_rail_does_not_join_the_cabinets_that_it_runs_past(floor):
    cabinets = [add_parts("Cabinet", [joined(cabinet(0.6, 0.6))], pose(x, 2)) for x in (1, 4)]
    assert_items(floor, *cabinets, [add_model("Rail", box((0.6, 4.4), (2.29, 2.33), (0.5, 0.54)))])


def test_an_empty_that_gathers_strewn_pictures_is_no_item(floor):
    empty = add_object("Wall Stuff", None)
    places = [((1, 0, 1.2), (0.8, 0.03, 0.6)), ((3, 0, 1.2), (0.8, 0.03, 0.6)), ((0, 2, 1.2), (0.03, 0.8, 0.6))]
    assert_items(floor, *([parent(add_box("Picture", *place), empty)] for place in places))


def copies_named(name):
    copies = [obj for obj in bpy.context.scene.objects if obj.name.startswith(f"{name}.")]
    return sorted(copies, key=lambda copy: copy.location.to_tuple(3))


def test_desks_that_are_joined_by_material_travel_as_desks(floor):
    top, *legs = sorted(table(0.9, 0.5), key=lambda mesh: -mesh.vertices[:, 2].min())
    places = [pose(1 + 2 * x, 1 + 2 * y) for x in range(3) for y in range(2)]
    for name, mesh in (("Tops", top), ("Legs", joined(legs))):
        add_model(name, merged(MeshInstance(mesh, at) for at in places))
    target = add_floor("Target", shapely.box(20, 0, 31, 7))
    for _ in range(2):  # a rerun finds its copies again
        (result,) = likewise.transfer_layout(floor, [target])
        bpy.context.view_layer.update()
        tops, frames = copies_named("Tops"), copies_named("Legs")
        assert len(result.placed) == len(tops) == len(frames) == len(places)
        for own_top, own_legs in zip(tops, frames, strict=True):
            assert (own_top.location - own_legs.location)[:] == pytest.approx(
                (0, 0, top.vertices[:, 2].min()), abs=1e-4
            )
            assert len(own_top.data.polygons) == len(top.triangles)


def test_the_feet_of_a_sofa_stay_one_mesh(floor):
    feet = joined([box((x, x + 0.06), (y, y + 0.06), (0, 0.12)) for x in (0, 1.9) for y in (0, 0.8)])
    parts = add_parts("Sofa", [box((0, 1.96), (0, 0.86), (0.12, 0.8)), feet], pose(2, 2))
    likewise.transfer_layout(floor, [add_floor("Target", shapely.box(20, 0, 31, 7))])
    assert [[copy.data for copy in copies_of(part)] for part in parts] == [[part.data] for part in parts]


@pytest.mark.parametrize("turn", [0, 0.5])
def test_the_joined_furniture_of_a_room_comes_apart(turn):
    furniture = [*furniture_in_parts().values(), ([box((0, 2.6), (0, 1.6), (0, 0.01))], pose(1.5, 1.4))]
    add_model("Furniture", merged(MeshInstance(joined(meshes), pose(0, 0, turn) @ at) for meshes, at in furniture))
    floor = add_floor("Example", shapely.box(-4, -2, 8, 8))
    bpy.context.view_layer.update()
    assert len(likewise.find_rooms(floor)[0].items) == len(furniture)


def test_one_large_item_of_many_components_stays_whole(floor):
    chairs = [(chair(), pose(x, y, np.pi * (y < 0))) for x in (-0.8, 0, 0.8) for y in (-0.95, 0.95)]
    dining = merged(MeshInstance(joined(meshes), at) for meshes, at in [(table(2.6, 1.4), pose(0, 0)), *chairs])
    assert_items(
        floor, [add_model("Dining Set", dining, pose(2, 2))], [add_model("Bed", joined(bed(2.2, 2.6)), pose(6, 4))]
    )
    assert len(likewise.find_rooms(floor)[0].items) == 2


def test_the_joined_furniture_of_the_example_scene_comes_apart():
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    furniture = [obj for obj in bpy.data.collections["Furniture"].objects if obj.type == "MESH"]
    select(furniture[0], furniture)
    bpy.ops.object.make_single_user(obdata=True)
    bpy.ops.object.join()
    index = SceneReader(bpy.context).index
    ((whole, shape),) = index.shapes([index.by_original[furniture[0]]]).items()
    clumps = clumps_of(whole, shape, index, Surface())
    assert len(clumps) >= 0.8 * len(furniture)
    assert max(clump.span for clump in clumps) < whole.span / 2

"""Floors as artists make them all give the layout of a clean one."""

import bmesh
import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, footprint, world_points

import likewise
from tools.fixtures.scenes import (
    L_SHAPE,
    RECTANGLE,
    add_bedroom,
    add_box,
    add_curve,
    add_floor,
    add_grid,
    add_mesh,
    add_object,
    add_tree,
    select,
)

AWAY = (20, 0, 0)
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def layout_on(example, target, origin=AWAY, unit=1.0, **options):
    """Each copy's corners, relative to the origin and in metres."""
    (result,) = likewise.transfer_layout(example, [target], **options)
    assert not result.left_out
    found = {item.name: (world_points(copy) - origin) * unit for item, copy in result.placed}
    likewise.clear_layout(target)
    return found


def assert_same(found, wanted, tolerance=0.01):
    assert found.keys() == wanted.keys()
    for name in wanted:
        np.testing.assert_allclose(found[name], wanted[name], atol=tolerance, err_msg=name)


def clean_layout(example, outline):
    floor = add_floor("Clean", outline, AWAY)
    found = layout_on(example, floor)
    bpy.data.objects.remove(floor)
    assert len(found) == 4
    return found


def scaled_plane():
    floor = add_floor("Target", SQUARE, (23, 2, 0))
    floor.scale = (3, 2, 1)
    return floor


def negative_scale():
    floor = add_floor("Target", RECTANGLE, (26, 0, 0))
    floor.scale.x = -1
    return floor


def flipped_normals():
    return add_floor("Target", RECTANGLE[::-1], AWAY)


def slab():
    return add_box("Target", (23, 2, -0.3), (6, 4, 0.3))


def inside_out_slab():
    floor = slab()
    floor.data.flip_normals()
    return floor


def bevelled_slab():
    floor = slab()
    floor.modifiers.new("Bevel", "BEVEL").width = 0.003
    return floor


def half_with_modifiers():
    floor = add_floor("Target", [(0, 0), (3, 0), (3, 4), (0, 4)], (23, 0, -0.25))
    floor.modifiers.new("Mirror", "MIRROR")
    displace = floor.modifiers.new("Displace", "DISPLACE")
    displace.direction, displace.strength = "Z", 0.5
    floor.modifiers.new("Solidify", "SOLIDIFY").thickness = 0.2
    return floor


def doubled_faces():
    return add_mesh("Target", [(x, y, 0) for x, y in RECTANGLE * 2], [(0, 1, 2, 3), (7, 6, 5, 4)], AWAY)


def bevelled_line():
    floor = add_curve("Target", RECTANGLE, AWAY)
    floor.data.bevel_depth = 0.05
    return floor


@pytest.mark.parametrize(
    "make",
    [
        scaled_plane,
        negative_scale,
        flipped_normals,
        slab,
        inside_out_slab,
        bevelled_slab,
        half_with_modifiers,
        doubled_faces,
        bevelled_line,
        lambda: add_curve("Target", RECTANGLE, AWAY),
        lambda: add_curve("Target", RECTANGLE, AWAY, filled=True),
    ],
)
def test_a_twin_of_the_example_gets_its_very_layout(make):
    example, items = add_bedroom()
    target = make()
    modifiers, before = len(target.modifiers), census()
    assert_same(layout_on(example, target), {name: world_points(item) for name, item in items.items()})
    assert len(target.modifiers) == modifiers
    assert census() == before


def tiles(welded):
    cells = [(x, y) for x in np.arange(0, 7, 0.5) for y in np.arange(0, 6, 0.5) if x < 3.5 or y < 3.5]
    corners = [(x + u / 2, y + v / 2, 0) for x, y in cells for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
    corners, faces = np.unique(corners, axis=0, return_inverse=True) if welded else (corners, np.arange(len(corners)))
    return add_mesh("Target", corners, faces.reshape(-1, 4), AWAY)


@pytest.mark.parametrize(
    "make",
    [lambda: add_floor("Target", shapely.Polygon(L_SHAPE), AWAY), lambda: tiles(True), lambda: tiles(False)],
    ids=["triangles", "grid", "unwelded tiles"],
)
def test_an_l_gets_one_layout_however_it_is_meshed(make):
    example, _ = add_bedroom()
    wanted = clean_layout(example, L_SHAPE)
    assert_same(layout_on(example, make()), wanted)


@pytest.mark.parametrize(
    "shape",
    [
        shapely.Polygon(L_SHAPE) - shapely.box(1.4, 4.4, 2, 5),
        shapely.Point(0, 0).buffer(3.5),
        shapely.box(0, 0, 6, 5).buffer(0.15, join_style="bevel") | shapely.box(1, -0.2, 1.9, 0),
    ],
    ids=["column hole", "round", "bevels and a sill"],
)
def test_copies_stay_inside_the_true_outline(shape):
    example, _ = add_bedroom()
    found = layout_on(example, add_floor("Target", shape, AWAY))
    assert len(found) == 4
    for corners in found.values():
        assert shape.buffer(0.01).contains(shapely.MultiPoint(corners[:, :2]).convex_hull)


@pytest.mark.parametrize("filled", [False, True])
def test_a_bezier_curve_is_a_floor(filled):
    example, _ = add_bedroom()
    target = add_curve("Target", [(4, 0), (0, 4), (-4, 0), (0, -4)], AWAY, "BEZIER", filled)
    found = layout_on(example, target)
    assert len(found) == 4
    assert all(np.hypot(*corners[:, :2].T).max() < 4.05 for corners in found.values())


def test_each_room_of_one_mesh_is_a_target_and_the_furnished_one_the_example():
    lone, items = add_bedroom()
    bpy.data.objects.remove(lone)
    rooms = [shapely.box(0, 0, 6, 4), shapely.box(8, 0, 15, 5), shapely.box(0, 6, 5, 11)]
    floor = add_floor("Storey", shapely.MultiPolygon(rooms))
    for _ in range(2):
        results = likewise.transfer_layout(floor, [floor])
        assert [len(result.placed) for result in results] == [4, 4]
    for result, room in zip(results, rooms[1:], strict=True):
        assert all(room.buffer(0.01).contains(footprint(copy)) for _, copy in result.placed)
    assert census()["objects"] == 1 + 3 * len(items)


def test_only_the_examples_own_storey_travels():
    lower, below = add_bedroom()
    upper, above = add_bedroom((0, 0, 3))
    for example, items in ((lower, below), (upper, above)):
        (result,) = likewise.transfer_layout(example, [add_floor("Target", L_SHAPE, (20, example.location.z * 9, 0))])
        assert {item for item, _ in result.placed} == set(items.values())
        assert all(abs(world_points(copy)[:, 2].min()) < 1e-4 for _, copy in result.placed)


def test_the_storey_above_is_a_target():
    example, items = add_bedroom()
    found = layout_on(example, add_floor("Upstairs", RECTANGLE, (0, 0, 3)), (0, 0, 3))
    assert_same(found, {name: world_points(item) for name, item in items.items()})


def test_millimetres_and_display_units_give_the_same_layout():
    example, items = add_bedroom()
    wanted = clean_layout(example, L_SHAPE)
    target = add_floor("Target", L_SHAPE, AWAY)
    units = bpy.context.scene.unit_settings
    units.length_unit = "MILLIMETERS"
    assert_same(layout_on(example, target), wanted)
    units.scale_length = 0.001
    for obj in (example, target, *items.values()):
        obj.location, obj.scale = obj.location * 1000, obj.scale * 1000
    assert_same(layout_on(example, target, np.multiply(AWAY, 1000), 0.001), wanted)


def test_a_scene_far_from_the_origin_gives_the_same_layout():
    example, items = add_bedroom()
    wanted = clean_layout(example, L_SHAPE)
    target = add_floor("Target", L_SHAPE, AWAY)
    for obj in (example, target, *items.values()):
        obj.location.x += 5000
        obj.location.y -= 3000
    assert_same(layout_on(example, target, np.add(AWAY, (5000, -3000, 0))), wanted)


def slope(x, y):
    return np.tan(np.radians(25)) * x + 0.3 * np.sin(x) * np.cos(y)


def plant(height=lambda x, y: 0):
    return [add_tree("Tree", (x, y, height(x, y) - 0.1)) for x in (3, 8, 13) for y in (3, 9)]


def assert_planted(result, height):
    assert len(result.placed) == 6
    for _, copy in result.placed:
        foot = world_points(copy)[:4]
        assert np.ptp(foot[:, 2]) < 1e-4
        gaps = foot[:, 2] - height(*foot[:, :2].T)
        assert -0.35 < gaps.max() < 0.02


def test_trunks_stand_upright_on_a_bumpy_slope_with_no_gap():
    example = add_grid("Example", (16, 12), (1, 1))
    plant()
    (result,) = likewise.transfer_layout(example, [add_grid("Lot", (20, 15), (60, 45), slope, AWAY)])
    assert_planted(result, lambda x, y: slope(x - 20, y))


@pytest.mark.parametrize("add_lot", [add_floor, add_curve])
@pytest.mark.parametrize("level", [0, 40])
def test_flat_lots_drop_onto_their_terrain(add_lot, level):
    terrain = add_grid("Terrain", (50, 20), (150, 60), slope)
    example = add_lot("Example", [(1, 1), (16, 1), (16, 12), (1, 12)], (0, 0, level))
    plant(slope)
    (result,) = likewise.transfer_layout(
        example, [add_lot("Lot", [(1, 1), (22, 1), (18, 17), (1, 15)], (20, 0, level))]
    )
    assert terrain not in dict(result.placed)
    assert_planted(result, slope)


def test_a_terrain_can_be_named():
    add_grid("Lawn", (50, 20), (1, 1), at=(0, 0, -0.1))
    hill = add_grid("Hill", (25, 20), (75, 60), lambda x, y: slope(x, y) + 5, AWAY)
    example = add_floor("Example", [(1, 1), (16, 1), (16, 12), (1, 12)])
    plant()
    lot = add_floor("Lot", [(1, 1), (22, 1), (18, 17), (1, 15)], AWAY)
    (result,) = likewise.transfer_layout(example, [lot], terrain=hill)
    assert_planted(result, lambda x, y: slope(x - 20, y) + 5)


def test_rooms_over_a_landscape_keep_their_own_floors():
    add_grid("Landscape", (50, 20), (50, 20), lambda x, y: 0.5 * np.sin(x / 3), (-5, -5, -1))
    example, _ = add_bedroom()
    found = layout_on(example, add_floor("Target", L_SHAPE, AWAY))
    assert [round(corners[:, 2].min(), 4) for corners in found.values()] == [0] * 4


def test_a_corner_just_moved_in_edit_mode_counts():
    example, _ = add_bedroom()
    target = add_floor("Target", [(0, 0), (6, 0), (2, 1), (0, 4)], AWAY)
    select(example, [target])
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(target.data)
    list(mesh.verts)[2].co = (6, 4, 0)
    assert bpy.ops.likewise.transfer_layout() == {"FINISHED"}
    bed = next(obj for obj in bpy.data.collections["Target Layout"].objects if obj.name.startswith("Bed"))
    assert tuple(bed.location) == pytest.approx((23, 3, 0), abs=1e-3)


BAD_FLOORS = {
    "no faces": lambda: add_mesh("Bad", [(x, y, 0) for x, y in RECTANGLE], [], (40, 0)),
    "no area": lambda: add_floor("Bad", [(0, 0), (1, 0), (2, 0)], (40, 0)),
    "lies flat": lambda: add_mesh("Bad", [(x, 0, z) for x, z in RECTANGLE], [range(4)], (40, 0)),
    "not numbers": lambda: add_floor("Bad", [(0, 0), (np.nan, 0), (2, 2), (0, 2)], (40, 0)),
    "mesh or a closed curve": lambda: add_object("Bad", bpy.data.cameras.new("Camera")),
    "between 1 cm and 100 km": lambda: add_floor("Bad", np.multiply(RECTANGLE, 1e-4), (-1, 0)),
    "Close it": lambda: add_object("Bad", bpy.data.curves.new("Curve", "CURVE")),
}


@pytest.mark.parametrize("words", BAD_FLOORS)
def test_a_bad_target_is_named_and_the_good_one_is_done(words):
    example, _ = add_bedroom()
    bad, good = BAD_FLOORS[words](), add_floor("Good", L_SHAPE, AWAY)
    before = census()
    for arguments in ((example, [bad]), (bad, [good])):
        with pytest.raises(likewise.LikewiseError, match=f"'Bad'.*{words}"):
            likewise.transfer_layout(*arguments)
    assert census() == before
    refused, done = likewise.transfer_layout(example, [bad, good])
    assert "'Bad'" in refused.notes[0]
    assert not refused.placed
    assert len(done.placed) == 4


def test_what_is_not_an_object_of_the_scene_is_refused():
    example, _ = add_bedroom()
    gone = add_floor("Gone")
    bpy.data.objects.remove(gone)
    for target in ("Floor", None, gone, bpy.data.objects.new("Loose", example.data), example):
        with pytest.raises(likewise.LikewiseError):
            likewise.transfer_layout(example, [target])


def test_an_empty_example_is_refused():
    select(add_floor("Bare"), [add_floor("Target", at=AWAY)])
    with pytest.raises(RuntimeError, match="Nothing stands on 'Bare'"):
        bpy.ops.likewise.transfer_layout()

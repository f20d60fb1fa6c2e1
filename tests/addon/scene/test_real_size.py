"""A scene's real size is inferred, kept with its layouts, and can still be set."""

import bpy
import numpy as np
import pytest
import shapely
from mathutils import Matrix

import likewise
from likewise.addon.blender.units import known_real_size, metres_per_unit
from likewise.addon.scene.faces import selected_faces
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.mesh_objects import add_model
from tools.fixtures.meshes import Hole, bed, box, cabinet, chair, flat, joined, pose, table, walls_around
from tools.fixtures.scenes import (
    L_SHAPE,
    add_bedroom,
    add_box,
    add_curve,
    add_floor,
    add_mesh,
    add_object,
    add_tree,
    select,
)

ROOM = shapely.box(0, 0, 6, 4)
WALLS = walls_around([ROOM], [Hole((1, 0), (1.9, 0))], 0.15)
FURNITURE = {
    "Bed": (bed(), pose(4.8, 2.9)),
    "Table": (table(1.4, 0.8), pose(1.5, 2.5)),
    "Chair": (chair(), pose(1.5, 1.7)),
    "Chest": (cabinet(1.0, 0.45), pose(4, 0.3)),
}


def enlarge(factor):
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.matrix_world = Matrix.Scale(factor, 4) @ obj.matrix_world
    bpy.context.view_layer.update()


def add_ground(kind):
    """The floor and the walls of ROOM. Returns the floor's object."""
    if kind == "shell":
        return add_model("Floor", joined([flat(ROOM, 0), WALLS, flat(ROOM, 2.6)]))
    add_model("Walls", WALLS)
    if kind == "tiles":
        corners = [(x, y) for x in np.arange(0, 6, 0.5) for y in np.arange(0, 4, 0.5)]
        tiles = [add_model("Tile", box((x, x + 0.49), (y, y + 0.49), (-0.02, 0))) for x, y in corners]
        return tiles[0]
    if kind == "curve":
        return add_curve("Floor", ROOM.exterior.coords[:-1])
    floor = add_model("Floor", flat(shapely.box(-200, -200, 200, 200) if kind == "vast" else ROOM, 0))
    if kind != "instance":
        return floor
    holder = add_object("Instance", None)
    holder.instance_type, holder.instance_collection = "COLLECTION", bpy.data.collections.new("Kit")
    bpy.context.scene.collection.objects.unlink(floor)
    holder.instance_collection.objects.link(floor)
    return holder


def add_room(factor, kind="plane"):
    """A furnished room and a bare target, `factor` times as large as life."""
    floor, target = add_ground(kind), add_floor("Target", L_SHAPE, (500, 0, 0))
    for name, (meshes, matrix) in FURNITURE.items():
        add_model(name, joined(meshes), matrix)
    enlarge(factor)
    return floor, target


def inferred_metres(floor):
    reader = SceneReader(bpy.context)
    try:
        reader.rooms(floor)
    except likewise.LikewiseError:
        assert reader.real_size  # whether it can be furnished is another question
    return reader.metres


@pytest.mark.parametrize("kind", ["plane", "shell", "tiles", "curve", "vast", "instance"])
@pytest.mark.parametrize("factor", [0.04, 0.5, 2.7, 300])
def test_the_size_is_inferred_whatever_the_floor_is_made_of(kind, factor):
    floor, _ = add_room(factor, kind)
    assert inferred_metres(floor) * factor == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize("unit", [1, 0.01, 0.3048, 0.37])
def test_a_scene_that_is_to_scale_keeps_exactly_its_unit(unit):
    floor, target = add_room(1 / unit)
    bpy.context.scene.unit_settings.scale_length = unit
    (result,) = likewise.transfer_layout(floor, target)
    assert metres_per_unit(bpy.context.scene) == unit
    assert not any("Real Size" in note for note in result.notes)


@pytest.mark.parametrize("unit", [0.25, 0.6, 1.8, 4])
def test_a_wrong_unit_on_a_scene_in_metres_is_overruled_exactly(unit):
    floor, _ = add_room(1)
    bpy.context.scene.unit_settings.scale_length = unit
    assert inferred_metres(floor) == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize("trees", [0, 12])
def test_a_house_on_its_lot_is_not_taken_for_a_bed(trees):
    lot = add_floor("Lot", shapely.box(0, 0, 20, 30))
    add_box("House", (10, 15, 0), (10, 8, 3))
    for number in range(trees):
        add_tree("Tree", (2 + 16 * (number % 2), 2 + 2.3 * number))
    (result,) = likewise.transfer_layout(lot, add_floor("Target", shapely.box(50, 0, 76, 28)))
    assert metres_per_unit(bpy.context.scene) == 1
    assert not any("Real Size" in note for note in result.notes)


@pytest.mark.parametrize("factor", [0.1, 20, 100])
def test_all_of_a_block_out_on_a_thick_slab_travels_at_a_wrong_scale(factor):
    sheet, items = add_bedroom()
    bpy.data.objects.remove(sheet)
    slab, target = add_box("Slab", (3, 2, -0.16), (6, 4, 0.16)), add_floor("Target", L_SHAPE, (20, 0, 0))
    items["Desk"].location.z = -0.01
    enlarge(factor)
    (result,) = likewise.transfer_layout(slab, target)
    assert {source for source, _ in result.placed} == set(items.values())
    assert any("not to scale" in note and "Real Size" in note for note in result.notes)


def test_rooms_are_listed_by_the_size_that_a_layout_uses():
    floor, target = add_room(10)
    for given in (None, floor):
        (room,) = [room for room in likewise.find_rooms(given) if room.contains(30, 20)]
        assert (len(room.doors), len(room.items)) == (1, len(FURNITURE))
        assert room.area == pytest.approx(2400, rel=0.01)
    assert inferred_metres(target) == inferred_metres(floor)  # a bare floor goes by the furnished one
    assert known_real_size(bpy.context.scene) is None
    assert len(likewise.transfer_layout(room, target)[0].placed) == len(FURNITURE)


def test_the_first_layout_keeps_its_size_until_the_last_is_cleared():
    floor, target = add_room(2.7)
    scene = bpy.context.scene
    notes = likewise.transfer_layout(floor, target)[0].notes
    size = known_real_size(scene)
    assert "walls" in size.sentence and scene.likewise_layout.scale == pytest.approx(size.factor)
    assert likewise.transfer_layout(floor, target)[0].notes == notes
    bpy.data.objects.remove(bpy.data.objects["Walls"])
    likewise.transfer_layout(floor, target)
    assert known_real_size(scene) == size
    likewise.clear_layout(target)
    assert known_real_size(scene) is None


def test_mending_the_unit_does_not_correct_the_scene_twice():
    likewise.transfer_layout(*add_room(100))
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert metres_per_unit(bpy.context.scene) == 0.01 and bpy.context.scene.likewise_layout.scale == 1


def test_layouts_without_a_stored_size_keep_the_unit():
    floor, target = add_room(2)
    likewise.transfer_layout(floor, target)
    stored = bpy.context.scene["likewise_layouts"]
    for key in ("real_size", "real_size_unit", "real_size_evidence"):
        del stored[key]
    likewise.transfer_layout(floor, target)
    assert metres_per_unit(bpy.context.scene) == 1 and "real_size" not in stored


@pytest.mark.parametrize("has_layout", [False, True])
def test_a_size_that_was_set_wins_until_one_click_takes_it_back(has_layout):
    floor, target = add_room(2)
    bpy.context.scene.likewise_layout.scale = 1
    if has_layout:
        assert not any("Real Size" in note for note in likewise.transfer_layout(floor, target)[0].notes)
    assert inferred_metres(floor) == 1
    assert bpy.ops.likewise.infer_real_size() == {"FINISHED"}
    assert inferred_metres(floor) == pytest.approx(0.5, rel=0.1)


@pytest.mark.parametrize("size", [None, 0.25])
def test_a_worker_that_does_not_register_reads_the_same_size(size, tmp_path):
    likewise.transfer_layout(*add_room(2.7))
    if size:
        bpy.context.scene.likewise_layout.scale = size
    expected = metres_per_unit(bpy.context.scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "asset.blend"))
    likewise.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "asset.blend"))
        assert metres_per_unit(bpy.context.scene) == expected != 1
    finally:
        likewise.register()


@pytest.mark.parametrize("factor", [0.72, 0.8])
def test_a_room_whose_walls_would_give_no_headroom_does_not_keep_its_unit(factor):
    floor, _ = add_room(factor)
    assert inferred_metres(floor) * factor == pytest.approx(1, rel=0.1)


def test_a_block_out_that_may_be_a_lot_or_a_large_room_gets_a_note():
    floor, _ = add_bedroom()
    target = add_floor("Target", L_SHAPE, (20, 0, 0))
    enlarge(4)
    (result,) = likewise.transfer_layout(floor, target)
    assert any("Real Size of 0.2" in note for note in result.notes)


@pytest.mark.parametrize(("size", "is_meant"), [(None, True), (1, False)])
def test_selected_faces_count_in_a_tiny_scene_unless_that_is_its_real_size(size, is_meant):
    corners = [(x, y, 0) for x in (0, 0.3, 0.6) for y in (0, 0.3)]
    floor = add_mesh("Floor", corners, [(0, 2, 3, 1), (2, 4, 5, 3)])
    for element in (*floor.data.vertices, *floor.data.edges, *floor.data.polygons):
        element.select = False
    floor.data.polygons[0].select = True
    if size:
        bpy.context.scene.likewise_layout.scale = size
    select(floor)
    bpy.context.tool_settings.mesh_select_mode = False, False, True
    bpy.ops.object.mode_set(mode="EDIT")
    assert bool(selected_faces(floor)) == is_meant

"""Rooms from walls, and floors from anything, in scenes with no marks or collections."""

import bmesh
import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, copies_of, footprint

import likewise
from likewise.addon.viewport.picking import Picker
from tools.fixtures.mesh_objects import add_model
from tools.fixtures.meshes import HEIGHT, WINDOW, Hole, box, flat, joined, pose, sheets, walls_around
from tools.fixtures.scenes import RECTANGLE, add_bedroom, add_box, add_floor, add_grid, select
from tools.fixtures.storeys import FLAT, add_flat, add_furniture


def copies_in(area, parts):
    return [copy for part in parts for copy in copies_of(part) if area.contains(footprint(copy).centroid)]


def assert_furnished(area, furniture):
    bpy.context.view_layer.update()
    for parts in furniture.values():
        copies = copies_in(area, parts)
        assert len(copies) == len(parts)
        assert all(area.buffer(0.002).contains(footprint(copy)) for copy in copies)


def indoors(floor=None):
    return [room for room in likewise.find_rooms(floor) if not room.is_outdoors]


def room_at(x, y, floor=None):
    return next(room for room in likewise.find_rooms(floor) if room.contains(x, y))


@pytest.mark.parametrize("door_top", [2.05, HEIGHT])
def test_one_selected_floor_furnishes_its_empty_rooms(door_top):
    floor, walls = add_flat(door_top)
    furniture = add_furniture()
    select(floor)
    assert bpy.ops.likewise.transfer_layout() == {"FINISHED"}
    for area in FLAT[1:]:
        assert_furnished(area, furniture)
        gap = min(footprint(copy).distance(area.boundary) for copy in copies_in(area, furniture["Bed"]))
        assert gap == pytest.approx(0.03, abs=0.01)  # from the wall's face
    assert not copies_of(walls) and len(copies_of(furniture["Bed"][0])) == 2
    before = census()
    bpy.ops.likewise.transfer_layout()
    assert census() == before


def test_the_console_lists_rooms_with_their_openings_and_items():
    add_flat()
    add_furniture()
    rooms = indoors()
    assert [room.area for room in rooms] == pytest.approx(shapely.area(FLAT), abs=0.02)
    assert [(len(room.doors), len(room.windows), len(room.items)) for room in rooms] == [
        (1, 1, 5),
        (1, 1, 0),
        (3, 1, 0),
    ]
    assert "Plane, room 1" in repr(rooms[0])


def test_rooms_are_recognised_after_moving_renaming_and_reopening(tmp_path):
    floor, _ = add_flat()
    add_furniture()
    first, second, _ = indoors(floor)
    likewise.transfer_layout(first, second)
    floor.name, before = "Storey", census()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "flat.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "flat.blend"))
    for obj in bpy.data.objects:
        obj.location.x += 20
    likewise.transfer_layout(room_at(22, 2), room_at(27, 2))
    likewise.revise_layout(room_at(27, 2), "MIRROR")
    assert census() == before
    assert likewise.clear_layout(room_at(27, 2)) == 23


def test_a_room_that_is_gone_is_named():
    floor, _ = add_flat()
    add_furniture()
    first, second, _ = indoors(floor)
    add_model("Block", box((4.7, 9.7), (0, 4), (0, HEIGHT)))["likewise_mark"] = "WALL"
    with pytest.raises(likewise.LikewiseError, match="no longer there"):
        likewise.transfer_layout(first, second)


def test_a_pick_says_which_of_two_furnished_rooms_is_the_example():
    add_flat()
    furniture = add_furniture()
    add_furniture(pose(4.7, 0))
    picker = Picker(bpy.context)
    for x, y in ((2, 2), (5, 6)):
        assert picker.hover((x, y - 5, 10), np.array([0, 1, -2]) / 5**0.5)
        picker.click()
    target, example = (label.text for label in picker.drawing().labels)
    assert target.startswith("Target: 3") and target.endswith("m², no items") and example == "Example"
    picker.save(bpy.context)
    assert bpy.ops.likewise.transfer_layout() == {"FINISHED"}
    assert_furnished(FLAT[2], furniture)
    assert len(copies_of(furniture["Bed"][0])) == 1
    assert len(Picker(bpy.context).targets) == 1


def test_a_fresh_selection_wins_over_old_picks():
    add_flat()
    furniture = add_furniture()
    picker = Picker(bpy.context)
    picker.hover((2, 2, 10), (0, 0, -1))
    picker.click()
    picker.take_empty_rooms()
    assert len(picker.targets) == 2
    picker.save(bpy.context)
    example, items = add_bedroom((30, 0, 0))
    select(example, [add_floor("Target", RECTANGLE, (40, 0, 0))])
    bpy.ops.likewise.transfer_layout()
    assert len(copies_of(items["Bed.006"])) == 1 and not copies_of(furniture["Bed"][0])


def test_windows_leaves_and_pillars_stay_behind_and_doors_stay_clear():
    floor, _ = add_flat()
    furniture = add_furniture()
    architecture = [
        add_model("Cube.009", box((1, 2.4), (-0.22, 0.04), WINDOW)),
        add_model("Cube.010", box((2.4, 2.44), (3.1, 4), (0, 2.03))),  # an open leaf
        add_model("Cube.011", box((6, 6.9), (4.08, 4.12), (0, 2.03))),  # a shut one
        add_model("Cube.012", box((3, 3.25), (1.6, 1.85), (0, HEIGHT))),
        add_model("Cube.013", box((7, 7.3), (1.8, 2.1), (0, HEIGHT))),
    ]
    curtain = add_model("Curtain", box((0.8, 2.6), (0.08, 0.12), (0.3, 2.3)))
    first, second, _ = indoors(floor)
    assert len(first.outline.interiors) == 1 and [curtain] in first.items
    likewise.transfer_layout(first, second)
    assert_furnished(FLAT[1], furniture)
    assert not any(map(copies_of, architecture))
    clear = shapely.box(6, 3.4, 6.9, 4) | footprint(architecture[-1])
    assert all(
        (footprint(copy) & clear).area < 1e-3 for parts in furniture.values() for copy in copies_in(FLAT[1], parts)
    )


def test_pillars_joined_in_one_mesh():
    floor, _ = add_flat()
    add_model("Pillars", joined(box((x, x + 0.3), (5.5, 5.8), (0, HEIGHT)) for x in (2, 5, 8)))
    room = room_at(1, 6, floor)
    assert len(room.outline.interiors) == 3 and not room.items


def test_walls_of_separate_boxes_with_sills_and_lintels():
    floor = add_model("Plane", flat(shapely.box(-3, -3, 13, 11), 0))
    full = (0, HEIGHT)
    for x, y, z in [
        ((-0.2, 0), (-0.2, 4.2), full),
        ((9, 9.2), (-0.2, 4.2), full),
        ((0, 9), (4, 4.2), full),
        ((0, 1), (-0.2, 0), full),
        ((1, 2.5), (-0.2, 0), (0, 0.9)),
        ((1, 2.5), (-0.2, 0), (2.1, HEIGHT)),
        ((2.5, 9), (-0.2, 0), full),
        ((4.5, 4.6), (0, 1), full),
        ((4.5, 4.6), (1, 1.9), (2.05, HEIGHT)),
        ((4.5, 4.6), (1.9, 4), full),
    ]:
        add_model("Cube", box(x, y, z))
    bookcase = add_model("Bookcase", box((1, 3), (3.65, 4), full))
    left, right = indoors(floor)
    assert (len(left.doors), len(left.windows), left.items, right.items) == (1, 1, [[bookcase]], [])
    assert (left.area, right.area) == pytest.approx((18, 17.6), abs=0.05)


def test_one_click_makes_a_low_partition_a_wall_and_a_pillar_an_item():
    floor, _ = add_flat()
    counter, pillar = (
        add_model("Counter", box((4, 4.1), (4.2, 7.7), (0, 1))),
        add_model("Totem", box((2, 2.3), (2, 2.3), (0, HEIGHT))),
    )
    assert len(indoors(floor)) == 3 and not room_at(1, 1).items
    for obj, choice in ((counter, "WALL"), (pillar, "TRAVEL")):
        select(obj)
        bpy.ops.likewise.mark(choice=choice)
    assert len(indoors(floor)) == 4 and room_at(1, 1).items == [[pillar]]


def add_shell(at):
    """A floor and two thick walls in one mesh; the south and east are open."""
    meshes = [box((-0.2, 5), (0, 4.2), (-0.1, 0)), box((-0.2, 0), (0, 4), (0, 2.5)), box((-0.2, 5), (4, 4.2), (0, 2.5))]
    return add_model("Shell", joined(meshes), pose(*at))


def test_a_shell_is_furnished_on_its_floor_and_nothing_hangs_on_an_open_side():
    example, items = add_bedroom()
    add_model("Walls", walls_around([shapely.Polygon(RECTANGLE)], [], 0.2))
    pictures = [add_box("Picture", (x, y, 1.4), (0.8, 0.03, 0.5)) for x, y in ((3, 0.015), (5, 3.985))]
    (result,) = likewise.transfer_layout(example, [add_shell((20, 0))])
    inside, walls = shapely.box(20, 0, 25, 4), shapely.LineString([(20, 0), (20, 4), (25, 4)])
    assert all(inside.buffer(0.002).contains(footprint(copy)) for _, copy in result.placed)
    assert copies_of(items["Bed"])[0].location.z == pytest.approx(0, abs=1e-4)
    hung = [copy for picture in pictures for copy in copies_of(picture)]
    assert hung and all(walls.distance(footprint(copy).centroid) < 0.05 for copy in hung)


def test_a_shell_of_sheets_as_the_example():
    walls = sheets(np.array([[[0, 0], [0, 4]], [[0, 4], [4.5, 4]]]), 0, 2.5)
    shell, furniture = add_model("Shell", joined([flat(FLAT[0], 0), walls])), add_furniture()
    likewise.transfer_layout(shell, [add_floor("Target", RECTANGLE, (20, 0, 0))])
    assert_furnished(shapely.box(20, 0, 26, 4), furniture)


def select_faces(obj, area):
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    mesh = bmesh.from_edit_mesh(obj.data)
    for face in mesh.faces:
        if area.contains(shapely.Point(face.calc_center_median().xy)):
            face.select_set(True)
    bmesh.update_edit_mesh(obj.data)


def test_selected_faces_are_the_floor():
    plane, furniture = add_grid("Ground", (20, 10), (20, 10)), add_furniture()
    source, target = shapely.box(0, 0, 5, 4), shapely.box(10, 2, 16, 7)
    add_box("Elsewhere", (8, 8, 0), (1, 1, 1))
    for area, is_example in ((source, True), (target, False)):
        select_faces(plane, area)
        assert likewise.find_rooms(plane)[0].outline.hausdorff_distance(area) < 1e-4
        bpy.ops.likewise.pick_faces(is_example=is_example)
    count = len(bpy.data.objects)
    for run in (bpy.ops.likewise.transfer_layout, lambda: bpy.ops.likewise.revise_layout(change="TURN")):
        assert run() == {"FINISHED"}
        assert_furnished(target, furniture)
        assert len(bpy.data.objects) == count + 23


def add_planks(x):
    return [add_model("Plank", box((x + 0.66 * i, x + 0.66 * i + 0.64), (0, 4), (-0.02, 0))) for i in range(7)]


@pytest.mark.parametrize("clicked", ["planks", "slabs"])
def test_gapped_planks_on_a_slab_are_one_floor_and_the_rug_travels(clicked):
    floors = {"planks": [add_planks(x) for x in (0, 20)]}
    floors["slabs"] = [[add_model("Slab", box((x, x + 4.6), (0, 4), (-0.2, -0.02)))] for x in (0, 20)]
    furniture = add_furniture() | {"Rug": [add_model("Rug", box((1, 3), (1, 3), (0, 0.01)))]}
    (*others, example), targets = floors[clicked]
    select(example, [*others, *targets])
    bpy.ops.likewise.transfer_layout()
    assert_furnished(shapely.box(20, 0, 24.6, 4), furniture)
    assert not any(copies_of(plank) for plank in floors["planks"][0])
    assert copies_of(furniture["Rug"][0])[0].location.z == pytest.approx(0, abs=1e-4)
    before = census()
    likewise.transfer_layout(floors[clicked][0][0], targets[-1:])
    assert census() == before


@pytest.mark.parametrize("sign", ["overlap", "furniture", "word", "script"])
def test_adjoining_meshes_are_one_floor(sign):
    seam = 1.2 if sign == "furniture" else 2.4
    patches = [
        add_model("Patch", flat(shapely.box(0, 0, seam + (sign == "overlap"), 4), 0)),
        add_model("Patch", flat(shapely.box(seam, 0, 4.5, 4), 0)),
    ]
    furniture = add_furniture()
    if sign == "word":
        select(patches[0], patches)
        bpy.ops.likewise.join_floors()
    target = add_floor("Target", RECTANGLE, (20, 0, 0))
    likewise.transfer_layout(patches if sign == "script" else patches[1], [target])
    likewise.revise_layout(target, "MIRROR")
    assert_furnished(shapely.box(20, 0, 26, 4), furniture)


def test_floors_that_only_touch_are_two():
    example, items = add_bedroom()
    likewise.transfer_layout(example, [add_floor("Next door", RECTANGLE, (6, 0, 0))])
    assert len(copies_of(items["Bed"])) == 1


def add_hotel_room(x):
    holes = [Hole((2.4, 4), (3.3, 4)), Hole((4.5, 0.9), (4.5, 1.7))]
    add_model("Walls", walls_around([FLAT[0], shapely.box(0, 4.2, 4.5, 5.5)], holes, 0.2), pose(x, 0))
    return add_model("Floor", flat(shapely.box(0, 0, 4.5, 5.5), 0), pose(x, 0))


@pytest.mark.parametrize("with_bath", [False, True])
def test_a_room_with_its_bathroom_goes_to_its_twin(with_bath):
    example, target, furniture = add_hotel_room(0), add_hotel_room(20), add_furniture()
    if with_bath:
        furniture["Bath"] = [add_model("Bath", box((0, 1.7), (4.75, 5.5), (0, 0.55)))]
    likewise.transfer_layout(example, [target])
    likewise.revise_layout(target, "RESET")
    for part in (part for parts in furniture.values() for part in parts):
        (copy,) = copies_of(part)
        assert np.allclose(copy.location - part.location, (20, 0, 0), atol=0.01)


def test_the_storeys_of_a_house():
    add_flat()
    upstairs = add_model("Upstairs", box((-0.2, 9.9), (-0.2, 7.9), (HEIGHT, 2.8)))
    add_model("Walls", walls_around(FLAT, [], 0.2), pose(0, 0, 0, 2.8))
    add_furniture(), add_furniture(pose(4.7, 0, 0, 2.8))
    assert [(round(room.level, 1), len(room.items)) for room in indoors()] == [
        *[(0, 5), (0, 0), (0, 0)],
        *[(2.8, 0), (2.8, 5), (2.8, 0)],
    ]
    assert indoors()[-1].owner == upstairs


def test_a_garden_goes_around_the_house_and_its_shed_travels():
    garden, lot = add_floor("Garden", shapely.box(30, 0, 50, 15)), add_flat()[0]
    shed = add_model(
        "Shed",
        joined(
            [
                walls_around([shapely.box(0, 0, 2, 2)], [Hole((0.5, 0), (1.3, 0))], 0.05, 2.3),
                box((-0.1, 2.1), (-0.1, 2.1), (2.3, 2.35)),
            ]
        ),
        pose(32, 2),
    )
    (result,) = likewise.transfer_layout(garden, [lot])
    assert result.name == "Plane, grounds"
    assert not footprint(copies_of(shed)[0]).intersects(shapely.union_all(FLAT))


def test_a_box_selection_of_everything_furnishes_only_the_floor():
    example, items = add_bedroom()
    target = add_floor("Target", RECTANGLE, (20, 0, 0))
    strays = [
        add_model("Wall", box((20, 26), (4, 4.2), (0, 2.5))),
        add_box("Crate", (21, 1, 0), (1.5, 1.5, 1)),
        items["Desk"],
    ]
    results = likewise.transfer_layout(example, [*strays, target])
    assert [bool(result.error) for result in results] == [True, True, True, False]
    assert "is a wall" in results[0].error and len(copies_of(items["Bed"])) == 1


def test_paint_goes_from_room_to_room():
    add_flat()
    bpy.data.objects.remove(bpy.data.objects["Plane"])
    floor = add_grid("Floor", (10, 8), (50, 40))
    wear = floor.vertex_groups.new(name="Wear")
    wear.add(
        [vertex.index for vertex in floor.data.vertices if FLAT[0].intersects(shapely.Point(vertex.co.xy))], 1, "ADD"
    )
    likewise.transfer_maps(room_at(2, 2), room_at(7, 2))

    def weight(x, y):
        vertex = min(floor.data.vertices, key=lambda v: np.hypot(v.co.x - x, v.co.y - y))
        return sum(group.weight for group in vertex.groups)

    assert (weight(2, 2), weight(7, 2), weight(5, 6)) == pytest.approx((1, 1, 0), abs=0.01)


def test_skirting_casings_and_beams_stay_but_shelves_and_pictures_travel():
    floor, _ = add_flat()
    furniture = add_furniture()
    for x, y, z in [
        ((0, 0.02), (0, 4), (0, 0.1)),
        ((0, 2.32), (3.98, 4), (0, 0.1)),
        ((2.32, 2.4), (3.97, 4), (0, 2.13)),
        ((3.3, 3.38), (3.97, 4), (0, 2.13)),
        ((2.4, 3.3), (3.97, 4), (2.05, 2.13)),
        ((0.95, 2.45), (-0.05, 0.12), (0.87, 0.9)),
        ((0, 4.5), (1.9, 2.1), (2.4, HEIGHT)),
        ((4.42, 4.5), (0, 4), (2.52, HEIGHT)),
    ]:
        add_model("Cube", box(x, y, z))
    hung = [
        add_model("Shelf", box((0.5, 2), (3.8, 4), (2.15, 2.18))),
        add_model("Picture", box((0, 0.03), (1.5, 2.5), (1.3, 1.9))),
    ]
    found = {frozenset(item) for item in room_at(2, 2, floor).items}
    assert found == {*map(frozenset, furniture.values()), *(frozenset([obj]) for obj in hung)}


@pytest.mark.parametrize("with_ceiling", [False, True])
def test_floor_walls_and_ceiling_in_one_mesh_in_millimetres(with_ceiling):
    holes = [Hole((2.4, 4), (3.3, 4)), Hole((6, 4), (6.9, 4))]
    slabs = [box((-0.2, 9.9), (-0.2, 7.9), z) for z in [(-0.2, 0), (HEIGHT, 2.8)][: 1 + with_ceiling]]
    house, furniture = add_model("House", joined([walls_around(FLAT, holes, 0.2), *slabs])), add_furniture()
    for obj in bpy.data.objects:
        obj.location, obj.scale = obj.location * 1000, [1000] * 3
    bpy.context.scene.unit_settings.scale_length = 0.001
    assert [room.area / 1e6 for room in likewise.find_rooms()] == pytest.approx(shapely.area(FLAT), abs=0.02)
    results = likewise.transfer_layout(house, house)
    assert [len(result.placed) for result in results] == [len(furniture)] * 2


def test_walls_of_single_sheets_with_a_solidify_modifier_or_none():
    floor = add_model("Plane", flat(shapely.box(-3, -3, 13, 11), 0))
    corners = np.array([(0, 0), (6, 1), (5, 6), (-1, 4), (0, 0)])
    walls = [add_model("Plane", sheets(corners[None, index : index + 2], 0, HEIGHT)) for index in range(4)]
    area = shapely.Polygon(corners).area
    assert indoors(floor)[0].area == pytest.approx(area, rel=0.002)
    for wall in walls:
        wall.modifiers.new("Weld", "WELD")
        solidify = wall.modifiers.new("Solidify", "SOLIDIFY")
        solidify.thickness, solidify.offset = 0.2, 0
    assert indoors(floor)[0].area == pytest.approx(shapely.Polygon(corners).buffer(-0.1).area, rel=0.005)


@pytest.mark.parametrize("floor", ["Plane", [], 3])
def test_what_is_no_floor_gets_a_message(floor):
    with pytest.raises(likewise.LikewiseError, match="Pass a floor"):
        likewise.find_rooms(floor)


def test_a_street_beyond_a_verge_orients_a_lot():
    example, lot = add_floor("Garden", shapely.box(0, 0, 20, 20)), add_floor("Lot", shapely.box(100, 0, 122, 19))
    shed = add_box("Shed", (10, 17), (3, 2, 2.2))
    add_box("Street", (10, -5.5), (60, 6, 0.05), into="Doors")
    add_box("Street", (127.5, 10), (6, 60, 0.05), into="Doors")
    likewise.transfer_layout(example, lot)
    assert copies_of(shed)[0].location.x < 107


def test_a_shelf_just_under_a_low_ceiling_travels_and_a_pendant_follows_the_ceiling():
    example, target = add_floor("Example", FLAT[0]), add_floor("Target", RECTANGLE, (20, 0, 0))
    add_model("Walls", walls_around(FLAT[:1], [], 0.2, 2.2))
    add_floor("Ceiling", FLAT[0], (0, 0, 2.2)), add_floor("Ceiling", RECTANGLE, (20, 0, 3))
    shelf, pendant = add_box("Shelf", (2.5, 0.25), (1.2, 0.3, 2.15)), add_box("Pendant", (2, 2, 1.9), (0.3, 0.3, 0.3))
    likewise.transfer_layout(example, target)
    assert len(copies_of(shelf)) == 1 and copies_of(pendant)[0].location.z == pytest.approx(2.7, abs=0.01)

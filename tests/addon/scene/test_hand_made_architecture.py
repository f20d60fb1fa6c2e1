"""Rooms as people model them: the architecture stays, and the furniture arrives on the floor."""

import bpy
import pytest
from helpers.inspection import bounds
from mathutils import Matrix

import likewise
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.scenes import add_box, add_boxes, add_floor, add_mesh, add_object

FURNITURE = {"Bed", "Chest"}


def square(width, depth, name="Floor", at=(0, 0, 0)):
    return add_floor(name, [(0, 0), (width, 0), (width, depth), (0, depth)], at)


def add_walls(width=4, depth=4, height=2.6):
    for y in (-0.1, depth + 0.1):
        add_box("Slab", (width / 2, y, 0), (width + 0.4, 0.2, height))
    for x in (-0.1, width + 0.1):
        add_box("Slab", (x, depth / 2, 0), (0.2, depth, height))


def furnish():
    add_box("Bed", (2, 2.98, 0), (1.6, 2, 0.55))
    add_box("Chest", (0.32, 0.9, 0), (0.5, 1, 0.9))


def transfer(floor):
    (result,) = likewise.transfer_layout(floor, square(5, 4.5, "Target", (500, 0, 0)))
    bpy.context.view_layer.update()
    return result


def travelled(result):
    return {copy.name.split(".")[0] for copy in result.collection.all_objects}


def assert_only_the_furniture_arrives(floor):
    result = transfer(floor)
    assert travelled(result) == FURNITURE
    assert [bounds(copy)[0, 2] for copy in result.collection.all_objects] == pytest.approx([0, 0], abs=0.005)
    return result


@pytest.mark.parametrize("gap", [0.02, 0.035, 0.1])
def test_planks_with_gaps_are_one_floor(gap):
    floor = add_boxes("Floor", [((0.4 - gap, 4, 0.03), (0.2 + 0.4 * n, 2, -0.03)) for n in range(10)])
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_furniture_stands_on_the_top_of_bevelled_planks():
    floor = add_boxes("Floor", [((0.25, 4, 0.07), (0.125, 2, -0.07))])
    floor.data.transform(Matrix.Diagonal((8, 1, 1, 1)))
    floor.scale.x = 1 / 8
    floor.modifiers.new("Bevel", "BEVEL").width = 0.025
    floor.modifiers.new("Array", "ARRAY").count = 16
    furnish()
    assert_only_the_furniture_arrives(floor)


@pytest.mark.parametrize("as_instances", [False, True])
def test_the_modules_of_a_kit_are_one_floor(as_instances):
    kit = bpy.data.collections.new("Kit")
    module = add_box("Module", (0, 0, -0.1), (2, 2, 0.1))
    bpy.context.scene.collection.objects.unlink(module)
    kit.objects.link(module)
    tiles = []
    for at in [(1, 1), (3, 1), (1, 3), (3, 3)]:
        tile = bpy.data.objects.new("Tile", None if as_instances else module.data)
        tile.location = (*at, 0 if as_instances else -0.1)
        if as_instances:
            tile.instance_type, tile.instance_collection = "COLLECTION", kit
        bpy.context.scene.collection.objects.link(tile)
        tiles.append(tile)
    furnish()
    assert [room.area for room in likewise.find_rooms()] == [pytest.approx(16, abs=0.01)]
    assert_only_the_furniture_arrives(tiles[1])


def test_a_skirting_board_all_round_is_no_floor():
    floor = square(4, 4)
    add_walls()
    sides = [((0.015, 4, 0.07), (x, 2, 0)) for x in (0.0075, 3.9925)]
    add_boxes("Strip", [*sides, *(((3.97, 0.015, 0.07), (2, y, 0)) for y in (0.0075, 3.9925))])
    furnish()
    assert_only_the_furniture_arrives(floor)


@pytest.mark.parametrize("height", [1.0, 1.8, 2.6])
def test_the_corner_of_a_cut_away_room_stays(height):
    floor = square(4, 4)
    add_boxes("Corner", [((0.15, 4.15, height), (-0.075, 2.075, 0)), ((4, 0.15, height), (2, 4.075, 0))])
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_door_and_a_window_set_on_solid_walls_stay_and_are_known():
    floor = square(4, 4)
    add_walls()
    add_boxes("A", [((0.96, 0.08, 2.1), (3, 0.01, 0)), ((0.1, 0.06, 0.03), (3.3, 0.08, 1))])
    add_box("B", (3.99, 1.2, 0.9), (0.08, 1.4, 1.2))
    furnish()
    assert_only_the_furniture_arrives(floor)
    room = SceneReader(bpy.context).example(floor).floor
    assert [door.ends.mean(0) for door in room.doors] == [pytest.approx((3, 0), abs=0.05)]
    assert [window.ends.mean(0) for window in room.windows] == [pytest.approx((4, 1.2), abs=0.05)]


def test_a_picture_and_the_back_of_a_bookcase_are_flush_and_travel():
    floor = square(4, 4)
    add_walls()
    add_box("Picture", (3.985, 1.2, 1), (0.03, 1.2, 0.9))
    add_box("Back", (2, 0.01, 0), (0.9, 0.02, 2))
    for height in (0, 0.6, 1.2, 1.8):
        add_box("Tier", (2, 0.17, height), (0.9, 0.3, 0.03))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "Picture", "Back", "Tier"}


def test_a_roof_with_low_eaves_stays():
    floor = square(4, 4)
    add_walls(height=2.4)
    corners = [(x, y, z) for x in (-0.7, 4.7) for y, z in ((-0.7, 3.5), (4, 2.5), (4.9, 1.75))]
    add_mesh("Sheet", corners, [(0, 1, 4, 3), (1, 2, 5, 4)])
    furnish()
    assert_only_the_furniture_arrives(floor)


@pytest.mark.parametrize("is_joined", [True, False])
def test_a_stair_stays_with_the_storey_that_it_leads_to(is_joined):
    floor = square(6, 6)
    add_walls(6, 6)
    add_box("Deck", (3.5, 3, 2.6), (5, 6, 0.2))
    add_box("Upstairs", (5, 5, 2.8), (0.1, 2, 2.4))
    treads = [((0.9, 0.25, 0.2), (5.5, 1 + 0.25 * n, 0.2 * n)) for n in range(13)]
    for boxes in [treads] if is_joined else [[tread] for tread in treads]:
        add_boxes("Blocks", boxes)
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_lintel_of_its_own_stays_and_a_wall_cupboard_travels():
    floor = square(4, 4)
    add_walls()
    add_box("A", (3.2, 1.2, 2), (1.6, 0.2, 0.6))
    add_box("B", (1.8, 0.17, 1.9), (1.2, 0.34, 0.7))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "B"}


def test_books_stay_on_the_shelf_that_is_joined_to_a_wall():
    floor = square(4, 4)
    add_box("North", (2, 4.025, 0), (4, 0.05, 2.7))
    add_boxes("West", [((0.04, 4, 2.7), (0.02, 2, 0)), ((0.3, 0.8, 0.03), (0.19, 2.4, 1.4))])["likewise_mark"] = "WALL"
    book = add_box("Book", (0.18, 2.2, 1.43), (0.2, 0.05, 0.25))
    furnish()
    assert "ledge of 'West'" in dict(assert_only_the_furniture_arrives(floor).stayed)[book]


def test_a_wall_with_a_shelf_joined_to_it_stays():
    floor = square(4, 4)
    add_box("A", (2, 4.025, 0), (4, 0.05, 2.7))
    add_boxes("B", [((0.04, 4, 2.7), (0.02, 2, 0)), ((0.3, 0.8, 0.03), (0.19, 2.4, 1.4))])
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_shelf_between_a_plinth_and_a_cornice_is_no_window():
    floor = square(4, 4)
    proud = [((4, 0.2, 0.4), (2, 4.1, z)) for z in (0, 2.2)]
    add_boxes("Corner", [((0.2, 4.4, 2.6), (-0.1, 2.2, 0)), ((4, 0.2, 2.6), (2, 4.3, 0)), *proud])
    add_box("Plank", (0.65, 4.075, 1.3), (0.9, 0.25, 0.05))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "Plank"}


def test_a_room_with_a_wide_opening_on_a_vast_ground_is_the_example():
    ground = square(200, 200, at=(-100, -100, 0))
    sides = [((0.2, 4, 2.6), (-0.1, 2, 0)), ((4.4, 0.2, 2.6), (2, 4.1, 0)), ((0.2, 4.2, 2.6), (4.1, 1.9, 0))]
    add_boxes("Shell", [*sides, ((1.7, 0.2, 2.6), (0.65, -0.1, 0))])
    furnish()
    assert SceneReader(bpy.context).example(ground).floor.polygon.area == pytest.approx(16, abs=1)


def test_a_rug_as_thin_as_the_fitted_carpet_travels():
    floor = square(4, 4)
    add_walls()
    square(4, 4, "Carpet", (0, 0, 0.001))
    square(1.2, 0.9, "Sheet", (2, 0.5, 0.002))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "Sheet"}


BLOCKS = [((1.6, 2, 0.55), (2, 2.98, 0)), ((0.4, 0.4, 0.55), (3.5, 3.75, 0)), ((0.6, 1.2, 2), (0.32, 0.9, 0))]


def heights_of(result):
    return sorted(round(float(bounds(copy)[1, 2]), 2) for copy in result.collection.all_objects)


def test_a_roomful_of_joined_furniture_is_no_walls():
    floor = square(4, 4)
    add_boxes("Joined", [*BLOCKS, ((1.2, 0.6, 0.75), (3.3, 0.35, 0))])
    assert heights_of(transfer(floor)) == [0.55, 0.55, 0.75, 2]


@pytest.mark.parametrize("has_walls", [False, True])
def test_furniture_that_is_one_mesh_with_its_floor_travels_and_a_rerun_finds_it(has_walls):
    walls = [((0.2, 4, 2.6), (-0.1, 2, 0)), ((4.2, 0.2, 2.6), (1.9, 4.1, 0))] if has_walls else []
    result = transfer(add_boxes("Baked", [((4, 4, 0.1), (2, 2, -0.1)), *walls, *BLOCKS]))
    assert heights_of(result) == [0.55, 0.55, 2]
    (again,) = likewise.revise_layout(bpy.data.objects["Target"], "NEXT")
    assert heights_of(again) == [0.55, 0.55, 2]


def test_an_open_door_with_wide_handles_stays():
    floor = square(4, 4)
    for x, width in ((1.1, 2.6), (3.75, 0.9)):
        add_box("Slab", (x, -0.1, 0), (width, 0.2, 2.6))
    add_box("Slab", (4.1, 2, 0), (0.2, 4, 2.6))
    add_box("Slab", (2, 4.1, 0), (4.4, 0.2, 2.6))
    add_box("Slab", (-0.1, 2, 0), (0.2, 4, 2.6))
    add_boxes("Leaf", [((0.04, 0.88, 2), (0, 0.44, 0)), ((0.3, 0.1, 0.04), (0, 0.8, 1))], (3.28, 0, 0), -0.3)
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_reveal_that_an_import_split_from_its_wall_stays():
    floor, root = square(4, 4), add_object("Import", None)
    corner = [((0.2, 4.2, 2.6), (-0.1, 2.1, 0)), ((4, 0.2, 2.6), (2, 4.1, 0))]
    soffit = ((1, 0.8, 0.9), (3.4, 3.6, 1.7))
    add_boxes("Import 0", [*corner, soffit]).parent = add_boxes("Import 1", [soffit]).parent = root
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_skirting_in_one_mesh_stays_on_a_slab_that_is_larger_than_the_room():
    floor = square(9, 8, at=(-2, -2, 0))
    add_box("Slab", (2, 4.1, 0), (5, 0.2, 2.6))
    add_boxes("Strip", [((4, 0.02, 0.1), (2, 3.99, 0)), ((0.02, 4, 0.1), (0.01, 2, 0)), ((4, 0.02, 0.1), (2, 0.01, 0))])
    furnish()
    assert "thin frame" in dict(assert_only_the_furniture_arrives(floor).stayed)[bpy.data.objects["Strip"]]


def test_a_name_settles_a_low_partition_but_not_the_door_of_a_wardrobe():
    floor = square(4, 4)
    add_walls()
    add_box("Wall", (1.5, 1, 0), (0.05, 1, 1.8))
    add_box("Body", (3.5, 0.3, 0), (0.96, 0.56, 2))
    add_box("Door", (3.5, 0.59, 0.05), (0.96, 0.02, 1.95))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "Body", "Door"}


@pytest.mark.parametrize("is_marked", [False, True])
def test_large_modules_within_walls_are_one_floor_although_one_carries_pebbles(is_marked):
    tiles = {(x, y): square(3, 3, "Tile", (x, y, 0)) for x in (0, 3, 6) for y in (0, 3, 6) if (x, y) != (3, 3)}
    add_boxes("Tile", [((3, 3, 0), (4.5, 4.5, 0)), ((0.1, 0.1, 0.1), (4, 4, 0))])
    add_walls(9, 9)
    for obj in bpy.data.objects:
        if is_marked and obj.name.startswith("Slab"):
            obj["likewise_mark"] = "WALL"
    furnish()
    assert SceneReader(bpy.context).example(tiles[0, 0]).floor.polygon.area == pytest.approx(81, abs=0.1)


def test_the_tiles_of_a_ceiling_stay():
    floor = square(4, 4)
    add_walls()
    for x in range(4):
        for y in range(4):
            add_box("Square", (x + 0.5, y + 0.5, 2.4), (0.99, 0.99, 0.02))
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_thick_module_stays_with_the_marked_walls_of_its_kit():
    floor = square(8, 8)
    for x, y in ((2, 8), (6, 8), (2, 0)):
        add_box("Module", (x, y, 0), (4, 1.1, 2.5))["likewise_mark"] = "WALL"
    add_box("Module", (6, 0.2, 0), (4, 1.1, 2.5))
    add_box("Bed", (2, 5, 0), (1.6, 2, 0.55))
    assert travelled(transfer(floor)) == {"Bed"}


@pytest.mark.parametrize("angle", [0.1 * step for step in range(1, 16, 2)])
def test_walls_that_are_mere_sheets_stay_at_any_angle_far_from_the_origin(angle):
    at, corners = (310, -120, 0), [(0, 0), (4, 0), (4, 4), (0, 4)]
    floor = add_floor("Floor", corners, at, angle)
    for a, b in zip(corners, [*corners[1:], corners[0]], strict=True):
        add_mesh("Sheet", [(*a, 0), (*b, 0), (*b, 2.6), (*a, 2.6)], [(0, 1, 2, 3)], at, angle)
    add_boxes("Bed", [((1.6, 2, 0.55), (2, 2.98, 0))], at, angle)
    assert travelled(transfer(floor)) == {"Bed"}


def test_a_window_with_bars_stays_on_a_solid_wall_with_its_sill_and_a_blackboard_travels():
    floor = square(4, 4)
    add_walls()
    add_boxes("Bars", [((0.06, 0.05, 1.2), (3.97, y, 0.9)) for y in (0.6, 1.2, 1.8)])
    add_box("Pane", (3.99, 1.2, 0.9), (0.01, 1.2, 1.2))
    add_box("Ledge", (3.9, 1.2, 0.86), (0.2, 1.35, 0.04))
    add_box("Slate", (2, 0.015, 1), (3.6, 0.03, 1.1))
    furnish()
    assert travelled(transfer(floor)) == {*FURNITURE, "Slate"}


@pytest.mark.parametrize(("bottom", "height", "depth"), [(0, 0.15, 0.05), (0, 0.8, 0.02), (2.45, 0.15, 0.15)])
def test_trim_in_short_lengths_stays_although_furniture_stands_against_it(bottom, height, depth):
    floor = square(4, 4)
    add_walls()
    for start, length in ((0, 0.2), (0.2, 0.9), (1.1, 1.7), (2.8, 1.2)):
        add_box("Strip", (start + length / 2, 4 - depth / 2, bottom), (length, depth, height))
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_headboard_that_is_sunk_into_the_wall_travels_with_its_bed():
    floor = square(4, 4)
    add_walls()
    furnish()
    add_box("Panel", (2, 4.01, 0), (1.6, 0.06, 1))
    assert travelled(transfer(floor)) == {*FURNITURE, "Panel"}


def test_beams_in_one_mesh_a_chimney_breast_and_the_base_of_a_pillar_stay():
    floor = square(6, 4)
    add_walls(6, 4)
    add_boxes("Timbers", [((6, 0.15, 0.2), (3, y, 2.4)) for y in (0.8, 2, 3.2)])
    add_box("Block", (4.5, 3.75, 0), (1.4, 0.5, 2.6))
    add_box("Shaft", (4.5, 1.4, 0), (0.3, 0.3, 2.6))
    add_box("Plinth", (4.5, 1.4, 0), (0.45, 0.45, 0.15))
    furnish()
    assert_only_the_furniture_arrives(floor)


@pytest.mark.parametrize("angle", [0, 0.6])
@pytest.mark.parametrize("sides", [2, 3])
def test_the_walls_of_an_open_room_bound_it_on_a_larger_floor(sides, angle):
    ground = add_floor("Ground", [(-9, -9), (12, -9), (12, 12), (-9, 12)], angle=angle)
    for size, at in [
        ((0.1, 4, 2.6), (-0.05, 2, 0)),
        ((4.1, 0.1, 2.6), (1.95, 4.05, 0)),
        ((0.1, 4.1, 2.6), (4.05, 2.05, 0)),
    ][:sides]:
        add_boxes("Slab", [(size, at)], angle=angle)
    for size, at in BLOCKS[:2]:
        add_boxes("Block", [(size, at)], angle=angle)
    assert SceneReader(bpy.context).example(ground).floor.polygon.area == pytest.approx(16, abs=1)


def test_a_corner_partition_with_furniture_before_it_makes_no_room():
    floor = square(9, 9)
    add_boxes("Corner", [((0.1, 4, 2.6), (1, 6, 0)), ((4, 0.1, 2.6), (3, 8, 0))])
    for x, y in ((2, 7), (3, 7), (4, 7), (6, 5)):
        add_box("Stool", (x, y, 0), (0.4, 0.4, 0.45))
    assert len(transfer(floor).placed) == 4


def test_an_open_cube_on_a_vast_ground_is_a_room_if_it_is_furnished():
    ground, corners = square(200, 200, at=(-100, -100, 0)), [(0, 0), (4, 0), (4, 4), (0, 4)]
    add_mesh(
        "Cube",
        [(*at, z) for z in (0, 2.6) for at in corners],
        [(n, (n + 1) % 4, (n + 1) % 4 + 4, n + 4) for n in range(4)],
    )
    for x in (1, 2, 3):
        add_box("Stool", (x, 2, 0), (0.4, 0.4, 0.45))
    assert travelled(transfer(ground)) == {"Stool"}


def test_thick_modules_around_a_space_are_walls_without_a_mark():
    floor = square(14, 14, at=(-3, -3, 0))
    for along in (2, 6):
        for edge in (0, 8):
            add_box("Module", (along, edge, 0), (4.4, 1.1, 2.8))
            add_box("Module", (edge, along, 0), (1.1, 4.4, 2.8))
    add_box("Bed", (3, 5, 0), (1.6, 2, 0.55))
    assert travelled(transfer(floor)) == {"Bed"}


def test_doors_that_are_joined_in_one_mesh_stay():
    floor = square(6, 5)
    add_walls(6, 5)
    add_boxes(
        "Panels",
        [
            ((0.9, 0.05, 2.05), (4, 0.025, 0)),
            ((0.05, 0.9, 2.05), (5.975, 3.5, 0)),
            ((0.05, 0.9, 2.05), (0.025, 3.5, 0)),
        ],
    )
    furnish()
    assert_only_the_furniture_arrives(floor)


def test_a_tile_that_is_marked_apart_is_no_part_of_the_modules_around_it():
    tiles = {(x, y): square(2, 2, "Tile", (x, y, 0)) for x in (0, 2, 4) for y in (0, 2, 4)}
    tiles[2, 2]["likewise_floor"] = "apart"
    assert likewise.find_rooms(tiles[0, 0])[0].area == pytest.approx(32, abs=0.1)


def test_a_close_call_travels_and_is_listed_as_doubtful():
    floor = square(4, 4)
    add_walls()
    add_box("Glass", (3.985, 1.2, 0), (0.03, 0.7, 1.76))
    furnish()
    assert "Glass" in travelled(transfer(floor))
    first = bpy.context.scene.likewise_inventory.rows[0]
    assert (first.name, first.travels, first.is_doubtful) == ("Glass", True, True)
    assert "as large as a door" in first.reason

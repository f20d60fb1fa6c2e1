"""Items from loose parts, and from the clumps of one mesh."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, copies_of, footprint

import likewise
from likewise.addon.scene.reader import SceneReader
from likewise.addon.style.items import items_of
from likewise.core.geometry.mesh import Mesh, MeshInstance, merged
from tools.fixtures.mesh_objects import add_model, add_parts
from tools.fixtures.meshes import bed, box, chair, joined, pose, table, tree
from tools.fixtures.scenes import (
    L_SHAPE,
    RECTANGLE,
    add_box,
    add_boxes,
    add_floor,
    add_object,
    add_tree,
    parent,
    select,
)
from tools.fixtures.storeys import add_flat, add_furniture


def motions(parts):
    return np.array([copies_of(part)[0].matrix_world @ part.matrix_world.inverted() for part in parts])


def test_loose_parts_move_as_one_and_sunk_legs_stay_sunk():
    example = add_floor("Example", RECTANGLE)
    items = [add_parts("Bed", bed(), pose(3, 2.95)), add_parts("Table", table(1.2, 0.7, sunk=0.15), pose(1, 1, 0.3))]
    (result,) = likewise.transfer_layout(example, [add_floor("Target", L_SHAPE, (20, 0, 1), 0.5)])
    assert len(result.placed) == 2
    for parts in items:
        assert np.ptp(motions(parts), axis=0).max() < 1e-4
        assert motions(parts)[0, 2, 3] == pytest.approx(1, abs=1e-4)


def test_an_item_that_does_not_fit_is_left_out_whole():
    example, parts = add_floor("Example", RECTANGLE), add_parts("Bed", bed(), pose(3, 2.95))
    (result,) = likewise.transfer_layout(example, [add_floor("Closet", shapely.box(20, 0, 21.5, 1.5))])
    assert len(result.left_out) == 1 and not any(map(copies_of, parts))
    ((item, why),) = result.left_out
    for part in set(parts) - {item}:
        assert dict(result.stayed)[part] == f"it is part of '{item.name}', which was left out: {why}"


@pytest.mark.parametrize("in_a_room", [False, True])
def test_rank_and_swap_are_given_whole_items(in_a_room):
    architecture = add_flat() if in_a_room else ()
    items = [*add_furniture().values(), [add_box("Book", (3.1, 0.3, 0.75), (0.2, 0.25, 0.03))]]
    bpy.context.view_layer.update()
    assert set(items_of(SceneReader(bpy.context), [items[0][4]])[0]) == set(items[0])
    found = items_of(SceneReader(bpy.context), bpy.context.scene.objects, with_architecture=False)
    assert set(map(frozenset, found)) == set(map(frozenset, items))
    assert all(items_of(SceneReader(bpy.context), [obj])[0] == [obj] for obj in architecture)


def test_split_takes_a_wrong_guess_apart():
    floor, crates = add_floor("Example", RECTANGLE), [add_box("Crate", (2, 2, z), (1, 1, 0.5)) for z in (0, 0.5)]
    assert len(likewise.find_rooms(floor)[0].items) == 1
    select(crates[0], crates)
    bpy.ops.likewise.group(choice="SPLIT")
    assert len(likewise.find_rooms(floor)[0].items) == 2


def add_wood():
    places = [(2, 2), (4.6, 2.4), (18, 3), (10, 8), (2.5, 12), (17.5, 12.5)]
    wood = add_model("Wood", merged(MeshInstance(joined(tree(3, 4 + i / 3)), pose(*at)) for i, at in enumerate(places)))
    wood.data.materials.append(bpy.data.materials.new("Bark"))
    wood.data.materials.append(bpy.data.materials.new("Leaves"))
    wood.data.uv_layers.new(name="Atlas")
    for face in wood.data.polygons:
        face.material_index = int(face.index % 56 >= 28)
    for loop, uv in zip(wood.data.loops, wood.data.uv_layers["Atlas"].data, strict=True):
        uv.uv = (wood.data.vertices[loop.vertex_index].co.z, 0.5)
    lots = [add_floor("Lot", shapely.box(x, 0, x + 26, 18)) for x in (40, 80)]
    return add_floor("Park", shapely.box(0, 0, 20, 15)), wood, lots


def test_each_tree_of_one_mesh_is_placed_by_itself():
    park, wood, lots = add_wood()
    count, before = len(wood.data.vertices), census()
    first, second = likewise.transfer_layout(park, lots)
    trees = [copy for _, copy in first.placed]
    assert len(trees) == 6 and {tree.data for tree in trees} == {copy.data for _, copy in second.placed}
    assert np.ptp([tree.location.x for tree in trees]) > 18
    for copy in trees:
        mesh = copy.data
        assert (
            not mesh.validate()
            and len(mesh.vertices) == count // 6
            and shapely.box(40, 0, 66, 18).contains(footprint(copy).centroid)
        )
        assert [material.name for material in mesh.materials] == ["Bark", "Leaves"]
        assert {face.material_index for face in mesh.polygons} == {0, 1}
        heights = [mesh.vertices[loop.vertex_index].co.z for loop in mesh.loops]
        assert np.allclose([uv.uv.x for uv in mesh.uv_layers["Atlas"].data], heights, atol=1e-5)
    assert len(wood.data.vertices) == count
    likewise.clear_layout(lots)
    assert census() == before


def test_a_rerun_keeps_the_clumps_that_were_moved_or_deleted():
    park, _, (lot, _) = add_wood()
    trees = [copy for _, copy in likewise.transfer_layout(park, lot)[0].placed]
    trees[0].location.y += 1
    moved = trees[0].location.copy()
    bpy.data.objects.remove(trees.pop())
    (result,) = likewise.transfer_layout(park, lot)
    assert {copy for _, copy in result.placed} == set(trees) and trees[0].location == moved


def test_rocks_made_by_a_mirror_modifier():
    park, rock = add_floor("Park", shapely.box(-6, -4, 6, 4)), add_model("Rocks", box((4, 5), (2, 3), (0, 0.6)))
    rock.modifiers.new("Mirror", "MIRROR").use_axis = True, True, False
    (result,) = likewise.transfer_layout(park, add_floor("Lot", shapely.box(20, 0, 40, 14)))
    assert len(result.placed) == 4 and len(rock.modifiers) == 1
    assert all(footprint(copy).area == pytest.approx(1, abs=1e-3) for _, copy in result.placed)
    assert np.ptp([copy.location.x for _, copy in result.placed]) > 12


def test_travel_keeps_a_mesh_of_clumps_whole():
    park, wood, _ = add_wood()
    wood["likewise_mark"] = "TRAVEL"
    assert likewise.find_rooms(park)[0].items == [[wood]]


def test_hidden_children_and_visible_proxies_follow_their_owner():
    example, owner = add_floor("Example", RECTANGLE), add_model("Chair", joined(chair()), pose(2, 2))
    collision, proxy = (
        add_model("Collision", box((-2, 2), (-2, 2), (0, 1))),
        add_box("Proxy", (2, 2, 0), (0.46, 0.46, 0.92)),
    )
    collision.parent, proxy.display_type, proxy.hide_render = owner, "WIRE", True
    collision.hide_set(True)
    assert len(likewise.find_rooms(example)[0].items) == 1
    likewise.transfer_layout(example, add_floor("Target", L_SHAPE, (20, 0, 0)))
    assert np.ptp(motions([owner, proxy]), axis=0).max() < 1e-4
    assert copies_of(collision)[0].parent == copies_of(owner)[0] and not copies_of(collision)[0].visible_get()
    assert copies_of(proxy)[0].visible_get() and copies_of(proxy)[0].hide_render


def items_on(floor):
    return {frozenset(objects) for objects in likewise.find_rooms(floor)[0].items}


@pytest.mark.parametrize("height", [1.2, 2.6])
@pytest.mark.parametrize("is_pitched", [False, True])
def test_a_cabin_of_loose_parts_travels_as_one_item_with_its_buried_floor(height, is_pitched):
    lot = add_floor("Lot", shapely.box(0, 0, 30, 30))
    bpy.context.scene.likewise_layout.scale = 1
    parts = [box((x, x + 0.15), (0, 5), (-0.1, height)) for x in (0, 3.85)]
    parts += [box((0, 4), (y, y + 0.15), (-0.1, height)) for y in (0, 4.85)]
    parts += [box((0.2, 3.8), (0.2, 4.8), (-0.1, -0.05)), box((1, 1.9), (-0.05, 0), (0, 0.8 * height))]
    eaves = [(x, y, height + is_pitched * rise) for x, rise in ((-0.2, -0.1), (2, 1), (4.2, -0.1)) for y in (-0.2, 5.2)]
    parts.append(Mesh(np.array(eaves), np.array([(0, 2, 3), (0, 3, 1), (2, 4, 5), (2, 5, 3)])))
    cabin = add_parts("Cabin", parts, pose(10, 10, 0.4))
    add_tree("Tree", (20, 20))
    (result,) = likewise.transfer_layout(lot, add_floor("Target", shapely.box(50, 0, 85, 28)))
    assert len(result.placed) == 2
    assert np.ptp(motions(cabin), axis=0).max() < 1e-4


@pytest.mark.parametrize("angle", [0, 0.6])
def test_an_empty_within_an_item_does_not_take_it_apart_at_any_angle(angle):
    floor = add_floor("Floor", RECTANGLE, angle=angle)
    seat = add_boxes("Seat", [((0.6, 0.6, 0.45), (2, 2, 0.05))], angle=angle)
    wheels = parent(add_object("Wheels", None), seat)
    for x, y in ((1.75, 1.75), (2.25, 1.75), (2, 2.25)):
        parent(add_boxes("Wheel", [((0.04, 0.04, 0.05), (x, y, 0))], angle=angle), wheels)
    assert [len(objects) for objects in likewise.find_rooms(floor)[0].items] == [5]


def test_a_trestle_that_stands_within_its_table_is_part_of_it():
    floor = add_floor("Floor", RECTANGLE)
    body = joined([box((0, 1.6), (0, 0.8), (0.7, 0.75)), box((0.1, 0.15), (0.1, 0.7), (0, 0.7))])
    parts = add_parts("Table", [body, box((1.2, 1.5), (0.25, 0.55), (0, 0.7))], pose(2, 2))
    stool = add_box("Stool", (2.6, 2.4, 0), (0.35, 0.35, 0.45))
    assert items_on(floor) == {frozenset(parts), frozenset([stool])}

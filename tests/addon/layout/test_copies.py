"""Items as artists make them arrive whole and behave on their targets."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, copies_of, footprint, world_points
from mathutils import Matrix

import likewise
from tools.fixtures.scenes import (
    L_SHAPE,
    add_bedroom,
    add_box,
    add_boxes,
    add_floor,
    add_object,
    add_tree,
    collection,
    parent,
    select,
)

AWAY = (20, 0, 0)
ROOM = shapely.Polygon(np.add(L_SHAPE, AWAY[:2])).buffer(0.01)


def transfer(example, **options):
    target = bpy.data.objects.get("Target") or add_floor("Target", L_SHAPE, AWAY)
    (result,) = likewise.transfer_layout(example, [target], **options)
    assert not result.left_out
    bpy.context.view_layer.update()
    return dict(result.placed)


def relative(obj, to):
    return np.array(to.matrix_world.inverted() @ obj.matrix_world)


def instanced_points(owner):
    return np.concatenate(
        [
            [instance.matrix_world @ vertex.co for vertex in instance.object.data.vertices]
            for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if instance.parent and instance.parent.original == owner and instance.object.type == "MESH"
        ]
    )


def test_copies_are_plain_unscaled_linked_duplicates_in_one_collection():
    example, items = add_bedroom()
    items["Bed"].scale = (1, 0.9, 1.1)
    copies = transfer(example)
    for item, copy in copies.items():
        assert copy.data == item.data
        assert tuple(copy.scale) == pytest.approx(tuple(item.scale))
        assert [home.name for home in copy.users_collection] == ["Target Layout"]
        assert ROOM.contains(footprint(copy))


@pytest.mark.parametrize("origin", [(0, 0, 0.75), (5, 0, 0)])
def test_a_lamp_is_placed_by_its_footprint_wherever_its_origin_is(origin):
    example, _ = add_bedroom()
    lamp = add_box("Lamp", (4.5, 3.7), (0.3, 0.3, 1.5))
    wanted = world_points(transfer(example)[lamp])
    likewise.clear_layout(bpy.data.objects["Target"])
    lamp.data.transform(Matrix.Translation(np.negative(origin)))
    lamp.location = np.add(lamp.location, origin)
    np.testing.assert_allclose(world_points(transfer(example)[lamp]), wanted, atol=0.01)


def test_an_import_that_stands_along_y_or_has_its_rotation_applied_is_placed_alike():
    example, items = add_bedroom()
    wanted = {item: footprint(copy) for item, copy in transfer(example).items()}
    likewise.clear_layout(bpy.data.objects["Target"])
    for item, turn in (
        (items["Bed"], Matrix.Rotation(np.pi / 2, 4, "X")),
        (items["Desk"], Matrix.Rotation(0.5, 4, "Z")),
    ):
        item.data.transform(turn.inverted())
        item.matrix_basis = item.matrix_basis @ turn
    for item, copy in transfer(example).items():
        assert footprint(copy).hausdorff_distance(wanted[item]) < 0.02


def test_a_nested_collection_instance_keeps_its_true_footprint_and_stays_an_instance():
    example, _ = add_bedroom()
    chair, dining = bpy.data.collections.new("Chair"), bpy.data.collections.new("Dining")
    inner = add_object("Seat", None, (10, 9.3))
    inner.instance_type, inner.instance_collection = "COLLECTION", chair
    for obj, home in (
        (add_box("C", (0, 0), (0.4, 0.4, 0.9)), chair),
        (add_box("T", (10, 10), (1.2, 0.8, 0.7)), dining),
        (inner, dining),
    ):
        bpy.context.scene.collection.objects.unlink(obj)
        home.objects.link(obj)
    dining.instance_offset = (17, 10, 0)
    outer = add_object("Dining Set", None, (10, 1.1))
    outer.instance_type, outer.instance_collection = "COLLECTION", dining
    copies = transfer(example)
    assert copies[outer].instance_collection == dining
    shape = shapely.MultiPoint(instanced_points(copies.pop(outer))[:, :2]).convex_hull
    assert ROOM.contains(shape)
    assert all((shape & footprint(copy)).area < 1e-3 for copy in copies.values())


def test_hierarchies_are_rebuilt_among_the_copies():
    example, items = add_bedroom()
    lamp = add_box("Lamp", (0.3, 1.5, 0.75), (0.2, 0.2, 0.4))
    light = add_object("Light", bpy.data.lights.new("Light", "POINT"), (0.3, 1.5, 1.1))
    parent(light, lamp)
    parent(lamp, items["Desk"])
    for item in items.values():
        parent(item, example)
    copies = transfer(example)
    assert set(copies) == set(items.values())
    (lamp_copy,), (light_copy,) = copies_of(lamp), copies_of(light)
    assert (light_copy.parent, lamp_copy.parent) == (lamp_copy, copies[items["Desk"]])
    np.testing.assert_allclose(relative(light_copy, lamp_copy.parent), relative(light, items["Desk"]), atol=1e-4)
    before = [world_points(copy) for copy in copies.values()]
    example.location.y += 9
    np.testing.assert_allclose([world_points(copy) for copy in copies.values()], before)


def test_an_empty_that_gathers_a_whole_room_is_not_one_item():
    example, items = add_bedroom()
    gatherer = add_object("Furniture", None)
    for item in items.values():
        parent(item, gatherer)
    assert set(transfer(example)) == set(items.values())


def test_cameras_suns_and_hidden_objects_stay_but_a_hidden_child_follows():
    example, items = add_bedroom()
    add_object("Camera", bpy.data.cameras.new("Camera"), (3, 1, 1.6))
    add_object("Sun", bpy.data.lights.new("Sun", "SUN"), (3, 1, 2))
    add_box("Hidden", (3, 1), (1, 1, 1)).hide_set(True)
    collider, proxy = add_box("Collider", (3, 3), (9, 9, 1)), add_box("Proxy", (3, 3), (1, 1, 1), into="Proxies")
    collider.hide_set(True)
    bpy.context.view_layer.layer_collection.children["Proxies"].exclude = True
    for child in (collider, proxy):
        parent(child, items["Bed"])
    copies = transfer(example)
    assert set(copies) == set(items.values())
    for child, renders in ((collider, True), (proxy, False)):
        (copy,) = copies_of(child)
        assert (copy.parent, copy.visible_get(), not copy.hide_render) == (copies[items["Bed"]], False, renders)


def test_a_hidden_object_is_not_changed_into_a_visible_one_by_a_rerun():
    example, items = add_bedroom()
    collider = add_box("Collider", (3, 3), (1, 1, 1))
    parent(collider, items["Bed"])
    collider.hide_viewport = True
    transfer(example)
    transfer(example)
    assert [copy.visible_get() for copy in copies_of(collider)] == [False]


def test_modifiers_and_constraints_point_at_the_copies():
    example, items = add_bedroom()
    desk, bed, nightstand = items["Desk"], items["Bed"], items["Nightstand"]
    desk.modifiers.new("Cut", "BOOLEAN").object = bed
    spot = add_object("Spot", bpy.data.lights.new("Spot", "SPOT"), (4, 2, 2.3))
    spot.constraints.new("TRACK_TO").target = bed
    clock = add_box("Clock", (1.95, 3.8, 0.5), (0.1, 0.1, 0.1))
    bpy.context.view_layer.update()
    held = clock.constraints.new("CHILD_OF")
    held.target = nightstand
    copies = transfer(example)
    assert copies[desk].modifiers["Cut"].object == copies[bed]
    assert copies[spot].constraints[0].target == copies[bed]
    assert copies[clock].constraints[0].target == copies[nightstand]
    assert footprint(copies[nightstand]).contains(footprint(copies[clock]))
    assert desk.modifiers["Cut"].object == bed


def test_a_geometry_nodes_input_points_at_the_copy():
    from likewise.addon.blender.links import node_inputs

    example, items = add_bedroom()
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    socket = tree.interface.new_socket("Near", socket_type="NodeSocketObject").identifier
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    modifier = items["Desk"].modifiers.new("Nodes", "NODES")
    modifier.node_group = tree
    setattr(*node_inputs(modifier)[socket], items["Bed"])
    copies = transfer(example)
    assert getattr(*node_inputs(copies[items["Desk"]].modifiers[0])[socket]) == copies[items["Bed"]]


def test_the_empty_of_a_mirror_travels_with_its_item():
    example, _ = add_bedroom()
    half = add_box("Bench", (3.3, 0.25), (0.6, 0.5, 0.4))
    half.modifiers.new("Mirror", "MIRROR").mirror_object = add_object("Middle", None, (3, 0.25))
    assert footprint(transfer(example)[half]).area == pytest.approx(0.6, abs=1e-3)


def test_an_animated_item_stays_on_its_target_and_keeps_turning():
    example, _ = add_bedroom()
    fan = add_box("Fan", (3, 1.2, 2.2), (0.8, 0.2, 0.1), 0.3)
    for frame, (x, angle) in {20: (5, 1.3), 1: (3, 0.3)}.items():
        fan.location.x, fan.rotation_euler.z = x, angle
        fan.keyframe_insert("location", frame=frame)
        fan.keyframe_insert("rotation_euler", frame=frame)
    before = census()
    copy = transfer(example)[fan]
    start = copy.matrix_world.copy()
    bpy.context.scene.frame_set(20)
    assert ROOM.contains(footprint(copy))
    assert tuple(copy.matrix_world.translation) == pytest.approx(tuple(start.translation))
    assert (start.inverted() @ copy.matrix_world).to_euler().z == pytest.approx(1, abs=1e-4)
    assert fan.location.x == pytest.approx(5)
    likewise.clear_layout(bpy.data.objects["Target"])
    assert census()["actions"] == before["actions"]


def test_supports_and_heights_are_kept():
    example, items = add_bedroom()
    book = add_box("Book", (0.35, 1.0, 0.75), (0.2, 0.3, 0.04))
    picture = add_box("Picture", (3, 3.985, 1.3), (0.9, 0.03, 0.6))
    pendant = add_box("Pendant", (3, 2, 2.1), (0.4, 0.4, 0.4))
    rug = add_box("Rug", (3, 2.4), (2.4, 1.8, 0.01))
    chair = add_boxes(
        "Chair", [((0.45, 0.45, 0.45), (0, 0, 0)), ((0.45, 0.05, 0.9), (0, 0.2, 0))], (0.75, 1.2), -np.pi / 2
    )
    copies = transfer(example)
    for item in (book, picture, pendant, rug, chair):
        assert world_points(copies[item])[:, 2] == pytest.approx(world_points(item)[:, 2], abs=1e-4)
    desk, bed = (footprint(copies[items[name]]) for name in ("Desk", "Bed"))
    assert desk.contains(footprint(copies[book]))
    assert (desk & footprint(copies[chair])).area > 0.03
    assert (bed & footprint(copies[rug])).area > 1
    assert footprint(copies[picture]).distance(ROOM.boundary) < 0.02


def test_marks_and_collections_override_the_guess():
    example, items = add_bedroom()
    collection("Architecture").children.link(bpy.data.collections.new("OBSTACLES"))
    add_box("Stove", (4, 1), (0.5, 0.5, 1), into="OBSTACLES")
    select(items["Desk"])
    bpy.ops.likewise.mark(choice="STAY")
    assert {item.name for item in transfer(example)} == {"Bed", "Nightstand", "Wardrobe"}
    bpy.ops.likewise.mark(choice="GUESS")
    assert set(transfer(example)) == set(items.values())


def test_joined_items_keep_their_places_to_each_other():
    example, _ = add_bedroom()
    stool = add_box("Stool", (3.4, 0.9), (0.4, 0.4, 0.4), 0.4)
    plant = add_box("Plant", (2.4, 0.7), (0.3, 0.3, 1))
    select(stool, [plant])
    bpy.ops.likewise.group(choice="JOIN")
    copies = transfer(example)
    assert (copies[stool].location - copies[plant].location).length == pytest.approx(np.hypot(1, 0.2), abs=1e-3)
    assert not any("likewise_group" in copy for copy in copies.values())


def test_doors_and_what_already_stands_on_the_target_are_avoided():
    example, _ = add_bedroom()
    first = transfer(example)
    spots = [copy.location.copy() for item, copy in first.items() if item.name == "Bed"]
    likewise.clear_layout(bpy.data.objects["Target"])
    crate = add_box("Crate", spots[0], (0.8, 0.8, 0.8))
    add_box("Door", (24, 0), (0.9, 0.05, 2), into="Doors")
    blocked = footprint(crate) | shapely.box(23.55, 0, 24.45, 0.6)
    assert all((footprint(copy) & blocked).area < 1e-3 for copy in transfer(example).values())


def test_a_linked_target_gets_a_local_collection(tmp_path):
    add_floor("Target", L_SHAPE, AWAY).users_collection[0].objects.unlink(target := bpy.data.objects["Target"])
    collection("Wing").objects.link(target)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "wing.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "wing.blend"), link=True) as (_, linked):
        linked.collections = ["Wing"]
    bpy.context.scene.collection.children.link(linked.collections[0])
    example, _ = add_bedroom()
    transfer(example)
    copies = transfer(example)
    assert len(bpy.context.scene.objects) == 10
    assert all(copy.library is None and copy.users_collection[0].library is None for copy in copies.values())


def test_output_is_visible_and_in_the_current_scene_only():
    example, items = add_bedroom()
    other = bpy.data.scenes.new("Other")
    other.collection.objects.link(example)
    other.collection.objects.link(add_box("Elsewhere", (3, 1), (1, 1, 1)))
    bpy.context.scene.collection.objects.unlink(bpy.data.objects["Elsewhere"])
    collection("Off")
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Off"]
    layer.layer_collection.children["Off"].exclude = True
    copies = transfer(example)
    assert set(copies) == set(items.values())
    assert all(copy.visible_get() for copy in copies.values())
    assert len(other.objects) == 2


def test_instances_stand_where_objects_would():
    example = add_floor("Example", [(0, 0), (30, 0), (30, 20), (0, 20)], (-40, 0))
    add_floor("Target", np.multiply(L_SHAPE, 6), AWAY)
    tree = add_tree("Tree", (-38, 2))
    for index, spot in enumerate(np.random.default_rng(0).uniform((-36, 2), (-12, 18), (14, 2))):
        add_object("Tree", tree.data, spot, index).scale = (1, 1, 1 + index / 20)
    before = census()
    wanted = np.concatenate([world_points(copy) for copy in transfer(example).values()])
    for _ in range(2):
        (host,) = set(transfer(example, instances=True).values())
    assert census()["objects"] == before["objects"] + 1
    np.testing.assert_allclose(np.sort(instanced_points(host), 0), np.sort(wanted, 0), atol=1e-3)
    likewise.clear_layout(bpy.data.objects["Target"])
    assert census() == before


@pytest.mark.parametrize("overridden", [False, True])
def test_furniture_from_a_library_travels_as_local_objects(tmp_path, overridden):
    add_box("Chest", (3, 0.25), (1, 0.5, 0.6), np.pi, into="Kit").asset_mark()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kit.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, linked):
        linked.collections = ["Kit"]
    if overridden:
        linked.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    else:
        bpy.context.scene.collection.children.link(linked.collections[0])
    example, _ = add_bedroom()
    transfer(example)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hotel.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "hotel.blend"))
    (copy,) = (obj for obj in bpy.data.collections["Target Layout"].objects if obj.name.startswith("Chest"))
    assert (copy.library, copy.override_library, copy.asset_data) == (None, None, None)
    assert ROOM.contains(footprint(copy))
    assert copy in transfer(bpy.data.objects["Example"]).values()


def test_what_only_a_viewport_hides_still_travels():
    example, items = add_bedroom()
    select(example, [add_floor("Target", L_SHAPE, AWAY)])
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        area.spaces.active.show_object_viewport_mesh = False
        assert not items["Bed"].visible_get()
        assert set(transfer(example)) == set(items.values())

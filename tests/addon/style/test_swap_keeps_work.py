"""A swap takes away the item that was asked for, and nothing else."""

import bpy
import numpy as np
import pytest
from helpers.inspection import base, bounds, census
from helpers.libraries import add_chair, add_table, save

import likewise
from likewise.addon.style.takeover import Takeover
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, add_object, parent, select

FAR = (-30, 0, 0)


def names():
    return {obj.name for obj in bpy.context.scene.objects}


def worlds(objects):
    bpy.context.view_layer.update()
    return np.array([obj.matrix_world for obj in objects])


def furnished(example, count=1):
    """For each new room, the copies by the names of their items."""
    targets = [add_floor(f"Room {number}", L_SHAPE, (20 + 10 * number, 0, 0)) for number in range(count)]
    results = likewise.transfer_layout(example, targets)
    bpy.context.view_layer.update()
    return [{item.name: copy for item, copy in result.placed} for result in results]


def hung_on(support, obj, at):
    obj.parent, obj.location = support, at
    return obj


@pytest.mark.parametrize("all_copies", [False, True])
def test_what_the_artist_hung_on_a_copy_stays_where_it_is_and_hangs_on_the_new(all_copies):
    example, items = add_bedroom()
    wardrobe = furnished(example)[0]["Wardrobe"]
    mirror = hung_on(wardrobe, add_box("Mirror", FAR, (0.5, 0.02, 1.2)), (0, -0.31, 0.5))
    spare = hung_on(wardrobe, add_box("Spare", FAR, (0.1, 0.1, 0.1)), (0, 0, 1))
    note = hung_on(wardrobe, add_object("Note", None), (0, 0, 1))
    hook = hung_on(mirror, add_box("Hook", FAR, (0.02, 0.02, 0.02)), (0, -0.02, 1))
    spare.hide_set(True)
    mirror.keyframe_insert("location")
    before = worlds([mirror, spare, note, hook])
    asked = items["Wardrobe"] if all_copies else wardrobe
    placed = likewise.swap_asset(asked, add_box("Cupboard", FAR, (1.4, 0.5, 1.9)), all_copies=all_copies).placed
    bpy.context.scene.frame_set(2)
    np.testing.assert_allclose(worlds([mirror, spare, note, hook]), before, atol=1e-4)
    (new,) = [root for root in placed if base(root)[0] > 15]
    assert [obj.parent for obj in (mirror, spare, note, hook)] == [new, new, new, mirror]


def test_what_hangs_on_a_copy_is_swapped_without_the_copy():
    wardrobe = furnished(add_bedroom()[0])[0]["Wardrobe"]
    mirror = hung_on(wardrobe, add_box("Mirror", FAR, (0.5, 0.02, 1.2)), (0, -0.31, 0.5))
    (new,) = likewise.swap_asset(mirror, add_box("Picture", FAR, (0.4, 0.02, 0.6)), all_copies=True).placed
    assert new.parent == wardrobe and "Mirror" not in names()


def test_a_copy_that_is_parented_to_another_outlives_it():
    copies = furnished(add_bedroom()[0])[0]
    nightstand = parent(copies["Nightstand"], copies["Bed"])
    before = worlds([nightstand])
    (new,) = likewise.swap_asset(copies["Bed"], add_box("Cot", FAR, (1, 2, 0.4))).placed
    np.testing.assert_allclose(worlds([nightstand]), before, atol=1e-4)
    assert nightstand.parent == new


def test_the_old_mesh_and_its_unsaved_paint_stay_in_the_file_and_outlast_undo():
    desk, image = add_box("Desk", (0, 0, 0), (1.3, 0.7, 0.75)), bpy.data.images.new("Paint", 4, 4)
    desk.data.materials.append(material := bpy.data.materials.new("Painted"))
    material.use_nodes = True
    material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    image.pixels[0] = 1.0
    table = add_table("Table", (1, 1, 1), FAR)
    bpy.ops.ed.undo_push()
    likewise.swap_asset(desk, table)
    assert bpy.data.meshes["Desk"].materials[0].name == "Painted"
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert bpy.data.images["Paint"].pixels[0] == 1.0 and "Desk" in names()


@pytest.mark.parametrize("size", [(0.2, 0.2, 0.35), (0.45, 0.3, 0.4)])
@pytest.mark.parametrize("holder", ["nightstand", "empty"])
def test_a_lamp_is_swapped_in_every_room_without_the_nightstand_under_it(size, holder):
    example, items = add_bedroom()
    lamp, under = add_box("Lamp", (1.95, 3.8, 0.5), size), items["Nightstand"]
    if holder == "empty":
        under = add_object("Bedside", None, (1.95, 3.8, 0))
        parent(items["Nightstand"], under)
    parent(lamp, under)
    furnished(example, 2)
    stands = [obj for obj in bpy.data.objects if obj.data == items["Nightstand"].data]
    old_mesh, before = lamp.data, worlds(stands)
    placed = likewise.swap_asset(lamp, add_box("Globe", FAR, (0.15, 0.15, 0.45)), all_copies=True).placed
    np.testing.assert_allclose(worlds(stands), before, atol=1e-4)
    assert [base(root)[2] for root in placed] == pytest.approx([0.5] * 3, abs=1e-4)
    assert len(stands) == 3 and not old_mesh.users and all(root.parent for root in placed)


@pytest.mark.parametrize("asked", ["Table", "Chair 0"])
def test_a_table_and_the_chairs_parented_to_it_are_swapped_one_by_one(asked):
    add_floor("Floor")
    table = add_table("Table", (1.6, 0.9, 0.75), (3, 2, 0))
    for number in range(2):
        parent(add_chair(f"Chair {number}", (2.6 + 0.8 * number, 2.5, 0)), table)
    stool, before = add_box("Stool", FAR, (0.4, 0.4, 0.45)), names()
    likewise.swap_asset(bpy.data.objects[asked], stool)
    assert before - names() == {asked}


def test_a_drawer_stands_for_its_whole_chest():
    chest = add_box("Chest", (0, 0, 0), (1, 0.5, 0.9))
    drawer = parent(add_box("Drawer", (0, -0.02, 0.5), (0.9, 0.5, 0.2)), chest)
    likewise.swap_asset(drawer, add_table("Table", (1, 1, 1), FAR))
    assert not names() & {"Chest", "Drawer"}


def test_a_child_in_another_scene_stays_where_it_is():
    old, elsewhere = add_box("Old", (2, 1, 0), (1, 1, 1), 0.4), bpy.data.scenes.new("Elsewhere")
    marker = hung_on(old, bpy.data.objects.new("Marker", None), (0, 0, 3))
    elsewhere.collection.objects.link(marker)
    (new,) = likewise.swap_asset(old, add_table("Table", (1, 1, 1), FAR, offset=(1, 1, 1))).placed
    world = new.matrix_world @ marker.matrix_parent_inverse @ marker.matrix_basis
    assert marker.parent == new and tuple(world.translation) == pytest.approx((2, 1, 3), abs=1e-4)


@pytest.mark.parametrize("is_applied", [False, True])
@pytest.mark.parametrize("depth", [0.3, 0.9])
def test_a_wardrobe_keeps_its_back_to_the_wall_and_the_box_on_its_top(depth, is_applied):
    _, items = add_bedroom()
    box = add_box("Hat Box", (5.6, 1.5, 2), (0.2, 0.2, 0.2))
    if is_applied:
        select(items["Wardrobe"])
        bpy.ops.object.transform_apply()
    (new,) = likewise.swap_asset(items["Wardrobe"], add_box("Cupboard", FAR, (1.2, depth, 1.7))).placed
    np.testing.assert_allclose(bounds(new), [(6 - depth, 0.9, 0), (6, 2.1, 1.7)], atol=1e-4)
    assert base(box)[2] == pytest.approx(1.7, abs=1e-4) and 6 - depth < bounds(box)[0, 0] < bounds(box)[1, 0] < 6


@pytest.mark.parametrize(("gap", "expected"), [(0, 0), (0.1, 0.1), (0.2, 0), (1, 0.6)])
def test_a_wider_item_keeps_its_corner_and_never_grows_into_a_wall(gap, expected):
    add_floor("Floor")
    old = add_box("Chest", (gap + 0.5, 3.75, 0), (1, 0.5, 0.9))
    (new,) = likewise.swap_asset(old, add_box("Sideboard", FAR, (1.8, 0.4, 0.8))).placed
    np.testing.assert_allclose(bounds(new)[:, :2], [(expected, 3.6), (expected + 1.8, 4)], atol=1e-4)


def test_a_table_with_its_end_to_the_wall_is_not_turned():
    add_floor("Floor")
    old = add_table("Old", (1.6, 0.8, 0.75), (0.8, 2, 0))
    (new,) = likewise.swap_asset(old, add_table("New", (2, 1, 0.75), FAR)).placed
    np.testing.assert_allclose(bounds(new)[:, :2], [(0, 1.5), (2, 2.5)], atol=1e-4)


def test_a_chair_faces_the_same_way_after_its_turn_was_applied():
    select(old := add_chair("Old", (1, 1, 0), 2.0))
    bpy.ops.object.transform_apply()
    before = bounds(old)
    (new,) = likewise.swap_asset(old, add_chair("New", FAR)).placed
    np.testing.assert_allclose(bounds(new), before, atol=1e-3)
    assert new.matrix_world.to_euler().z == pytest.approx(2.0, abs=1e-3)


def test_a_hidden_copy_is_swapped_and_stays_hidden():
    example, items = add_bedroom()
    desk = furnished(example)[0]["Desk"]
    desk.hide_set(True)
    placed = likewise.swap_asset(items["Desk"], add_table("Table", (1, 0.6, 0.7), FAR), all_copies=True).placed
    assert sorted((root.location.x > 15, root.hide_get()) for root in placed) == [(False, False), (True, True)]


@pytest.mark.parametrize("way", ["exclude", "hide_viewport"])
def test_a_copy_in_a_room_that_is_switched_off_is_swapped_in_its_place(match, way):
    new = match("Lamp")
    example, items = add_bedroom()
    desk = furnished(example)[0]["Desk"]
    hook = hung_on(desk, add_box("Hook", FAR, (0.02, 0.02, 0.02)), (0, -0.36, 0.5))
    place, before = base(desk), worlds([hook])
    holder = desk
    if way == "exclude":
        layers = [bpy.context.view_layer.layer_collection]
        for layer in layers:
            layers += layer.children
        (holder,) = [layer for layer in layers if layer.collection == desk.users_collection[0]]
    setattr(holder, way, True)
    _, root = sorted(likewise.swap_asset(items["Desk"], new, all_copies=True).placed, key=lambda obj: obj.location.x)
    assert not root.visible_get() and hook.parent == root
    setattr(holder if way == "exclude" else root, way, False)
    np.testing.assert_allclose(worlds([hook]), before, atol=1e-4)
    assert np.linalg.norm(base(root) - place) < 0.5  # within the desk, whose corner it keeps


def test_what_is_parented_to_a_stack_and_swapped_with_its_table_goes_along():
    desk, book = add_table("Desk", (2, 1, 0.75)), add_box("Book", (0, 0, 0.75), (0.4, 0.4, 0.05))
    cup = parent(add_box("Cup", (0, 0, 0.8), (0.1, 0.1, 0.2)), book)
    placed = likewise.swap_asset([desk, cup], add_table("Table", (1, 0.6, 0.5), FAR)).placed
    assert [base(obj)[2] for obj in (book, *placed)] == pytest.approx([0.5, 0, 0.55], abs=1e-4)


def test_a_swap_that_fails_at_its_last_step_changes_nothing(monkeypatch):
    example, items = add_bedroom()
    desk = furnished(example)[0]["Desk"]
    mug = parent(add_box("Mug", base(desk) + np.array([0, 0, 0.75]), (0.1, 0.1, 0.1)), desk)
    mug.constraints.new("TRACK_TO").target = desk
    mug.constraints[0].mute = True
    table = add_table("Table", (1, 0.5, 0.5), FAR)
    select(desk)

    def state():
        objects, records = list(bpy.data.objects), bpy.context.scene["likewise_layouts"].to_dict()
        relations = [obj.parent for obj in objects], mug.constraints[0].target, bpy.context.object
        return census(), worlds(objects).tolist(), relations, records, bpy.context.selected_objects

    def fail(_self):
        raise MemoryError

    before = state()
    monkeypatch.setattr(Takeover, "_put_away_assets", fail)
    with pytest.raises(MemoryError):
        likewise.swap_asset(items["Desk"], table, all_copies=True)
    assert state() == before


@pytest.mark.parametrize("has_floor", [False, True])
def test_a_table_is_swapped_lengthwise_along_whichever_axis_it_was_modelled(has_floor):
    if has_floor:
        add_floor("Floor")
    old = add_table("Old", (0.8, 1.6, 0.75), (3, 2, 0))
    (new,) = likewise.swap_asset(old, add_table("New", (1.4, 0.7, 0.75), FAR)).placed
    np.testing.assert_allclose(bounds(new)[:, :2], [(2.65, 1.3), (3.35, 2.7)], atol=1e-4)


@pytest.mark.parametrize("has_door", [False, True])
def test_an_asset_whose_turn_and_scale_have_keys_stands_where_it_is_put(tmp_path, has_door):
    body = add_box("Cabinet", (0, 0, 0), (2, 0.5, 0.7))
    for path in ("location", "rotation_euler", "scale"):
        body.keyframe_insert(path, frame=1)
    if has_door:
        add_box("Door", (0.5, -0.2, 0.1), (0.9, 0.1, 0.5))
    save(tmp_path / "library" / "cabinet.blend")
    bpy.context.scene.unit_settings.scale_length = 0.5
    old = add_box("Old", (3, 2, 0), (4, 1, 1), np.pi / 2)
    (new,) = likewise.swap_asset(old, likewise.rank_by_style(old, tmp_path / "library")[0]).placed
    bpy.context.scene.frame_set(2)
    np.testing.assert_allclose(bounds(new), [(2.5, 0, 0), (3.5, 4, 1.4)], atol=1e-3)

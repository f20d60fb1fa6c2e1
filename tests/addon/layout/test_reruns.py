"""Running again, undoing, saving and exporting."""

import json

import bpy
import numpy as np
import pytest
from helpers.inspection import census, copies_of, footprint

import likewise
from likewise.addon.blender.layout_types import LayoutOptions
from likewise.addon.layout.job import transfer_steps
from tools.fixtures.scenes import L_SHAPE, RECTANGLE, add_bedroom, add_box, add_floor, select


@pytest.fixture
def rooms():
    example, items = add_bedroom()
    return example, add_floor("Target", L_SHAPE, (20, 0, 0)), items


def transfer(example, target):
    (result,) = likewise.transfer_layout(example, [target])
    bpy.context.view_layer.update()
    return {item.name: copy for item, copy in result.placed}


def poses(copies):
    return {name: np.array(copy.matrix_world).round(4).tolist() for name, copy in copies.items()}


def delete(obj):
    select(obj)
    bpy.ops.object.delete()


def duplicate(obj, linked=False):
    select(obj)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.active_object


def test_a_rerun_with_nothing_changed_changes_nothing(rooms):
    example, target, _ = rooms
    first = transfer(example, target)
    before, where = census(), poses(first)
    assert transfer(example, target) == first
    assert (census(), poses(first)) == (before, where)


def test_the_moved_stays_the_deleted_stays_away_and_the_new_arrives(rooms):
    example, target, items = rooms
    copies = transfer(example, target)
    copies["Desk"].location = (23, 2, 0)
    delete(copies["Wardrobe"])
    transfer(example, target)
    add_box("Chest", (3, 0.25), (1, 0.5, 0.6), np.pi)
    for _ in range(2):
        again = transfer(example, target)
        assert set(again) == {"Bed", "Nightstand", "Desk", "Chest"}
    assert tuple(again["Desk"].location) == (23, 2, 0)
    assert not copies_of(items["Wardrobe"])
    assert census()["objects"] == 2 + 5 + 4
    desk = footprint(again.pop("Desk"))
    assert all((desk & footprint(copy)).area < 1e-3 for copy in again.values())


def test_renamed_saved_and_reopened_it_is_recognised_and_a_duplicate_is_the_artists(rooms, tmp_path):
    example, target, _ = rooms
    own = duplicate(transfer(example, target)["Nightstand"])
    own.location = (25.5, 2, 0)
    for block in (*bpy.data.objects, *bpy.data.collections, *bpy.data.meshes):
        block.name = f"Zimmer-ü {block.name}"
    own.name = "Mine"
    before = census()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hotel.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "hotel.blend"))
    example, target = bpy.data.objects["Zimmer-ü Example"], bpy.data.objects["Zimmer-ü Target"]
    assert len(transfer(example, target)) == 4
    assert census() == before
    assert likewise.clear_layout(target) == 4
    assert tuple(bpy.data.objects["Mine"].location) == (25.5, 2, 0)
    assert bpy.data.objects["Mine"].visible_get()


def test_a_duplicate_outlives_the_copy_that_it_was_made_from(rooms):
    example, target, items = rooms
    copy = transfer(example, target)["Desk"]
    own = duplicate(copy, linked=True)
    delete(copy)
    transfer(example, target)
    likewise.clear_layout(target)
    assert copies_of(items["Desk"]) == [own]


def test_a_duplicated_target_gets_a_layout_of_its_own(rooms):
    example, target, items = rooms
    transfer(example, target)
    twin = duplicate(target)
    twin.location.y += 10
    transfer(example, twin)
    assert len(copies_of(items["Bed"])) == 2


def test_copies_follow_the_example(rooms):
    example, target, items = rooms
    first = transfer(example, target)
    name = first["Bed"].name
    note = add_box("Note", first["Bed"].location, (0.1, 0.1, 0.1))
    note.parent = first["Bed"]
    items["Bed"].modifiers.new("Bevel", "BEVEL")
    items["Desk"].scale.z = 1.2
    delete(items["Wardrobe"])
    again = transfer(example, target)
    assert set(again) == {"Bed", "Nightstand", "Desk"}
    assert (again["Bed"].name, len(again["Bed"].modifiers), note.parent) == (name, 1, again["Bed"])
    assert again["Bed"].visible_get()
    assert again["Desk"].scale.z == pytest.approx(1.2)
    assert census()["objects"] == 2 + 3 + 3 + 1


def test_the_artists_changes_to_a_copy_are_kept(rooms):
    example, target, items = rooms
    first = transfer(example, target)
    first["Bed"].data = own = first["Bed"].data.copy()
    first["Desk"].modifiers.new("Mine", "BEVEL")
    first["Nightstand"]["price"] = 40
    first["Nightstand"].color = (1, 0, 0, 1)
    for name in ("Bed", "Nightstand"):
        items[name].modifiers.new("Bevel", "BEVEL")
    delete(items["Desk"])
    again = transfer(example, target)
    assert again["Bed"].data == own
    assert (again["Nightstand"]["price"], again["Nightstand"].color[1]) == (40, 0)
    assert first["Desk"].visible_get()


@pytest.mark.parametrize("with_copies", [False, True])
def test_copies_follow_a_target_that_was_moved(rooms, with_copies):
    example, target, _ = rooms
    copies = transfer(example, target)
    wanted = {name: copy.location.y + 12 for name, copy in copies.items()}
    for obj in (target, *(copies.values() if with_copies else ())):
        obj.location.y += 12
    assert {name: copy.location.y for name, copy in transfer(example, target).items()} == pytest.approx(wanted)
    target.location.y -= 12
    assert all(copy.location.y < 6 for copy in transfer(example, target).values())


def test_no_target_depends_on_the_others(rooms):
    example, target, _ = rooms
    alone = poses(transfer(example, target))
    likewise.clear_layout(target)
    neighbour = add_floor("Neighbour", RECTANGLE, (20, -4, 0))
    _, result = likewise.transfer_layout(example, [neighbour, target])
    bpy.context.view_layer.update()
    assert poses({item.name: copy for item, copy in result.placed}) == alone


def test_turn_mirror_and_next_last_until_reset(rooms):
    example, target, _ = rooms
    seen = [poses(transfer(example, target))]
    for change in ("TURN", "MIRROR", "NEXT"):
        (result,) = likewise.revise_layout(target, change)
        bpy.context.view_layer.update()
        seen.append(poses({item.name: copy for item, copy in result.placed}))
        assert seen[-1] != seen[-2]
        assert poses(transfer(example, target)) == seen[-1]
    delete(transfer(example, target)["Bed"])
    select(target)
    bpy.ops.likewise.revise_layout(change="RESET")
    assert poses(transfer(example, target)) == seen[0]
    assert census()["objects"] == 10


def test_the_panel_lists_the_worst_target_first(rooms):
    example, target, _ = rooms
    select(example, [target, add_floor("Closet", [(0, 0), (2.2, 0), (2.2, 2.3), (0, 2.3)], (40, 0))])
    bpy.ops.likewise.transfer_layout()
    rows = bpy.context.scene.likewise_layout.rows
    assert [row.name for row in rows] == ["Closet", "Target"]
    assert rows[0].left_out
    assert not any(line.name.startswith("Bed") for line in rows[0].left_out)
    bpy.ops.likewise.clear_layout(layout_number=rows[0].number)
    assert [row.name for row in rows] == ["Target"]


def test_clear_leaves_the_file_as_it_was_but_for_the_artists_own(rooms):
    example, target, _ = rooms
    vase = add_box("Vase", (50, 0), (0.1, 0.1, 0.3))
    before = census()
    desk = transfer(example, target)["Desk"]
    vase.parent, vase.location = desk, (0, 0, 0.75)
    select(target)
    where = vase.matrix_world.copy()
    bpy.ops.likewise.clear_layout()
    bpy.context.view_layer.update()
    assert census() == before
    assert np.allclose(vase.matrix_world, where, atol=1e-5)
    assert "likewise_layouts" not in bpy.context.scene


def test_one_action_is_one_undo_step(rooms):
    example, target, _ = rooms
    select(example, [target])
    bpy.ops.ed.undo_push()
    states = [census()]
    bpy.ops.likewise.transfer_layout("EXEC_DEFAULT", True)
    states.append(census())
    bpy.ops.likewise.clear_layout("EXEC_DEFAULT", True)
    for step, state in ((bpy.ops.ed.undo, states[1]), (bpy.ops.ed.undo, states[0]), (bpy.ops.ed.redo, states[1])):
        step()
        assert census() == state
    bpy.ops.likewise.transfer_layout()
    assert census() == states[1]


def test_a_run_cancelled_at_any_step_changes_nothing(rooms):
    example, target, _ = rooms
    targets = [target, add_floor("Second", RECTANGLE, (40, 0))]
    before, texts = census(), [""]
    while not texts[-1].startswith("Copying to Second"):
        steps = transfer_steps(bpy.context, example, targets, LayoutOptions())
        texts = [next(steps).text for _ in range(len(texts) + 1)]
        steps.close()
        assert census() == before
        assert "likewise_layouts" not in bpy.context.scene


def test_records_of_a_newer_version_are_refused(rooms):
    example, target, _ = rooms
    transfer(example, target)
    bpy.context.scene["likewise_layouts"]["version"] += 1
    with pytest.raises(likewise.LikewiseError, match="newer Likewise"):
        transfer(example, target)


def test_a_layout_whose_floor_is_gone_can_be_cleared(rooms):
    example, target, items = rooms
    transfer(example, target)
    bpy.data.objects.remove(target)
    number = bpy.context.scene.likewise_layout.rows[0].number
    with pytest.raises(RuntimeError, match="was deleted"):
        bpy.ops.likewise.revise_layout(change="TURN", layout_number=number)
    bpy.ops.likewise.clear_layout(layout_number=number)
    assert not copies_of(items["Bed"])


def test_forty_rooms_export_with_a_node_an_item_and_each_mesh_once(rooms, tmp_path):
    example, target, _ = rooms
    targets = [add_floor("Room", RECTANGLE, (40 + 8 * index, 0)) for index in range(39)]
    likewise.transfer_layout(example, [target, *targets])
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "hotel.gltf"), export_format="GLTF_SEPARATE")
    document = json.loads((tmp_path / "hotel.gltf").read_text())
    assert (len(document["nodes"]), len(document["meshes"])) == (41 * 5, 41 + 4)


def test_update_all_needs_no_selection_and_passes_over_a_deleted_floor(rooms):
    example, target, items = rooms
    gone = add_floor("Gone", RECTANGLE, (60, 0))
    likewise.transfer_layout(example, [target, add_floor("Second", RECTANGLE, (40, 0)), gone])
    delete(gone)
    chest = add_box("Chest", (3, 0.25), (1, 0.5, 0.6), np.pi)
    select(items["Bed"])
    bpy.ops.likewise.update_layouts()
    assert (len(copies_of(chest)), len(copies_of(items["Bed"]))) == (2, 3)


def test_hiding_all_the_furniture_does_not_empty_the_targets(rooms):
    example, target, items = rooms
    transfer(example, target)
    for item in items.values():
        item.hide_set(True)
    assert len(transfer(example, target)) == 4
    assert [copy.visible_get() for copy in copies_of(items["Bed"])] == [True]


def test_copies_that_are_only_unlinked_are_gone_once_the_file_is_saved(rooms, tmp_path, monkeypatch):
    monkeypatch.setattr("likewise.addon.blender.removal.MOST_VISITS", 0)
    example, target, items = rooms
    before = census()
    transfer(example, target)
    likewise.clear_layout(target)
    assert not copies_of(items["Bed"])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hotel.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "hotel.blend"))
    assert census() == before

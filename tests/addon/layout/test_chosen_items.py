"""`items=` and `.stayed`."""

import bpy
import pytest

import likewise
from likewise.addon.blender.succession import hand_over
from likewise.addon.viewport.following import Fingerprint, follow_steps
from likewise.addon.viewport.ghost import Drag
from likewise.addon.viewport.guide_drawing import ShownFloors, guide_steps
from likewise.core.steps import finish
from tools.fixtures.scenes import add_bedroom, add_box, add_floor, add_object, collection, parent, select


@pytest.fixture
def rooms():
    example, items = add_bedroom()
    return example, add_floor("Target", at=(10, 0, 0)), items


def placed(results):
    return {item.name for item, _ in results[0].placed}


def stayed(results):
    return {obj.name: reason for obj, reason in results[0].stayed}


def test_items_are_objects_one_object_or_a_collection_and_bring_their_children(rooms):
    example, target, items = rooms
    parent(add_box("Pillow", (3, 3.7, 0.5), (0.6, 0.4, 0.1)), items["Bed"])
    collection("Study").objects.link(items["Desk"])
    both = iter([items["Desk"], items["Wardrobe"]])
    assert placed(likewise.transfer_layout(example, target, items=both)) == {"Desk", "Wardrobe"}
    assert placed(likewise.transfer_layout(example, target, items=collection("Study"))) == {"Desk"}
    (result,) = likewise.transfer_layout(example, target, items=items["Bed"])
    assert {obj.name for obj in result.collection.objects} == {"Bed.001", "Pillow.001"}


def test_bad_items_are_refused_and_nothing_changes(rooms):
    example, target, items = rooms
    copy = likewise.transfer_layout(example, target)[0].placed[0][1]
    gone, foreign = add_box("Gone", (1, 1, 0), (1, 1, 1)), bpy.data.objects.new("Foreign", None)
    bpy.data.objects.remove(gone)
    bpy.data.scenes.new("Other").collection.objects.link(foreign)
    before = set(bpy.data.objects)
    for bad, message in (
        ("Bed", "'Bed' is not an object"),
        ([items["Bed"], 3], "'3' is not an object"),
        ([gone], "has been deleted"),
        (gone, "has been deleted"),
        ([foreign], "'Foreign' is not in scene"),
        ([items["Bed"], example], "'Example' is the example's floor"),
        ([copy], f"'{copy.name}' is a copy"),
        ([], "No object that can travel is chosen"),
    ):
        with pytest.raises(likewise.LikewiseError, match=message):
            likewise.transfer_layout(example, target, items=bad)
    assert set(bpy.data.objects) == before and "chosen" not in bpy.context.scene["likewise_layouts"]


def test_every_rerun_remembers_the_chosen_until_the_guess_is_asked_for(rooms, tmp_path):
    example, target, items = rooms
    likewise.transfer_layout(example, target, items=[items["Bed"]])
    items["Bed"].name = "Cot"
    add_box("Stool", (3, 1, 0), (0.4, 0.4, 0.5))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    example, target = bpy.data.objects["Example"], bpy.data.objects["Target"]
    assert placed(likewise.revise_layout(target, "TURN")) == {"Cot"}
    bpy.ops.likewise.update_layouts()
    finish(follow_steps(bpy.context, {"1"}))
    assert len(bpy.data.collections["Target Layout"].objects) == 1
    results = likewise.transfer_layout(example, add_floor("New", at=(20, 0, 0)))
    assert placed(results) == {"Cot"} and "chosen" in stayed(results)["Stool"]
    assert len(placed(likewise.transfer_layout(example, target, items="GUESS"))) == 5
    assert len(placed(likewise.transfer_layout(example, target))) == 5


def test_the_guides_and_the_ghost_go_by_the_chosen(rooms):
    example, target, items = rooms
    likewise.transfer_layout(example, target, items=[items["Bed"]])
    select(example, [target])
    shown = finish(guide_steps(bpy.context, ShownFloors(), heat_map=False))
    assert shown.summary.startswith("1 item,")
    select(items["Desk"])
    labels = finish(guide_steps(bpy.context, shown.floors, heat_map=False)).drawing.labels
    assert any(label.text.startswith("Desk stays: it is not among") for label in labels)
    assert not len(Drag().ghost(bpy.context, "1", Fingerprint(0, 0)).joined_faces()[0])


def test_each_example_has_its_own_chosen_and_they_outlast_clear(rooms):
    example, target, items = rooms
    other, _ = add_bedroom((0, 20, 0))
    likewise.transfer_layout(example, target, items=items["Desk"])
    assert len(placed(likewise.transfer_layout(other, add_floor("Far", at=(10, 20, 0))))) == 4
    likewise.clear_layout([target, bpy.data.objects["Far"]])
    assert placed(likewise.transfer_layout(example, target)) == {"Desk"}


def test_a_floor_of_planks_remembers_through_any_plank():
    planks = [add_floor("Plank", [(0, 0), (6, 0), (6, 0.5), (0, 0.5)], at=(0, row / 2, 0)) for row in range(8)]
    bed, target = add_box("Bed", (3, 3, 0), (1.6, 2, 0.5)), add_floor("Target", at=(10, 0, 0))
    add_box("Desk", (1, 1, 0), (1, 0.6, 0.7))
    likewise.transfer_layout(planks[0], target, items=bed)
    assert placed(likewise.transfer_layout(planks[5], target)) == {"Bed"}


def test_hand_edits_survive_another_choice(rooms):
    example, target, items = rooms
    bed = dict(likewise.transfer_layout(example, target)[0].placed)[items["Bed"]]
    bed.location.y -= 1
    place = bed.location.copy()
    results = likewise.transfer_layout(example, target, items=[items["Bed"], items["Desk"]])
    assert dict(results[0].placed)[items["Bed"]] == bed and bed.location == place


def test_deleted_and_swapped_objects_leave_the_chosen(rooms):
    example, target, items = rooms
    likewise.transfer_layout(example, target, items=[items["Bed"], items["Desk"]])
    table = add_box("Table", (0.35, 1.2, 0), (0.7, 1.3, 0.75))
    hand_over({items["Desk"]: table})
    bpy.data.objects.remove(items["Desk"])
    select(items["Bed"])
    bpy.ops.object.delete()
    assert placed(likewise.transfer_layout(example, target)) == {"Table"}
    assert "Bed" not in bpy.data.objects
    bpy.data.objects.remove(table)
    with pytest.raises(likewise.LikewiseError, match=r"has been deleted.*Guess Again"):
        likewise.transfer_layout(example, target)
    bpy.ops.likewise.guess_items()
    assert placed(likewise.transfer_layout(example, target)) == {"Wardrobe", "Nightstand"}


def test_stayed_has_the_cameras_over_the_example_and_is_worked_out_once(rooms):
    example, target, items = rooms
    add_object("Inside", bpy.data.cameras.new("Lens"), (1, 1, 1.6))
    add_object("Far", bpy.data.cameras.new("Lens"), (40, 1, 1.6))
    items["Desk"].hide_set(True)
    results = likewise.transfer_layout(example, [target, add_floor("Other", at=(20, 0, 0))])
    assert stayed(results) == {"Inside": "it is a camera", "Desk": "it is hidden", "Example": "it is the floor"}
    assert results[0].stayed is results[1].stayed


def test_the_refusal_of_an_example_says_what_stayed_and_what_to_do(rooms):
    example, target, items = rooms
    for item in items.values():
        item["likewise_mark"] = "STAY"
    with pytest.raises(likewise.LikewiseError, match=r"Nothing stands.*Bed.*it is marked so.*Only These Travel"):
        likewise.transfer_layout(example, target)

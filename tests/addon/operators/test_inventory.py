"""The Check panel's list and buttons."""

import bpy
import pytest

import likewise
from likewise.addon.blender.layout_records import read_chosen
from likewise.addon.layout.corrections import correct_steps
from likewise.addon.layout.inventory import listed_example
from likewise.addon.operators.inventory import has_inventory
from tools.fixtures.scenes import add_bedroom, add_box, add_floor, add_object, parent, select


@pytest.fixture
def rooms():
    example, items = add_bedroom()
    return example, add_floor("Target", at=(10, 0, 0)), items


def rows():
    return {row.name: row for row in bpy.context.scene.likewise_inventory.rows}


def click(name):
    bpy.context.scene.likewise_inventory.row = list(rows()).index(name)


def copied():
    return {obj.name.partition(".")[0] for obj in bpy.data.collections["Target Layout"].objects}


@pytest.mark.parametrize("with_floor", [False, True])
def test_only_these_travel_before_the_first_transfer(rooms, with_floor):
    example, target, items = rooms
    select(items["Bed"], [items["Desk"], *[example] * with_floor])
    assert bpy.ops.likewise.only_these_travel() == {"FINISHED"}
    assert {name for name, row in rows().items() if row.travels} == {"Bed", "Desk"}
    select(example, [target])
    bpy.ops.likewise.transfer_layout()
    assert copied() == {"Bed", "Desk"}


def test_what_is_chosen_first_holds_for_whichever_floor_under_it_becomes_the_example(rooms):
    example, target, items = rooms
    select(add_floor("Ground", [(-5, -5), (9, -5), (9, 9), (-5, 9)], at=(0, 0, -0.2)))
    bpy.ops.likewise.check_items()
    select(items["Bed"])
    bpy.ops.likewise.only_these_travel()
    likewise.transfer_layout(example, target)
    assert copied() == {"Bed"}
    assert [each.example.owner for each in read_chosen(bpy.context.scene)] == [example]


def test_only_these_travel_updates_the_layouts_and_guess_again_takes_it_back(rooms):
    example, target, items = rooms
    likewise.transfer_layout(example, target)
    select(items["Wardrobe"])
    bpy.ops.likewise.only_these_travel()
    assert copied() == {"Wardrobe"}
    bpy.ops.likewise.guess_items()
    assert copied() == set(items) and not bpy.ops.likewise.guess_items.poll()


def test_only_these_travel_refuses_copies_a_floor_alone_and_what_is_on_no_floor(rooms):
    example, target, _ = rooms
    copy = likewise.transfer_layout(example, target)[0].placed[0][1]
    lost = add_box("Lost", (50, 50, 0), (0.5, 0.5, 0.5))
    for selected, message in ((copy, "is a copy"), (example, "Only the floor"), (lost, "No floor was found")):
        select(selected)
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.likewise.only_these_travel()
    assert len(copied()) == 4


def test_check_lists_the_doubtful_first_and_copies_nothing(rooms):
    example, _, _ = rooms
    add_box("Bench", (6.2, 3, 0), (1, 0.4, 0.4))
    count = len(bpy.data.objects)
    select(example)
    bpy.ops.likewise.check_items()
    assert list(rows())[:2] == ["Bench", "Bed"] and rows()["Bench"].is_doubtful
    assert len(bpy.data.objects) == count
    click("Bed")
    bpy.ops.likewise.check_items()
    assert bpy.context.scene.likewise_inventory.name == "Example"


def test_a_click_selects_and_one_more_corrects(rooms):
    example, target, items = rooms
    likewise.transfer_layout(example, target)
    click("Desk")
    assert bpy.context.selected_objects == [items["Desk"]]
    bpy.ops.likewise.correct_listed()
    assert items["Desk"]["likewise_mark"] == "STAY" and "Desk" not in copied() and not rows()["Desk"].travels
    click("Desk")
    bpy.ops.likewise.correct_listed()
    assert "Desk" in copied() and bpy.context.selected_objects == [items["Desk"]]


def test_a_correction_changes_the_chosen_where_there_are_some(rooms):
    example, target, items = rooms
    group = add_object("Furniture", None)
    for name in ("Bed", "Desk", "Wardrobe"):
        parent(items[name], group)
    likewise.transfer_layout(example, target, items=group)
    for name in ("Desk", "Nightstand"):
        click(name)
        bpy.ops.likewise.correct_listed()
    assert copied() == {"Bed", "Wardrobe", "Nightstand"} and "likewise_mark" not in items["Desk"]


def test_what_rests_on_an_item_that_is_made_to_stay_is_not_sent_into_the_air(rooms):
    example, target, items = rooms
    desk = items["Desk"]
    add_box("Book", (*desk.location.xy, desk.dimensions.z), (0.25, 0.2, 0.05))
    add_box("Mug", (*desk.location.xy, desk.dimensions.z + 0.05), (0.08, 0.08, 0.1))
    likewise.transfer_layout(example, target)
    before = copied()
    click("Desk")
    bpy.ops.likewise.correct_listed()
    assert before - copied() == {"Desk", "Book", "Mug"}


def test_what_only_hangs_within_a_sprawling_item_still_travels_when_that_stays(rooms):
    example, target, _ = rooms
    add_box("Canopy", (3, 2, 0), (5.6, 3.6, 2.4))["likewise_mark"] = "TRAVEL"
    add_box("Pendant", (3, 1, 1.8), (0.3, 0.3, 0.3))
    likewise.transfer_layout(example, target)
    click("Canopy")
    bpy.ops.likewise.correct_listed()
    assert "Pendant" in copied() and "Canopy" not in copied()


def test_a_cancelled_correction_leaves_no_mark(rooms):
    example, target, items = rooms
    likewise.transfer_layout(example, target)
    steps = correct_steps(bpy.context, listed_example(bpy.context.scene), [items["Desk"]], travel=False)
    next(steps)
    steps.close()
    assert "likewise_mark" not in items["Desk"] and "Desk" in copied()


def test_the_list_keeps_no_deleted_object_and_is_void_after_loading(rooms, tmp_path):
    example, _, items = rooms
    select(example)
    bpy.ops.likewise.check_items()
    select(items["Desk"])
    bpy.ops.object.delete()
    assert "Desk" not in bpy.data.objects
    click("Desk")
    assert "Desk" not in rows() and not bpy.context.selected_objects
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    click("Bed")
    assert not has_inventory(bpy.context.scene) and not bpy.context.selected_objects


def test_many_objects_make_few_rows(rooms):
    example, _, _ = rooms
    pebble = add_box("Pebble", (1, 0.1, 0), (0.02, 0.02, 0.02))
    for number in range(300):
        add_object("Pebble", pebble.data, (1.2 + number % 30 / 10, 0.2 + number // 30 / 10))
        add_object("Empty", None, (1, 1))
    select(example)
    bpy.ops.likewise.check_items()
    assert len(rows()) < 40
    click("276 more")
    assert len(bpy.context.selected_objects) == 276

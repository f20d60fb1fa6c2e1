"""Each target room takes after the example that it is most like."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.editing import open_released
from helpers.flats import FURNISHED, add_flats, copies_in, furnishing, room_of
from helpers.inspection import census, copies_of, displaced, places

import likewise
from likewise.addon.layout import copies
from likewise.addon.viewport.guide_drawing import ShownFloors, guide_steps
from likewise.addon.viewport.pair_editing import PairEditor
from likewise.addon.viewport.picking import Picker
from likewise.core.steps import finish
from tools.fixtures.flats import add_building, flat_plan, furnish
from tools.fixtures.mesh_objects import add_model
from tools.fixtures.meshes import Hole, box, flat, walls_around
from tools.fixtures.scenes import add_box, add_floor, select


def select_flats(floors):
    """As an artist would: everything, and a floor of the furnished flat last."""
    example = floors[0][min(1, len(floors[0]) - 1)]  # of separate floors, the bath's
    select(example, [obj for each in floors for obj in each if obj != example])


def point_at(pointer, area):
    point = shapely.point_on_surface(area)
    pointer.hover((point.x, point.y, 10), (0, 0, -1))


@pytest.mark.parametrize("modelling", ["PLANE", "SEPARATE", "ISLANDS"])
def test_a_furnished_flat_furnishes_the_others_room_by_room(modelling):
    plans, floors, furniture = add_flats(3, modelling)
    select_flats(floors)
    assert bpy.ops.likewise.transfer_layout() == {"FINISHED"}
    assert furnishing(plans[0], furniture) == set()
    for plan in plans[1:]:
        assert furnishing(plan, furniture) - {("Bed", "spare")} == FURNISHED
    assert any("which is empty" in line.name for line in bpy.context.scene.likewise_layout.left_empty)
    before = places()
    bpy.ops.likewise.transfer_layout()
    bpy.ops.likewise.update_layouts()
    assert not displaced(before)


def test_rooms_left_empty_are_listed_with_the_reason():
    _, (example, target), furniture = add_flats(2, "ISLANDS", seed=None)
    results = likewise.transfer_layout(example, target)
    empty = [result for result in results if not result.example]
    assert len(results) == 6 and len(empty) == 3
    assert all("which is empty" in result.notes[0] and not result.error and not result.placed for result in empty)
    bath = next(result for result in results if furniture["Toilet"] in dict(result.placed))
    assert "another example" in dict(bath.stayed)[furniture["Sofa"]]


def test_both_bedrooms_take_after_the_only_one_of_the_example():
    example, target = flat_plan(0), flat_plan(1)
    del example.rooms["spare"], example.doors[-1], example.windows[-1]
    floors, furniture = add_building([example, target], "ISLANDS"), furnish(example)
    likewise.transfer_layout(*floors)
    assert furnishing(target, furniture) == FURNISHED | {("Bed", "spare")}


def test_a_furnished_bathroom_alone_gives_no_other_room_a_toilet():
    plans, floors, furniture = add_flats(2, "ISLANDS")
    bpy.data.batch_remove([obj for name, obj in furniture.items() if name not in ("Toilet", "Tub")])
    likewise.transfer_layout(*floors)
    assert len(copies_of(furniture["Toilet"])) == len(copies_in(plans[1].rooms["bath"], furniture["Toilet"])) == 1


def test_a_picked_room_goes_only_to_its_likes_on_a_whole_floor():
    plans, floors, furniture = add_flats(2, "ISLANDS")
    likewise.transfer_layout(room_of(plans[0], "living"), floors[1])
    assert furnishing(plans[1], furniture) == {("Sofa", "living")}


def test_a_pair_does_not_depend_on_the_other_targets():
    _, floors, _ = add_flats(2, "SEPARATE")
    examples = [floors[0][row] for row in (1, 3, 4)]

    def paired(targets):
        return [pair.example and pair.example.name for pair in likewise.pair_rooms(examples, targets)]

    before = census()
    assert paired(floors[1]) == [paired([floor])[0] for floor in floors[1]]
    assert paired(floors[1])[:5] == [None, "Bath", None, "Living", "Bedroom"] and census() == before


def add_two_gardens():
    small, large = add_floor("Small", shapely.box(0, 0, 9, 8)), add_floor("Large", shapely.box(20, 0, 50, 25))
    things = add_box("Bench", (4, 4, 0), (1.6, 0.6, 0.8)), add_box("Fountain", (35, 12, 0), (3, 3, 1))
    lots = [add_floor("Lot", shapely.box(0, y, size, y + size)) for y, size in ((50, 24), (100, 10), (150, 60))]
    return [small, large], things, lots


def test_several_examples_from_a_script_and_from_the_selection():
    examples, (bench, fountain), lots = add_two_gardens()
    assert [result.example for result in likewise.transfer_layout(examples, lots)] == ["Large", "Small", "Large"]
    likewise.clear_layout(lots)
    select(examples[0], examples)
    bpy.ops.likewise.pick_examples()
    select(examples[1], lots)
    bpy.ops.likewise.transfer_layout()
    assert (len(copies_of(bench)), len(copies_of(fountain))) == (1, 2)


def test_ctrl_click_picks_a_further_example():
    plans, _, furniture = add_flats(2)
    picker = Picker(bpy.context)
    for use in ("bath", "living"):
        point_at(picker, plans[0].rooms[use])
        picker.click(with_ctrl=True)
    picker.save(bpy.context)
    bpy.ops.likewise.transfer_layout()
    assert furnishing(plans[1], furniture) == {("Toilet", "bath"), ("Sofa", "living")}


def test_a_failure_in_the_last_example_changes_nothing(monkeypatch):
    _, floors, _ = add_flats(2, "ISLANDS")
    commit, calls = copies.CopyUpdate.commit, []

    def fail_at_the_third(self, journal):
        calls.append(self)
        if len(calls) == 3:
            raise likewise.LikewiseError("No")
        return commit(self, journal)

    monkeypatch.setattr(copies.CopyUpdate, "commit", fail_at_the_third)
    before = census()
    with pytest.raises(likewise.LikewiseError, match="No"):
        likewise.transfer_layout(*floors)
    assert census() == before


def test_a_click_changes_the_example_of_a_room_for_good(tmp_path):
    plans, floors, furniture = add_flats(2, seed=None)
    select(floors[0][0])
    editor, before = PairEditor(bpy.context), census()
    for plan, use in ((plans[0], "bedroom"), (plans[1], "spare")):
        point_at(editor, plan.rooms[use])
        editor.click()
    assert sum(label.text.endswith("*") for label in editor.drawing().labels) == 1
    editor.save(bpy.context)
    assert census() == before
    floors[0][0].name = "Storey"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "flats.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "flats.blend"))
    furniture = {name: bpy.data.objects[name] for name in furniture}
    bpy.ops.likewise.transfer_layout()
    assert furnishing(plans[1], furniture) == FURNISHED | {("Bed", "spare")}
    editor = PairEditor(bpy.context)
    point_at(editor, plans[1].rooms["spare"])
    editor.click(with_ctrl=True)
    editor.save(bpy.context)
    assert not any(pair.is_fixed for pair in PairEditor(bpy.context).pairs.values())


def test_clicks_go_through_the_examples_and_none():
    plans, floors, _ = add_flats(2, "ISLANDS")
    select_flats(floors)
    editor, seen = PairEditor(bpy.context), []
    point_at(editor, plans[1].rooms["store"])
    assert "is left empty" in editor.advice()
    for _ in range(4):
        editor.click()
        seen.append(editor.pairs[editor.hovered].example)
    assert seen == [*editor.examples, None]


def test_another_example_replaces_the_layout_and_keeps_what_was_moved_by_hand():
    plans, floors, furniture = add_flats(2, "ISLANDS", seed=None)
    likewise.transfer_layout(*floors)
    (lamp,) = copies_of(furniture["Lamp"])
    lamp.location.z += 1
    (result,) = likewise.set_example(room_of(plans[1], "bedroom"), room_of(plans[0], "living"))
    assert result.example == room_of(plans[0], "living").name
    for _ in range(2):
        assert furnishing(plans[1], furniture) == {("Toilet", "bath"), ("Sofa", "living"), ("Sofa", "bedroom")}
        assert copies_of(furniture["Lamp"]) == [lamp] and len(bpy.context.scene.likewise_layout.rows) == 3
        likewise.transfer_layout(*floors)


def test_a_room_that_is_set_to_stay_empty_is_cleared_but_for_the_artists_work():
    plans, floors, furniture = add_flats(2, "ISLANDS", seed=None)
    likewise.transfer_layout(*floors)
    (wardrobe,) = copies_of(furniture["Wardrobe"])
    wardrobe.location.y += 0.1
    likewise.set_example(room_of(plans[1], "bedroom"), None)
    results = likewise.transfer_layout(*floors)
    assert not copies_of(furniture["Bed"]) and copies_of(furniture["Wardrobe"]) == [wardrobe]
    assert any("set to stay empty" in note for result in results for note in result.notes)


def test_a_room_may_be_set_to_an_example_on_another_floor():
    examples, (bench, fountain), lots = add_two_gardens()
    likewise.set_example(lots[0], examples[0])
    results = likewise.transfer_layout(examples[1], [lots[0], lots[2]])
    assert [result.example for result in results] == ["Small", "Large"]
    assert len(copies_of(bench)) == len(copies_of(fountain)) == 1


def test_bad_examples_are_refused():
    plans, (example, target), _ = add_flats(2, "ISLANDS")
    store, bath = room_of(plans[1], "store"), room_of(plans[0], "bath")
    for targets, wanted, message in [
        (store, example[0], "several furnished rooms"),
        (store, room_of(plans[0], "hall"), "Nothing stands"),
        (bath, bath, "after itself"),
        (target, "Bath", "is no floor"),
    ]:
        with pytest.raises(likewise.LikewiseError, match=message):
            likewise.set_example(targets, wanted)
    assert "likewise_layouts" not in bpy.context.scene


def test_chosen_items_are_shared_out_among_their_rooms():
    plans, floors, furniture = add_flats(2, "ISLANDS", seed=None)
    for items in ([furniture["Sofa"], furniture["Bed"]], None):
        results = likewise.transfer_layout(*floors, items=items)
        assert sorted(item.name for result in results for item, _ in result.placed) == ["Bed", "Sofa"]
        assert furnishing(plans[1], furniture) == {("Sofa", "living"), ("Bed", "bedroom")}
    likewise.transfer_layout(*floors, items="GUESS")
    assert furnishing(plans[1], furniture) == FURNISHED


def test_the_guides_show_the_pairing_in_colours():
    _, floors, _ = add_flats(2, "ISLANDS", seed=None)
    select_flats(floors)
    drawing = finish(guide_steps(bpy.context, ShownFloors(), heat_map=False)).drawing
    assert {"Example 1", "Example 3", "1", "2", "3", "-"} <= {label.text for label in drawing.labels}
    points, colours = drawing.joined_faces()
    own, others = (
        {tuple(c) for c in colours[(colours[:, 3] < 1) & side, :3]} for side in (points[:, 0] < 14, points[:, 0] > 14)
    )
    assert own == others and len(own) == 3


@pytest.mark.parametrize(("has_leaf", "count"), [(False, 1), (True, 2)])
def test_a_wide_arch_does_not_part_a_room(has_leaf, count):
    halves = shapely.box(0, 0, 3.6, 3), shapely.box(0, 3.15, 3.6, 6.5)
    add_model("Walls", walls_around(halves, [Hole((0.4, 3), (3.2, 3)), Hole((1, 0), (1.9, 0))], 0.15))
    floor = add_model("Floor", flat(shapely.box(0, 0, 3.6, 6.5), 0))
    if has_leaf:
        add_model("Cube", box((0.4, 3.2), (3.05, 3.1), (0, 2.04)))
    rooms = likewise.find_rooms(floor)
    assert len(rooms) == count and np.isclose(sum(room.area for room in rooms), 23, atol=0.4)


@pytest.mark.parametrize("is_update", [False, True])
def test_a_room_and_its_bathroom_that_were_stored_as_one_become_two_layouts(is_update):
    """An earlier release saved the file, with chosen items and a copy of the basin that was moved by hand."""
    open_released("suite-2.blend")
    example, target, before = bpy.data.objects["Example"], bpy.data.objects["Target"], places()
    bpy.ops.likewise.update_layouts() if is_update else likewise.transfer_layout(example, target)
    assert not displaced(before) and len(bpy.context.scene.likewise_layout.rows) == 2
    assert likewise.clear_layout(target) == 4

"""A file with layouts that the first release saved under Blender 4.2.

It has a bedroom sent to `Plain` and to `Edited`, whose copies were then worked on, and a park with instances and
clumps. The example's nightstand was made green after the last run.
"""

import bpy
import pytest
from helpers.editing import delete, open_released, reopen
from helpers.inspection import census, copies_of, displaced, places

import likewise


def named(name):
    return bpy.context.scene.objects[name]


def transfer():
    likewise.transfer_layout(named("Example"), [named("Plain"), named("Edited")])


@pytest.fixture(autouse=True, params=["upgraded on opening", "upgraded by the first run"])
def released(request, fresh_file):
    if request.param == "upgraded on opening":
        open_released("layouts-1.blend")
        return
    likewise.unregister()
    try:
        open_released("layouts-1.blend")
    finally:
        likewise.register()
    assert bpy.context.scene["likewise_layouts"]["version"] == 1


def test_a_rerun_doubles_nothing_and_keeps_every_edit(tmp_path):
    before = places()
    for _ in range(2):
        transfer()
        assert places().keys() == before.keys()
        assert not displaced(before) & {"Edited Wardrobe", "Edited Desk"}
        assert named("Edited Bed").modifiers["Smooth"].levels == 2 and named("Edited Nightstand").hide_render
        assert named("Edited Desk").data == named("Writing Desk").data
        assert named("Plain Nightstand").color[0] == named("Edited Nightstand").color[0] == 0
        reopen(tmp_path)


def test_untouched_copies_follow_their_items_and_go_with_them():
    transfer()
    named("Bed").modifiers["Smooth"].render_levels = 3
    named("Plain").location.y += 20
    transfer()
    assert named("Plain Bed").modifiers["Smooth"].render_levels == 3 and named("Plain Bed").location.y > 20
    delete(named("Bed"), named("Wardrobe"))
    transfer()
    assert {"Plain Bed", "Plain Wardrobe"}.isdisjoint(places()) and {"Edited Bed", "Edited Wardrobe"} <= places().keys()


def test_an_item_that_is_hidden_keeps_its_copies():
    named("Bed").hide_set(True)
    transfer()
    assert len(copies_of(named("Bed"))) == 2


def test_instances_and_clumps_are_known_again():
    host, counts = named("Tree Instances"), census()
    named("Lot").location.x += 50
    likewise.transfer_layout(named("Park"), named("Lot"), instances=True)
    assert "Mine" in host.modifiers and host.location.x > 100 and census() == counts
    assert likewise.clear_layout(named("Lot")) == 4


def test_once_it_is_upgraded_a_deleted_object_is_gone():
    transfer()
    delete(named("Plain Chest"))
    assert "Plain Chest" not in bpy.data.objects

"""Hiding something after a first run changes no layout."""

import bpy
import numpy as np
import pytest
from helpers.editing import HIDINGS, delete, reopen
from helpers.inspection import census, copies_of, displaced, places

import likewise
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_boxes, add_curve, add_floor, add_object, parent

each_hiding = pytest.mark.parametrize("hide", HIDINGS.values(), ids=HIDINGS)


def named(name):
    return bpy.context.scene.objects[name]


def transfer(target="Target"):
    (result,) = likewise.transfer_layout(named("Example"), named(target))
    return {item.name: copy for item, copy in result.placed}


@pytest.fixture
def rooms():
    """With objects of which the plain mesh says little: a mirrored bench, an instance, a curve and clumps."""
    add_bedroom((0, 2, 0))
    add_floor("Target", L_SHAPE, (20, 0), angle=0.3).modifiers.new("Slab", "SOLIDIFY")
    parent(add_box("Lamp", (1.95, 5.8, 0.5), (0.2, 0.2, 0.4)), named("Nightstand"))
    bench = add_boxes("Bench", [((0.5, 0.4, 0.4), (0.25, 0, 0))], (3, 2.2))
    bench.modifiers.new("Mirror", "MIRROR")
    kit = bpy.data.collections.new("Kit")
    kit.objects.link(bpy.data.objects.new("Stool", add_box("Model", (-9, 0), (0.4, 0.4, 0.5)).data))
    stool = add_object("Stool Instance", None, (1.6, 2.5))
    stool.instance_type, stool.instance_collection = "COLLECTION", kit
    add_curve("Hoop", [(0, 0), (0.4, 0), (0.2, 0.4)], (4.5, 2.3, 0.05)).data.bevel_depth = 0.05
    pots = add_boxes("Pots", [((0.3, 0.3, 0.6), at) for at in ((0.3, 5.6, 0), (5.6, 5.6, 0), (5.6, 2.3, 0))])
    pots.modifiers.new("Edges", "BEVEL").width = 0.02
    add_box("Crate", (21, 4), (0.8, 0.8, 0.8))


@each_hiding
def test_everything_may_be_hidden_in_a_file_that_is_opened_again(rooms, hide, tmp_path):
    assert len(transfer()) == 8
    before = places()
    for obj in list(bpy.context.scene.objects):
        hide(obj)
    reopen(tmp_path)
    counts = census()
    bpy.ops.likewise.update_layouts()
    assert not displaced(before) and census() == counts and len(bpy.data.scenes) == 1


@each_hiding
def test_hidden_walls_doors_and_windows_rearrange_nothing(hide, tmp_path):
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    bpy.ops.likewise.transfer_layout()
    before = places()
    for name in ("Walls", "Doors", "Windows"):
        for obj in list(bpy.data.collections[name].objects):
            hide(obj)
    reopen(tmp_path)
    bpy.ops.likewise.update_layouts()
    assert not displaced(before)


def test_hiding_an_item_forgets_no_edit_to_its_copies(rooms):
    copies = transfer()
    copies["Desk"].location = (23, 2, 0)
    delete(copies["Wardrobe"])
    for hidden in (True, False):
        for name in ("Desk", "Wardrobe"):
            named(name).hide_set(hidden)
        transfer()
        assert [tuple(copy.location) for copy in copies_of(named("Desk"))] == [(23, 2, 0)]
        assert not copies_of(named("Wardrobe"))


@each_hiding
def test_a_hidden_item_has_visible_copies_on_a_new_target_until_all_layouts_are_cleared(rooms, hide):
    transfer()
    for name in ("Nightstand", "Lamp"):
        hide(named(name))
    add_floor("Second", np.multiply(L_SHAPE, 1.2), (40, 0))
    copy = transfer("Second")["Nightstand"]
    assert [(each.visible_get(), each.hide_render) for each in (copy, *copy.children)] == [(True, False)] * 2
    likewise.clear_layout([named("Target"), named("Second")])
    assert "Nightstand" not in transfer()


def test_what_was_hidden_from_the_start_stays_behind(rooms):
    transfer()
    add_box("Draft", (3, 3), (0.5, 0.5, 0.5)).hide_set(True)
    assert "Draft" not in transfer()


@each_hiding
def test_hidden_copies_stay_hidden_and_follow_their_floor(rooms, hide, tmp_path):
    for copy in transfer().values():
        hide(copy)
    reopen(tmp_path)
    before = places()
    for name in ("Target", "Crate"):
        named(name).location.y += 30
    copy = transfer()["Bed"]
    assert not copy.visible_get()
    np.testing.assert_allclose(places()[copy.name], before[copy.name] + (0, 30, 0), atol=1e-3)

"""Use This Room."""

import bpy
import numpy as np
import pytest
from helpers.flats import FURNISHED, add_flats, copies_in, furnishing, room_of
from helpers.inspection import census, copies_of, displaced, places

import likewise
from likewise.addon.layout import copies
from tools.fixtures.scenes import L_SHAPE, RECTANGLE, add_bedroom, add_box, add_floor, select


@pytest.fixture
def hotel():
    example, items = add_bedroom()
    floors = [add_floor("Room", RECTANGLE, (x, 0, 0)) for x in (10, 20, 30)] + [add_floor("L", L_SHAPE, (40, 0, 0))]
    return example, items, floors, [dict(result.placed) for result in likewise.transfer_layout(example, floors)]


def test_moves_deletions_additions_and_materials_reach_the_other_rooms_and_last(hotel):
    example, items, floors, (improved, second, third, _) = hotel
    desk, gone = items["Desk"], items["Wardrobe"]
    improved[desk].location.x -= 0.3
    improved[items["Bed"]].color = (1, 0, 0, 1)
    bpy.data.objects.remove(improved[gone])
    plant = add_box("Plant", (13.2, 2.2, 0), (0.3, 0.3, 1))
    third[items["Bed"]].location.x += 0.2
    by_hand = third[items["Bed"]].location.copy()
    select(plant)
    assert bpy.ops.likewise.use_room() == {"FINISHED"}
    assert np.allclose(second[desk].location - improved[desk].location, (10, 0, 0), atol=1e-3)
    assert second[items["Bed"]].color[:] == third[items["Bed"]].color[:] == (1, 0, 0, 1) != items["Bed"].color[:]
    assert third[items["Bed"]].location == by_hand
    assert not copies_of(gone) and len(copies_of(plant)) == 3 and len(copies_of(desk)) == 4
    before = places()
    likewise.transfer_layout(example, floors)
    bpy.ops.likewise.update_layouts()
    assert not displaced(before)
    likewise.clear_layout(floors)
    assert copies_of(desk) == [improved[desk]]


def test_a_second_room_can_be_used_in_its_turn(hotel):
    example, items, floors, placed = hotel
    likewise.use_room(floors[0])
    placed[1][items["Desk"]].location.x -= 0.3
    likewise.use_room(floors[1])
    likewise.transfer_layout(example, floors)
    assert np.isclose(placed[2][items["Desk"]].location.x - placed[1][items["Desk"]].location.x, 10, atol=1e-3)
    assert len(copies_of(items["Desk"])) == 4


def test_same_shape_leaves_the_other_rooms_alone(hotel):
    _, _, floors, _ = hotel
    plant = add_box("Plant", (13.2, 2.2, 0), (0.3, 0.3, 1))
    assert len(likewise.use_room(floors[0], same_shape=True)) == len(copies_of(plant)) == 2


def test_what_every_room_has_of_its_own_is_not_sent():
    example, _ = add_bedroom()
    floors = [add_floor("Room", RECTANGLE, (x, 0, 0)) for x in (10, 20, 30)]
    stoves = [add_box("Stove", (x + 3.2, 2.2, 0), (0.4, 0.4, 0.9)) for x in (10, 20, 30)]
    likewise.transfer_layout(example, floors)
    likewise.use_room(floors[0])
    assert not copies_of(stoves[0])


def test_what_stood_in_the_room_before_its_layout_is_not_sent_but_what_was_added_is():
    example, _ = add_bedroom()
    floors = [add_floor("Room", RECTANGLE, (x, 0, 0)) for x in (10, 20)]
    stove = add_box("Stove", (13.2, 2.2, 0), (0.4, 0.4, 0.9))
    likewise.transfer_layout(example, floors)
    plant = add_box("Plant", (12.4, 0.9, 0), (0.3, 0.3, 1))
    likewise.revise_layout(floors[0], "RESET")  # which plans round both
    likewise.use_room(floors[0])
    assert not copies_of(stove) and len(copies_of(plant)) == 1


def test_a_copy_that_lies_mostly_outside_the_room_is_still_sent(hotel):
    _, items, floors, placed = hotel
    wardrobe = placed[0][items["Wardrobe"]]
    wardrobe.location.x = 10 - 0.3 * wardrobe.dimensions.xy.length
    bpy.context.view_layer.update()
    for result in likewise.use_room(floors[0]):
        assert wardrobe in dict([*result.placed, *result.left_out])


def test_in_a_building_only_the_rooms_of_its_kind_change():
    plans, floors, furniture = add_flats(3, seed=None)
    likewise.transfer_layout(floors[0], floors[0])
    bpy.data.objects.remove(copies_in(plans[1].rooms["bedroom"], furniture["Wardrobe"])[0])
    assert len(likewise.use_room(room_of(plans[1], "bedroom"))) == 1
    before = places()
    likewise.transfer_layout(floors[0], floors[0])
    assert not copies_of(furniture["Wardrobe"]) and not displaced(before)
    assert furnishing(plans[1], furniture) == furnishing(plans[2], furniture) == FURNISHED


def test_a_failure_changes_nothing(hotel, monkeypatch):
    example, _, floors, _ = hotel
    before = census(), places()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(copies.CopyUpdate, "commit", lambda *_: 1 / 0)
        likewise.use_room(floors[0])
    assert [result.example for result in likewise.transfer_layout(example, floors)] == [example.name] * 4
    assert census() == before[0] and not displaced(before[1])


def test_what_cannot_be_used_gets_a_message(hotel):
    example, _, floors, _ = hotel
    with pytest.raises(likewise.LikewiseError, match="no layout yet"):
        likewise.use_room(example)
    with pytest.raises(likewise.LikewiseError, match="No other room of the same shape"):
        likewise.use_room(floors[3], same_shape=True)
    select(example)
    with pytest.raises(RuntimeError, match="Click something in the room"):
        bpy.ops.likewise.use_room()

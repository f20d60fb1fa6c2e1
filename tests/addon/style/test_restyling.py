"""Restyle This Room, on the example bedroom, which is Nordic but for one lamp."""

import bpy
import numpy as np
import pytest
from helpers.inspection import base, bounds, census
from helpers.libraries import add_chair, add_styled, add_table

import likewise
from likewise.addon.example.furniture import NIGHTSTAND_HEIGHT
from likewise.addon.style.shown import shown
from likewise.core.library import like_for_like
from tools.fixtures.scenes import add_floor, parent, select

FAR = (-30, 0, 0)
RESTYLED = {
    "Nordic Armchair": "Classic Armchair",
    "Nordic Chair": "Classic Chair",
    "Nordic Nightstand": "Classic Nightstand",
    "Nordic Table Lamp": "Classic Table Lamp",
}


def design(name):
    return name.partition(".")[0]


def matched(suggestions):
    return {design(each.piece.name): design(each.match.name) for each in suggestions if each.match}


def reasons(suggestions):
    return {design(each.piece.name): each.reason for each in suggestions if not each.match}


def in_collection(name, wanted):
    return next(obj for obj in bpy.data.collections[name].objects if design(obj.name) == wanted)


@pytest.fixture(autouse=True)
def shared_descriptions(fresh_file, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LIKEWISE_DATA", str(tmp_path_factory.getbasetemp() / "restyling"))


@pytest.fixture
def bedroom():
    """Its floor, the empty rooms, and the reference: its Classic lamp. The panel looks in the showroom."""
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    floor, settings = bpy.context.active_object, bpy.context.scene.likewise_style
    settings.source, settings.collection = "COLLECTION", bpy.data.collections["Showroom"]
    targets = [obj for obj in bpy.context.selected_objects if obj != floor]
    return floor, targets, in_collection("Furniture", "Classic Floor Lamp")


def test_each_item_gets_its_kind_in_the_references_style_or_a_reason(bedroom):
    before = census()
    suggestions = likewise.restyle_room(bedroom[2], bpy.data.collections["Showroom"])
    assert matched(suggestions) == RESTYLED and census() == before
    assert len(suggestions) == len(bpy.data.collections["Furniture"].objects)
    why = reasons(suggestions)
    assert why["Classic Floor Lamp"] == "the reference" and "same kind and size" in why["Nordic Bed"]
    assert "hanging" in why.values()


def test_every_layout_is_restyled_in_one_undo_step_that_outlasts_a_rerun(bedroom):
    floor, targets, lamp = bedroom
    likewise.transfer_layout(floor, targets[:2])
    select(lamp)
    bpy.ops.ed.undo_push()
    before = census()
    bpy.ops.likewise.restyle_room("EXEC_DEFAULT", True)
    bpy.ops.likewise.apply_suggestions("EXEC_DEFAULT", True, all_copies=True)
    after, showroom = census(), set(bpy.data.collections["Showroom"].objects)
    names = [design(obj.name) for obj in bpy.context.scene.objects if obj not in showroom]
    assert not RESTYLED.keys() & names and names.count("Classic Nightstand") == names.count("Classic Table Lamp") == 6
    likewise.transfer_layout(floor, targets[:2])
    assert census() == after
    bpy.ops.ed.undo()
    assert census() == before


@pytest.mark.parametrize("given", ["floor", "item", "room"])
def test_the_reference_may_be_outside_the_room(bedroom, given):
    floor, showroom = bedroom[0], bpy.data.collections["Showroom"]
    room = {"floor": floor, "item": bpy.data.objects["Nordic Bed"], "room": likewise.find_rooms(floor)[0]}[given]
    assert matched(likewise.restyle_room(in_collection("Showroom", "Classic Chair"), showroom, room=room)) == RESTYLED


def test_a_picked_match_is_the_reference_and_may_replace_its_like(bedroom, library):
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder, settings.words = "FOLDER", str(library / "styled"), "classic chair"
    select(bpy.data.objects["Nordic Bed"])
    bpy.ops.likewise.rank_by_style()
    bpy.ops.likewise.restyle_room(use_match=True)
    assert matched(shown.suggestions)["Nordic Chair"] == "Classic Chair"


def test_like_items_are_dropped_and_changed_together(bedroom):
    select(bedroom[2])
    bpy.ops.likewise.restyle_room()
    rows = {design(each.piece.name): each.row for each in shown.suggestions}
    bpy.ops.likewise.drop_suggestion(row=rows["Nordic Table Lamp"])
    assert matched(shown.suggestions).keys() == RESTYLED.keys() - {"Nordic Table Lamp"}
    chair = next(each for each in shown.suggestions if design(each.piece.name) == "Nordic Chair")
    other = next(each.match for each in shown.suggestions if each.match and each is not chair)
    shown.suggestions = [type(chair)(chair.piece, chair.match, others=(other,))]
    for expected in (other, chair.match):
        bpy.ops.likewise.next_suggestion(row=shown.suggestions[0].row)
        assert shown.suggestions[0].match == expected


def test_a_lamp_that_is_parented_to_its_nightstand_is_restyled_too(bedroom):
    furniture = bpy.data.collections["Furniture"]
    parent(in_collection("Furniture", "Nordic Table Lamp"), in_collection("Furniture", "Nordic Nightstand"))
    likewise.apply_suggestions(likewise.restyle_room(bedroom[2], bpy.data.collections["Showroom"]))
    lamps, stands = ([obj for obj in furniture.objects if f"Classic {name}" in obj.name] for name in ("Table", "Night"))
    assert len(lamps) == len(stands) == 2
    assert all(base(lamp)[2] == pytest.approx(NIGHTSTAND_HEIGHT, abs=1e-3) for lamp in lamps)


def test_a_scene_that_is_not_to_scale_gets_assets_of_its_own_scale(bedroom, library):
    for obj in bpy.context.scene.objects:
        if not obj.parent:
            obj.location, obj.scale = obj.location * 3, obj.scale * 3
    bpy.context.view_layer.update()
    height = np.ptp(bounds(in_collection("Showroom", "Classic Chair")), axis=0)[2]
    result = likewise.apply_suggestions(likewise.restyle_room(bedroom[2], library / "styled"))
    assert "not to scale" in result.notes[0]
    chair = next(obj for obj in result.placed if design(obj.name) == "Classic Chair")
    assert np.ptp(bounds(chair), axis=0)[2] == pytest.approx(height, rel=0.15)


def test_what_is_too_large_hangs_or_has_no_backrest_is_no_replacement():
    add_floor("Floor")
    add_chair("Chair", (2, 2, 0))
    add_table("Table", (1.2, 0.7, 0.75), (4, 2, 0))
    reference = add_table("Stool", (0.4, 0.45, 0.8), FAR)
    among = [
        add_table("Banquet Table", (2.4, 0.9, 0.75), (-40, 0, 0)),
        add_table("Wall Table", (1.2, 0.7, 0.7), (-50, 0, 0)),
    ]
    suggestions = likewise.restyle_room(reference, among, room=bpy.data.objects["Floor"])
    assert len(suggestions) == 2 and all("same kind and size" in each.reason for each in suggestions)


def test_chairs_whose_turns_were_applied_get_one_replacement():
    floor, styled = add_floor("Floor"), add_styled(["chair"])
    for obj in styled.values():
        obj.location.y = -30
    for place, angle in enumerate((0, 0.6, 2.2)):
        chair = styled["Nordic Chair"].copy()
        chair.data, chair.location, chair.rotation_euler.z = chair.data.copy(), (1.5 + 1.5 * place, 2, 0), angle
        bpy.context.scene.collection.objects.link(chair)
        select(chair)
        bpy.ops.object.transform_apply()
    suggestions = likewise.restyle_room(styled["Classic Chair"], list(styled.values()), room=floor)
    assert [each.match.name for each in suggestions] == ["Classic Chair"] * 3


def test_an_item_whose_kind_is_not_sure_stays_and_says_so(bedroom, monkeypatch):
    monkeypatch.setattr(like_for_like, "SURE_SHAPE", 1.1)
    in_collection("Furniture", "Nordic Chair").name = "Thing"
    suggestions = likewise.restyle_room(bedroom[2], bpy.data.collections["Showroom"])
    assert "no sure kind" in reasons(suggestions)["Thing"]


def test_bad_input_is_refused_with_a_remedy(match):
    chair = add_chair("Chair")
    with pytest.raises(likewise.LikewiseError, match=r"No room was found around 'Chair'\. Select its floor"):
        likewise.restyle_room(chair)
    with pytest.raises(likewise.LikewiseError, match="Give its floor"):
        likewise.restyle_room(match("Table"))
    with pytest.raises(likewise.LikewiseError, match="Give a room"):
        likewise.restyle_room(chair, room="Kitchen")
    with pytest.raises(likewise.LikewiseError, match="Give suggestions"):
        likewise.apply_suggestions([chair])
    assert likewise.restyle_room(chair, room=add_floor("Empty", at=(20, 0, 0))) == []

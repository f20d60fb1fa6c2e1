"""Join, Split, One Floor and Apart outlast Shift+D."""

import bpy
import pytest
from helpers.editing import duplicate, open_released

import likewise
from likewise.addon.scene.reader import SceneReader
from likewise.core.layout.planner import Planner
from tools.fixtures.scenes import add_box, add_floor, select

HALL = [(0, 0), (30, 0), (30, 20), (0, 20)]


def groups():
    example = SceneReader(bpy.context).example(bpy.data.objects["Hall"])
    shapes = [item.shape for item in example.layout]
    return sorted(sorted(shapes[row].name for row in rows) for rows in Planner(example.floor, shapes).groups)


def mark(choice, *objects):
    select(objects[0], objects)
    bpy.ops.likewise.group(choice=choice)
    return objects


def add_chair(name, x):
    return add_box(name, (x, 5, 0), (0.5, 0.5, 0.9))


def test_a_split_item_and_its_duplicate_are_no_group():
    add_floor("Hall", HALL)
    duplicate(*mark("SPLIT", add_chair("Chair", 3)), by=(5, 0))
    assert not groups()


@pytest.mark.parametrize("shift", [(0, 8), (2.5, 0), (7, 0)])
@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_duplicate_of_a_joined_set_is_another_group(shift, is_renamed):
    add_floor("Hall", HALL)
    chairs = mark("JOIN", add_chair("a", 3), add_chair("b", 8))
    for chair in chairs if is_renamed else ():
        chair.name = chair.name.upper()
    duplicate(*chairs, by=shift)
    assert groups() == [[chair.name + ending for chair in chairs] for ending in ("", ".001")]


def test_a_duplicate_of_one_member_takes_nobodys_place():
    add_floor("Hall", HALL)
    duplicate(mark("JOIN", add_chair("A", 3), add_chair("B", 13))[1], by=(-6, 0))
    assert groups() == [["A", "B"]]


def areas(floor):
    return [round(room.area) for room in likewise.find_rooms(floor)]


@pytest.mark.parametrize("shift", [6, 20])
def test_a_duplicate_of_a_floor_that_is_apart_is_apart(shift):
    floor = add_floor("Floor")
    select(floor)
    bpy.ops.likewise.join_floors(apart=True)
    assert areas(duplicate(floor, by=(shift, 0))) == areas(floor) == [24]


def test_one_floor_takes_in_a_piece_that_extends_it_but_no_other_duplicate():
    west, east = add_floor("West"), add_floor("East", at=(6, 0, 0))
    select(west, [east])
    bpy.ops.likewise.join_floors()
    twin, stray = duplicate(west, east, by=(0, 4)), duplicate(east, by=(50, 0))
    assert (areas(west), areas(twin), areas(stray)) == ([48], [48], [24])
    duplicate(west, by=(0, -4))
    assert (areas(west), areas(twin)) == ([72], [48])


def test_version_1_marks_keep_their_meaning_and_outlast_duplicating():
    open_released("paint-1.blend")
    objects, joined = bpy.data.objects, [["Chair A", "Chair B"], ["Desk", "Stool"]]
    assert groups() == joined and areas(objects["West"]) == [44] and areas(objects["Alone"]) == [24]
    duplicate(objects["Desk"], objects["Stool"], by=(0, 4))
    assert groups() == [*joined, ["Desk.001", "Stool.001"]]
    assert areas(duplicate(objects["West"], objects["East"], by=(0, -10))) == [44]
    assert areas(duplicate(objects["Alone"], by=(0, -10))) == [24]

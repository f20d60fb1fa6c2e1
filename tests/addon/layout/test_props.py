"""What the artist puts on, in or at a copy holds that copy, and moves with it."""

import bpy
import numpy as np
import pytest
from helpers.inspection import displaced, footprint, placed_vertices, places
from mathutils import Vector

import likewise
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, add_object, add_tree, select

# The item, and in its own coordinates the place and the size of each prop.
PROPS = {
    "mug": ("Desk", (0.3, -0.1, 0.75), (0.1, 0.1, 0.12)),
    "cloth": ("Desk", (0, 0, 0.75), (1.4, 0.8, 0.01)),
    "bin": ("Desk", (0.4, 0, 0), (0.3, 0.3, 0.4)),
    "tucked chair": ("Desk", (0, -0.4, 0), (0.45, 0.45, 0.9)),
    "chair": ("Desk", (0, -0.7, 0), (0.45, 0.45, 0.9)),
    "shirts": ("Wardrobe", (0, 0, 1), (0.4, 0.3, 0.2)),
    "mirror": ("Wardrobe", (0, -0.31, 0.5), (0.5, 0.02, 1.2)),
}


def named(name):
    return bpy.context.scene.objects[name]


def transfer(**options):
    (result,) = likewise.transfer_layout(named("Example"), named("Target"), **options)
    return {item.name: copy for item, copy in result.placed}


@pytest.fixture
def copies():
    add_bedroom()
    add_floor("Target", L_SHAPE, (20, 0))
    return transfer()


def add_prop(copies, kind):
    item, at, size = PROPS[kind]
    copy = copies[item]
    return copy, add_box("Prop", copy.matrix_basis @ Vector(at), size, copy.rotation_euler.z)


@pytest.mark.parametrize("kind", PROPS)
def test_a_prop_moves_nothing_and_holds_its_copy_until_it_is_taken_away(copies, kind):
    copy, prop = add_prop(copies, kind)
    before = places()
    transfer()
    assert not displaced(before)
    likewise.revise_layout(named("Target"), "RESET")
    (result,) = likewise.revise_layout(named("Target"), "TURN")
    assert displaced(before) and not displaced(before) & {copy.name, prop.name}
    assert copy.name in result.notes[-1]
    bpy.data.objects.remove(prop)
    transfer()
    assert copy.name in displaced(before)


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("kind", ["mug", "chair"])
def test_a_prop_goes_along_when_the_floor_has_moved(copies, kind, hidden):
    copy, prop = add_prop(copies, kind)
    transfer()
    prop.hide_set(hidden)
    before = places()
    named("Target").location.y += 30
    transfer()
    for obj in (copy, prop):
        np.testing.assert_allclose(placed_vertices(obj), before[obj.name] + (0, 30, 0), atol=1e-3)


def test_a_prop_that_no_run_has_seen_holds_its_copy_although_it_is_hidden(copies):
    copy, prop = add_prop(copies, "mug")
    prop.hide_set(True)
    before = places()
    likewise.revise_layout(named("Target"), "TURN")
    assert displaced(before) and copy.name not in displaced(before)


def test_a_copy_with_a_prop_outlives_its_item(copies):
    add_prop(copies, "mug")
    bpy.data.objects.remove(named("Desk"))
    before = places()
    transfer()
    assert not displaced(before) & {"Prop", copies["Desk"].name}


def test_a_copy_that_was_put_on_another_holds_that_one(copies):
    add_box("Vase", (1.95, 3.8, 0.5), (0.15, 0.15, 0.3))
    vase = transfer()["Vase"]
    vase.location = (*copies["Desk"].location.xy, 0.75)
    before = places()
    likewise.revise_layout(named("Target"), "TURN")
    assert displaced(before) and not displaced(before) & {vase.name, copies["Desk"].name}


@pytest.mark.parametrize("kind", ["pillar", "crate", "marked"])
def test_what_takes_a_copys_place_is_an_obstacle(copies, kind):
    size = {"pillar": (0.4, 0.4, 2.5), "crate": (0.8, 0.8, 0.8), "marked": (0.3, 0.3, 0.3)}[kind]
    thing = add_box("Thing", copies["Bed"].location, size)
    if kind == "marked":
        select(thing)
        bpy.ops.likewise.mark(choice="OBSTACLE")
    assert (footprint(transfer()["Bed"]) & footprint(thing)).area < 1e-3


def test_a_radiator_that_was_there_first_holds_nothing(copies):
    _, radiator = add_prop(copies, "chair")
    likewise.clear_layout(named("Target"))
    transfer()
    before = places()
    likewise.revise_layout(named("Target"), "TURN")
    assert len(displaced(before)) == 4 and radiator.name not in displaced(before)


def test_dressing_the_example_hotel_rearranges_nothing():
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    example = bpy.context.active_object
    targets = [obj for obj in bpy.context.selected_objects if obj != example]
    for result in likewise.transfer_layout(example, targets):
        for item, copy in result.placed:
            if item.name.endswith(("Desk", "Bed")):
                points = placed_vertices(copy)
                add_box("Mug", (*points.mean(0)[:2], points[:, 2].max()), (0.1, 0.1, 0.12))
    before = places()
    likewise.transfer_layout(example, targets)
    assert len([name for name in before if name.startswith("Mug")]) == 6 and not displaced(before)


@pytest.mark.parametrize(
    "size", [(1.2, 0.04, 0.7), (0.9, 0.02, 1.2), (1.24, 0.25, 1.3)], ids=["screen", "mirror", "hutch"]
)
def test_what_stands_on_a_desk_and_against_the_wall_is_no_architecture(size):
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    example = bpy.context.active_object
    (result,) = likewise.transfer_layout(example, named("L Room"))
    desk = next(copy for item, copy in result.placed if item.name.endswith("Desk"))
    _, back, top = np.max([vertex.co for vertex in desk.data.vertices], axis=0)
    add_box("Prop", desk.matrix_basis @ Vector((0, back - size[1] / 2, top)), size, desk.rotation_euler.z)
    before = places()
    likewise.transfer_layout(example, named("L Room"))
    assert not displaced(before)
    likewise.revise_layout(named("L Room"), "TURN")
    assert desk.name not in displaced(before)


def test_a_nest_in_an_instanced_tree_stays_in_it():
    add_floor("Example", [(0, 0), (30, 0), (30, 20), (0, 20)])
    add_floor("Target", [(0, 0), (36, 0), (36, 22), (0, 22)], (50, 0))
    tree = add_tree("Tree", (2, 2))
    for at in np.random.default_rng(0).uniform(3, (27, 17), (14, 2)):
        add_object("Tree", tree.data, at)
    host = transfer(instances=True)["Tree"]
    add_box("Nest", placed_vertices(host)[0] + (0, 0, 2.5), (0.3, 0.3, 0.2))
    before = places()
    transfer(instances=True, seed=3)
    assert not displaced(before)

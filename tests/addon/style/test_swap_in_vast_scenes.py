"""Swap reads only the vicinity of what it replaces."""

import bpy
import numpy as np
from helpers.inspection import base

import likewise
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, add_object, parent


def add_far_rocks(count=40):
    rock = add_box("Rock", (100, 100), (0.5, 0.5, 0.5))
    return [add_object("Rock", rock.data, (102 + 2 * number, 100, 0)) for number in range(count)]


def test_the_vicinity_has_whole_hierarchies_and_what_an_instance_shows_there():
    _, items = add_bedroom()
    rocks, building, wing = add_far_rocks(), add_object("Building", None, (60, 0, 0)), bpy.data.collections.new("Wing")
    wing.objects.link(bpy.data.objects.new("Slab", add_box("Slab", (-200, 0), (115, 4, 0.1)).data))
    building.instance_type, building.instance_collection = "COLLECTION", wing
    parent(rocks[0], items["Wardrobe"])
    whole = SceneReader(bpy.context).index.by_original
    near = SceneReader(bpy.context, around=[items["Desk"]]).index.by_original
    assert set(near) == {bpy.data.objects["Example"], *items.values(), rocks[0], building}
    for obj, read in near.items():
        assert np.array_equal(read.matrix, whole[obj].matrix) and np.array_equal(read.low, whole[obj].low)


def test_far_copies_and_what_rests_on_them_follow_a_far_asset():
    example, items = add_bedroom()
    lamp = add_box("Lamp", (0.35, 1.2, 0.75), (0.2, 0.2, 0.4))
    add_far_rocks()
    (result,) = likewise.transfer_layout(example, add_floor("Target", L_SHAPE, (300, 0)))
    new = add_box("High Desk", (-300, 0), (1.3, 0.7, 1.0))
    assert len(likewise.swap_asset(items["Desk"], new, all_copies=True).placed) == 2
    assert np.allclose([base(each)[2] for each in (lamp, dict(result.placed)[lamp])], 1.0, atol=1e-3)

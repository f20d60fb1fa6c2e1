"""Fences from end to end, as people make them."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, displaced, places
from mathutils import Matrix

import likewise
from tools.fixtures.fences import WIDTH, add_fence, add_like, add_lot, add_panels, add_pickets, add_posts, bays, corners
from tools.fixtures.scenes import add_floor, add_grid, add_object, parent, select

OUTLINE = np.array([(0, 0), (27, 0), (31, 14), (22, 20), (22.5, 21.2), (20, 33), (4, 27)])
BOUNDARY = shapely.LinearRing(np.add(OUTLINE, (40, 0)))


def copies(result, name):
    return [obj for obj in result.collection.objects if obj.name.startswith(name)]


def shown(obj):
    finished = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([obj.matrix_world @ vertex.co for vertex in finished.data.vertices])


def with_rails():
    every = bays(corners())
    return add_posts(every) + [rail for z in (0.35, 0.9) for rail in add_panels("Rail", every, (0.04, 0.1), 0.05, z)]


def with_posts_joined_to_panels():
    add_like("Module", [((0.1, 0.1, 1.25), (-0.95, 0, 0)), ((1.9, 0.04, 1), (0.05, 0, 0.1))], bays(corners()))


def under_an_empty():
    empty = add_object("Fence", None, (3, 3, 0))
    for obj in add_fence(corners()):
        obj.parent, obj.matrix_parent_inverse = empty, Matrix.Translation((-3, -3, 0))


def with_transforms_applied():
    objects = add_fence(corners())
    select(objects[0], objects)
    bpy.ops.object.make_single_user(obdata=True)
    bpy.ops.object.transform_apply()


def as_one_mesh():
    objects = add_fence(corners())
    select(objects[0], objects)
    bpy.ops.object.make_single_user(obdata=True)
    bpy.ops.object.join()


def as_an_array_a_side():
    for a, b in pairwise(corners()):
        side = add_pickets()
        side.location, side.rotation_euler.z = (a.real, a.imag, 0), np.angle(b - a)
        side.modifiers["Array"].count = round(abs(b - a) / 0.2)


MAKES = {
    "posts and panels": lambda: add_fence(corners()),
    "on the very outline": lambda: add_fence(corners(0)),
    "as high as a wall": lambda: add_fence(corners(), top=2),
    "panels alone": lambda: add_panels("Panel", bays(corners()), (0.04, 1.1), 0),
    "a long box a side": lambda: add_panels("Hedge", list(pairwise(corners(0.3))), (0.5, 2), 0),
    "posts and rails": with_rails,
    "posts joined to panels": with_posts_joined_to_panels,
    "under an empty": under_an_empty,
    "transforms applied": with_transforms_applied,
    "one mesh": as_one_mesh,
    "an array a side": as_an_array_a_side,
}


@pytest.fixture
def target():
    return add_floor("Target", OUTLINE, (40, 0, 0))


@pytest.mark.parametrize("make", MAKES)
def test_the_fence_lines_the_new_boundary_but_for_the_drive(target, make):
    MAKES[make]()
    (result,) = likewise.transfer_layout(add_lot(), target)
    parts = [obj for obj in result.collection.objects if not obj.name.startswith(("House", "Tree"))]
    fence = shapely.union_all([shapely.multipoints(shown(obj)[:, :2]).convex_hull for obj in parts])
    bare = shapely.line_merge(BOUNDARY - fence.buffer(0.3, join_style="mitre"))
    assert bare.geom_type == "LineString" and 3.2 < bare.length < 4 and bare.bounds[3] == 0
    assert BOUNDARY.buffer(0.9).contains(fence) and not result.left_out


def test_one_side_under_an_empty_comes_apart_into_posts_and_panels(target):
    empty = add_object("Fence", None)
    for obj in add_fence(corners(sides=1)):
        parent(obj, empty)
    (result,) = likewise.transfer_layout(add_lot(), target)
    assert len(copies(result, "Post")) == len(copies(result, "Panel")) + 1 > 6
    assert all(np.allclose(post.dimensions, (0.1, 0.1, 1.25)) for post in copies(result, "Post"))


def test_an_array_keeps_its_modifier_and_the_spacing_of_its_pickets(target):
    as_an_array_a_side()
    sides = copies(likewise.transfer_layout(add_lot(), target)[0], "Fence")
    assert all(side.dimensions.x / side.modifiers["Array"].count == pytest.approx(0.2, abs=0.02) for side in sides)


def test_on_a_slope_posts_stand_upright_and_rails_run_from_post_to_post():
    def hill(x, y):
        return 0.2 * x + np.sin(y / 5)

    with_rails()
    (result,) = likewise.transfer_layout(add_lot(), add_grid("Hill", (25, 33), (25, 66), hill, (40, 0, 0)))
    for name, heights in (("Post", [0, 1.25]), ("Rail", [0.35, 0.45, 0.9, 1])):
        x, y, z = np.vstack([shown(obj) for obj in copies(result, name)]).T
        assert np.abs((z - hill(x - 40, y))[:, None] - heights).min(1).max() < 0.03


def test_a_stepped_fence_from_a_slope_stands_level_on_level_ground(target):
    def slope(x, y):
        return 0.07 * x + 0.12 * y

    add_fence(corners(), height=slope)
    (result,) = likewise.transfer_layout(add_lot(slope), target)
    heights = np.concatenate([shown(panel)[:, 2] for panel in copies(result, "Panel")])
    assert np.unique(heights.round(2)) == pytest.approx([0, 1.1]) and len(copies(result, "Gate")) == 1


def test_the_panels_of_a_side_share_a_mesh_and_edits_outlast_a_rerun(target):
    add_fence(corners())
    example = add_lot()
    empty = census()
    (result,) = likewise.transfer_layout(example, target)
    panels = copies(result, "Panel")
    assert len({panel.data for panel in panels}) < len(panels) / 2
    bpy.data.objects.remove(panels[3])
    copies(result, "Post")[5].location.z += 0.3
    before = places()
    likewise.transfer_layout(example, target)
    assert not displaced(before)
    likewise.clear_layout(target)
    assert census() == empty


@pytest.mark.parametrize("offset", [0, 0.06])
def test_the_fence_of_the_lot_next_door_is_not_read_as_the_examples(offset):
    add_fence(corners(offset))
    example, next_door = add_lot(), add_floor("Next", [(0, 0), (24, 0), (24, 30), (0, 30)], (WIDTH, 0, 0))
    (result,) = likewise.transfer_layout(example, next_door)
    shared = [panel for panel in copies(result, "Panel") if panel.location.x < WIDTH + 0.2]
    assert len(shared) == (15 if offset else 0)
    before = places()
    (again,) = likewise.transfer_layout(example, next_door)
    assert not displaced(before) and len(again.left_out) == len(result.left_out)


def test_the_fence_of_a_garden_as_small_as_a_room_travels():
    add_fence([7.9 + 0.1j, 7.9 + 11.9j, 0.1 + 11.9j, 0.1 + 0.1j])
    example = add_floor("Yard", [(0, 0), (8, 0), (8, 12), (0, 12)])
    (result,) = likewise.transfer_layout(example, add_floor("Wider", [(0, 0), (10, 0), (10, 14), (0, 14)], (20, 0, 0)))
    assert len(copies(result, "Panel")) == 7 + 5 + 7 and len(copies(result, "Post")) == 20

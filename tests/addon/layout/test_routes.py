"""A copy whose curve takes new control points: a fence of Array and Curve modifiers, and a hedge that is a curve."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census

import likewise
from likewise.addon.blender.curves import read_route, write_route
from likewise.core.geometry.routes import Route
from tools.fixtures.fences import DEPTH, WIDTH, add_fence_on_curve, add_lot, corners
from tools.fixtures.scenes import add_box, add_curve, add_floor, select

OUTLINE = np.array([(0, 0), (27, 0), (31, 20), (20, 33), (2, 27)])
BOUNDARY = shapely.LinearRing(np.add(OUTLINE, (40, 0)))


def copy_of(result, name):
    (found,) = [obj for obj in result.collection.objects if obj.name.startswith(name)]
    return found


def shown(obj):
    finished = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([obj.matrix_world @ vertex.co for vertex in finished.to_mesh().vertices])


def bare_length(obj, boundary=BOUNDARY):
    return boundary.difference(shapely.multipoints(shown(obj)[::3, :2]).buffer(0.4, quad_segs=4)).length


@pytest.fixture
def target():
    return add_floor("Target", OUTLINE, (40, 0, 0))


@pytest.mark.parametrize("fit_type", ["FIT_CURVE", "FIXED_COUNT", "FIT_LENGTH"])
def test_pickets_follow_the_new_boundary_at_their_spacing_and_leave_the_drive_open(target, fit_type):
    fence, line = add_fence_on_curve(corners(0.2))
    array = fence.modifiers["Array"]
    array.fit_type, array.count, array.fit_length = fit_type, 472, 94.4
    before = shown(fence)
    (result,) = likewise.transfer_layout(add_lot(), target)
    copy, curve = copy_of(result, "Fence"), copy_of(result, "Line")
    assert copy.modifiers["Curve"].object == curve and curve.data != line.data and copy.data == fence.data
    assert bare_length(copy) == pytest.approx(4 - 0.7, abs=0.4)
    assert len(shown(copy)) / 16 * 0.2 == pytest.approx(BOUNDARY.length - 4 - 1.5, abs=1)
    assert np.array_equal(shown(fence), before) and not result.left_out


@pytest.mark.parametrize("way", [1, -1])
def test_the_rail_stays_on_its_side_whichever_way_the_curve_runs(target, way):
    fence, _ = add_fence_on_curve(corners(0.2, sides=3)[::way], is_closed=True)
    copy = copy_of(likewise.transfer_layout(add_lot(), target)[0], "Fence")
    offsets = []
    for points, boundary in ((shown(fence), shapely.box(0, 0, WIDTH, DEPTH).exterior), (shown(copy), BOUNDARY)):
        rail = points[(points[:, 2] > 0.5) & (points[:, 2] < 1)]
        offsets.append(shapely.distance(shapely.points(rail[:, :2]), boundary).mean())
    assert offsets[0] == pytest.approx(offsets[1], abs=0.01) and abs(offsets[1] - 0.2) > 0.02
    assert bare_length(copy) < 0.5


def test_a_hedge_that_is_a_bevelled_curve_stays_one(target):
    hedge = add_curve("Hedge", [(point.real, point.imag) for point in corners(0.5, sides=3)], (0, 0, 0.6))
    hedge.data.bevel_depth, hedge.data.extrude = 0.3, 0.3
    copy = copy_of(likewise.transfer_layout(add_lot(), target)[0], "Hedge")
    line = read_route(copy.data.splines[0]).transformed(np.array(copy.matrix_world)).line()
    assert np.allclose(shapely.distance(shapely.points(line[:, :2]), BOUNDARY), 0.5, atol=0.01)
    assert np.allclose(line[:, 2], 0.6) and copy.data.bevel_depth == hedge.data.bevel_depth


def test_a_rerun_follows_the_outline_and_clearing_leaves_nothing(target):
    _, line = add_fence_on_curve(corners(0.2))
    example = add_lot()
    empty = census(), len(bpy.data.curves)
    curve = copy_of(likewise.transfer_layout(example, target)[0], "Line")
    data, full = curve.data, (census(), len(bpy.data.curves))
    likewise.transfer_layout(example, target)
    assert curve.data == data and (census(), len(bpy.data.curves)) == full

    target.data.vertices[2].co.x += 4
    line.data.resolution_u = 5
    (result,) = likewise.transfer_layout(example, target)
    wider = shapely.LinearRing([(vertex.co.x + 40, vertex.co.y) for vertex in target.data.vertices])
    assert copy_of(result, "Line") == curve and curve.data.resolution_u == 5
    assert bare_length(copy_of(result, "Fence"), wider) < 4 and (census(), len(bpy.data.curves)) == full
    likewise.clear_layout(target)
    assert (census(), len(bpy.data.curves)) == empty


def test_a_curve_that_was_edited_by_hand_stays_as_it_is(target):
    add_fence_on_curve(corners(0.2))
    example = add_lot()
    (result,) = likewise.transfer_layout(example, target)
    copy_of(result, "Line").data.splines[0].points[4].co.x -= 1
    edited = shown(copy_of(result, "Fence"))
    target.data.vertices[2].co.x += 4
    (result,) = likewise.transfer_layout(example, target)
    assert np.allclose(shown(copy_of(result, "Fence")), edited, atol=1e-3)
    select(target)
    bpy.ops.likewise.revise_layout(change="RESET")
    assert shown(copy_of(result, "Fence"))[:, 0].max() == pytest.approx(edited[:, 0].max() + 4, abs=0.2)


def test_a_fence_round_the_whole_lot_takes_no_room_within_it():
    add_fence_on_curve(corners(0.2, sides=3), is_closed=True)
    twin = add_floor("Twin", [(0, 0), (WIDTH, 0), (WIDTH, DEPTH), (0, DEPTH)], (40, 0, 0))
    add_box("Rock", (45, 22, 0), (1, 1, 1))
    (result,) = likewise.transfer_layout(add_lot(), twin, seed=3)
    assert len(result.placed) == 3 and not result.left_out


def test_a_bezier_route_is_read_as_it_was_written_and_keeps_the_tilt():
    curve = add_curve("Path", [(0, 0), (2, 1), (4, 0)], kind="BEZIER").data
    for point in curve.splines[0].bezier_points:
        point.tilt = 1.5
    points = np.array([(0, 0, 0), (3, 1, 0.5), (6, 0, 1), (9, 2, 1)], float)
    route = Route(points, points[:, None] + np.array([(-1, 0, 0), (0.5, 0, 0)]))
    write_route(curve, route)
    (spline,) = curve.splines
    assert np.allclose(read_route(spline).line(), route.line()) and curve.dimensions == "3D"
    assert {(point.tilt, point.handle_left_type) for point in spline.bezier_points} == {(1.5, "ALIGNED")}

"""Transfer on the example street: objects, paint and ground from one plan."""

import json

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, copies_of, footprint, world_points

import likewise
from likewise.addon.blender.made import vertex_weights
from likewise.addon.example import street
from likewise.addon.layout.applying import LayoutUpdate
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.scenes import add_bedroom, add_box, add_floor, add_grid, add_paint, add_tree, select


def named(name):
    return bpy.data.objects[name]


def add_street():
    """The example, and one bare lot of another shape."""
    bpy.ops.wm.read_homefile(use_empty=True)
    street.build(bpy.context.scene.collection)
    bpy.context.view_layer.update()
    return named("Finished Lot"), named("Corner Lot")


def grass_at(lot, shape):
    """The weights of the vertices within a shape."""
    return vertex_weights(lot)[street.GRASS_GROUP][shapely.contains_xy(shape, *world_points(lot)[:, :2].T)]


def state(lot):
    """The ground, its grass, and where the objects on it are."""
    bpy.context.view_layer.update()
    places = [obj.matrix_world.translation[:] for obj in bpy.data.collections[f"{lot.name} Layout"].objects]
    return world_points(lot), vertex_weights(lot)[street.GRASS_GROUP], np.array(sorted(np.round(places, 2).tolist()))


def run_out_of_memory(*_):
    raise MemoryError


def is_same(first, second):
    return all(a.shape == b.shape and np.allclose(a, b, atol=0.02) for a, b in zip(first, second, strict=True))


def test_a_bare_lot_gets_house_lawn_and_basin_and_exports_them(tmp_path):
    example, lot = add_street()
    (result,) = likewise.transfer(example, lot, fill=True)
    assert {"Grass", "Tint"} <= set(result.written) and result.example == example.name
    copies = {item.name: copy for item, copy in result.placed}
    house, water = footprint(copies["House"]), footprint(copies["Water"])
    assert grass_at(lot, house.buffer(-0.8)).max() == 0
    beside = house.buffer(3) - house.buffer(0.5) - footprint(copies["Terrace"]).buffer(0.5) - shapely.box(0, -15, 99, 0)
    assert grass_at(lot, beside).mean() > 0.95
    bed = world_points(lot)[shapely.contains_xy(water, *world_points(lot)[:, :2].T), 2].min()
    assert copies["Water"].location.z == pytest.approx(-0.1, abs=0.02) and bed < -0.5
    assert copies["Path"].type == "CURVE" and lot.active_material == example.active_material

    select(lot)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "lot.gltf"), export_format="GLTF_SEPARATE", use_selection=True)
    exported = json.loads((tmp_path / "lot.gltf").read_text())
    primitive = next(mesh for mesh in exported["meshes"] if mesh["name"] == lot.data.name)["primitives"][0]
    assert {"TEXCOORD_0", "COLOR_0"} <= set(primitive["attributes"])
    assert exported["materials"][primitive["material"]]["name"] == example.active_material.name


def test_layout_and_maps_in_either_order_agree_with_it_and_a_rerun_changes_nothing():
    example, lot = add_street()
    likewise.transfer(example, lot, fill=True)
    whole, counts = state(lot), census()
    likewise.transfer(example, lot, fill=True)
    assert is_same(state(lot), whole) and census() == counts
    for layout_first in (False, True):
        example, lot = add_street()
        if layout_first:
            likewise.transfer_layout(example, lot, fill=True)
        likewise.transfer_maps(example, lot)
        if not layout_first:
            likewise.transfer_layout(example, lot, fill=True)
        assert is_same(state(lot), whole)


def test_the_drive_the_gate_and_the_bare_ground_follow_a_house_that_is_moved():
    example, lot = add_street()
    (result,) = likewise.transfer(example, lot)
    copies = {item.name: copy for item, copy in result.placed}
    was, gate_x = footprint(copies["House"]), copies["Gate"].location.x
    copies["House"].location.xy = copies["House"].location.x + 6, copies["House"].location.y - 2
    likewise.transfer(example, lot)
    house, drive = footprint(copies["House"]), footprint(copies["Drive"])
    assert drive.bounds[3] == pytest.approx(-7, abs=0.05) and drive.intersects(house)
    assert copies["Gate"].location.x == pytest.approx(gate_x + 6, abs=0.2)
    assert copies["Path"].type == "CURVE" and copies["Path"].data != named("Path").data
    start, *_, end = (copies["Path"].matrix_world @ point.co for point in copies["Path"].data.splines[0].bezier_points)
    assert (start.xy - copies["Gate"].location.xy).length < 0.3 and house.contains(shapely.Point(end.xy))
    assert grass_at(lot, house.buffer(-0.8)).max() == 0
    assert grass_at(lot, was.buffer(-0.5) - house.buffer(1) - shapely.box(house.bounds[0], -17, 99, 0)).mean() > 0.95


def test_turning_takes_the_bare_ground_and_the_basin_along():
    example, lot = add_street()
    (result,) = likewise.transfer(example, lot)
    copies = {item.name: copy for item, copy in result.placed}
    was = footprint(copies["House"])
    likewise.revise_layout(lot, "TURN")
    house, water, points = footprint(copies["House"]), footprint(copies["Water"]), world_points(lot)
    assert (house - was).area > 20 and grass_at(lot, house.buffer(-0.8)).max() == 0
    assert water.contains(shapely.Point(points[points[:, 2].argmin(), :2]))


def test_it_is_one_undo_step_and_a_failure_changes_nothing(monkeypatch):
    example, lot = add_street()
    select(example, [lot])
    before = census()
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(LayoutUpdate, "commit", run_out_of_memory)
        likewise.transfer(example, lot)
    assert census() == before and len(lot.data.vertices) == 6 and not lot.modifiers
    bpy.ops.ed.undo_push()
    assert bpy.ops.likewise.transfer("EXEC_DEFAULT", True) == {"FINISHED"}
    assert len(lot.data.vertices) > 1000 and copies_of(named("House"))
    bpy.ops.ed.undo()
    assert census() == before and len(named("Corner Lot").data.vertices) == 6


def test_with_fill_a_larger_lot_gets_every_tree_although_its_meadow_is_narrower():
    example, lot = add_street()
    (result,) = likewise.transfer(example, lot, fill=True)
    assert not result.left_out


def test_an_example_needs_only_items_or_only_paint():
    floor, items = add_bedroom()
    (result,) = likewise.transfer(floor, add_floor("Empty", at=(20, 0, 0)))
    assert len(result.placed) == len(items) and result.written == []
    painted = add_grid("Painted", (6, 4), (12, 8), at=(0, 20, 0))
    add_paint(painted, "Wear", lambda points: points[:, 0] / 6)
    (result,) = likewise.transfer(painted, add_floor("Bare", at=(20, 20, 0)))
    assert result.placed == [] and result.written == ["Wear"]
    with pytest.raises(likewise.LikewiseError, match="'Nothing'"):
        likewise.transfer(add_floor("Nothing", at=(0, 40, 0)), add_floor("Other", at=(20, 40, 0)))


def test_stones_that_are_joined_stay_together_across_painted_regions():
    example = add_grid("Garden", (22, 26), (44, 52))
    add_paint(example, "Gravel", lambda points: np.hypot(points[:, 0] - 8, points[:, 1] - 15) < 1.5)
    turns = np.arange(9) * 2 * np.pi / 9
    stones = [add_box("Stone", (8 + 1.4 * np.cos(turn), 15 + 1.4 * np.sin(turn)), (0.4, 0.3, 0.3)) for turn in turns]
    select(add_box("Sundial", (8, 15), (0.6, 0.6, 1)), stones)
    bpy.ops.likewise.group(choice="JOIN")
    lot = add_floor("Lot", [(0, 0), (40, 0), (40, 44), (0, 44)], (60, 0, 0))
    (result,) = likewise.transfer(example, lot, fill=True)
    (sundial,) = copies_of(named("Sundial"))
    rims = [(copy.location - sundial.location).length for item, copy in result.placed if item in stones]
    assert rims == pytest.approx([1.4] * 9, abs=0.01)


def test_only_the_pond_is_water_and_not_the_paving_the_road_or_the_lot_next_door():
    example, _ = add_street()
    (water,) = SceneReader(bpy.context).example(example).floor.waters
    assert water.shape.contains(shapely.Point(street.POND))


def test_a_sea_round_a_target_is_found_and_no_tree_is_put_under_it():
    example, random = add_grid("Wood", (30, 30), (1, 1)), np.random.default_rng(0)
    for spot in np.mgrid[3:30:6, 3:30:6].reshape(2, -1).T + random.uniform(-1.8, 1.8, (25, 2)):
        add_tree("Tree", spot)
    island = add_grid("Island", (40, 40), (30, 30), lambda x, y: 3 - np.hypot(x - 20, y - 20) / 5, (60, 0, 0))
    add_box("Sea", (80, 20, -9), (90, 90, 9))
    (result,) = likewise.transfer(example, island)
    assert len(result.placed) == 25 and min(copy.location.z for _, copy in result.placed) > -0.05

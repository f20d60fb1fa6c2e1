"""Maps and layouts agree, whichever comes first."""

import bpy
import numpy as np
import pytest
from helpers.inspection import world_points
from helpers.paint import L_LOT, PARK, STRIP, U_LOT, disc, pond, spread, wear, wood
from helpers.painted_floors import add_example, add_target, paint, values
from scipy.spatial import cKDTree

import likewise
from likewise.addon.blender.layout_records import read_records
from likewise.addon.maps.transfers import Transfers
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_floor, add_grid, add_object, add_tree, select


def add_planted_park():
    """The example, and its trees by whether they stand in the wood. None is within 2 m of a region's edge."""
    example, rng = add_example(Pond=pond, Wood=wood), np.random.default_rng(0)
    spots = spread(PARK.buffer(-2), 130)
    spots += rng.uniform(-2, 2, spots.shape)
    spots = spots[(disc(spots, 68, 52, 15) == 0) & (np.abs(spots[:, 0] - 25) > 2)]
    tree = add_tree("Tree", spots[0])
    trees = [tree, *(add_object("Tree", tree.data, spot) for spot in spots[1:])]
    return example, dict(zip(trees, wood(spots), strict=True))


def paint_under(target, name, objects):
    nearest = cKDTree(world_points(target)[:, :2]).query([obj.matrix_world.translation[:2] for obj in objects])[1]
    return values(target, name)[nearest]


def assert_agreement(target, result, in_wood):
    bpy.context.view_layer.update()
    items, copies = zip(*result.placed, strict=True)
    assert len(set(items)) >= 0.95 * len(in_wood) and not paint_under(target, "Pond", copies).any()
    assert np.mean(paint_under(target, "Wood", copies) == [in_wood[item] for item in items]) >= 0.97


@pytest.mark.parametrize(("shape", "maps_first"), [(L_LOT, True), (U_LOT, False), (STRIP, True), (L_LOT, False)])
def test_trees_stay_in_the_wood_and_out_of_the_pond(shape, maps_first):
    example, in_wood = add_planted_park()
    target = add_target(polygon=shape, count=6000)
    if maps_first:
        likewise.transfer_maps(example, target)
    (result,) = likewise.transfer_layout(example, target)
    if not maps_first:
        likewise.transfer_maps(example, target)
    assert_agreement(target, result, in_wood)


def test_maps_follow_a_mirrored_layout_onto_a_floor_that_they_subdivide():
    example, in_wood = add_planted_park()
    target = add_floor("Target", L_LOT.exterior.coords[:-1], (300, 0, 0))
    likewise.transfer_layout(example, target)
    (result,) = likewise.revise_layout(target, "MIRROR")
    likewise.transfer_maps(example, target)
    assert_agreement(target, result, in_wood)


def test_only_ticked_regions_make_zones():
    def has_zones():
        reader = SceneReader(bpy.context)
        return Transfers.for_zones(reader.example(example)) is not None

    example = add_example(Wear=wear)
    assert not has_zones()
    paint(example, "Pond", pond)
    assert has_zones()
    example.likewise_maps.unticked.add().name = "Pond"
    assert not has_zones()


def test_paint_on_a_bedroom_floor_costs_no_furniture():
    plain, items = add_bedroom()
    bpy.data.objects.remove(plain)
    example = add_grid("Example", (6, 4), (30, 20))
    paint(example, "Stain", lambda at: disc(at, 3, 3, 0.5))
    paint(example, "Tiles", lambda at: at.sum(1) // 0.8 % 2)
    (result,) = likewise.transfer_layout(example, add_floor("Target", L_SHAPE, (20, 0, 0)))
    assert len(result.placed) == len(items)


@pytest.fixture
def bedroom():
    """With a gradient, which has no regions."""
    bpy.data.objects.remove(add_bedroom()[0])
    example = add_grid("Example", (6, 4), (12, 8))
    paint(example, "Wear", lambda at: at @ (0.1, 0.08))
    return example


def painted(example, target):
    likewise.transfer_maps(example, target)
    return values(target, "Wear")


def add_l_room(seed):
    width, depth, x, y = np.random.default_rng(seed).uniform((5, 4, 2.5, 2), (7, 6, 4, 3.5))
    return add_floor("Target", [(0, 0), (width, 0), (width, y), (x, y), (x, depth), (0, depth)], (20, 10 * seed, 0))


def test_a_layout_holds_to_the_paint_that_came_first(bedroom):
    plain, targets = [add_l_room(seed) for seed in range(6)], [add_l_room(seed) for seed in range(6)]
    for target in plain:
        target.location.x += 20
    before = [painted(bedroom, target) for target in targets]
    bedroom.name = "Renamed"
    likewise.transfer_layout(bedroom, [*plain, *targets])
    assert all(np.allclose(painted(bedroom, target), old) for target, old in zip(targets, before, strict=True))
    free, held = np.reshape([record.alignment for record in read_records(bpy.context.scene)], (2, -1, 2))
    assert not np.allclose(free, held), "these rooms would have been laid out so anyway"


@pytest.mark.parametrize("change", ["TURN", "MIRROR"])
def test_paint_keeps_its_alignment_without_the_layout_and_after_rotations_are_applied(bedroom, change):
    target = add_floor("Target", [(0, 0), (5, 0), (5, 5), (0, 5)], (20, 0, 0), angle=2.0)
    likewise.transfer_layout(bedroom, target)
    likewise.revise_layout(target, change)
    before = painted(bedroom, target)
    likewise.clear_layout(target)
    bedroom.rotation_euler.z = -1.0
    select(bedroom, [target])
    bpy.ops.object.transform_apply()
    assert np.allclose(painted(bedroom, target), before, atol=0.02)

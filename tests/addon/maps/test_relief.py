"""The example's mounds and basins on a flat target."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census, world_points
from helpers.painted_floors import paint, places
from helpers.scatter import add_scatter, scattered

import likewise
from likewise.addon.blender.arrays import read_positions
from likewise.addon.maps import relief
from likewise.addon.maps.reading import ExamplePaint
from likewise.addon.scene.reader import SceneReader
from likewise.core.mapping.alignment import rank_alignments
from likewise.core.maps.relief import relief_of
from likewise.core.maps.transfer import PaintedExample, Transfer
from tools.fixtures.scenes import add_box, add_curve, add_floor, add_grid, select

LOT = [(0, 0), (36, 0), (36, 26), (0, 26)]


def hollows(x, y):
    """A basin 0.8 m deep, a mound 1.5 m high, and a bank that runs out over the outline."""

    def bump(at, radius):
        return (1 - ((x - at[0]) ** 2 + (y - at[1]) ** 2) / radius**2).clip(0) ** 2

    return 1.5 * bump((21, 16), 5) - 0.8 * bump((8, 8), 4) + 0.5 * bump((30, 4), 4)


def add_garden(height=hollows):
    return add_grid("Garden", (30, 24), (60, 48), height)


def add_lot(at=(100, 0, 0)):
    return add_floor("Lot", LOT, at)


def heights(obj):
    return world_points(obj)[:, 2]


@pytest.mark.parametrize("slope", [0, 0.2])
def test_a_flat_lot_gets_mounds_and_basins_but_no_slope_and_meets_its_neighbours(slope):
    garden, lot = add_garden(lambda x, y: hollows(x, y) + slope * x + 3), add_lot((100, 0, 2))
    garden.data.shade_smooth()
    (result,) = likewise.transfer_maps(garden, lot)
    found = heights(lot) - 2
    assert result.written == ["Ground Relief"] and np.allclose([found.min(), found.max()], [-0.8, 1.5], atol=0.06)
    on_outline = shapely.dwithin(shapely.LinearRing(LOT), shapely.points(places(lot)), 1e-3)
    assert np.abs(found[on_outline]).max() < 1e-5 and np.mean(found == 0) > 0.6
    assert np.allclose(read_positions(lot.data)[:, 2], found, atol=1e-5) and lot.data.polygons[0].use_smooth


def test_a_mere_slope_and_a_platform_are_no_relief():
    for garden in (add_garden(lambda x, y: 0.2 * x), add_box("Slab", (0, 100, 0), (30, 24, 0.3))):
        assert relief_of(SceneReader(bpy.context).example(garden).floor) is None


def test_the_relief_of_modifiers_counts():
    garden, lot = add_grid("Garden", (30, 24), (6, 6)), add_lot()
    paint(garden, "Hill", lambda at: 1.0 * (np.hypot(*(at - (15, 12)).T) < 1), "GROUP")
    garden.modifiers.new("Subdivision", "SUBSURF").subdivision_type = "SIMPLE"
    garden.modifiers.new("Displace", "DISPLACE").vertex_group = "Hill"
    likewise.transfer_maps(garden, lot)
    assert 0.4 < heights(lot).max() <= 0.5


def test_the_object_may_be_scaled_and_lie_on_its_side():
    lot = add_lot()
    lot.data.transform([(0.5, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)])
    lot.rotation_euler.x, lot.scale = np.pi / 2, (2, 5, 1)
    likewise.transfer_maps(add_garden(), lot)
    assert np.isclose(heights(lot).max(), 1.5, atol=0.06) and np.allclose(np.ptp(world_points(lot), axis=0)[:2], LOT[2])


def test_the_switch_flattens_it_and_stays_as_the_artist_left_it():
    garden, lot = add_garden(), add_lot()
    likewise.transfer_maps(garden, lot)
    lot.data.shape_keys.key_blocks["Flat"].value = 1
    garden.scale.z = 2
    likewise.transfer_maps(garden, lot)
    assert not heights(lot).any()
    lot.data.shape_keys.key_blocks["Flat"].value = 0
    assert np.isclose(heights(lot).max(), 3, atol=0.1)


def test_a_cliff_becomes_a_slope_so_that_the_lot_stays_one_floor():
    garden = add_garden(lambda x, y: 12 * (1 - ((x - 24) / 5) ** 2 - ((y - 12) / 5) ** 2).clip(0))
    lot = add_floor("Lot", [(0, 0), (20, 0), (20, 14), (0, 14)], (100, 0, 0))
    likewise.transfer_maps(garden, lot)
    (room,) = SceneReader(bpy.context).rooms(lot)
    assert heights(lot).max() > 4 and min(face.normal.z for face in lot.data.polygons) > 0.3
    assert np.isclose(room.floor.polygon.area, 280)


@pytest.mark.parametrize("applies_modifiers", [False, True])
def test_it_is_exported(tmp_path, applies_modifiers):
    lot, path = add_lot(), str(tmp_path / "lot.glb")
    likewise.transfer_maps(add_garden(), lot)
    select(lot, [])
    bpy.ops.export_scene.gltf(filepath=path, use_selection=True, export_apply=applies_modifiers)
    bpy.ops.import_scene.gltf(filepath=path)
    assert bpy.context.object != lot and np.isclose(heights(bpy.context.object).max(), heights(lot).max(), atol=1e-3)


def test_one_undo_takes_it_back():
    select(add_garden(), [add_lot()])
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.transfer_maps("EXEC_DEFAULT", True)
    assert len(bpy.data.shape_keys) == 1
    bpy.ops.ed.undo()
    assert len(bpy.data.objects["Lot"].data.vertices) == 4 and not bpy.data.shape_keys


def test_it_can_be_unticked():
    garden, lot = add_garden(), add_lot()
    paint(garden, "Grass", lambda at: at[:, 0] / 30)
    select(garden, [lot])
    bpy.ops.likewise.tick_map(name="Ground Relief")
    bpy.ops.likewise.transfer_maps()
    assert not heights(lot).any() and lot.data.shape_keys is None


def test_a_rerun_gives_the_same_ground_whatever_was_put_on_it_and_follows_a_scaled_lot():
    garden, lot = add_garden(), add_lot()
    likewise.transfer_maps(garden, lot)
    first = world_points(lot)
    add_box("Bench", first[first[:, 2].argmin()], (1.5, 0.5, 0.5))
    before = census(), len(bpy.data.shape_keys)
    assert not likewise.transfer_maps(garden, lot)[0].notes
    assert np.allclose(world_points(lot), first, atol=1e-3) and (census(), len(bpy.data.shape_keys)) == before
    lot.scale, lot.location.y = (1.3, 1.3, 1.3), 50
    likewise.transfer_maps(garden, lot)
    assert np.isclose(heights(lot).max(), 1.5, atol=0.06)


@pytest.mark.parametrize("change", ["sculpted", "keys removed"])
def test_ground_that_the_artist_has_made_their_own_is_kept(change):
    garden, lot = add_garden(), add_lot()
    likewise.transfer_maps(garden, lot)
    if change == "sculpted":
        select(lot, [])
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.transform.vertex_random(offset=0.05, normal=1)
        bpy.ops.object.mode_set(mode="OBJECT")
    else:
        lot.shape_key_clear()
    own, garden.scale.z = heights(lot), 2
    assert not likewise.transfer_maps(garden, lot)[0].written and np.array_equal(heights(lot), own)


def test_an_uneven_lot_keeps_its_own_shape():
    lot = add_grid("Lot", (36, 26), (9, 9), lambda x, y: x / 10, at=(100, 0, 0))
    own = heights(lot)
    likewise.transfer_maps(add_garden(), lot)
    assert np.array_equal(heights(lot), own)


def test_the_ground_stays_level_under_what_stands_on_it():
    garden, bare, lot = add_garden(), add_lot((100, 100, 0)), add_lot()
    likewise.transfer_maps(garden, bare)
    top = places(bare)[heights(bare).argmax()]
    add_box("Shed", (100 + top[0], top[1], 0), (3, 3, 2.5))
    for _ in range(2):
        likewise.transfer_maps(garden, lot)
        assert not heights(lot)[np.abs(places(lot) - top).max(1) < 2].any() and heights(lot).min() < -0.7


def test_a_lot_that_moves_over_a_flat_terrain_takes_its_relief_along():
    garden, terrain = add_garden(), add_grid("Terrain", (120, 40), (120, 40), at=(90, -5, 0))
    lot = add_curve("Lot", LOT, (100, 0, 0))
    for x in (100, 160):
        lot.location.x = x
        likewise.transfer_maps(garden, lot)
        shaped = world_points(terrain)[heights(terrain) != 0]
        assert x < shaped[:, 0].min() and shaped[:, 0].max() < x + 36 and shaped[:, 2].max() > 1.3


def test_scatter_grows_on_the_shaped_ground():
    garden, lot = add_garden(), add_lot()
    paint(garden, "Grass", lambda at: np.ones(len(at)), "GROUP")
    add_scatter(garden)
    likewise.transfer_maps(garden, lot)
    tufts, surface = scattered(lot)[:, :3, 3], SceneReader(bpy.context).rooms(lot)[0].floor.surface
    assert tufts[:, 2].max() > 0.8 and np.allclose(surface.heights(tufts[:, :2]), tufts[:, 2], atol=0.02)


def test_the_heights_are_known_before_they_are_written_and_the_same_after():
    garden, lot = add_garden(), add_lot((100, 0, 2))
    points = np.random.default_rng(0).uniform((100, 0), (136, 26), (300, 2))

    def foreseen():
        reader = SceneReader(bpy.context)
        example, (target,) = reader.example(garden), reader.rooms(lot)
        alignment = rank_alignments(example.floor.outline, target.floor.outline)[0]
        transfer = Transfer(PaintedExample(ExamplePaint(example, []).paint), target.floor, alignment)
        fade = relief.relief_fade(example, target)
        return fade.level + fade.weights(points) * transfer.values(points, [0])[0][:, 0], target

    before, _ = foreseen()
    likewise.transfer_maps(garden, lot)
    after, target = foreseen()
    assert np.allclose(before, after, atol=1e-3) and np.allclose(target.floor.surface.heights(points), after, atol=0.04)

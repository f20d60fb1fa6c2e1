"""What a transfer must leave alone, and what it refuses."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import census
from helpers.paint import pond, wear, wood
from helpers.painted_floors import (
    PLANE,
    add_example,
    add_materials,
    add_target,
    has_pond,
    material_names,
    names,
    paint,
    places,
    values,
)

import likewise
from likewise import LikewiseError
from likewise.addon.blender.arrays import write
from likewise.addon.blender.stored import PAINT
from likewise.addon.maps import writing
from likewise.addon.maps.options import MapsOptions
from likewise.addon.transfer.maps_job import maps_steps
from tools.fixtures.scenes import add_curve, add_floor, add_grid, add_object, select


@pytest.mark.parametrize("kind", [("FLOAT_COLOR", "POINT"), ("BYTE_COLOR", "CORNER"), ("FLOAT", "FACE"), ("GROUP",)])
def test_the_artists_paint_of_the_same_name_is_kept_once(kind):
    example, target = add_example(), add_target()
    paint(target, "Pond", wood, *kind)
    before = values(target, "Pond")
    (result,) = likewise.transfer_maps(example, target)
    assert np.array_equal(values(target, "Pond.kept"), before) and "'Pond.kept'" in result.notes[0]
    assert has_pond(target) and target.data.attributes["Pond"].data_type == "FLOAT_COLOR"
    paint(example, "Pond", wood)
    assert not likewise.transfer_maps(example, target)[0].notes


@pytest.mark.parametrize("data_type", ["FLOAT_COLOR", "BYTE_COLOR", "GROUP"])
def test_reruns_pile_nothing_up_but_keep_retouching(data_type, tmp_path):
    example, target = add_example(), add_floor("Plane", PLANE, (300, 0, 0))
    paint(example, "Wear", wear, data_type)
    likewise.transfer_maps(example, target)
    target.name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "park.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "park.blend"))
    example, target, before = bpy.data.objects["Example"], bpy.data.objects["Renamed"], census()
    paint(example, "Wear", lambda at: 1 - wear(at), data_type)
    likewise.transfer_maps(example, target)
    assert names(target) == ["Pond", "Wear"] and census() == before
    paint(target, "Wear", wood, data_type)
    for _ in range(2):
        likewise.transfer_maps(example, target)
    assert names(target) == ["Pond", "Wear", "Wear.kept"]
    assert np.array_equal(values(target, "Wear.kept"), wood(places(target)))


def test_the_artists_materials_by_face_are_kept():
    example, target = add_example(), add_target()
    add_materials(example, "Grass", "Water")
    write(example.data.polygons, "material_index", pond(places(example, "FACE")), np.int32)
    add_materials(target, "Sand", "Stone")
    write(target.data.polygons, "material_index", wood(places(target, "FACE")), np.int32)
    likewise.transfer_maps(example, target)
    assert np.array_equal(values(target, "Materials by Face.kept"), wood(places(target, "FACE")))


def test_targets_that_share_a_mesh_each_get_their_own():
    example, first = add_example(), add_target()
    second, bystander = (add_object(name, first.data, (x, 0, 0)) for name, x in (("Second", 600), ("Other", 900)))
    twin = add_object("Twin", example.data, (0, 300, 0))
    twin.scale, before = (2, 1, 1), values(example, "Pond")
    likewise.transfer_maps(example, [first, second, twin])
    assert len({obj.data for obj in (example, first, second, bystander, twin)}) == 5
    assert has_pond(first) and has_pond(second) and not names(bystander)
    assert np.array_equal(values(example, "Pond"), before)


def add_estate():
    """A terrain with the example lot and two targets, the first of which shares a fence with it."""
    terrain = add_grid("Terrain", (400, 120), (160, 48), lambda x, y: 3 * np.sin(x / 40) - 4)
    shapes = [shapely.box(0, 0, 100, 80), shapely.box(100, 0, 220, 70), shapely.box(220, 0, 300, 100)]
    return terrain, shapes, [add_curve(f"Lot {i}", shape.exterior.coords[:-1]) for i, shape in enumerate(shapes)]


@pytest.mark.parametrize("data_type", ["FLOAT_COLOR", "GROUP"])
def test_lots_on_one_terrain_write_only_their_own_parts(data_type):
    terrain, shapes, lots = add_estate()
    paint(terrain, "Pond", lambda at: pond(at) + 0.5 * (at[:, 0] > 350), data_type)
    before, at = values(terrain, "Pond"), places(terrain)
    for lot in (*lots[1:], lots[1]):
        assert not likewise.transfer_maps(lots[0], lot)[0].notes
    after = values(terrain, "Pond")
    inside = [shapely.intersects_xy(shape, *at.T) for shape in shapes]
    untouched = inside[0] | ~(inside[1] | inside[2])
    assert np.array_equal(after[untouched], before[untouched]) and names(terrain) == ["Pond"]
    assert all(0.04 < after[part].mean() < 0.09 and set(after[part]) == {0, 1} for part in inside[1:])


def test_the_artists_paint_under_lots_is_kept_in_one_copy():
    terrain, _, lots = add_estate()
    paint(terrain, "Pond", lambda at: pond(at) + (at[:, 0] > 110) * wear(at) / 2)
    before = values(terrain, "Pond")
    for lot in lots[1:]:
        likewise.transfer_maps(lots[0], lot)
    assert names(terrain) == ["Pond", "Pond.kept"] and np.array_equal(values(terrain, "Pond.kept"), before)


def test_lots_on_a_bare_terrain_leave_the_rest_black_and_without_material():
    terrain, shapes, lots = add_estate()
    example = add_example()
    example.location.y = 500
    add_materials(example, "Grass", "Water")
    write(example.data.polygons, "material_index", pond(places(example, "FACE")), np.int32)
    likewise.transfer_maps(example, lots[1])
    assert not values(terrain, "Pond")[~shapely.intersects_xy(shapes[1], *places(terrain).T)].any()
    in_lot = shapely.intersects_xy(shapes[1], *places(terrain, "FACE").T)
    assert set(material_names(terrain)[in_lot]) == {"Grass", "Water"} and set(material_names(terrain)[~in_lot]) == {""}


def test_a_coarse_terrain_is_subdivided_under_its_lots_once():
    example, terrain = add_example(), add_floor("Ground", [(0, 0), (900, 0), (900, 500), (0, 500)], (200, 0, 0))
    lots = [add_curve("Lot", PLANE, (x, 100, 0)) for x in (300, 500)]
    assert all("Subdivided" in result.notes[0] for result in likewise.transfer_maps(example, lots))
    count = len(terrain.data.vertices)
    assert not likewise.transfer_maps(example, lots)[0].notes and len(terrain.data.vertices) == count
    assert np.array_equal(np.unique(places(terrain)[values(terrain, "Pond") > 0, 0] > 275), [False, True])


def state(*objects):
    return census(), [(obj.data.name, len(obj.data.vertices), names(obj)) for obj in objects]


def test_cancelling_at_any_step_changes_nothing():
    example, targets = add_example(), [add_floor("Plane", PLANE, (300, 0, 0)), add_target(at=(600, 0, 0))]
    before, steps = state(*targets), maps_steps(bpy.context, example, targets, MapsOptions())
    for progress in steps:
        assert state(*targets) == before
        if progress.text == "Painting Target":
            steps.close()
    assert state(*targets) == before


@pytest.mark.parametrize("output", ["MESH", "IMAGE"])
def test_a_failure_while_writing_changes_nothing(monkeypatch, output):
    example, first, last = add_example(), add_floor("Plane", PLANE, (300, 0, 0)), add_target(at=(600, 0, 0))
    paint(example, "Wear", wear, "GROUP")
    targets = [first, add_object("Twin", first.data, (900, 0, 0)), last]
    before, commit = state(*targets), writing.Repaint.commit

    def failing(repaint, journal):
        commit(repaint, journal)
        if repaint.obj == last:
            raise MemoryError

    monkeypatch.setattr(writing.Repaint, "commit", failing)
    with pytest.raises(MemoryError):
        likewise.transfer_maps(example, targets, output=output, resolution=32)
    assert state(*targets) == before and targets[0].data == targets[1].data


def test_one_transfer_is_one_undo_step():
    select(add_example(), [add_floor("Plane", PLANE, (300, 0, 0))])
    bpy.ops.ed.undo_push()
    before = state(bpy.data.objects["Plane"])
    bpy.ops.likewise.transfer_maps("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert state(bpy.data.objects["Plane"]) == before
    bpy.ops.ed.redo()
    assert has_pond(bpy.data.objects["Plane"])


@pytest.mark.parametrize("mode", ["EDIT", "VERTEX_PAINT", "WEIGHT_PAINT"])
def test_it_works_from_other_modes(mode):
    example, target = add_example(), add_floor("Plane", PLANE, (300, 0, 0))
    select(example, [target])
    bpy.ops.object.mode_set(mode=mode)
    likewise.transfer_maps(example, target)
    assert example.mode == mode
    bpy.ops.object.mode_set(mode="OBJECT")
    assert has_pond(target)


def test_bad_targets_are_named_and_good_ones_done(tmp_path):
    shelf = add_target("Linked", at=(600, 0, 0))
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {shelf})
    bpy.data.objects.remove(shelf)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.objects = ["Linked"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    curve, camera = add_curve("Curve", PLANE, (900, 0, 0)), add_object("Camera", bpy.data.cameras.new("Camera"))
    future, good = add_target("Future", at=(0, 300, 0)), add_target()
    future.data[PAINT.key] = {"version": PAINT.version + 1}
    *refused, done = likewise.transfer_maps(add_example(), [linked.objects[0], curve, camera, future, good])
    for result, remedy in zip(refused, ("Make Local", "Convert", "mesh", "Update"), strict=True):
        assert not result.written and result.name in result.error and remedy in result.error
    assert done.written == ["Pond"] and has_pond(good)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maps": ["Lake"]}, "no map called 'Lake'. It has: Pond"),
        ({"maps": []}, "Tick one"),
        ({"mode": "soft"}, "Use 'CRISP' or 'SOFT'"),
        ({"resolution": 10**6}, "resolution from"),
        ({"images": ["mask.png"]}, "not an image"),
    ],
)
def test_bad_options_get_a_message(options, message):
    with pytest.raises(LikewiseError, match=message):
        likewise.transfer_maps(add_example(), add_target(), **options)


def test_an_unusable_example_gets_a_message():
    example, target = add_example(), add_target()
    with pytest.raises(LikewiseError, match="'Target' has no paint"):
        likewise.transfer_maps(target, example)
    with pytest.raises(LikewiseError, match="no UV map"):
        likewise.transfer_maps(example, target, images=bpy.data.images.new("Mask", 4, 4))
    for number in range(300):
        example.vertex_groups.new(name=str(number))
    with pytest.raises(LikewiseError, match="301 maps"):
        likewise.transfer_maps(example, target)


def test_a_name_that_holds_something_else_is_left_alone():
    example, target = add_example(Pond=pond, Wood=wood), add_target()
    target.data.uv_layers.new(name="Wood")
    (result,) = likewise.transfer_maps(example, target)
    assert result.written == ["Pond"] and "'Wood' was left out" in result.notes[0] and "Wood" in target.data.uv_layers


def test_paint_that_is_not_a_number_reads_as_zero():
    example, target = add_example(), add_target()
    paint(example, "Wear", lambda at: np.where(pond(at), np.nan, wear(at)), "FLOAT")
    likewise.transfer_maps(example, target)
    assert np.isfinite(values(target, "Wear")).all()

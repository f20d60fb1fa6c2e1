"""What a later run makes of earlier paint, and of what the artist has done to it since."""

import bmesh
import bpy
import numpy as np
import pytest
from helpers.editing import duplicate, open_released, reopen
from helpers.inspection import census, world_points
from helpers.paint import disc, pond, wear, wood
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
from likewise.addon.blender.arrays import read, write
from tools.fixtures.scenes import add_bedroom, add_box, add_curve, add_floor, add_grid, select

LOT = [(0, 0), (80, 0), (80, 70), (0, 70)]


def add_terrain(name="Terrain", at=(0, 200, 0)):
    return add_grid(name, (400, 100), (200, 50), lambda x, y: x / 100 - 5, at)


@pytest.fixture
def estate():
    """A painted example, and apart from it a terrain with a lot over its first quarter."""
    return add_example(), add_terrain(), add_curve("Lot", LOT, (11, 211, 0))


def quarters(terrain, name="Pond"):
    """Those of the terrain that have any of a map."""
    x = world_points(terrain)[:, 0]
    return set(((x[values(terrain, name) > 0.6] - x.min()) // 100).astype(int).tolist())


def with_water(example):
    add_materials(example, "Grass", "Water")
    write(example.data.polygons, "material_index", pond(places(example, "FACE")), np.int32)
    return example


@pytest.mark.parametrize("data_type", ["FLOAT_COLOR", "BYTE_COLOR", "GROUP", "BOOLEAN"])
def test_a_moved_lot_takes_its_paint_along_and_sets_nothing_aside(estate, data_type):
    example, terrain, lot = estate
    paint(example, "Wood", wood, data_type)
    for x in (11, 14, 17, 211):
        lot.location.x = x
        assert not likewise.transfer_maps(example, lot)[0].notes
    assert quarters(terrain) == quarters(terrain, "Wood") == {2}


def test_a_moved_lot_uncovers_the_artists_ground_and_leaves_their_strokes(estate):
    example, terrain, lot = estate
    paint(terrain, "Pond", lambda at: at[:, 1] / 200)
    wanted = values(terrain, "Pond")
    likewise.transfer_maps(example, lot)
    stroke = disc(places(terrain), 30, 30, 8) > 0
    wanted[stroke], retouched = 0.55, np.where(stroke, 0.55, values(terrain, "Pond"))
    paint(terrain, "Pond", lambda _: retouched)
    lot.location.x = 211
    likewise.transfer_maps(example, lot)
    left = places(terrain)[:, 0] < 200
    assert np.allclose(values(terrain, "Pond")[left], wanted[left]) and names(terrain) == ["Pond", "Pond.kept"]


def subdivide(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.subdivide_edges(mesh, edges=mesh.edges, cuts=1, use_grid_fill=True)
    bmesh.ops.delete(mesh, geom=list(mesh.verts)[:1])
    mesh.to_mesh(obj.data)


@pytest.mark.parametrize("edit", ["rename", "apply", "origin", "subdivide", "edit mode", "reopen"])
def test_a_lot_finds_its_old_paint_after(estate, edit, tmp_path):
    example, terrain, lot = estate
    lot.data.dimensions = "3D"  # Blender applies no location to a flat curve
    likewise.transfer_maps(example, lot)
    select(terrain, [lot])
    {
        "rename": lambda: [setattr(obj, "name", f"New {obj.name}") for obj in (terrain, lot)],
        "apply": bpy.ops.object.transform_apply,
        "origin": lambda: bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY"),
        "subdivide": lambda: subdivide(terrain),
        "edit mode": lambda: [bpy.ops.object.mode_set(mode=mode) for mode in ("EDIT", "OBJECT")],
        "reopen": lambda: reopen(tmp_path),
    }[edit]()
    example, lot, terrain = sorted(bpy.data.objects, key=lambda obj: obj.name)
    lot.location.x += 200
    likewise.transfer_maps(example, lot)
    assert quarters(terrain) == {2} and names(terrain) == ["Pond"]


def test_a_lot_that_moves_to_another_terrain_leaves_nothing_but_spares_a_duplicate_of_the_first(estate):
    example, terrain, lot = estate
    likewise.transfer_maps(example, lot)
    spare, other = duplicate(terrain, by=(0, -600)), add_terrain("Other", (0, 400, 0))
    lot.location.y += 200
    likewise.transfer_maps(example, lot)
    assert (quarters(terrain), quarters(other), quarters(spare)) == (set(), {0}, {0})


def test_a_lot_that_leaves_the_terrain_is_painted_itself(estate):
    example, terrain, _ = estate
    lot = add_floor("Plot", LOT, (211, 211, 0))
    likewise.transfer_maps(example, lot, terrain=terrain)
    assert quarters(terrain) == {2}
    lot.location.y += 300
    likewise.transfer_maps(example, lot)
    assert not quarters(terrain) and has_pond(lot)


def test_a_duplicate_of_a_lot_has_paint_of_its_own(estate):
    example, terrain, lot = estate
    likewise.transfer_maps(example, lot)
    lot.name, twin = "Renamed", duplicate(lot, by=(100, 0))
    likewise.transfer_maps(example, twin)
    assert quarters(terrain) == {0, 1}
    twin.location.x += 200
    lot.location.x += 200
    likewise.transfer_maps(example, twin)
    assert quarters(terrain) == {0, 3}
    likewise.transfer_maps(example, lot)
    assert quarters(terrain) == {2, 3}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_happens_to_lots_the_ground_beside_them_stays_the_artists(estate, seed, tmp_path):
    example, terrain, _ = estate
    paint(example, "Wear", wear, "GROUP")
    paint(terrain, "Wear", lambda at: at[:, 0] / 800, "GROUP")
    ground, rng = values(terrain, "Wear"), np.random.default_rng(seed)
    for step in range(8):
        example, terrain = bpy.data.objects["Example"], bpy.data.objects["Terrain"]
        lots = [obj for obj in bpy.data.objects if obj.type == "CURVE"]
        lot, action = lots[rng.integers(len(lots))], rng.choice(["move", "duplicate", "rename", "reopen"])
        if action == "duplicate":
            lots.append(lot := duplicate(lot, by=(0, 0)))
        if action == "rename":
            lot.name = f"{rng.choice(['A', 'Z'])} {step}"
        lot.location.xy = rng.uniform((1, 201), (310, 225))
        likewise.transfer_maps(example, lot)
        at = world_points(terrain)[:, None, :2] - [each.location.xy for each in lots]
        beside = ((at < -0.01) | (at > (80.01, 70.01))).any(2).all(1)
        assert np.allclose(values(terrain, "Wear")[beside], ground[beside])
        assert not values(terrain, "Pond")[beside].any() and names(terrain) == ["Pond", "Wear", "Wear.kept"]
        if action == "reopen":
            reopen(tmp_path)


def test_a_deleted_lot_leaves_the_file_and_its_paint_stays(estate):
    example, terrain, lot = estate
    likewise.transfer_maps(example, lot)
    select(lot)
    bpy.ops.object.delete()
    assert "Lot" not in bpy.data.objects
    likewise.transfer_maps(example, add_curve("Lot", LOT, (211, 211, 0)))
    assert quarters(terrain) == {0, 2}


def test_painting_one_outline_of_a_lot_leaves_its_others(estate):
    example, terrain, lot = estate
    select(lot, [add_curve("Second", LOT, (211, 211, 0))])
    bpy.ops.object.join()
    likewise.transfer_maps(example, lot)
    likewise.transfer_maps(example, likewise.find_rooms(lot)[0])
    assert quarters(terrain) == {0, 2}


def test_a_moved_lot_gives_the_terrain_its_material_back(estate):
    example, terrain, lot = estate
    add_materials(terrain, "Rock")
    likewise.transfer_maps(with_water(example), lot)
    select(terrain)
    bpy.ops.object.material_slot_move(direction="DOWN")
    lot.location.x = 211
    assert not likewise.transfer_maps(example, lot)[0].notes
    left = places(terrain, "FACE")[:, 0] < 200
    assert set(material_names(terrain)[left]) == {"Rock"} and len(set(material_names(terrain))) == 3


@pytest.mark.parametrize("link", ["DATA", "OBJECT"])
def test_another_material_in_a_slot_stays(link, tmp_path):
    example, target = with_water(add_example()), add_target()
    likewise.transfer_maps(example, target)
    target.material_slots[0].link = link
    target.material_slots[0].material = bpy.data.materials.new("Snow")
    bpy.data.materials["Grass"].name = "Lawn"
    before = material_names(target)
    for _ in range(2):
        reopen(tmp_path)
        example, target = bpy.data.objects
        (result,) = likewise.transfer_maps(example, target)
        assert np.array_equal(material_names(target), before) and len(target.material_slots) == 2
        assert result.notes == ["'Target' keeps 'Snow' in place of 'Lawn'."]


def test_removed_slots_come_back_and_faces_assigned_by_hand_are_kept():
    example, target = with_water(add_example()), add_target()
    likewise.transfer_maps(example, target)
    before = material_names(target)
    target.data.materials.pop(index=1)
    likewise.transfer_maps(example, target)
    assert np.array_equal(material_names(target), before)
    add_materials(target, "Sand")
    target.data.polygons[0].material_index = 2
    likewise.transfer_maps(example, target)
    assert np.array_equal(material_names(target), before) and values(target, "Materials by Face.kept")[0] == 2


def test_an_edited_mesh_has_nothing_set_aside_but_one_stroke_is():
    example, target = add_example(Pond=pond, Wear=wear), add_target()
    likewise.transfer_maps(example, target)
    subdivide(target)
    assert not likewise.transfer_maps(example, target)[0].notes
    erased = values(target, "Pond").argmax()
    target.data.attributes["Pond"].data[erased].color = (0, 0, 0, 1)
    likewise.transfer_maps(example, target)
    assert names(target) == ["Pond", "Pond.kept", "Wear"] and values(target, "Pond.kept")[erased] == 0


def test_a_renamed_map_is_the_artists_and_a_removed_one_comes_back():
    example, target = add_example(Pond=pond, Wood=wood), add_target()
    likewise.transfer_maps(example, target)
    attributes, count = target.data.attributes, len(target.data.attributes)
    attributes.remove(attributes["Pond"])
    attributes["Wood"].name = "Pond"
    before = values(target, "Pond")
    likewise.transfer_maps(example, target)
    assert has_pond(target) and np.array_equal(values(target, "Pond.kept"), before) and len(attributes) == count + 1


def test_paint_on_the_sides_of_a_slab_outlasts_a_map_of_another_type():
    example, target = add_example(), add_box("Slab", (300, 0, -0.3), (120, 70, 0.3))
    paint(target, "Pond", lambda at: 1.0 * (np.arange(len(at)) < 4), "FLOAT")
    likewise.transfer_maps(example, target)
    assert values(target, "Pond.kept")[:4].all()


def test_the_artists_active_attribute_stays_active():
    example, target = add_example(), add_target()
    paint(target, "Mine", wear, "FLOAT")
    target.data.attributes.active = target.data.attributes["Mine"]
    likewise.transfer_maps(example, target)
    assert target.data.attributes.active.name == "Mine"


def bake(example, target, **options):
    return likewise.transfer_maps(example, target, output="IMAGE", resolution=64, **options)[0]


def reds(image):
    return np.array(image.pixels[:])[::4].reshape(image.size[1], -1)


def test_a_baked_floor_can_be_deleted():
    target = add_target()
    bake(add_example(), target)
    select(target)
    bpy.ops.object.delete()
    assert "Target" not in bpy.data.objects


def test_a_new_bake_takes_the_old_images_place_and_an_equal_one_changes_nothing():
    example, target = add_example(), add_floor("Plane", PLANE, (300, 0, 0))
    texture = bpy.data.textures.new("Pond", "IMAGE")
    image = texture.image = bake(example, target).images["Pond"]
    image.name, target.name, before = "Mask", "Renamed", census()
    assert bake(example, target).images["Pond"] == image
    paint(example, "Pond", lambda at: np.ones(len(at)))
    assert bake(example, target).images["Pond"] == texture.image
    assert texture.image.name == "Mask" and reds(texture.image).all() and census() == before


@pytest.mark.parametrize("is_retouched", [True, False])
def test_undo_brings_back_the_pixels_of_a_baked_image(is_retouched):
    select(add_example(), [add_floor("Plane", PLANE, (300, 0, 0))])
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.transfer_maps("EXEC_DEFAULT", True, output="IMAGE", resolution=32)
    if is_retouched:
        bpy.data.images["Plane Pond"].pixels[0] = 1
    before = reds(bpy.data.images["Plane Pond"])
    paint(bpy.data.objects["Example"], "Pond", wear)
    bpy.ops.ed.undo_push()
    bpy.ops.likewise.transfer_maps("EXEC_DEFAULT", True, output="IMAGE", resolution=32)
    after = reds(bpy.data.images["Plane Pond"])
    bpy.ops.ed.undo()
    (image,) = bpy.data.images
    assert np.array_equal(reds(image), before) and image.is_dirty == is_retouched
    bpy.ops.ed.redo()
    assert np.array_equal(reds(bpy.data.images["Plane Pond"]), after)


def test_a_deleted_image_and_an_empty_slot_do_not_stop_the_next_run(tmp_path):
    example, target = with_water(add_example()), add_target()
    example.data.materials[0] = None
    bpy.data.images.remove(bake(example, target).images["Pond"])
    reopen(tmp_path)
    example, target = bpy.data.objects
    assert bake(example, target).images["Pond"].name == "Target Pond" and target.material_slots.keys() == ["", "Water"]


def test_kept_retouching_is_saved_with_the_file(tmp_path):
    example, target = add_example(), add_target()
    bake(example, target).images["Pond"].pixels[0] = 1
    bake(example, target)
    reopen(tmp_path)
    assert [image.pixels[0] for image in bpy.data.images] == [0, 1]


def test_a_duplicate_of_a_baked_floor_gets_images_of_its_own():
    example, target = add_example(), add_target()
    image = bake(example, target).images["Pond"]
    target.name, before, twin = "Renamed", reds(image), duplicate(target, by=(300, 0))
    paint(example, "Pond", wear)
    assert bake(example, twin).images["Pond"] != image and np.array_equal(reds(image), before)
    assert bake(example, target).images["Pond"].name == "Target Pond" and len(bpy.data.images) == 2


def test_a_moved_lot_takes_its_baked_paint_along(estate, tmp_path):
    example, _, lot = estate
    bake(example, [lot, add_curve("Neighbour", LOT, (111, 211, 0))])
    reopen(tmp_path)
    example, lot = bpy.data.objects["Example"], bpy.data.objects["Lot"]
    lot.location.x = 311
    assert set(np.nonzero(reds(bake(example, lot).images["Pond"]))[1] // 16) == {1, 3}


def test_images_that_are_not_baked_again_stay_in_place_when_the_uvs_change():
    def painted_faces():
        uvs = read(target.data.uv_layers["Likewise"].uv, "vector", 2).reshape(-1, 3, 2).mean(1)
        image = bpy.data.images["Target Wood"]
        return reds(image)[tuple((uvs * image.size).astype(int).T[::-1])]

    example, target = add_example(Pond=pond, Wood=wood), add_target()
    bake(example, target)
    before, target.rotation_euler.z = painted_faces(), 0.6
    select(target)
    bpy.ops.object.transform_apply()
    bake(example, target, maps=["Pond"])
    assert np.mean(painted_faces() == before) > 0.97 and len(target.data.uv_layers) == 1


def test_uvs_that_the_artist_has_changed_are_kept():
    example, target = add_example(), add_target()
    bake(example, target)
    changed = read(target.data.uv_layers["Likewise"].uv, "vector", 2) / 2
    write(target.data.uv_layers["Likewise"].uv, "vector", changed)
    bake(example, target)
    assert np.array_equal(read(target.data.uv_layers["Likewise.kept"].uv, "vector", 2), changed)


def test_an_inferred_size_is_noted():
    example, target = add_bedroom()[0], add_floor("Target", at=(10, 0, 0))
    paint(example, "Wear", wear)
    for obj in bpy.data.objects:
        obj.location, obj.scale = 100 * obj.location, (100, 100, 100)
    assert "not to scale" in likewise.transfer_maps(example, target)[0].notes[0]


@pytest.fixture
def released():
    """Version 1 painted 'Plain', 'Retouched', 'Snowed' and 'Lot' from 'Example', and baked 'Baked' and 'Other'."""
    open_released("paint-1.blend")
    return bpy.data.objects


def test_version_1_paint_is_replaced_and_its_retouching_kept(released):
    targets = [released[name] for name in ("Plain", "Retouched", "Snowed")]
    paint(released["Example"], "Pond", wood)
    plain, _, snowed = likewise.transfer_maps(released["Example"], targets, subdivide=False)
    assert names(targets[0]) == ["Pond"] and not any("kept" in note for note in plain.notes)
    assert values(targets[0], "Pond").mean() > 0.15 and np.isclose(values(targets[1], "Pond.kept")[0], 0.4)
    assert "Materials by Face.kept" in snowed.notes[-1] and "Snow" in targets[2].data.materials


def test_a_version_1_lot_takes_its_paint_along_once_it_has_been_painted_again(released):
    for x in (11, 211):
        released["Lot"].location.x = x
        likewise.transfer_maps(released["Example"], released["Lot"], subdivide=False)
    assert quarters(released["Terrain"]) == {2} and names(released["Terrain"]) == ["Pond"]


def test_version_1_images_are_found_again_and_let_their_floors_go(released):
    paint(released["Example"], "Pond", wear)
    for name in ("Baked", "Other"):
        assert bake(released["Example"], released[name]).images["Pond"].name == f"{name} Pond"
        assert len(bpy.data.images) == 2 and released["Other"].users == 1

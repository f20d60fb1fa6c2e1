"""What arrives on a target."""

import bpy
import numpy as np
import pytest
import shapely
from helpers.inspection import world_points
from helpers.paint import L_LOT, PARK, STRIP, disc, pond, wear, wood
from helpers.painted_floors import (
    PLANE,
    POND_SHARE,
    add_example,
    add_materials,
    add_target,
    add_uvs,
    colours,
    has_pond,
    material_names,
    names,
    paint,
    places,
    values,
)

import likewise
from likewise.addon.blender.arrays import read, write
from tools.fixtures.scenes import add_box, add_floor, add_grid, add_mesh, select


def test_the_operator_carries_every_kind_of_map_under_its_own_name():
    example, target = add_example(), add_target()
    kinds = [("FLOAT", "POINT"), ("FLOAT", "FACE"), ("BOOLEAN", "POINT"), ("INT", "FACE"), ("FLOAT", "EDGE")]
    for data_type, domain in kinds:
        paint(example, f"{data_type} {domain}", pond, data_type, domain)
    paint(example, "Group", pond, "GROUP")
    paint(example, "crease_vert", wear, "FLOAT")
    select(example, [target])
    assert bpy.ops.likewise.transfer_maps() == {"FINISHED"}
    for data_type, domain in kinds:
        attribute = target.data.attributes[f"{data_type} {domain}"]
        assert (attribute.data_type, attribute.domain) == (data_type, domain) and has_pond(target, attribute.name)
    assert has_pond(target) and np.array_equal(values(target, "Group"), values(target, "Pond"))
    assert "crease_vert" not in target.data.attributes
    assert target.data.color_attributes.active_color_name == target.data.color_attributes.default_color_name == "Pond"


@pytest.mark.parametrize("brush", [pond, wear])
def test_point_and_corner_byte_and_float_agree(brush):
    example, target = add_example(), add_target()
    kinds = [(data_type, domain) for data_type in ("FLOAT_COLOR", "BYTE_COLOR") for domain in ("POINT", "CORNER")]
    for kind in kinds:
        paint(example, " ".join(kind), brush, *kind)
    likewise.transfer_maps(example, [target])
    corners, wanted = read(target.data.loops, "vertex_index", 1, np.int32), values(target, "FLOAT_COLOR POINT")
    for kind in kinds:
        attribute = target.data.attributes[" ".join(kind)]
        assert (attribute.data_type, attribute.domain) == kind
        assert np.allclose(values(target, attribute.name), wanted[corners] if "CORNER" in kind else wanted, atol=0.01)


@pytest.mark.parametrize("data_type", ["FLOAT_COLOR", "BYTE_COLOR"])
def test_grey_and_alpha_are_not_converted(data_type):
    example, target = add_example(), add_target()
    paint(example, "Grey", lambda at: np.tile([0.5, 0.5, 0.5, 0.25], (len(at), 1)), data_type)
    likewise.transfer_maps(example, target)
    assert np.allclose(colours(target, "Grey"), [0.5, 0.5, 0.5, 0.25], atol=0.004)


def test_colours_filled_face_by_face_stay_so():
    example, target = add_example(), add_target()
    paint(example, "Tiles", lambda _: pond(places(example, "FACE")).repeat(4), "BYTE_COLOR", "CORNER")
    likewise.transfer_maps(example, target)
    assert has_pond(target, "Tiles") and not np.ptp(values(target, "Tiles").reshape(-1, 3), axis=1).any()


def test_materials_arrive_as_regions_and_the_targets_own_slots_stay():
    example, target = add_example(), add_target()
    add_materials(example, "Grass", "Water", "Unused")
    write(example.data.polygons, "material_index", pond(places(example, "FACE")), np.int32)
    add_materials(target, "Sand", "Water")
    for _ in range(2):
        (result,) = likewise.transfer_maps(example, target)
    assert result.written == ["Pond", "Materials by Face"] and not result.notes
    assert target.data.materials.keys() == ["Sand", "Water", "Grass"]
    assert 0.7 < np.mean(material_names(target) == "Water") / POND_SHARE < 1.3
    assert "Sand" not in material_names(target)


def test_a_four_vertex_target_is_subdivided_once_with_outline_uvs_and_material():
    example, target = add_example(), add_floor("Plane", PLANE, (300, 0, 0), angle=0.5)
    add_uvs(target, (150, 70))
    add_materials(target, "Sand", "Stone")
    target.data.polygons[0].material_index = 1
    (result,) = likewise.transfer_maps(example, target)
    count = len(target.data.vertices)
    assert count > 2000 and has_pond(target) and "Subdivided" in result.notes[0]
    assert {len(face.vertices) for face in target.data.polygons} == {4}
    assert np.isclose(read(target.data.polygons, "area").sum(), 150 * 70)
    assert np.allclose(read(target.data.uv_layers[0].uv, "vector", 2) * (150, 70), places(target, "CORNER"), atol=1e-3)
    assert set(material_names(target)) == {"Stone"}
    assert not likewise.transfer_maps(example, target)[0].notes and len(target.data.vertices) == count


@pytest.mark.parametrize("outline", [L_LOT.exterior.coords[:-1], L_LOT - shapely.box(10, 10, 20, 20)])
def test_subdividing_keeps_a_notch_and_a_hole(outline):
    target = add_floor("L", outline, (300, 0, 0))
    likewise.transfer_maps(add_example(), target)
    faces = shapely.union_all([shapely.Polygon(places(target)[list(face.vertices)]) for face in target.data.polygons])
    assert faces.symmetric_difference(shapely.Polygon(outline)).area < 0.1
    assert has_pond(target) and not target.data.validate()


def test_subdivision_can_be_declined():
    target = add_floor("Plane", PLANE, (300, 0, 0))
    (result,) = likewise.transfer_maps(add_example(), target, subdivide=False)
    assert len(target.data.vertices) == 4 and "too coarse" in result.notes[0]


def test_shape_keys_survive_subdivision_and_shape_the_paint():
    target = add_floor("Plane", [(0, 0), (50, 0), (50, 80), (0, 80)], (300, 0, 0))
    target.shape_key_add(name="Basis")
    wide = target.shape_key_add(name="Wide")
    write(wide.data, "co", read(wide.data, "co", 3) * [2, 1, 1])
    wide.value = 1.0
    likewise.transfer_maps(add_example(Wear=wear, Pond=pond), target)
    shown = world_points(target)[:, :2] - (300, 0)
    assert np.allclose(shown, places(target) * [2, 1], atol=1e-3)
    assert np.mean(values(target, "Pond") == pond(shown)) > 0.99


def test_only_the_top_of_a_slab_is_painted():
    target = add_box("Slab", (300, 0, -0.3), (120, 70, 0.3))
    likewise.transfer_maps(add_example(Pond=pond, All=lambda at: np.ones(len(at))), target)
    on_top = world_points(target)[:, 2] > -0.1
    assert (~on_top).sum() == 4 and np.array_equal(values(target, "All"), on_top) and has_pond(target)


def test_walls_in_the_floors_mesh_are_not_painted():
    corners = [(x, y, 0) for x, y in PLANE] + [(0, 0, 3), (150, 0, 3)]
    target = add_mesh("Room", corners, [(0, 1, 2, 3), (0, 4, 5, 1)], (300, 0, 0))
    likewise.transfer_maps(add_example(Pond=pond, All=lambda at: np.ones(len(at))), target)
    assert np.array_equal(values(target, "All"), world_points(target)[:, 2] < 1)


def test_a_mirrored_example_gives_the_paint_of_both_halves():
    example, target = add_grid("Example", (50, 80), (25, 40)), add_target(polygon=STRIP)
    paint(example, "Pond", lambda at: disc(at, 28, 40, 10))
    paint(example, "Reeds", lambda at: disc(at, 28, 40, 10), "GROUP")
    example.modifiers.new("Mirror", "MIRROR")
    example.modifiers.new("Solidify", "SOLIDIFY")
    likewise.transfer_maps(example, target)
    x = places(target)[values(target, "Pond") > 0.5, 0]
    assert 0.4 < np.mean(x < 90) < 0.6 and len(example.modifiers) == 2
    assert np.array_equal(values(target, "Reeds"), values(target, "Pond"))


def test_a_target_that_modifiers_would_multiply_is_not_subdivided():
    target = add_floor("Plane", PLANE, (300, 0, 0))
    modifier = target.modifiers.new("Subdivision", "SUBSURF")
    modifier.subdivision_type, modifier.render_levels = "SIMPLE", 6
    (result,) = likewise.transfer_maps(add_example(), target)
    assert len(target.data.vertices) == 4 and "bake to images" in result.notes[0]


def test_scale_units_and_distance_from_the_origin_change_nothing():
    example, plain, far = add_example(Wear=wear), add_target(), add_target("Far", at=(5000, 5000, 0))
    far.data.transform(np.diag([0.5, 0.25, 1, 1]).tolist())
    far.scale = (2, 4, 1)
    likewise.transfer_maps(example, plain)
    bpy.context.scene.unit_settings.scale_length = 0.01
    likewise.transfer_maps(example, far)
    assert np.allclose(values(far, "Wear"), values(plain, "Wear"), atol=0.02)


def test_ticks_choose_the_maps_and_do_not_move_the_others():
    example, first, second = add_example(Pond=pond, Wood=wood), add_target(), add_target("Second", at=(600, 0, 0))
    likewise.transfer_maps(example, first)
    select(example, [second])
    bpy.ops.likewise.tick_map(name="Pond")
    bpy.ops.likewise.transfer_maps()
    assert names(second) == ["Wood"] and np.mean(values(first, "Wood") == values(second, "Wood")) > 0.998
    assert likewise.transfer_maps(example, second, maps=["Pond"])[0].written == ["Pond"]


def test_soft_mode_blurs():
    example, target = add_example(Wear=wear), add_target()
    select(example, [target])
    bpy.ops.likewise.transfer_maps(mode="SOFT")
    assert 0.01 < values(target, "Wear").min() < 0.3 and 0.7 < values(target, "Wear").max() < 0.99


def pixels(image):
    return np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)


def test_an_image_is_read_through_the_uvs_as_a_shader_would():
    example, target = add_floor("Example", PARK.exterior.coords[:-1]), add_target()
    add_uvs(example, (100, 80))
    image = bpy.data.images.new("Mask", 100, 80)
    at = np.indices((80, 100))[::-1].reshape(2, -1).T + 0.5
    image.pixels = np.column_stack([pond(at), np.full((8000, 3), (188 / 255, 0, 1))]).ravel().tolist()
    select(example, [target])
    bpy.ops.likewise.add_image_map()
    example.likewise_maps.images[0].image = image
    bpy.ops.likewise.transfer_maps()
    assert has_pond(target, "Mask") and set(values(target, "Mask")) == {0, 1}
    assert np.allclose(colours(target, "Mask")[:, 1], 0.5, atol=0.005)


def test_baking_adds_no_vertex_and_survives_saving(tmp_path):
    example, target = add_example(Pond=pond, Wear=wear), add_floor("Plane", PARK.exterior.coords[:-1], (300, 0, 0))
    paint(example, "Height", lambda at: 5 * wear(at), "FLOAT")
    (result,) = likewise.transfer_maps(example, target, output="IMAGE", resolution=100)
    assert len(target.data.vertices) == 4 and not names(target) and list(result.images) == ["Pond", "Wear", "Height"]
    assert np.allclose(read(target.data.uv_layers["Likewise"].uv, "vector", 2) * (100, 80), places(target, "CORNER"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
    at = np.indices((80, 100))[::-1].reshape(2, -1).T + 0.5
    assert np.mean(pixels(bpy.data.images["Plane Pond"])[..., 0].ravel() == pond(at)) > 0.99
    assert np.allclose(pixels(bpy.data.images["Plane Height"])[..., 0].ravel(), 5 * wear(at), atol=0.01)
    assert not likewise.transfer_maps(*map(bpy.data.objects.get, ("Example", "Plane")), output="IMAGE")[0].notes[1:]
    assert len(bpy.data.images) == 3


def test_a_baked_image_keeps_its_name_and_retouching_is_kept():
    example, target = add_example(), add_floor("Plane", PLANE, (300, 0, 0))
    image = likewise.transfer_maps(example, target, output="IMAGE", resolution=32)[0].images["Pond"]
    image.pixels[1] = 0.4
    (result,) = likewise.transfer_maps(example, target, output="IMAGE", resolution=32)
    assert result.images["Pond"].name == "Plane Pond" and result.images["Pond"].pixels[1] == 0
    assert np.isclose(bpy.data.images["Plane Pond.kept"].pixels[1], 0.4) and "kept" in result.notes[0]


def test_a_floor_of_several_objects_is_read_and_painted_as_one():
    def halves(name, y):
        pair = [add_grid(f"{name} {i}", (50, 80), (25, 40), at=(50 * i, y, 0)) for i in range(2)]
        select(pair[0], pair)
        bpy.ops.likewise.join_floors()
        return pair

    (west, east), targets = halves("Example", 0), halves("Target", 200)
    paint(west, "Wood", wood)
    paint(east, "Pond", lambda at: pond(at + np.array([50, 0])))
    (result,) = likewise.transfer_maps(west, targets[0])
    assert result.written == ["Wood", "Pond"]
    assert np.array_equal(values(targets[0], "Wood"), values(west, "Wood")) and not values(targets[0], "Pond").any()
    assert np.array_equal(values(targets[1], "Pond"), values(east, "Pond"))

"""The material, the UVs and the scatter that show a target's paint."""

import json

import bpy
import numpy as np
import pytest
from helpers.inspection import census
from helpers.paint import pond, wood
from helpers.painted_floors import PLANE, add_example, add_materials, add_uvs, paint, places, values
from helpers.scatter import add_hair, add_scatter, density_input, scattered

import likewise
from likewise.addon.blender.arrays import read, write
from likewise.addon.maps.run import MapsRun
from likewise.addon.scene.reader import SceneReader
from tools.fixtures.scenes import add_curve, add_floor, add_grid, add_object, select


def add_lawn():
    example = add_example()
    paint(example, "Grass", lambda at: 1 - pond(at), "GROUP")
    add_materials(example, "Lawn")
    add_uvs(example, 4)
    return example


def add_lot(**placing):
    return add_floor("Lot", PLANE, (300, 0, 0), **placing)


def uvs(obj, name="UVMap"):
    return read(obj.data.uv_layers[name].uv, "vector", 2)


def state(obj):
    modifiers = [(each.name, each.type) for each in obj.modifiers]
    return census(), len(bpy.data.particles), modifiers, obj.data.materials.keys(), obj.data.uv_layers.keys()


def test_a_bare_lot_gets_the_material_and_uvs_of_the_same_density_along_its_sides():
    example, lot = add_lawn(), add_lot(angle=0.5)
    lot.scale = (2, 1, 1)
    select(example, [lot])
    bpy.ops.likewise.transfer_maps()
    assert lot.data.materials.keys() == ["Lawn"]
    assert np.ptp(uvs(lot) - places(lot, "CORNER") * (2, 1) / 4, axis=0).max() < 0.01


def test_uv_islands_do_not_change_the_density():
    example, lot = add_lawn(), add_lot()
    write(example.data.uv_layers[0].uv, "vector", uvs(example) + 7 * wood(places(example, "FACE")).repeat(4)[:, None])
    likewise.transfer_maps(example, lot)
    assert np.allclose(np.ptp(uvs(lot), axis=0), np.divide((150, 70), 4), atol=0.01)


def test_a_ground_with_a_material_and_no_paint_is_an_example():
    example, lot = add_grid("Example", (100, 80), (1, 1)), add_lot()
    add_materials(example, "Lawn")
    (result,) = likewise.transfer_maps(example, lot)
    assert lot.data.materials.keys() == ["Lawn"] and len(lot.data.vertices) == 4 and not result.written


def test_the_look_can_be_declined():
    example, lot = add_lawn(), add_lot()
    add_scatter(example)
    likewise.transfer_maps(example, lot, look=False)
    assert "Grass" in lot.vertex_groups and not (lot.data.materials or lot.data.uv_layers or lot.modifiers)


def test_what_a_lot_has_of_its_own_is_kept():
    example, lot = add_lawn(), add_lot()
    add_scatter(example)
    add_materials(lot, "Sand")
    add_uvs(lot, 10)
    add_hair(lot, "")
    (result,) = likewise.transfer_maps(example, lot)
    assert state(lot)[2:] == ([("Hair", "PARTICLE_SYSTEM")], ["Sand"], ["UVMap"]) and "own scatter" in result.notes[-1]
    assert np.allclose(uvs(lot), places(lot, "CORNER") / 10, atol=1e-3)


@pytest.mark.parametrize("scale", [(1, 1, 1), (0.2, 0.5, 1)])
def test_scatter_grows_on_the_carried_map_at_the_same_density_and_size(scale):
    example, lot = add_lawn(), add_floor("Lot", np.divide(PLANE, scale[:2]), (300, 0, 0))
    lot.scale = scale
    add_scatter(example)
    likewise.transfer_maps(example, lot)
    tufts, vertices = scattered(lot), places(lot) * scale[:2] + (300, 0)
    assert 0.9 < len(tufts) / len(scattered(example)) / (150 * 70 / 8000) < 1.1
    assert np.allclose(np.linalg.norm(tufts[:, :3, :3], axis=1), 1, atol=1e-4)
    assert np.hypot(*(tufts[:, :2, 3] - vertices[values(lot, "Grass") == 0].mean(0)).T).min() > 10
    before = state(lot)
    assert not likewise.transfer_maps(example, lot)[0].notes and state(lot) == before


@pytest.mark.parametrize("size", [(0.3, 0.3, 0.1), (0.6, 0.6, 0.8), (3, 3, 6)])
def test_scatter_that_is_part_of_the_mesh_is_no_floor_wall_item_or_relief(size):
    example, lot = add_lawn(), add_lot()
    add_scatter(example, realised=True, size=size)
    setattr(*density_input(example), 0.02)
    for _ in range(2):
        (result,) = likewise.transfer(example, lot)
        assert result.written == ["Pond", "Grass"] and not result.placed and lot.modifiers.keys() == ["Scatter"]
    (room,) = SceneReader(bpy.context).rooms(lot)
    assert room.floor.surface.is_level and np.isclose(room.floor.polygon.area, 150 * 70)


def test_hair_keeps_its_density_its_group_and_its_material():
    example, lot = add_lawn(), add_lot()
    add_materials(example, "Unused", "Blade")
    add_hair(example, "Grass").settings.material = 3
    likewise.transfer_maps(example, lot)
    (system,) = lot.particle_systems
    assert system.vertex_group_density == "Grass" and system.settings.type == "HAIR"
    assert 1250 < system.settings.count < 1380 and example.particle_systems[0].settings.count == 1000
    assert lot.data.materials.keys() == ["Lawn", "Blade"] and system.settings.material == 2


def test_hair_that_nodes_grow_in_an_object_of_its_own_grows_on_the_lot():
    example, lot = add_grid("Example", (100, 80), (1, 1)), add_lot()
    hair = add_object("Hair", bpy.data.hair_curves.new("Hair"))
    hair.data.surface, hair.parent = example, example
    tree = add_scatter(hair).node_group
    ground, points = tree.nodes.new("GeometryNodeObjectInfo"), tree.nodes["Distribute Points on Faces"]
    ground.inputs["Object"].default_value, ground.transform_space = example, "RELATIVE"
    tree.links.remove(points.inputs["Density"].links[0])
    points.inputs["Density"].default_value = 0.1
    tree.links.new(ground.outputs["Geometry"], points.inputs["Mesh"])
    blade = tree.nodes.new("GeometryNodeCurvePrimitiveLine")
    tree.links.new(blade.outputs[0], tree.nodes["Instance on Points"].inputs["Instance"])
    for _ in range(2):
        likewise.transfer(example, lot)
    (copy,) = lot.children
    x = scattered(copy)[:, 0, 3]
    assert copy.data.surface == lot and 300 < x.min() < 302 and 448 < x.max() < 450
    assert scattered(hair)[:, 0, 3].max() < 100


def test_scatter_stays_behind_without_its_map():
    example, lot = add_lawn(), add_lot()
    add_hair(example, "Grass")
    (result,) = likewise.transfer_maps(example, lot, maps=["Pond"])
    assert not lot.modifiers and "it reads 'Grass'" in result.notes[-1]


def test_a_terrain_gets_only_the_scatter_that_a_map_keeps_to_its_lots():
    example, terrain = add_lawn(), add_grid("Terrain", (400, 120), (100, 30), at=(200, -20, 0))
    add_scatter(example)
    add_hair(example, "")
    (result,) = likewise.transfer_maps(example, add_curve("Lot", PLANE, (300, 0, 0)))
    x = scattered(terrain)[:, 0, 3]
    assert terrain.modifiers.keys() == ["Scatter"] and x.min() > 295 and x.max() < 455 and "Hair" in result.notes[-1]


def test_a_rerun_follows_the_example_and_piles_nothing_up(tmp_path):
    example, lot = add_lawn(), add_lot()
    add_scatter(example), add_hair(example, "Grass")
    likewise.transfer_maps(example, lot)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "lots.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "lots.blend"))
    example, lot = bpy.data.objects["Example"], bpy.data.objects["Lot"]
    example.data.materials[0] = bpy.data.materials.new("Moss")
    setattr(*density_input(example), 0.25)
    example.particle_systems[0].settings.hair_length = 0.5
    write(example.data.uv_layers[0].uv, "vector", uvs(example) * 2)
    before = state(lot)
    assert not likewise.transfer_maps(example, lot)[0].notes
    assert state(lot) == (*before[:3], ["Moss"], ["UVMap"]) and np.isclose(np.ptp(uvs(lot)[:, 0]), 75, atol=0.01)
    assert getattr(*density_input(lot)) == 0.25 and np.isclose(lot.particle_systems[0].settings.hair_length, 0.5)
    example.modifiers.remove(example.modifiers["Hair"])
    likewise.transfer_maps(example, lot)
    assert lot.modifiers.keys() == ["Scatter"] and not lot.particle_systems


def test_an_example_without_scatter_leaves_that_of_another():
    example, lot, other = add_lawn(), add_lot(), add_grid("Other", (100, 80), (10, 8), at=(0, 200, 0))
    add_scatter(example), paint(other, "Wood", wood)
    for each in (example, other):
        likewise.transfer_maps(each, lot)
    assert lot.modifiers.keys() == ["Scatter"] and lot.data.materials.keys() == ["Lawn"]


def test_a_scaled_target_passes_its_scatter_on_at_the_same_size():
    example, lot, next_lot = add_lawn(), add_lot(), add_floor("Next", PLANE, (700, 0, 0))
    add_scatter(example)
    lot.scale = (2, 1, 1)
    likewise.transfer_maps(example, lot), likewise.transfer_maps(lot, next_lot)
    assert np.allclose(np.linalg.norm(scattered(next_lot)[:, :3, :3], axis=1), 1, atol=1e-4)


def test_the_artists_later_changes_are_kept():
    example, lot = add_lawn(), add_lot()
    add_scatter(example), add_hair(example, "Grass")
    likewise.transfer_maps(example, lot)
    lot.data.materials[0] = bpy.data.materials.new("Sand")
    lot.data.uv_layers[0].uv[5].vector.x += 0.1
    setattr(*density_input(lot), 0.25)
    lot.modifiers.remove(lot.modifiers["Hair"])
    before, own = state(lot), uvs(lot)
    (result,) = likewise.transfer_maps(example, lot)
    assert state(lot) == before and np.array_equal(uvs(lot), own) and getattr(*density_input(lot)) == 0.25
    assert "'Hair' stays off" in result.notes[0]


def test_a_setting_that_the_artist_left_alone_still_follows_the_example():
    example, lot = add_lawn(), add_lot()
    theirs = add_hair(example, "Grass").settings
    likewise.transfer_maps(example, lot)
    lot.particle_systems[0].settings.count, theirs.hair_length = 7, 0.5
    for _ in range(2):
        likewise.transfer_maps(example, lot)
    assert lot.particle_systems[0].settings.count == 7 and lot.particle_systems[0].settings.hair_length == 0.5


@pytest.mark.parametrize("is_rerun", [False, True])
def test_a_later_failure_takes_the_look_back(monkeypatch, is_rerun):
    example, lot = add_lawn(), add_lot()
    add_scatter(example), add_hair(example, "Grass")
    lot.scale = (2, 1, 1)
    if is_rerun:
        likewise.transfer_maps(example, lot)
        setattr(*density_input(example), 0.25)
        example.particle_systems[0].settings.hair_length = 0.5
    before, commit = state(lot), MapsRun.commit

    def failing(run, journal):
        commit(run, journal)
        assert getattr(*density_input(lot)) == getattr(*density_input(example))
        raise MemoryError

    monkeypatch.setattr(MapsRun, "commit", failing)
    with pytest.raises(MemoryError):
        likewise.transfer_maps(example, lot)
    assert state(lot) == before
    if is_rerun:
        assert getattr(*density_input(lot)) == 0.125 and lot.particle_systems[0].settings.hair_length == 4
        assert lot.particle_systems[0].vertex_group_density == "Grass"


@pytest.mark.parametrize("has_uvs", [False, True])
def test_gltf_has_the_material_the_uvs_and_the_colours_that_it_shows(tmp_path, has_uvs):
    example, lot = add_lawn(), add_lot()
    paint(example, "Tint", lambda at: 0.5 + wood(at) / 2)
    example.data.color_attributes.default_color_name = "Tint"
    material = example.active_material
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    tree = material.node_tree
    image, colours, mix = map(tree.nodes.new, ("ShaderNodeTexImage", "ShaderNodeVertexColor", "ShaderNodeMix"))
    image.image, mix.data_type, mix.blend_type = bpy.data.images.new("Turf", 4, 4), "RGBA", "MULTIPLY"
    mix.inputs[0].default_value = 1
    tree.links.new(image.outputs[0], mix.inputs[6]), tree.links.new(colours.outputs[0], mix.inputs[7])
    tree.links.new(mix.outputs[2], tree.nodes["Principled BSDF"].inputs["Base Color"])
    if has_uvs:
        add_uvs(lot, (150, 70))
    likewise.transfer_maps(example, lot)
    select(lot, [])
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "lot.gltf"), export_format="GLTF_SEPARATE", use_selection=True)
    gltf, buffer = json.loads((tmp_path / "lot.gltf").read_text()), (tmp_path / "lot.bin").read_bytes()
    (primitive,) = gltf["meshes"][0]["primitives"]

    def exported(name):
        accessor = gltf["accessors"][primitive["attributes"][name]]
        width, start = int(accessor["type"][-1]), gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        dtype, one = {5126: ("<f4", 1), 5123: ("<u2", 65535)}[accessor["componentType"]]
        return np.frombuffer(buffer, dtype, accessor["count"] * width, start).reshape(-1, width) / one

    shown = gltf["materials"][primitive["material"]]
    layer = shown["pbrMetallicRoughness"]["baseColorTexture"].get("texCoord", 0)
    assert shown["name"] == "Lawn" and np.isclose(np.ptp(exported(f"TEXCOORD_{layer}")[:, 0]), 150 / 4, atol=0.01)
    assert set(exported("COLOR_0")[:, 0].round(2)) == {0.5, 1}

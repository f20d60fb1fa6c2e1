import bpy
import numpy as np
import pytest
from helpers.inspection import census
from helpers.materials import BLUE, GREEN, RED, Nodes, add_cube, painted, striped_image

from likewise.addon.library.folders import user_data
from likewise.addon.library.materials import material_formula
from likewise.addon.library.textures import Textures
from likewise.addon.style.scope import pool_of, reader_for_style
from likewise.core.appearance.colours import from_srgb
from likewise.core.appearance.shading import SHADING_LENGTH
from likewise.core.library.appearances import stored_picture, swatches_of
from likewise.core.steps import finish
from tools.fixtures.scenes import add_box, add_object, select


def asset_of(obj):
    return finish(pool_of(reader_for_style(bpy.context), obj, user_data().model())).assets[0]


def swatches(obj):
    return swatches_of(asset_of(obj))


def mean_colour(obj):
    found = swatches(obj)
    return found[:, 5] @ found[:, :3]


def add_plane():
    bpy.ops.mesh.primitive_plane_add()
    return bpy.context.active_object


def test_a_principled_material_gives_colour_metal_and_roughness():
    found = swatches(painted(add_cube(), RED, Metallic=1, Roughness=0.2))
    np.testing.assert_allclose(found, [(*RED, 1, 0.2, 1)], atol=0.002)


def ramp(nodes, factor):
    output = nodes.add("ValToRGB", factor)
    for element, colour, place in zip(output.node.color_ramp.elements, (RED, BLUE), (0.4, 0.6), strict=True):
        element.color, element.position = (*colour, 1), place
    return output


def curved(nodes):
    output = nodes.add("RGBCurve", 1, GREEN)
    output.node.mapping.curves[3].points.new(0.4, 0.7)
    output.node.mapping.update()
    return output


def grouped(nodes):
    group = bpy.data.node_groups.new("Tint", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Colour", in_out=side, socket_type="NodeSocketColor")
    inner, start, end = Nodes(group), group.nodes.new("NodeGroupInput"), group.nodes.new("NodeGroupOutput")
    inner.set(end.inputs[0], inner.add("Invert", 1, start.outputs[0]))
    once = nodes.add("Group", RED, node_tree=group)
    return nodes.add("Group", nodes.add("Gamma", once, 2), node_tree=group)


def rerouted(nodes):
    reroute = nodes.tree.nodes.new("NodeReroute")
    nodes.set(reroute.inputs[0], nodes.add("Invert", 1, nodes.add("Gamma", GREEN, 1), mute=True))
    return reroute.outputs[0]


def mapped(nodes):
    place = nodes.add("Mapping", nodes.add("UVMap"), (0.5, 0, 0), None, (0.5, 1, 1))
    return nodes.add("TexImage", place, image=striped_image(RED, BLUE))


BLEND_MODES = "MIX", "MULTIPLY", "SCREEN", "OVERLAY", "SOFT_LIGHT", "DARKEN", "ADD", "HUE", "COLOR", "VALUE"
TREES = {
    **{
        m: lambda n, m=m: n.add("Mix", 0.6, GREEN, (0.3, 0.2, 0.4), data_type="RGBA", blend_type=m) for m in BLEND_MODES
    },
    "hue": lambda n: n.add("HueSaturation", 0.8, 0.7, 1.2, 1, RED),
    "contrast": lambda n: n.add("BrightContrast", GREEN, 0.1, 0.3),
    "channels": lambda n: n.add("CombineColor", 0.1, n.add("SeparateColor", RED), n.add("RGBToBW", GREEN)),
    "math": lambda n: n.add("MapRange", n.add("Math", 0.5, 2, operation="POWER"), 0, 0.5, 0.2, 0.4),
    "noise": lambda n: ramp(n, n.add("TexNoise", None, 30)),
    "checker": lambda n: n.add("TexChecker", None, RED, GREEN, 8),
    "image": lambda n: n.add("TexImage", image=striped_image(RED, BLUE)),
    "curves": curved,
    "groups": grouped,
    "muted and rerouted": rerouted,
    "mapping": mapped,
}


@pytest.mark.parametrize("tree", TREES)
def test_a_node_tree_has_the_colour_that_cycles_bakes(tree):
    nodes = Nodes()
    plane = nodes.on(add_plane(), TREES[tree](nodes))
    found, baked = mean_colour(plane), bpy.data.images.new("Baked", 32, 32, float_buffer=True)
    nodes.set(nodes.output.inputs[0], nodes.add("Emission", nodes.bsdf.inputs["Base Color"].links[0].from_socket))
    nodes.tree.nodes.active = nodes.add("TexImage", image=baked).node
    bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 1
    bpy.ops.object.bake(type="EMIT")
    expected = np.reshape(baked.pixels[:], (-1, 4)).mean(0)[:3]
    np.testing.assert_allclose(found, expected, atol=0.06 if tree == "noise" else 0.015)


@pytest.mark.parametrize("storage", ["file", "packed", "relative"])
def test_an_image_counts_where_the_uv_map_lies_and_is_left_unloaded(tmp_path, storage):
    nodes, image = Nodes(), striped_image(RED, BLUE, path=tmp_path / "Streifen ä.png")
    if storage == "packed":
        image.pack()
        (tmp_path / "Streifen ä.png").unlink()
    plane = nodes.on(add_plane(), nodes.add("TexImage", image=image))
    for corner in plane.data.uv_layers[0].data:
        corner.uv.x = 0.1 + 0.3 * corner.uv.x
    if storage == "relative":
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
        image.filepath = "//Streifen ä.png"
    image.buffers_free()
    before = census()
    np.testing.assert_allclose(swatches(plane)[:, :3], from_srgb(np.array([RED])), atol=0.01)
    assert census() == before and bpy.data.images[:] == [image] and not image.has_data


def test_painting_on_an_image_changes_the_palette(tmp_path):
    nodes, image = Nodes(), striped_image(RED, path=tmp_path / "red.png")
    plane = nodes.on(add_plane(), nodes.add("TexImage", image=image))
    assert mean_colour(plane).argmax() == 0
    image.pixels[:] = (*BLUE, 1) * 32**2
    assert mean_colour(plane).argmax() == 2 and image.is_dirty


@pytest.mark.parametrize("fault", ["gone", "damaged", "unset"])
def test_a_missing_texture_is_unknown_unless_the_material_tells_more(tmp_path, fault):
    nodes, path = Nodes(), tmp_path / "wood.png"
    texture = nodes.add("TexImage", image=None if fault == "unset" else striped_image(RED, path=path))
    path.write_text("no image") if fault == "damaged" else path.unlink(missing_ok=True)
    cube = nodes.on(add_cube(), texture, Roughness=texture, Alpha=texture.node.outputs["Alpha"])
    assert not len(swatches(cube)) and stored_picture(asset_of(cube))[112, 112, 3] == 255
    nodes.material.diffuse_color = (*GREEN, 1)
    np.testing.assert_allclose(swatches(cube), [(*GREEN, 0, 0.5, 1)], atol=0.002)
    nodes.on(cube, nodes.add("Mix", 1, BLUE, texture, data_type="RGBA", blend_type="MULTIPLY"))
    np.testing.assert_allclose(mean_colour(cube), BLUE, atol=0.002)


@pytest.mark.parametrize("domain", ["POINT", "CORNER"])
@pytest.mark.parametrize("node", [None, "VertexColor", "Attribute"])
def test_vertex_colours(domain, node):
    cube, nodes = add_cube(), Nodes()
    for each in cube.data.color_attributes.new("Scan", "BYTE_COLOR", domain).data:
        each.color = (*GREEN, 1)
    if node:
        nodes.on(cube, nodes.add(node, **({"attribute_name": "Scan"} if node == "Attribute" else {})))
    np.testing.assert_allclose(mean_colour(cube), GREEN, atol=0.01)


def test_an_old_style_mix_of_shaders_is_mostly_its_diffuse_part():
    nodes = Nodes()
    shaders = nodes.add("Fresnel"), nodes.add("BsdfDiffuse", RED), nodes.add("BsdfAnisotropic", RED)
    nodes.set(nodes.output.inputs[0], nodes.add("MixShader", *shaders))
    np.testing.assert_allclose(swatches(nodes.on(add_cube()))[0, :4], (*RED, 0.1), atol=0.01)


def test_an_added_shader_that_is_black_changes_nothing():
    nodes = Nodes()
    nodes.set(nodes.output.inputs[0], nodes.add("AddShader", nodes.bsdf.outputs[0], nodes.add("Emission", (0, 0, 0))))
    np.testing.assert_allclose(mean_colour(nodes.on(add_cube(), RED)), RED, atol=0.002)


def test_the_pixels_of_a_small_atlas_keep_their_own_colours(tmp_path):
    nodes, image = Nodes(), striped_image(*[(1, 0, 0), (0, 0, 1)] * 16, path=tmp_path / "atlas.png")
    cube = nodes.on(add_cube(), nodes.add("TexImage", image=image, interpolation="Closest"))
    cube.data.uv_layers[0].data.foreach_set("uv", [2.9 / 32] * 48)
    np.testing.assert_allclose(mean_colour(cube), (1, 0, 0), atol=0.002)


def test_an_alpha_of_zero_is_taken_for_a_fault_of_an_import():
    np.testing.assert_allclose(mean_colour(painted(add_cube(), RED, Alpha=0)), RED, atol=0.002)


def test_no_material_and_an_untouched_one_have_no_colour():
    assert not len(swatches(add_box("Bare", (5, 0, 0), (1, 1, 1)))) and not len(swatches(painted(add_cube(), None)))


def test_what_cannot_be_seen_does_not_count_but_glass_is_seen_through():
    shell, core = painted(add_cube(), BLUE), painted(add_cube(), RED)
    core.scale = (0.9, 0.9, 0.9)
    select(shell, [core])
    bpy.ops.object.join()
    np.testing.assert_allclose(mean_colour(shell), BLUE, atol=0.002)
    assert stored_picture(asset_of(shell))[112, 112, :3].argmax() == 2
    shell.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Transmission Weight"].default_value = 1
    assert stored_picture(asset_of(shell))[112, 112, :3].argmax() == 0


def test_linked_duplicates_share_an_appearance_unless_a_slot_is_their_own():
    cube = painted(add_cube(), RED)
    copy = add_object("Copy", cube.data, (7, 3, 0), 1.0)
    assert asset_of(copy).appearance == asset_of(cube).appearance
    copy.material_slots[0].link = "OBJECT"
    copy.material_slots[0].material = painted(add_box("Other", (20, 0, 0), (1, 1, 1)), BLUE).active_material
    assert asset_of(copy).digest == asset_of(cube).digest and mean_colour(copy).argmax() == 2


@pytest.mark.parametrize("holder", ["instance", "curve", "edited", "excluded"])
def test_materials_are_read_through(holder):
    obj = painted(add_box("Box", (0, 0, 0), (1, 1, 1), into="Kit"), GREEN)
    if holder in ("instance", "excluded"):
        bpy.context.view_layer.layer_collection.children["Kit"].exclude = True
    if holder == "instance":
        obj = add_object("Instance", None, (4, 0, 0))
        obj.instance_type, obj.instance_collection = "COLLECTION", bpy.data.collections["Kit"]
    if holder == "curve":
        bpy.ops.curve.primitive_bezier_circle_add(location=(9, 0, 0))
        obj = painted(bpy.context.active_object, GREEN)
        obj.data.bevel_depth = 0.1
    if holder == "edited":
        select(obj)
        bpy.ops.object.mode_set(mode="EDIT")
    np.testing.assert_allclose(mean_colour(obj), GREEN, atol=0.002)


def test_endless_looping_and_broken_trees_still_give_a_picture():
    nodes, colour = Nodes(), RED
    for _ in range(300):
        colour = nodes.add("Mix", nodes.add("Math", 1, 0, operation="DIVIDE"), colour, BLUE, data_type="RGBA")
    loop = nodes.add("Math")
    nodes.set(loop.node.inputs[0], nodes.add("Math", loop))
    cube = nodes.on(add_cube(), colour, Roughness=loop, Metallic=nodes.add("Attribute", attribute_name="absent"))
    cube.data.materials.append(None)
    cube.data.polygons[0].material_index, cube.data.polygons[1].material_index = 1, 7
    assert stored_picture(asset_of(cube))[112, 112, 3] == 255


def test_every_output_of_every_shader_node_can_be_read():
    nodes, attributes = Nodes(), {"generated": np.ones((2, 4)), "position": np.ones((2, 4))}
    for kind in (name for name in dir(bpy.types) if name.startswith("ShaderNode")):
        try:
            node = nodes.tree.nodes.new(kind)
        except RuntimeError:  # a base class, or one for other trees
            continue
        for output in (each for each in node.outputs if each.enabled):
            nodes.set(nodes.output.inputs[0], output)
            shading = material_formula(nodes.material, Textures()).at(attributes)
            assert np.isfinite(shading).all() and shading.shape[1] == SHADING_LENGTH, kind
        nodes.tree.nodes.remove(node)

"""A copy takes what its item has changed, and keeps what the artist has changed on it."""

import bpy
import numpy as np
import pytest
from helpers.editing import delete, reopen
from helpers.inspection import census, copies_of, displaced, places

import likewise
from likewise.addon.blender.links import node_inputs
from likewise.addon.blender.traits import TraitReader, differences, fields_of
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_boxes, add_floor, add_object, add_tree, parent


def transfer(**options):
    objects = bpy.context.scene.objects
    example, target = (next(obj for obj in objects if obj.name.startswith(name)) for name in ("Example", "Target"))
    (result,) = likewise.transfer_layout(example, target, **options)
    return {item.name: copy for item, copy in result.placed}


@pytest.fixture
def desk():
    add_floor("Target", L_SHAPE, (20, 0))
    desk = add_bedroom()[1]["Desk"]
    desk.modifiers.new("Bevel", "BEVEL").width = 0.01
    desk.data.materials.append(bpy.data.materials.new("Oak"))
    desk.vertex_groups.new(name="Top")
    return desk


def nodes_with_an_input():
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree.interface.new_socket("Amount", socket_type="NodeSocketFloat")
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree


def add_nodes(obj):
    obj.modifiers.new("Nodes", "NODES").node_group = nodes_with_an_input()
    setattr(*list(node_inputs(obj.modifiers["Nodes"]).values())[-1], 0.25)


def add_texture(obj):
    modifier = obj.modifiers.new("Dents", "DISPLACE")
    modifier.strength, modifier.texture = 0, bpy.data.textures.new("Dents", "CLOUDS")


def add_own_material(obj):
    obj.material_slots[0].link = "OBJECT"
    obj.material_slots[0].material = bpy.data.materials.new("Teak")


def add_strip(obj):
    obj.keyframe_insert("color", frame=1)
    data = obj.animation_data
    data.nla_tracks.new().strips.new("Glow", 5, data.action)
    data.action = None


def add_hook(obj):
    obj.modifiers.new("Hook", "HOOK").vertex_indices_set([0, 3])


# How to make each change, and how to see it.
CHANGES = {
    "render visibility": (lambda obj: setattr(obj, "hide_render", True), lambda obj: obj.hide_render),
    "shadow": (lambda obj: setattr(obj, "visible_shadow", False), lambda obj: not obj.visible_shadow),
    "line art": (lambda obj: setattr(obj.lineart, "usage", "EXCLUDE"), lambda obj: obj.lineart.usage == "EXCLUDE"),
    "cycles": (lambda obj: setattr(obj.cycles, "motion_steps", 3), lambda obj: obj.cycles.motion_steps == 3),
    "lock": (lambda obj: obj.lock_location.__setitem__(2, True), lambda obj: obj.lock_location[2]),
    "property": (lambda obj: obj.__setitem__("sku", {"size": [1, 2]}), lambda obj: "size" in obj.get("sku", {})),
    "mesh": (lambda obj: setattr(obj, "data", obj.data.copy()), lambda obj: obj.data.name != "Desk"),
    "material": (add_own_material, lambda obj: obj.active_material.name.startswith("Teak")),
    "setting": (
        lambda obj: setattr(obj.modifiers["Bevel"], "vertex_group", "Top"),
        lambda obj: obj.modifiers["Bevel"].vertex_group == "Top",
    ),
    "removed modifier": (lambda obj: obj.modifiers.clear(), lambda obj: "Bevel" not in obj.modifiers),
    "texture": (add_texture, lambda obj: "Dents" in obj.modifiers and obj.modifiers["Dents"].texture),
    "nodes": (
        add_nodes,
        lambda obj: "Nodes" in obj.modifiers and getattr(*list(node_inputs(obj.modifiers["Nodes"]).values())[-1]),
    ),
    "hook": (add_hook, lambda obj: "Hook" in obj.modifiers and obj.modifiers["Hook"].vertex_indices[:] == (0, 3)),
    "constraint": (lambda obj: obj.constraints.new("LIMIT_SCALE"), lambda obj: len(obj.constraints) == 1),
    "driver": (lambda obj: obj.driver_add("pass_index"), lambda obj: obj.animation_data and obj.animation_data.drivers),
    "keys": (lambda obj: obj.keyframe_insert("color"), lambda obj: obj.animation_data and obj.animation_data.action),
    "strip": (add_strip, lambda obj: obj.animation_data and obj.animation_data.nla_tracks),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_an_item_reaches_the_same_copy_which_goes_when_the_item_does(desk, change):
    make, is_made = CHANGES[change]
    copy = transfer()["Desk"]
    make(desk)
    assert not is_made(copy)
    assert transfer()["Desk"] == copy and is_made(copy)
    name = copy.name
    delete(desk)
    transfer()
    assert name not in bpy.data.objects


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_a_copy_outlasts_changes_to_its_item_and_the_item_itself_until_reset(desk, change):
    make, is_made = CHANGES[change]
    copy = transfer()["Desk"]
    make(copy)
    desk.modifiers["Bevel"].width, desk.color = 0.02, (0, 1, 0, 1)
    desk.modifiers.new("Weld", "WELD")
    assert transfer()["Desk"] == copy and is_made(copy)
    assert "Weld" in copy.modifiers and ("Bevel" not in copy.modifiers or copy.modifiers["Bevel"].width > 0.015)
    likewise.revise_layout(bpy.data.objects["Target"], "RESET")
    assert not is_made(copy)
    make(copy)
    delete(desk)
    transfer()
    likewise.revise_layout(bpy.data.objects["Target"], "RESET")
    likewise.clear_layout(bpy.data.objects["Target"])
    assert copy.visible_get() and is_made(copy)


def test_where_both_have_changed_a_setting_the_artists_stays(desk):
    copy = transfer()["Desk"]
    copy.modifiers["Bevel"].segments, desk.modifiers["Bevel"].segments = 2, 3
    desk.modifiers["Bevel"].name = "Edges"
    transfer()
    assert [(modifier.name, modifier.segments) for modifier in copy.modifiers] == [("Edges", 2)]


def test_modifiers_arrive_in_the_items_order_around_the_artists_own(desk):
    copy = transfer()["Desk"]
    copy.modifiers.new("Mine", "WELD")
    for name in ("First", "Last"):
        desk.modifiers.new(name, "TRIANGULATE")
    desk.modifiers.move(1, 0)
    transfer()
    assert copy.modifiers.keys() == ["First", "Bevel", "Last", "Mine"]
    desk.modifiers.move(2, 0)
    transfer()
    assert copy.modifiers.keys() == ["Last", "First", "Bevel", "Mine"]


def test_every_kind_of_modifier_and_constraint_arrives_with_its_settings(desk):
    copy = transfer()["Desk"]
    for stack, base in ((desk.modifiers, bpy.types.Modifier), (desk.constraints, bpy.types.Constraint)):
        for kind in base.bl_rna.properties["type"].enum_items.keys():  # noqa: SIM118
            if "PENCIL" in kind or kind.startswith(("LINEART", "VOLUME_DIS", "MESH_TO", "SURFACE", "IK", "SPLINE_IK")):
                continue
            member = stack.new(kind, kind) if stack == desk.modifiers else stack.new(kind)
            for name in set(fields_of(member).names) - {"use_pin_to_last"}:
                if isinstance(getattr(member, name), bool) and not member.is_property_readonly(name):
                    setattr(member, name, not getattr(member, name))
            setattr(member, *(("show_viewport", False) if stack == desk.modifiers else ("enabled", False)))
    transfer()
    wanted = TraitReader().of_source(desk, (), is_root=True)
    assert len(copy.modifiers) > 50 and not differences(TraitReader().of(copy), wanted)


def test_a_new_link_points_at_the_copy_of_what_it_names(desk):
    copies = transfer()
    desk.modifiers.new("Cut", "BOOLEAN").object = bpy.data.objects["Bed"]
    assert transfer()["Desk"].modifiers["Cut"].object == copies["Bed"]
    desk.modifiers["Cut"].object = bpy.data.objects["Wardrobe"]
    assert transfer()["Desk"].modifiers["Cut"].object == copies["Wardrobe"]


def click(obj):
    """What a panel does before Blender 5: it leaves an empty custom property for each group of settings."""
    assert obj.cycles and obj.likewise_maps


@pytest.mark.parametrize("event", ["click", "rename", "full copy", "reopen"])
def test_what_is_no_edit_leaves_a_copy_following(desk, event, tmp_path):
    desk.modifiers.new("Smooth", "SUBSURF").show_viewport = False
    add_nodes(desk)
    copy = transfer()["Desk"]
    if event == "click":
        click(copy)
    elif event == "rename":
        desk.data.name, copy.name, desk.modifiers["Nodes"].node_group.name = "SM_Desk", "Desk, room 12", "Wear"
    elif event == "full copy":
        bpy.ops.scene.new(type="FULL_COPY")
    else:
        reopen(tmp_path)
    item, copy = sorted((obj for obj in bpy.context.scene.objects if obj.modifiers), key=lambda obj: obj.location.x)
    item.data, item.modifiers["Bevel"].segments = item.data.copy(), 4
    count = len(bpy.context.scene.objects)
    assert transfer()[item.name] == copy and (copy.data, copy.modifiers["Bevel"].segments) == (item.data, 4)
    delete(item)
    transfer()
    assert len(bpy.context.scene.objects) == count - 2


def test_a_copy_that_was_placed_by_hand_takes_its_items_changes_and_new_parts(desk):
    copy = transfer()["Desk"]
    copy.location = (23, 2, 0)
    desk.pass_index = 7
    lamp = parent(add_box("Lamp", (0.3, 1.5, 0.75), (0.2, 0.2, 0.4)), desk)
    transfer()
    assert (tuple(copy.location), copy.pass_index) == ((23, 2, 0), 7)
    assert [each.parent for each in copies_of(lamp)] == [copy]


def test_an_item_of_another_type_replaces_its_untouched_copy(desk):
    curve = bpy.data.curves.new("Sign", "FONT")
    curve.extrude = 0.05
    sign = add_object("Sign", curve, (3, 0.5, 0.05))
    transfer()
    before = len(bpy.context.scene.objects)
    bpy.context.view_layer.objects.active = sign
    sign.select_set(True)
    sign.data = curve.copy()
    bpy.ops.object.convert(target="MESH")
    assert transfer()["Sign"].data == sign.data and len(bpy.context.scene.objects) == before


def test_a_copy_with_edits_is_not_given_up_when_its_room_has_no_place_for_it(desk):
    copy = transfer()["Wardrobe"]
    copy.color = (1, 0, 0, 1)
    bpy.data.objects["Wardrobe"].scale.x = 2.6
    for vertex in bpy.data.objects["Target"].data.vertices:
        vertex.co *= 0.5
    assert transfer()["Wardrobe"] == copy
    before = places()
    transfer()
    assert not displaced(before)


def test_an_item_that_stays_for_a_while_finds_its_edited_copies_again(desk):
    copies = transfer()
    copies["Desk"].location = (23, 2, 0)
    delete(copies["Wardrobe"])
    for mark in ("STAY", "TRAVEL"):
        desk["likewise_mark"] = bpy.data.objects["Wardrobe"]["likewise_mark"] = mark
        again = transfer()
    assert copies_of(desk) == [again["Desk"]] and tuple(again["Desk"].location) == (23, 2, 0)
    assert "Wardrobe" not in again


@pytest.fixture
def park():
    outline = [(0, 0), (30, 0), (30, 20), (0, 20)]
    return add_floor("Example", outline), add_floor("Target", np.multiply(outline, 1.2), (50, 0))


def test_a_remodelled_clump_is_kept_and_the_others_follow(park):
    rocks = add_boxes("Rocks", [((1, 1.2, 0.5), (4, 4, 0)), ((0.8, 1.5, 0.7), (15, 5, 0)), ((2, 1, 1), (9, 11, 0))])
    mine, *others = (copy for _, copy in likewise.transfer_layout(*park)[0].placed)
    mine.data.vertices[0].co.z = -0.125
    rocks.data.materials.append(bpy.data.materials.new("Granite"))
    meshes = census()["meshes"]
    assert [copy for _, copy in likewise.transfer_layout(*park)[0].placed] == [mine, *others]
    assert mine.data.vertices[0].co.z == -0.125 and all(copy.active_material for copy in others)
    assert census()["meshes"] == meshes


def test_clumps_have_their_weights_and_keep_those_that_the_artist_painted(park):
    rocks = add_boxes("Rocks", [((1, 1.2, 0.5), (4, 4, 0)), ((0.8, 1.5, 0.7), (15, 5, 0)), ((2, 1, 1), (9, 11, 0))])
    moss = rocks.vertex_groups.new(name="Moss")
    moss.add(range(24), 0.25, "REPLACE")
    mine, *others = (copy for _, copy in likewise.transfer_layout(*park)[0].placed)
    assert mine.vertex_groups["Moss"].weight(0) == 0.25
    mine.vertex_groups["Moss"].add([0], 1, "REPLACE")
    moss.add(range(24), 0.5, "REPLACE")
    rocks.data.update()
    likewise.transfer_layout(*park)
    assert [copy.vertex_groups["Moss"].weight(0) for copy in (mine, *others)] == [1, 0.5, 0.5]


@pytest.mark.parametrize("edit", ["modifier", "points", "deleted"])
def test_an_instancer_keeps_what_the_artist_did_to_it(park, edit):
    tree = add_tree("Tree", (2, 2))
    trees = [add_object("Tree", tree.data, at) for at in np.random.default_rng(0).uniform(3, (27, 17), (14, 2))]
    host = transfer(instances=True)["Tree"]
    if edit == "modifier":
        host.modifiers.new("Mine", "WELD")
    elif edit == "points":
        host.data.vertices[0].co.z = 3
    else:
        delete(host)
    delete(trees[0], trees[1] if edit == "deleted" else tree)  # the first tree is the one that it instances
    hosts = set(transfer(instances=True).values())
    assert hosts == (set() if edit == "deleted" else {host})
    if edit == "modifier":
        assert "Mine" in host.modifiers and len(host.data.vertices) == 13
    elif edit == "points":
        assert host.data.vertices[0].co.z == 3


def test_a_run_that_fails_on_its_second_target_changes_nothing(desk, monkeypatch):
    from likewise.addon.layout.copies import CopyUpdate

    copy = transfer()["Desk"]
    desk.modifiers.clear()
    add_texture(desk)
    desk.color, desk["sku"], bpy.data.objects["Target"].location.y = (1, 0, 0, 1), 5, 10
    targets = [bpy.data.objects["Target"], add_floor("Second", at=(40, 0))]
    before = places(), census(), TraitReader().of(copy), bpy.context.scene["likewise_layouts"].to_dict()
    commits = iter([CopyUpdate.commit])
    monkeypatch.setattr(CopyUpdate, "commit", lambda *arguments: next(commits, _fail)(*arguments))
    with pytest.raises(MemoryError):
        likewise.transfer_layout(bpy.data.objects["Example"], targets)
    assert not displaced(before[0])
    assert (census(), TraitReader().of(copy), bpy.context.scene["likewise_layouts"].to_dict()) == before[1:]


def _fail(*_):
    raise MemoryError


def test_a_renamed_modifier_arrives_afresh_with_its_profile(desk):
    copy = transfer()["Desk"]
    bevel = desk.modifiers["Bevel"]
    bevel.name, bevel.profile_type = "Moulding", "CUSTOM"
    bevel.custom_profile.points.add(0.3, 0.4)
    transfer()
    assert [(each.name, len(each.custom_profile.points)) for each in copy.modifiers] == [("Moulding", 3)]

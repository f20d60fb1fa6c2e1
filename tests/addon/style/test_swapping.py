import shutil

import bpy
import numpy as np
import pytest
from helpers.inspection import base, bounds, census, size, world_points
from helpers.libraries import add_chair, add_table, save

import likewise
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_boxes, add_floor, add_object, parent, select

CHAIRS = [f"chair {kind}" for kind in ("blend", "glb", "gltf", "fbx", "obj", "stl", "ply")]


def swap(old, match, **options):
    return likewise.swap_asset(old, match, **options).placed[0]


def orphans():
    kinds = (bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.collections, bpy.data.cameras)
    return [block.name for blocks in kinds for block in blocks if not block.users]


@pytest.mark.parametrize("offset", [(0, 0, 0), (0, 0, -0.35), (5, 0, 0)])
@pytest.mark.parametrize("name", ["Table", "Lamp", "Shelf", "bollard"])
def test_the_base_is_kept_wherever_the_origin_is(match, offset, name):
    new = match(name)
    old = add_table("Old", (2, 1, 0.7), (1, 2, 3), np.pi / 2, offset)
    before = base(old)
    root = swap(old, new)
    np.testing.assert_allclose(base(root), before, atol=1e-3)
    np.testing.assert_allclose(size(root), np.array(new.asset.size)[[1, 0, 2]], atol=1e-3)
    assert root.name == name and "Old" not in bpy.data.objects and orphans() == ["Old"]
    assert len(bpy.data.scenes) == 1 and not root.asset_data


@pytest.mark.parametrize("name", CHAIRS)
def test_facing_is_kept_and_data_is_reused(match, name):
    new, fps = match(name), bpy.context.scene.render.fps
    first, second = add_box("First", (0, 0, 0), (1, 1, 1), np.pi / 2), add_box("Second", (5, 0, 0), (1, 1, 1))
    root = swap(first, new)
    points = world_points(root)
    assert points[points[:, 2] > 0.8, 0].max() < -0.2  # the back, once at +Y, has turned to -X
    other = swap(second, new)
    assert other.data == root.data and orphans() == ["First", "Second"] and len(bpy.data.materials) <= 1
    assert len(bpy.data.objects) == 2 and bpy.context.scene.render.fps == fps
    again = world_points(swap(root, match("chair blend")))
    assert again[again[:, 2] > 0.8, 0].max() < -0.2


@pytest.mark.parametrize("name", ["chair blend", "chair glb"])
def test_a_mesh_edited_here_is_neither_reused_nor_changed(match, name):
    edited = likewise.add_asset(match(name), (5, 0, 0))
    edited.data.vertices[0].co.z -= 1
    fresh = likewise.add_asset(match(name), (0, 0, 0))
    assert (size(fresh)[2], size(edited)[2]) == pytest.approx((0.9, 1.9), abs=1e-3)


def test_parent_collection_marks_and_references_pass_to_the_new_item(match):
    floor = add_floor("Floor")
    floor.scale = (3, 2, 1)
    old = parent(add_box("Old", (1, 1, 0), (1, 1, 1), 0.5, into="Furniture"), floor)
    old["likewise_mark"] = "STAY"
    spot = add_object("Spot", bpy.data.lights.new("Spot", "SPOT"), (4, 4, 3))
    spot.constraints.new("TRACK_TO").target = old
    bulb = parent(add_object("Bulb", bpy.data.lights.new("Bulb", "POINT"), (1, 1, 0.8)), old)
    root = swap(old, match("Table"))
    assert root.parent == floor and [each.name for each in root.users_collection] == ["Furniture"]
    assert (root["likewise_mark"], spot.constraints[0].target, bulb.parent) == ("STAY", root, root)
    assert root.matrix_world.to_euler().z == pytest.approx(0.5, abs=1e-4)
    np.testing.assert_allclose(root.matrix_world.to_scale(), 1, atol=1e-4)


def test_hidden_children_come_along_hidden(match):
    root = likewise.add_asset(match("Lamp"), (1, 1, 0))
    assert {child.name.split(".")[0]: child.hide_get() for child in root.children} == {"Shade": False, "Collider": True}


@pytest.mark.parametrize("parented", [False, True])
def test_what_stood_on_the_old_stands_on_the_new(match, parented):
    desk = add_table("Desk", (2, 1, 0.75))
    book, cup = add_box("Book", (0.8, 0.3, 0.75), (0.2, 0.2, 0.04)), add_box("Cup", (0.8, 0.3, 0.79), (0.08, 0.08, 0.1))
    stool, ceiling_lamp = (
        add_box("Stool", (0, 0, 0), (0.4, 0.4, 0.45)),
        add_box("Pendant", (0, 0, 1.8), (0.3, 0.3, 0.5)),
    )
    if parented:
        parent(book, desk)
        parent(cup, book)
    root = swap(desk, match("Table"))
    assert (base(book)[2], base(cup)[2]) == pytest.approx((0.5, 0.54), abs=1e-4)
    assert (bounds(book)[1, :2] <= bounds(root)[1, :2] + 1e-4).all()
    np.testing.assert_allclose(base(cup)[:2], base(book)[:2], atol=1e-4)
    assert (base(stool)[2], base(ceiling_lamp)[2]) == pytest.approx((0, 1.8)) and (book.parent == root) == parented


def test_the_parts_of_a_hierarchy_go_with_it(match):
    foot = add_box("Foot", (0, 0, 0), (0.3, 0.3, 0.03))
    parent(add_box("Stem", (0, 0, 0.03), (0.03, 0.03, 1)), foot)
    parent(add_box("Shade", (0, 0, 1.03), (0.4, 0.4, 0.3)), foot)
    swap(foot, match("Table"))
    assert [obj.name for obj in bpy.data.objects] == ["Table"]


def test_a_bed_of_loose_parts_is_ranked_and_swapped_whole(match):
    new, floor = match("Table"), add_floor("Floor")
    parts = [add_box("Leg", (3 + x, 2 + y, 0), (0.08, 0.08, 0.2)) for x in (-0.7, 0.7) for y in (-0.9, 0.9)]
    parts += [add_box("Frame", (3, 2, 0.2), (1.6, 2, 0.1)), add_box("Mattress", (3, 2, 0.3), (1.5, 1.9, 0.2))]
    chair = add_chair("Chair", (0.5, 0.5, 0))
    (bed,) = likewise.rank_by_style(chair)
    assert bed.asset.size == pytest.approx((1.6, 2, 0.5))
    root = swap(parts[0], new)
    assert set(bpy.data.objects) == {floor, chair, root}
    np.testing.assert_allclose(base(root), (3, 2, 0), atol=1e-4)
    np.testing.assert_allclose(size(swap(chair, chair)), (0.4, 0.5, 0.9), atol=1e-4)


def test_a_table_and_the_lamp_on_it_are_swapped_together(match):
    desk, lamp = add_table("Desk", (2, 1, 0.75)), add_box("Light", (0, 0, 0.75), (0.2, 0.2, 0.4))
    table, new_lamp = likewise.swap_asset([desk, lamp], match("Table")).placed
    assert (base(table)[2], base(new_lamp)[2]) == pytest.approx((0, 0.5), abs=1e-4)


def test_a_ceiling_lamp_stays_on_the_ceiling(match):
    add_floor("Ceiling", at=(0, 0, 2.6))
    root = swap(add_box("Pendant", (2, 2, 2.3), (0.3, 0.3, 0.3)), match("bollard"))
    assert bounds(root)[1, 2] == pytest.approx(2.6, abs=1e-4)


def test_real_size_follows_the_units_of_both_files(match):
    bench, table = match("bench"), match("Table")
    bpy.context.scene.unit_settings.scale_length = 0.001
    result = likewise.swap_asset(add_box("Old", (0, 0, 0), (1000, 500, 500)), bench)
    np.testing.assert_allclose(size(result.placed[0]), (1500, 400, 450), rtol=1e-3)
    assert "millimetres" in result.notes[0]
    root = swap(result.placed[0], table)
    np.testing.assert_allclose(size(root), (1000, 600, 500), rtol=1e-3)
    assert size(swap(root, match("Lamp"), keep_height=True))[2] == pytest.approx(500, rel=1e-3)


@pytest.mark.parametrize("method", ["LINK", "APPEND", "PACK" if bpy.app.version >= (5,) else "APPEND_REUSE"])
@pytest.mark.parametrize("name", ["Table", "Shelf"])
def test_the_library_decides_between_link_append_and_pack(match, asset_library, method, name, tmp_path):
    asset_library.import_method = method
    roots = [likewise.add_asset(match(name), (x, 0, 0)) for x in (0, 3)]
    first, second = (root.data or root.instance_collection for root in roots)
    assert (first == second) == (method != "APPEND") and bool(first.library) == (method in ("LINK", "PACK"))
    assert getattr(first, "is_linked_packed", False) == (method == "PACK") and orphans() == []
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    np.testing.assert_allclose(base(bpy.data.objects[f"{name}.001", None]), (3, 0, 0), atol=1e-3)


def test_three_different_lamps_are_three_entries(library, tmp_path):
    add_boxes("Lamp", [((0.3, 0.3, 0.1), (0, 0, 0)), ((0.1, 0.1, 0.6), (0, 0, 0.1))]).asset_mark()
    save(tmp_path / "second" / "lamps.blend")
    add_boxes("Lamp", [((0.1, 0.1, 0.2), (0, 0, 0)), ((0.3, 0.3, 0.2), (0, 0, 0.2))], (9, 0, 0))
    everywhere = [bpy.context.scene, library, tmp_path / "second"]
    matches = likewise.rank_by_style(add_chair("Chair"), everywhere, name="lamp")
    lamps = [each for each in matches if each.name == "Lamp"]
    heights = [size(swap(add_box("Old", (x, 5, 0), (0.2, 0.2, 0.2)), lamp))[2] for x, lamp in enumerate(lamps)]
    assert sorted(heights) == pytest.approx([0.4, 0.7, 1.5], abs=1e-3)
    assert heights == pytest.approx([lamp.asset.size[2] for lamp in lamps], abs=1e-3)


def test_a_swap_reaches_every_copy_and_outlasts_a_rerun(match):
    new = match("Table")
    example, items = add_bedroom()
    targets = [add_floor(f"Room {number}", L_SHAPE, (10 * number, 0, 0)) for number in (1, 2)]
    copy = dict(likewise.transfer_layout(example, targets)[0].placed)[items["Desk"]]
    placed = likewise.swap_asset(copy, new, all_copies=True).placed
    assert len(placed) == 2 and placed[0].data == placed[1].data
    before = census()
    likewise.transfer_layout(example, targets)
    assert census() == before and items["Desk"].data.users == 1


def test_transfer_and_swap_are_one_undo_step_each(library):
    example, items = add_bedroom()
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder, settings.words = "FOLDER", str(library), "chair glb"
    select(example, [add_floor("Room", L_SHAPE, (10, 0, 0))])
    bpy.ops.ed.undo_push()
    states = [census()]
    bpy.ops.likewise.transfer_layout("EXEC_DEFAULT", True)
    states.append(census())
    select(items["Desk"])
    bpy.ops.likewise.rank_by_style("EXEC_DEFAULT", True)
    bpy.ops.likewise.swap_asset("EXEC_DEFAULT", True, all_copies=True)
    states.append(census())
    assert orphans() == ["Desk"] and "chair glb" in bpy.context.active_object.name
    for step, state in ((bpy.ops.ed.undo, 1), (bpy.ops.ed.undo, 0), (bpy.ops.ed.redo, 1), (bpy.ops.ed.redo, 2)):
        step()
        assert census() == states[state]


def test_a_failed_swap_changes_nothing(library, tmp_path):
    copy = shutil.copytree(library, tmp_path / "copy")
    old = add_chair("Old")
    matches = {each.name: each for each in likewise.rank_by_style(old, copy, fold=False, limit=30)}
    (copy / "kit.blend").write_bytes(b"broken")
    (copy / "chairs" / "chair glb.glb").write_bytes(b"broken")
    (copy / "bench.stl").unlink()
    before = census()
    for name in ("Table", "chair glb", "bench"):
        with pytest.raises(likewise.LikewiseError, match=r"could not be read|is gone"):
            likewise.swap_asset(old, matches[name])
    assert census() == before and len(bpy.data.scenes) == 1 and not bpy.data.libraries


def test_importing_leaves_the_artists_view_layer_and_selection_alone(match):
    new, window = match("chair fbx"), bpy.context.window
    window.view_layer = bpy.context.scene.view_layers.new("Second")
    old, other = add_box("Old", (0, 0, 0), (1, 1, 1)), add_box("Other", (5, 0, 0), (1, 1, 1))
    select(other)
    swap(old, new)
    assert (window.view_layer.name, bpy.context.object, bpy.context.selected_objects) == ("Second", other, [other])


def test_a_linked_object_is_refused(library, match):
    with bpy.data.libraries.load(str(library / "kit.blend"), link=True) as (_, taken):
        taken.objects = ["Table"]
    bpy.context.scene.collection.objects.link(taken.objects[0])
    with pytest.raises(likewise.LikewiseError, match=r"Table.*linked"):
        likewise.swap_asset(taken.objects[0], match("Lamp"))


def test_a_match_from_a_hidden_collection_of_the_open_file(match):
    kit = add_table("Kit Table", (1, 1, 0.4), (20, 0, 5), 1.0, into="Kit")
    kit.modifiers.new("Two high", "ARRAY").relative_offset_displace = (0, 0, 1)
    bpy.context.view_layer.layer_collection.children["Kit"].exclude = True
    old = add_chair("Old", (1, 1, 0))
    root = swap(old, likewise.rank_by_style(old, bpy.data.collections["Kit"])[0])
    assert root.data == kit.data and root.visible_get()
    np.testing.assert_allclose(bounds(root), [(0.5, 0.5, 0), (1.5, 1.5, 0.8)], atol=1e-3)


def test_an_asset_of_the_open_file_outlives_its_swap(match):
    old = add_chair("Old")
    old.asset_mark()
    swap(old, match("Table"))
    assert old.asset_data and "Old" not in bpy.context.scene.objects


def test_a_swapped_hierarchy_of_the_example_is_not_copied_twice(match):
    new = match("Lamp")
    example, items = add_bedroom()
    parent(add_box("Mirror", (0.05, 1.2, 0.75), (0.1, 1.3, 0.6)), items["Desk"])
    target = add_floor("Room", L_SHAPE, (10, 0, 0))
    likewise.transfer_layout(example, [target])
    assert len(likewise.swap_asset(items["Desk"], new, all_copies=True).placed) == 2
    before = census()
    likewise.transfer_layout(example, [target])
    assert census() == before and orphans() == ["Desk", "Mirror"]


def test_an_instance_is_swapped_from_edit_mode_of_another_object_and_to_scale(match):
    old, table = likewise.add_asset(match("Shelf"), (2, 2, 0)), match("Table")
    old.scale.x = -1
    select(add_chair("Chair", (9, 0, 0)))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.likewise_layout.scale = 0.25
    before = base(old)
    root = swap(old, table)
    np.testing.assert_allclose([base(root), size(root)], [before, (4, 2.4, 2)], atol=1e-3)
    assert orphans() == ["Shelf"]


def test_a_marked_child_and_a_rigged_file_arrive_in_shape(tmp_path):
    holder = add_box("Holder", (5, 5, 5), (1, 1, 1), 1.0)
    holder.scale = (2, 2, 2)
    parent(add_chair("Child", (1, 0, 0)), holder).asset_mark()
    save(tmp_path / "library" / "child.blend")
    bpy.ops.object.armature_add()
    select(bpy.context.object, [add_chair("Skin")])
    bpy.ops.object.parent_set(type="ARMATURE_ENVELOPE")
    save(tmp_path / "library" / "rigged.glb")
    matches = likewise.rank_by_style(add_table("Query", (1, 1, 1), (9, 9, 0)), tmp_path / "library", fold=False)
    for x, each in enumerate(matches):
        root = likewise.add_asset(each, (3 * x, 0, 0))
        np.testing.assert_allclose([base(root), size(root)], [(3 * x, 0, 0), (0.4, 0.5, 0.9)], atol=1e-3)
    assert len(matches) == 2 and "Holder" not in bpy.data.objects

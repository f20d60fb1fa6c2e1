"""Floors and copies are known again, whatever has become of their origins, parents and duplicates."""

import bpy
import numpy as np
import pytest
from helpers.editing import apply_transforms, delete, duplicate, exclude, reopen, set_origin
from helpers.inspection import copies_of, displaced, placed_vertices, places, world_points
from mathutils import Matrix

import likewise
from tools.fixtures.scenes import (
    L_SHAPE,
    RECTANGLE,
    add_bedroom,
    add_box,
    add_boxes,
    add_floor,
    add_mesh,
    add_object,
    parent,
    select,
)


def named(name):
    return bpy.context.scene.objects[name]


def transfer(target="Target"):
    results = likewise.transfer_layout(named("Example"), named(target))
    return {item.name: copy for item, copy in results[0].placed}


@pytest.fixture(autouse=True)
def rooms(fresh_file):
    _, items = add_bedroom()
    add_box("Book", (0.35, 1, 0.75), (0.2, 0.3, 0.04))
    add_floor("Target", L_SHAPE, (20, 0))
    return items


def expect_no_change(target="Target"):
    before = places()
    transfer(target)
    assert not displaced(before)


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("change", [apply_transforms, lambda obj: set_origin(obj, at=(3, -20, 0))])
def test_a_floor_of_several_rooms_may_get_another_origin(change, edited):
    corners = [(x + shift, y, 0) for shift in (0, 8, 16) for x, y in RECTANGLE]
    wing = add_mesh("Wing", corners, np.arange(12).reshape(3, 4), (40, 0), angle=2)
    transfer("Wing")["Desk"].location.x += 0.1
    transfer("Wing")
    change(wing)
    if edited:
        wing.data.vertices.add(1)
        wing.data.vertices[-1].co = wing.data.vertices[0].co
    expect_no_change("Wing")


@pytest.mark.parametrize("floor", ["Example", "Square"])
def test_applying_a_rotation_does_not_turn_the_layout(floor):
    add_floor("Square", [(0, 0), (6, 0), (6, 6), (0, 6)], (40, 0), angle=2)
    named("Example").location, named("Example").rotation_euler.z = (6, 4, 0), np.pi
    transfer("Square")
    apply_transforms(named(floor))
    for _ in range(2):
        expect_no_change("Square")


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("kind", ["moved", "swapped", "released"])
def test_what_the_artist_placed_moves_with_its_floor(kind, applied):
    copy = transfer()["Wardrobe"]
    if kind == "swapped":
        (copy,) = likewise.swap_asset(copy, add_box("Cupboard", (-10, 0), (1.2, 0.5, 1.8))).placed
    else:
        copy.location = (23, 2, 0)
    if kind == "released":
        delete(named("Wardrobe"))
    transfer()
    before = placed_vertices(copy)
    named("Target").location.y, named("Target").rotation_euler.z = 30, np.pi / 2
    if applied:
        apply_transforms(named("Target"))
    transfer()
    wanted = np.column_stack([20 - before[:, 1], 30 + before[:, 0] - 20, before[:, 2]])
    np.testing.assert_allclose(placed_vertices(copy), wanted, atol=1e-3)


def test_what_the_artist_placed_stays_when_the_floor_is_only_reshaped():
    copy = transfer()["Desk"]
    copy.location = (23, 2, 0)
    transfer()
    named("Target").scale = (1.1, 1.2, 1)
    transfer()
    assert tuple(copy.location) == (23, 2, 0)


def test_a_copy_with_its_transforms_applied_keeps_its_place_and_its_book_and_still_follows():
    copies = transfer()
    apply_transforms(copies["Desk"])
    expect_no_change()
    before = places()
    named("Target").location.y += 30
    transfer()
    for name in (copies["Desk"].name, copies["Book"].name):
        np.testing.assert_allclose(places()[name], before[name] + (0, 30, 0), atol=1e-3)


@pytest.mark.parametrize("is_moved", [False, True])
@pytest.mark.parametrize("change", ["apply", "origin of the item", "origin of all"])
def test_an_item_may_get_another_origin(change, is_moved):
    copy = transfer()["Wardrobe"]
    copy.location.x -= 0.05 * is_moved
    parent(add_box("Hat", (*copy.location.xy, 2), (0.3, 0.3, 0.2)), copy)
    transfer()
    before = places()
    if change == "apply":
        apply_transforms(named("Wardrobe"))
    else:
        set_origin(named("Wardrobe"), *([copy] if change == "origin of all" else []), at=(5, 1, 1))
    transfer()
    assert not displaced(before) and copy.data == named("Wardrobe").data
    named("Target").location.y += 30
    assert placed_vertices(transfer()["Wardrobe"])[:, 1].min() > 29.9


def test_a_moved_clump_is_known_after_its_mesh_gets_another_origin():
    outline = [(0, 0), (20, 0), (20, 15), (0, 15)]
    park, lot = add_floor("Park", outline, (0, 50)), add_floor("Lot", outline, (40, 50))
    rocks = add_boxes(
        "Rocks", [((1, 1.2, 0.5), (4, 4, 0)), ((0.8, 1.5, 0.7), (15, 5, 0)), ((2, 1, 1), (9, 11, 0))], (0, 50)
    )
    likewise.transfer_layout(park, lot)[0].placed[0][1].location.x += 1
    likewise.transfer_layout(park, lot)
    before = places()
    set_origin(rocks, at=(7, 57, 0))
    likewise.transfer_layout(park, lot)
    assert not displaced(before)


def test_copies_that_are_parented_to_each_other_or_to_their_floor_stay_as_they_are():
    copies = transfer()
    parent(copies["Nightstand"], copies["Bed"])
    parent(copies["Wardrobe"], named("Target"))
    expect_no_change()
    before = places()
    named("Target").location.y += 30
    transfer()
    for copy in copies.values():
        np.testing.assert_allclose(placed_vertices(copy), before[copy.name] + (0, 30, 0), atol=1e-3)
    assert (copies["Nightstand"].parent, copies["Wardrobe"].parent) == (copies["Bed"], named("Target"))


def test_parenting_items_to_each_other_doubles_no_copy():
    copies = transfer()
    copies["Book"].color = (1, 0, 0, 1)
    before = places()
    parent(named("Book"), named("Desk"))
    transfer()
    assert copies["Book"].parent == copies["Desk"] and not displaced(before)
    select(named("Book"))
    bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM")
    transfer()
    assert copies["Book"].parent is None and not displaced(before)


def test_a_helper_that_two_items_share_is_copied_once_for_each():
    middle = add_object("Middle", None, (3, 2))
    for name in ("Desk", "Wardrobe"):
        modifier = named(name).modifiers.new("Cast", "CAST")
        modifier.object, modifier.factor = middle, 0
    transfer()
    count = len(bpy.data.objects)
    copies = transfer()
    assert len(bpy.data.objects) == count
    assert len({middle, *(copies[name].modifiers["Cast"].object for name in ("Desk", "Wardrobe"))}) == 3


def test_the_parts_of_a_copy_stay_when_its_first_object_is_deleted():
    parent(named("Book"), named("Desk"))
    desk = transfer()["Desk"]
    before, name = places(), desk.name
    delete(desk)
    transfer()
    assert displaced(before) == {name}


@pytest.mark.parametrize("kind", ["cutter", "its copy", "floor"])
def test_a_deleted_object_is_gone_at_once(kind):
    cutter = add_box("Cutter", (3, 3, 0.3), (0.4, 0.4, 0.4))
    named("Bed").modifiers.new("Hole", "BOOLEAN").object = cutter
    cutter.hide_set(True)
    bed = transfer()["Bed"] if kind == "its copy" else (transfer() and named("Bed"))
    doomed = named("Target") if kind == "floor" else bed.modifiers["Hole"].object
    name = doomed.name
    doomed.hide_set(False)
    delete(doomed)
    assert name not in bpy.data.objects
    assert len(world_points(bed)) == (16 if kind == "floor" else 8)


@pytest.mark.parametrize("reopened", ["never", "before", "after"])
def test_a_duplicate_is_never_taken_for_the_copy_that_it_outlives(reopened, tmp_path):
    name = transfer()["Wardrobe"].name
    if reopened == "before":
        reopen(tmp_path)
    own = duplicate(named(name), by=(-1, 0))
    delete(named(name))
    own.name = name
    if reopened == "after":
        reopen(tmp_path)
    assert "Wardrobe" not in transfer()
    likewise.clear_layout(named("Target"))
    assert name in bpy.context.scene.objects
    assert not any("likewise_id" in obj for obj in bpy.data.objects)


def test_a_file_that_was_edited_without_the_add_on_tells_copies_by_their_names(tmp_path):
    name = transfer()["Wardrobe"].name
    likewise.unregister()
    try:
        own = duplicate(named(name), by=(-1, 0))
        own.name = "A Twin"
        own.users_collection[0].objects.unlink(own)
        bpy.context.scene.collection.objects.link(own)
        reopen(tmp_path)
    finally:
        likewise.register()
    assert transfer()["Wardrobe"].name == name


def test_clear_takes_a_swapped_assets_children_and_leaves_the_artists_where_they_are(tmp_path):
    new = add_box("Writing Desk", (-10, 0), (1.2, 0.6, 0.75))
    parent(add_box("Drawer", (-10, -0.32, 0.4), (0.8, 0.05, 0.15)), new)
    transfer()
    placed = likewise.swap_asset(named("Desk"), new, all_copies=True).placed
    transfer()  # the example's desk has another size now, which may shift its neighbours
    desk = next(obj for obj in placed if obj.location.x > 19)
    exclude(parent(add_object("Hook", None, desk.location), desk))
    exclude(parent(add_box("Vase", (*desk.location.xy, 0.75), (0.1, 0.1, 0.3)), desk))
    expect_no_change()
    before = places()
    reopen(tmp_path)
    likewise.clear_layout(named("Target"))
    assert {name for name, points in places().items() if points[:, 0].min() > 19} == {"Target", "Vase"}
    assert "Vase" not in displaced(before) and not copies_of(named("Bed"))


def test_applying_all_transforms_in_the_example_hotel_rearranges_nothing():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    floors, pivot = bpy.context.selected_objects, Matrix.Rotation(2, 4, "Z")
    for obj in bpy.context.scene.objects:
        obj.matrix_basis = obj.matrix_basis if obj.parent else pivot @ obj.matrix_basis
    bpy.ops.likewise.transfer_layout()
    before = places()
    apply_transforms(*floors)
    bpy.ops.likewise.update_layouts()
    assert not displaced(before)

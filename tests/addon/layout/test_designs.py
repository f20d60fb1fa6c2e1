"""Designs from end to end: what is read from plain boxes, stretched meshes, the count and the rules' buttons."""

import bpy
import numpy as np
import pytest
from helpers.inspection import census, displaced, placed_vertices, places

import likewise
from likewise.addon.viewport.guides import guides
from likewise.core.steps import finish
from tools.fixtures.scenes import add_box, add_curve, add_floor, add_object, select


def rectangle(name, width, depth, x=0):
    return add_floor(name, np.array([(0, 0), (width, 0), (width, depth), (0, depth)]), at=(x, 0, 0))


def copies(result, name):
    return [copy for item, copy in result.placed if item.name.startswith(name)]


def stations(obj):
    """Where its finished vertices are along X."""
    finished = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.unique(np.round([(obj.matrix_world @ vertex.co).x for vertex in finished.data.vertices], 3))


@pytest.fixture
def kitchen():
    """Six base units and six wall units from wall to wall, and a worktop."""
    for index in range(6):
        add_box("Unit", (0.3 + 0.6 * index, 2.7, 0), (0.6, 0.6, 0.86))
        add_box("Upper", (0.3 + 0.6 * index, 2.825, 1.45), (0.6, 0.35, 0.7))
    return rectangle("Kitchen", 3.6, 3), add_box("Worktop", (1.8, 2.69, 0.86), (3.6, 0.62, 0.04))


def worktop_on(example, target, **options):
    return copies(likewise.transfer_layout(example, target, **{"fill": True} | options)[0], "Worktop")[0]


def test_a_kitchen_runs_from_wall_to_wall_with_a_longer_worktop(kitchen):
    example, worktop = kitchen
    before = census()
    target = rectangle("Target", 4.8, 4, 6)
    result = likewise.transfer_layout(example, target, fill=True)[0]
    top = copies(result, "Worktop")[0]
    assert len(copies(result, "Unit")) == len(copies(result, "Upper")) == 8
    assert (
        np.allclose(stations(top), [6, 10.8]) and np.allclose(top.scale, 1) and np.allclose(stations(worktop), [0, 3.6])
    )
    likewise.clear_layout(target)
    bpy.data.batch_remove([target.data, target])
    assert census() == before


def test_equal_lengths_share_a_mesh_and_a_rerun_makes_no_other(kitchen):
    targets = [rectangle("Target", width, 4, 10 * number + 6) for number, width in enumerate((4.8, 4.9, 6, 3.7))]
    tops = [copies(result, "Worktop")[0] for result in likewise.transfer_layout(kitchen[0], targets, fill=True)]
    assert tops[0].data == tops[1].data != tops[2].data and tops[3].data == kitchen[1].data
    before, meshes = census(), [top.data for top in tops]
    likewise.transfer_layout(kitchen[0], targets, fill=True)
    assert census() == before and [top.data for top in tops] == meshes


def test_a_stretched_copy_follows_its_source_and_its_room_but_keeps_the_artists_edits(kitchen):
    (example, worktop), target = kitchen, rectangle("Target", 4.8, 4, 6)
    top = worktop_on(example, target)
    for vertex in target.data.vertices:
        vertex.co.x *= 5.4 / 4.8
    worktop.data.materials.append(bpy.data.materials.new("Oak"))
    assert (
        worktop_on(example, target) == top
        and np.allclose(stations(top), [6, 11.4])
        and top.active_material.name == "Oak"
    )

    top.location.z += 0.02
    assert np.allclose(stations(worktop_on(example, target)), [6, 11.4])
    top.data.vertices[0].co.z -= 0.1
    edited = [vertex.co.copy() for vertex in top.data.vertices]
    assert [vertex.co for vertex in worktop_on(example, target, fill=False).data.vertices] == edited


def test_a_kettle_on_the_added_length_of_a_worktop_holds_it(kitchen):
    target = rectangle("Target", 6, 4, 6)
    top = worktop_on(kitchen[0], target)
    corners = placed_vertices(top)
    for x in (corners[:, 0].min() + 0.2, corners[:, 0].max() - 0.2):
        kettle = add_box("Kettle", (x, corners[:, 1].mean(), 0.9), (0.2, 0.2, 0.25))
        before = places()
        worktop_on(kitchen[0], target)
        assert not displaced(before)
        assert top.name in likewise.revise_layout(target, "MIRROR")[0].notes[-1]
        bpy.data.objects.remove(kettle)
        likewise.revise_layout(target, "RESET")


def test_turning_fill_off_gives_the_worktop_its_own_mesh_again(kitchen):
    target = rectangle("Target", 4.8, 4, 6)
    worktop_on(kitchen[0], target)
    assert worktop_on(kitchen[0], target, fill=False).data == kitchen[1].data
    assert not [mesh for mesh in bpy.data.meshes if not mesh.users]


@pytest.mark.parametrize(("modifier", "is_kept"), [("BEVEL", True), ("WELD", False)])
def test_modifiers_stay_live_if_they_only_dress_the_mesh(kitchen, modifier, is_kept):
    kitchen[1].modifiers.new("Finish", modifier)
    top = worktop_on(kitchen[0], rectangle("Target", 4.8, 4, 6))
    assert bool(top.modifiers) == is_kept and np.allclose(stations(top)[[0, -1]], [6, 10.8], atol=0.01)


def test_a_file_in_other_units_is_stretched_by_as_much(kitchen):
    target = rectangle("Target", 4.8, 4, 6)
    for obj in bpy.context.scene.objects:
        obj.location, obj.scale = 100 * obj.location, (100, 100, 100)
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert np.allclose(stations(worktop_on(kitchen[0], target)), [600, 1080], atol=0.1)


@pytest.mark.parametrize("is_curve", [False, True])
def test_every_window_gets_curtains_and_a_rail_of_its_width(is_curve):
    for x, width in ((2, 1.4), (7.9, 2.2), (11.1, 1)):
        add_box("Window", (x, 4, 0.9), (width, 0.05, 1.2), into="Windows")
    add_box("Bed", (1.02, 1.8, 0), (2, 1.6, 0.5))
    for x in (1.23, 2.77):
        add_box("Curtain", (x, 3.9, 0.03), (0.43, 0.1, 2.2))
    if is_curve:
        rail = add_curve("Rail", [(-1, 0), (1, 0)], at=(2, 3.9, 2.27))
        rail.data.dimensions, rail.data.bevel_depth, rail.data.splines[0].use_cyclic_u = "3D", 0.015, False
    else:
        rail = add_box("Rail", (2, 3.9, 2.25), (2, 0.03, 0.03))
    rail["price"] = 12
    example, target = rectangle("Room", 4, 4), rectangle("Target", 6.5, 4, 6)
    for _ in range(2):
        result = likewise.transfer_layout(example, target, fill=True)[0]
        rails = copies(result, "Rail")
        assert len(copies(result, "Curtain")) == 4 and [each["price"] for each in rails] == [12, 12]
        assert np.allclose(np.sort(np.ravel([stations(each)[[0, -1]] for each in rails])), [6.5, 9.3, 10.3, 11.9])


def test_downlights_and_their_lamps_fill_a_ceiling():
    disc, spot = add_box("Disc", (1, 1, 2.57), (0.12, 0.12, 0.03)), bpy.data.lights.new("Spot", "SPOT")
    for x, y in np.ndindex(3, 2):
        add_object("Spot", spot, (1 + 2 * x, 1 + 2 * y, 2.55))
        if x or y:
            add_object("Disc", disc.data, (1 + 2 * x, 1 + 2 * y, 2.57))
    add_box("Sofa", (3, 3.55, 0), (2, 0.9, 0.8))
    made = likewise.transfer_layout(rectangle("Room", 6, 4), rectangle("Target", 12, 6, 8), fill=True)[0].collection
    discs, spots = (
        {obj.matrix_world.translation.to_tuple(2)[:2] for obj in made.objects if obj.data == data}
        for data in (disc.data, spot)
    )
    assert len(discs) == 18 and discs == spots


@pytest.fixture
def restaurant():
    bpy.ops.likewise.add_example_scene(kind="RESTAURANT")
    return bpy.data.objects["Restaurant"], bpy.data.objects["Hall"]


def test_the_example_restaurant_fills_its_three_rooms(restaurant):
    targets = [obj for obj in bpy.context.selected_objects if obj != restaurant[0]]
    for result in likewise.transfer_layout(restaurant[0], targets, fill=True):
        tables = len(copies(result, "Table"))
        assert tables >= 9 and len(copies(result, "Nordic Chair")) == 4 * tables == 4 * len(copies(result, "Pendant"))
        assert len(copies(result, "Fridge")) == 1 and len(copies(result, "Cabinet")) > 7 and not result.left_out


def test_a_count_is_kept_with_the_layout(restaurant):
    select(restaurant[0], [restaurant[1]])
    bpy.context.scene.likewise_layout.count = 8
    bpy.ops.likewise.transfer_layout()
    assert len(copies(likewise.revise_layout(restaurant[1], "NEXT")[0], "Table")) == 8
    with pytest.raises(likewise.LikewiseError, match="-1 is no count"):
        likewise.transfer_layout(*restaurant, count=-1)


def test_a_rerun_keeps_edits_to_repeated_tables(restaurant):
    made = likewise.transfer_layout(*restaurant, fill=True)[0]
    moved, deleted = (table.location.copy() for table in copies(made, "Table")[-2:])
    for obj in made.collection.objects[:]:
        if (obj.location - deleted).xy.length < 0.7:
            bpy.data.objects.remove(obj)
        elif (obj.location - moved).xy.length < 0.7:
            obj.location.x += 0.2
    bpy.context.view_layer.update()
    before = {obj.name: obj.location.to_tuple(3) for obj in made.collection.objects}
    likewise.transfer_layout(*restaurant, fill=True)
    assert {obj.name: obj.location.to_tuple(3) for obj in made.collection.objects} == before


def test_laying_the_tables_of_a_restaurant_rearranges_nothing(restaurant):
    (result,) = likewise.transfer_layout(bpy.data.objects["Restaurant"], bpy.data.objects["Hall"], fill=True)
    for table in copies(result, "Table")[::2]:
        add_box("Plate", (*table.location.xy, placed_vertices(table)[:, 2].max()), (0.25, 0.25, 0.02))
    before = places()
    likewise.transfer_layout(bpy.data.objects["Restaurant"], bpy.data.objects["Hall"], fill=True)
    assert sum(name.startswith("Plate") for name in before) > 4 and not displaced(before)


def test_one_click_drops_a_rule_that_the_guides_show_and_another_brings_it_back(restaurant):
    def shown():
        finish(guides.steps(bpy.context))
        return [rule.summary.title for rule in guides.rules]

    rules = ["Grid of 6", "Run of 8 modules", "One for each window"]
    assert shown() == rules
    bpy.ops.likewise.set_rule(rule=0, choice="FEATURE")
    assert shown() == [*rules[1:], "36 marked Feature"]
    assert len(copies(likewise.transfer_layout(*restaurant, fill=True)[0], "Table")) == 6
    bpy.ops.likewise.set_rule(rule=2, choice="GUESS")
    assert shown() == rules
    bpy.ops.likewise.set_rule(rule=0, choice="ROW")
    assert shown()[0] == "Row of 6"
    guides.forget()

"""The Likewise tab, drawn in each of its states."""

import bpy
import numpy as np
import pytest
from helpers.editing import open_released
from helpers.sidebar import SidebarContext, registered

from likewise.addon.viewport.guides import guides
from likewise.addon.viewport.live import live
from likewise.core.steps import finish
from tools.fixtures.flats import add_building, flat_plan, furnish
from tools.fixtures.scenes import L_SHAPE, add_bedroom, add_box, add_floor, add_grid, add_paint, select

STYLE_TAB = {"Look In", "Whole Room", "Find Matches", "Filters"}
STYLE_TAB |= {"Library Tools", "Style Map", "Tags and Teaching", "Image Model"}
ALWAYS = {"1. Choose", "2. Check", "Correct a Guess", "3. Transfer", "Options"}


@pytest.fixture
def floors():
    example, _ = add_bedroom()
    targets = [add_floor("Twin", at=(10, 0, 0)), add_floor("L", L_SHAPE, at=(20, 0, 0))]
    select(example, targets)
    return example, *targets


@pytest.fixture
def switches():
    switches = bpy.context.window_manager.likewise_viewport
    yield switches
    switches.guides = switches.live = False


def shown(sidebar):
    return set(sidebar.panels()) - STYLE_TAB


def click_row(name):
    inventory = bpy.context.scene.likewise_inventory
    inventory.row = inventory.rows.find(name)


def test_every_panel_is_one_that_these_tests_draw():
    conditional = {"Rules", "Paint", "4. Revise", "Notes", "Rooms Left Empty"}
    assert {panel.bl_label for panel in registered(bpy.types.Panel)} == ALWAYS | conditional | STYLE_TAB


@pytest.mark.parametrize(
    "mistake",
    [
        lambda layout: layout.prop(bpy.context.scene.likewise_layout, "fil"),
        lambda layout: layout.operator("likewise.nothing"),
        lambda layout: layout.menu("LIKEWISE_MT_nothing"),
        lambda layout: layout.label(icon="NOTHING"),
    ],
)
def test_a_mistake_in_a_panel_is_caught(sidebar, mistake):
    class Broken:
        def draw(self, _context):
            mistake(self.layout)

    with pytest.raises((AssertionError, TypeError)):
        sidebar.draw(Broken)


def test_an_empty_file_offers_the_example_scenes(sidebar):
    assert shown(sidebar) == ALWAYS
    assert "add_example_scene(kind='STREET')" in sidebar.panels()["1. Choose"]


def test_a_bedroom_is_told_nothing_of_paint_terrain_or_revising(sidebar):
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    bpy.ops.likewise.check_items()
    panels = sidebar.panels()
    assert shown(sidebar) == ALWAYS and "Example: Bedroom Targets: 3 floors" in panels["1. Choose"]
    assert not any(word in panel for panel in panels.values() for word in ("terrain", "count", "add_example_scene"))
    assert "likewise.transfer()" in panels["3. Transfer"]


def test_furniture_is_not_called_an_example(sidebar, floors):
    select(bpy.data.objects["Bed"], [add_box("Stool", (3, 3, 0), (0.4, 0.4, 0.5))])
    assert "Example:" not in sidebar.panels()["1. Choose"]
    select(floors[1])
    assert "If it is a target" in sidebar.panels()["1. Choose"]
    select(floors[0], floors[1:2])
    assert "Target: Twin" in sidebar.panels()["1. Choose"]


def test_a_doubt_opens_the_list_and_the_floors_come_back_after_a_correction(sidebar):
    bpy.ops.likewise.add_example_scene(kind="BEDROOMS")
    example, floors = bpy.context.active_object, set(bpy.context.selected_objects)
    add_box("Pole", (example.dimensions.x / 2, 1.9, 1.6), (example.dimensions.x - 0.15, 0.06, 0.06))
    bpy.ops.likewise.transfer()
    assert "'Pole' travels, but is about as long" in sidebar.panels()["2. Check"]
    click_row("Pole")
    panels = sidebar.panels()
    assert "Make It Stay" in panels["2. Check"] and "select_floors_again" in panels["1. Choose"]
    bpy.ops.likewise.correct_listed()
    bpy.ops.likewise.select_floors_again()
    assert bpy.context.active_object == example and set(bpy.context.selected_objects) == floors
    check = sidebar.panels()["2. Check"]
    assert "about as long" not in check and "Rug" in check
    bpy.ops.likewise.transfer()
    assert "Rug" not in sidebar.panels()["2. Check"]


def test_the_list_folds_goes_stale_and_gives_way_to_another_example(sidebar, floors):
    bpy.ops.likewise.check_items()
    add_box("Stool", (3, 3, 0), (0.4, 0.4, 0.5))
    assert "Check again" in sidebar.panels()["2. Check"]
    bpy.context.scene.likewise_inventory.is_open = False
    check = sidebar.panels()["2. Check"]
    assert "to travel" in check and "Bed" not in check
    select(floors[1], floors[2:])
    assert "to travel" not in sidebar.panels()["2. Check"]


def test_a_scene_that_is_not_to_scale_says_so(sidebar, floors):
    bpy.context.scene.likewise_layout.scale = 1.25
    bpy.ops.likewise.check_items()
    assert "Real Size of 1.25" in sidebar.panels()["2. Check"]


def test_corrections_show_while_they_hold(sidebar, floors):
    select(bpy.data.objects["Bed"])
    assert "mark(choice='GUESS')" not in sidebar.panels()["Correct a Guess"]
    bpy.ops.likewise.mark(choice="TRAVEL")
    bpy.ops.likewise.group(choice="SPLIT")
    bpy.ops.likewise.set_role(choice="ROW")
    bpy.ops.likewise.only_these_travel()
    panels = sidebar.panels()
    assert all(text in panels["Correct a Guess"] for text in ("mark(choice='GUESS')", "Group Marked", "Role Row"))
    assert "guess_items" in panels["2. Check"]


@pytest.mark.parametrize(
    ("group", "name", "value", "label"),
    [
        ("likewise_layout", "count", 24, "3. Transfer"),
        ("likewise_layout", "variation", 0.5, "Options"),
        ("likewise_layout", "seed", 3, "Options"),
        ("likewise_layout", "instances", True, "Options"),
        ("likewise_layout", "alternatives", lambda: bpy.data.collections.new("Others"), "Options"),
        ("likewise_layout", "terrain", lambda: bpy.data.objects["Twin"], "Correct a Guess"),
        ("likewise_layout", "scale", 2.0, "Correct a Guess"),
        ("likewise_maps", "look", False, "Options"),
        ("likewise_maps", "mode", "SOFT", "Paint"),
        ("likewise_maps", "output", "IMAGE", "Paint"),
        ("likewise_maps", "subdivide", False, "Paint"),
        ("likewise_style", "tag", "steel", "Filters"),
    ],
)
def test_no_setting_acts_unseen(sidebar, floors, group, name, value, label):
    setattr(getattr(bpy.context.scene, group), name, value() if callable(value) else value)
    panel = sidebar.panels()[label]
    assert f"Settings.{name}" in panel
    assert label == "3. Transfer" or "1 changed" in panel  # the others may be folded


def test_a_painted_floor_lists_its_maps(sidebar):
    ground = add_grid("Ground", (6, 4), (12, 8))
    select(ground)
    assert "Paint" not in shown(sidebar)
    add_paint(ground, "Moss", lambda points: np.asarray(points[:, 0] > 1, float))
    ground.data.uv_layers.new()
    bpy.ops.likewise.add_image_map()
    bpy.ops.likewise.tick_map(name="Moss")
    paint = sidebar.panels()["Paint"]
    assert all(text in paint for text in ("Moss", "1 changed", "remove_image_map")) and "Relief" not in paint


def test_a_mound_offers_relief_and_a_slab_does_not(sidebar):
    select(add_box("Slab", (20, 0, 0), (6, 4, 0.2)))
    assert "Paint" not in shown(sidebar)
    ground = add_grid("Ground", (6, 4), (12, 8))
    for vertex in ground.data.vertices:
        vertex.co.z = 0.3 * np.sin(vertex.co.x)
    select(ground)
    bpy.context.view_layer.update()
    assert "Ground Relief" in sidebar.panels()["Paint"]


def test_open_ground_may_be_given_a_terrain(sidebar):
    bpy.ops.likewise.add_example_scene(kind="PARK")
    bpy.ops.likewise.check_items()
    panels = sidebar.panels()
    assert "LayoutSettings.terrain" in panels["Correct a Guess"] and "Pond" in panels["Paint"]


def test_revising_appears_with_the_first_layout(sidebar, floors, switches):
    select(floors[0], [add_floor("Cupboard", [(0, 0), (1.5, 0), (1.5, 1.5), (0, 1.5)], at=(30, 0, 0))])
    bpy.ops.likewise.transfer()
    revise = sidebar.panels()["4. Revise"]
    assert all(text in revise for text in ("Cupboard", "left out", "Bed", "'MIRROR'")) and "use_room" not in revise
    bpy.context.scene.likewise_layout.rows[0].notes.add().name = "The scene is not to scale."
    select(floors[1])
    switches.live, live.problem = True, "A floor was deleted."
    panels = sidebar.panels()
    assert "not to scale" in panels["Notes"] and "was deleted" in panels["4. Revise"]
    assert "use_room" in panels["4. Revise"]


def test_a_file_of_the_first_release_shows_its_layouts(sidebar):
    open_released("layouts-1.blend")
    assert "Edited" in sidebar.panels()["4. Revise"]


def test_a_lot_lists_the_paint_of_the_terrain_that_was_found(sidebar):
    terrain = add_grid("Hill", (30, 30), (15, 15))
    for vertex in terrain.data.vertices:
        vertex.co.z = 0.1 * vertex.co.x
    add_paint(terrain, "Moss", lambda points: np.asarray(points[:, 0] > 7, float))
    add_box("Bench", (8, 7, 0.8), (1, 0.5, 0.5))
    select(add_floor("Lot", at=(5, 5, 4)))
    bpy.ops.likewise.check_items()
    assert "On Hill: Moss" in sidebar.panels()["Paint"]


def test_flats_offer_pairing_and_list_the_rooms_left_empty(sidebar):
    plans = [flat_plan(number) for number in range(2)]
    select(add_building(plans)[0][0])
    furnish(plans[0])
    for _ in range(2):
        bpy.ops.likewise.check_items()
        assert "pair_rooms" in sidebar.panels()["2. Check"]
    bpy.ops.likewise.transfer()
    assert "pair_rooms" in sidebar.panels()["Rooms Left Empty"]
    bpy.ops.likewise.pick_examples()
    choose = sidebar.panels()["1. Choose"]
    assert "Examples: " in choose and "clear_picks" in choose


def test_edit_mode_offers_to_pick_faces(sidebar, floors):
    select(floors[0])
    bpy.ops.object.mode_set(mode="EDIT")
    assert "pick_faces(is_example=True)" in sidebar.panels()["1. Choose"]


def test_the_guides_list_rules_and_offer_the_heat_map(sidebar, switches):
    bpy.ops.likewise.add_example_scene(kind="RESTAURANT")
    switches.guides = True
    finish(guides.steps(bpy.context))
    panels = sidebar.panels()
    assert "Grid of 6" in panels["Rules"] and "groups" in panels["2. Check"] and "heat_map" not in panels["2. Check"]
    select(bpy.context.scene.objects["Table"])
    finish(guides.steps(bpy.context))
    assert "heat_map" in sidebar.panels()["2. Check"]


def test_a_narrow_sidebar_wraps_sooner(sidebar, monkeypatch):
    panel = bpy.types.LIKEWISE_PT_check_corrections
    wide = sidebar.draw(panel)
    monkeypatch.setattr(SidebarContext.region, "width", 160)
    narrow = sidebar.draw(panel)
    assert narrow.text == wide.text and len(narrow.controls) > len(wide.controls)

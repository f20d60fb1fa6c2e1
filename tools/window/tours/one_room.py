"""Furnishing from one room: the first click, rules and corrections."""

import bpy

from ...fixtures.scenes import add_box
from ..user import Action, User, installed
from .steps import TRANSFER, add_example, copies, positions


def first_minute(user: User) -> Action:
    """From the default file to furnished rooms, with the list, undo and the guides."""
    yield from user.open_sidebar()
    yield from user.screenshot("default-file")
    yield from user.press("add_example_scene(kind='BEDROOMS')")
    yield from user.screenshot("choose", 1)
    empty = positions()
    yield from user.press("check_items")
    yield from user.finish("check")
    yield from user.screenshot("check")
    yield from user.press(TRANSFER)
    yield from user.finish("3 rooms, first click")
    yield from user.screenshot("result", 1)
    furnished = positions()
    assert len(copies()) >= 36
    yield from user.find("clear_layout")  # the last button is in sight
    yield from user.undo()
    assert positions() == empty
    yield from user.undo(redo=True)
    assert positions() == furnished
    yield from user.press("guides")
    yield from user.wait_until(installed("addon.viewport.overlay").shown)
    yield from user.click(user.pixel((2.6, 3, 0.57)))
    assert bpy.context.view_layer.objects.active.name == "Nordic Bed"
    yield from user.wait_until(lambda: "Nordic Bed travels" in installed("addon.viewport.overlay").texts())
    yield from user.screenshot("heat-map", 1)


def designs(user: User) -> Action:
    """Fill carries a restaurant's rules on. The guides list them, and one click drops the grid."""

    def tables() -> int:
        return sum(obj.name.startswith("Table") for obj in copies())

    guides = installed("addon.viewport.guides").guides
    yield from add_example(user, "RESTAURANT")
    yield from user.press(TRANSFER)
    yield from user.finish("3 restaurants")
    yield from user.screenshot("filled", 1)
    assert tables() > 30
    yield from user.press("guides")
    yield from user.wait_until(lambda: guides.rules)
    yield from user.unfold("Rules")
    yield from user.screenshot("rules")
    yield from user.press("set_rule(choice='FEATURE', rule=0")
    yield from user.wait_until(lambda: guides.rules and guides.rules[0].summary.title.startswith("Run"))
    yield from user.press(TRANSFER)
    yield from user.finish()
    assert tables() == 18


def corrections(user: User) -> Action:
    """A pole is taken for furniture. The panel says so, two clicks put it right, and Only These Travel does too."""

    def copied() -> set[str]:
        return {obj.name.partition(".")[0] for obj in copies()}

    yield from add_example(user, "BEDROOMS")
    floor = bpy.context.view_layer.objects.active
    add_box("Pole", (floor.dimensions.x / 2, 1.9, 1.6), (floor.dimensions.x - 0.15, 0.06, 0.06))
    yield from user.press(TRANSFER)
    yield from user.finish()
    assert "Pole" in copied()
    yield from user.screenshot("doubt")
    yield from user.click_first_row(below="is_open", chosen=lambda: bpy.context.scene.likewise_inventory.row)
    assert bpy.context.view_layer.objects.active.name == "Pole"
    yield from user.screenshot("clicked")
    yield from user.press("correct_listed")
    yield from user.finish()
    assert "Pole" not in copied() and not bpy.context.scene.likewise_inventory.doubts
    yield from user.screenshot("corrected")
    yield from user.press("select_floors_again")
    assert bpy.context.view_layer.objects.active.name == "Bedroom" and len(bpy.context.selected_objects) == 4
    yield from user.press("is_open")
    furnished = positions()

    yield from user.click(user.pixel((2.6, 3.5, 0.57)))
    yield from user.unfold("Correct a Guess")
    yield from user.screenshot("marks")
    yield from user.press("only_these_travel")
    yield from user.finish()
    assert copied() == {"Nordic Bed"}
    yield from user.screenshot("only-the-bed")
    yield from user.undo()
    assert positions() == furnished and not bpy.context.scene.likewise_inventory.is_chosen
    yield from user.undo(redo=True)
    yield from user.press("guess_items")
    yield from user.finish()
    assert "Nordic Desk" in copied()

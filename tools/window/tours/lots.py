"""Painted ground: a park, a street and a hillside."""

import bpy

from ...fixtures.example_scenes import add_sloped_lots
from ..user import Action, User, installed
from .steps import TRANSFER, add_example, copies, interrupt, look_at_all, positions


def show_materials(user: User, name: str) -> Action:
    """For the last screenshot only, since they are slow to draw in software."""
    user.area.spaces.active.shading.type = "MATERIAL"
    yield from user.wait_until(lambda: not bpy.app.is_job_running("SHADER_COMPILATION"))
    yield from user.screenshot(name, 30)


def park(user: User) -> Action:
    """Paint and plant three lots, and turn on Fill in the redo panel."""
    yield from add_example(user, "PARK", "SOLID")
    yield from user.press(TRANSFER)
    yield from user.finish("3 lots")
    planted = positions()
    hud = user.region("HUD")
    yield from user.click((hud.x + 40, hud.y + hud.height // 2))
    yield from user.pause()
    yield from user.press("fill", "HUD")
    yield from user.pause(2)
    yield from user.finish("again, with Fill")
    yield from user.screenshot("redo-panel")
    assert copies() and positions() != planted and len(bpy.context.scene.likewise_layout.rows) == 3
    yield from user.undo()
    assert not copies()
    yield from user.undo(redo=True)
    yield from user.unfold("Paint")
    yield from show_materials(user, "painted")


def street(user: User) -> Action:
    """One click gives five bare lots a house, a fence and a lawn. One is then mirrored, with its paint."""

    def count(name: str) -> int:
        return sum(obj.name.startswith(name) for obj in copies())

    yield from add_example(user, "STREET", "SOLID")
    yield from user.screenshot("bare")
    yield from user.press(TRANSFER)
    yield from user.finish("5 lots")
    yield from user.screenshot("built")
    lots = [obj for obj in bpy.context.selected_objects if obj != bpy.context.view_layer.objects.active]
    assert count("House") == count("Drive") == 5 and all("Tint" in lot.data.color_attributes for lot in lots)
    built = positions()
    yield from user.press("'MIRROR'")
    yield from user.finish("mirror one lot")
    assert positions() != built and count("House") == 5
    yield from user.undo()
    assert positions() == built
    yield from show_materials(user, "materials")


def gardens(user: User) -> Action:
    """Paint and plant 200 sloped lots from one park."""
    yield from add_example(user, "PARK", "SOLID")
    lots = add_sloped_lots(200)
    yield from look_at_all(user, "Park", lots, "SOLID")
    yield from interrupt(user, TRANSFER)
    yield from user.press(TRANSFER)
    yield from user.finish("200 lots")
    assert all("Pond" in lot.data.color_attributes for lot in lots)
    yield from user.screenshot("all-lots")
    assert sum(obj.name.startswith("Pavilion") for obj in copies()) == 200
    installed("addon.operators.example").look_at(user.area.spaces.active, [lots[29], lots[51]], "MATERIAL")
    yield from user.screenshot("some-lots", 20)

"""Live mode."""

import bpy
from mathutils import Vector

from ..user import Action, User, installed
from .steps import TRANSFER, add_example, copies, positions


def live(user: User) -> Action:
    """Copies follow a moved item and a dragged corner, in the edit's own undo step."""
    mode = installed("addon.viewport.live").live

    def followed() -> Action:
        yield from user.pause(0.5)
        yield from user.wait_until(lambda: not mode.stale and not user.window.modal_operators)
        assert not mode.problem

    yield from add_example(user, "BEDROOMS")
    yield from user.press(TRANSFER)
    yield from user.finish()
    yield from user.press("live")
    by_hand = next(obj for obj in copies() if obj.name.startswith("Pot Plant"))
    by_hand.location.x += 0.1
    name = by_hand.name
    yield from user.click(user.pixel((0.32, 1.2, 0.75)))
    assert bpy.context.view_layer.objects.active.name == "Nordic Desk"
    before = positions()

    yield from user.drag((0.32, 1.2, 0), (1.0, 0.6, 0))
    yield from user.key("ESC")
    yield from followed()
    assert positions() == before

    yield from user.click(user.pixel((4.89, 2.6, 1.9)))
    yield from user.drag((4.89, 2.6, 0), (4.89, 3.5, 0))
    yield from user.screenshot("dragging")
    print(f"  preview: {mode.preview_seconds:.3f} s", flush=True)
    assert installed("addon.viewport.overlay").shown() == ["live"]
    yield from user.key("LEFTMOUSE")
    yield from followed()
    yield from user.screenshot("released")
    after = positions()
    assert after["Nordic Wardrobe.001"] != before["Nordic Wardrobe.001"] and after[name] == before[name]
    yield from user.undo()
    yield from followed()
    assert positions() == before
    yield from user.undo(redo=True)
    yield from followed()
    assert positions() == after

    yield from user.key("DEL")
    yield from followed()
    assert not any(obj.name.startswith("Nordic Wardrobe") for obj in bpy.context.scene.objects)
    yield from user.undo()
    yield from followed()
    assert positions() == after

    room = bpy.data.objects["L Room"]
    corner = room.matrix_world @ room.data.vertices[5].co
    yield from user.click(user.pixel(corner + Vector((3.8, -3.4, 0))))
    assert bpy.context.view_layer.objects.active == room
    yield from user.key("TAB")
    yield from user.pause()
    yield from user.click(user.pixel(corner))
    yield from user.drag(corner, corner + Vector((0.9, -0.9, 0)))
    yield from user.screenshot("dragging-a-corner")
    yield from user.key("LEFTMOUSE")
    yield from followed()
    yield from user.screenshot("corner-released")
    assert bpy.data.objects["L Room"].mode == "EDIT" and positions() != after
    yield from user.undo()
    yield from followed()
    assert positions() == after
    yield from user.key("TAB")
    yield from followed()
    room = bpy.data.objects["L Room"]
    assert room.matrix_world @ room.data.vertices[5].co == corner and positions() == after

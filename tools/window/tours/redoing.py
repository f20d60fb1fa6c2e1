"""The redo panel on a long job."""

import bpy

from ...fixtures.example_scenes import add_hotel_rooms
from ..user import EXTENSION, Action, User
from .steps import TRANSFER, add_example, copies, look_at_all, positions


def redo(user: User) -> Action:
    """Type a seed for 40 rooms, drag it, and stop a third try. The job shows its progress, and stays one undo step."""

    def resumed() -> Action:
        yield from user.wait_until(lambda: user.window.modal_operators)

    yield from add_example(user, "BEDROOMS")
    few = positions()
    yield from look_at_all(user, "Bedroom", add_hotel_rooms(40, EXTENSION), "SOLID")
    bare = positions()
    yield from user.press(TRANSFER)
    yield from user.finish("40 rooms")
    count, hud = len(copies()), user.region("HUD")
    yield from user.click((hud.x + 40, hud.y + hud.height // 2))
    yield from user.pause()

    yield from user.press("seed", "HUD")
    yield from user.type("3")
    yield from resumed()
    yield from user.screenshot("progress")
    yield from user.finish("another seed")
    yield from user.screenshot("done", 0)
    assert len(copies()) == count and bpy.context.scene.likewise_layout.seed == 3

    yield from user.slide("seed", "HUD")
    yield from resumed()
    yield from user.finish("a dragged seed")
    yield from user.screenshot("dragged")
    furnished = positions()
    assert len(copies()) == count and bpy.context.scene.likewise_layout.seed > 3

    yield from user.undo()
    assert positions() == bare
    yield from user.undo()
    assert positions() == few
    yield from user.undo(redo=True)
    yield from user.undo(redo=True)
    assert positions() == furnished

    yield from user.undo()
    yield from user.press(TRANSFER)
    yield from user.finish("40 rooms again")
    yield from user.press("seed", "HUD")
    yield from user.type("99")
    yield from resumed()
    yield from user.key("ESC")
    yield from user.finish()
    assert positions() == bare

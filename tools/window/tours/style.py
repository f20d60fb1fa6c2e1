"""The style tab."""

import time

import bpy

from ...fixtures.example_scenes import write_showroom
from ...fixtures.scenes import select
from ..user import Action, User, installed
from .steps import TRANSFER, add_example, positions

STYLE_TAB = "Likewise Style"


def furnish_beside_library(user: User, name: str) -> Action:
    """Furnish the example bedrooms, save them beside a new library of that name, and look in it."""
    yield from add_example(user, "BEDROOMS")
    write_showroom(user.folder / name)
    yield from user.press(TRANSFER)
    yield from user.finish()
    bpy.ops.wm.save_as_mainfile(filepath=str(user.folder / f"{name}.blend"))
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", f"//{name}"


def library(user: User) -> Action:
    """Find a lamp in a folder of assets, ask why it matches, and swap it into every room."""
    shown = installed("addon.style.shown").shown
    yield from furnish_beside_library(user, "library")
    installed("addon.operators.example").look_at(user.area.spaces.active, [bpy.data.objects["Bedroom"]], "SOLID")
    yield from user.open_tab(STYLE_TAB)
    yield from user.click(user.pixel((2.6, 3, 0.57)))
    start = time.monotonic()
    yield from user.press("rank_by_style")
    yield from user.screenshot("indexing")
    longest = yield from user.wait_until(lambda: shown.matches and shown.is_final)
    print(f"  index and rank: {time.monotonic() - start:.1f} s, longest freeze {longest:.2f} s", flush=True)
    yield from user.screenshot("ranked", 2)
    yield from user.press("words")
    yield from user.type("floor lamp")
    yield from user.wait_until(lambda: len(shown.matches) == 3 and shown.is_final)
    yield from user.press("pick_match(index=0")
    yield from user.press("explain_match")
    yield from user.screenshot("why", 2)
    yield from user.key("ESC")
    yield from user.click(user.pixel((2.2, 0.3, 1.55)))
    yield from user.screenshot("lamps", 1)
    before = positions()
    yield from user.press("all_copies=True")
    yield from user.finish("swap")
    yield from user.screenshot("swapped")
    assert sum(name.startswith(shown.picked.name) for name in positions()) == 4
    assert not any(name.startswith("Classic Floor Lamp") for name in positions())
    yield from user.undo()
    assert positions() == before
    bpy.context.scene.likewise_style.words = ""
    yield from user.pause(2)
    yield from user.fold("Find Matches")
    yield from user.unfold("Library Tools")
    yield from user.unfold("Style Map")
    yield from user.press("organise_library")
    yield from user.finish("style map")
    assert shown.tiles
    yield from user.screenshot("style-map", 2)


def restyle(user: User) -> Action:
    """Restyle the bedroom after its one Classic lamp, and swap the suggestions into every room."""
    shown = installed("addon.style.shown").shown
    yield from furnish_beside_library(user, "showroom")
    yield from user.open_tab(STYLE_TAB)
    select(bpy.data.objects["Classic Floor Lamp"])
    bpy.ops.ed.undo_push()
    yield from user.press("restyle_room")
    yield from user.finish("restyle")
    yield from user.screenshot("suggested", 2)
    before, found = positions(), {each.piece.name for each in shown.suggestions if each.match}
    yield from user.press("all_copies=True")
    yield from user.finish("swap")
    yield from user.screenshot("swapped")
    assert len(found) >= 4 and not any(name.startswith(tuple(found)) for name in positions())
    yield from user.undo()
    assert positions() == before

"""Many rooms: long jobs, picking and pairing."""

import sys

import bpy

from ...fixtures.example_scenes import add_hotel_rooms
from ...fixtures.scenes import add_floor, select
from ..user import EXTENSION, Action, User, installed
from .steps import TRANSFER, add_example, copies, interrupt, look_at_all, positions


def hotel(user: User) -> Action:
    """Furnish 40 rooms from one, look at the worst, and revise it."""
    yield from add_example(user, "BEDROOMS")
    yield from look_at_all(user, "Bedroom", add_hotel_rooms(40, EXTENSION), "SOLID")
    yield from interrupt(user, TRANSFER)
    yield from user.press(TRANSFER)
    yield from user.finish("40 rooms")
    yield from user.screenshot("furnished")
    assert sum(obj.name.startswith("Nordic Bed") for obj in copies()) == 40
    furnished = positions()
    yield from user.press("row")
    yield from user.screenshot("worst-room")
    yield from user.press("'MIRROR'")
    yield from user.finish("mirror one room")
    yield from user.screenshot("mirrored")
    assert positions() != furnished
    yield from user.undo()
    assert positions() == furnished


def windows(user: User) -> Action:
    """While 40 rooms are furnished in one window, delete and undo in another. The job stops and leaves nothing."""

    def in_other_window(kind: str, **modifiers: bool) -> Action:
        for event, value in (("MOUSEMOVE", "NOTHING"), ("MOUSEMOVE", "NOTHING"), (kind, "PRESS"), (kind, "RELEASE")):
            other.event_simulate(event, value, x=other.width // 2, y=other.height // 2, **modifiers)
            yield

    def interrupted_by(kind: str, **modifiers: bool) -> Action:
        yield from user.press(TRANSFER)
        yield from user.pause(1)
        assert user.window.modal_operators, "the job ended before it could be stopped"
        yield from in_other_window(kind, **modifiers)
        yield from user.finish()
        assert not copies()
        yield from user.screenshot("stopped")

    yield from add_example(user, "BEDROOMS")
    yield from look_at_all(user, "Bedroom", add_hotel_rooms(40, EXTENSION), "SOLID")
    before = positions()
    with user.in_view():
        bpy.ops.wm.window_new()
    yield from user.pause(2)
    other = bpy.context.window_manager.windows[1]
    yield from interrupted_by("DEL")
    assert "Bedroom" not in bpy.data.objects and before.keys() > positions().keys()
    yield from in_other_window("Z", ctrl=True)
    with user.in_view():
        bpy.ops.ed.undo_push(message="Nothing")
    yield from interrupted_by("Z", ctrl=True)
    assert positions() == before
    yield from user.press(TRANSFER)
    yield from user.finish("40 rooms, beside a second window")
    assert sum(obj.name.startswith("Nordic Bed") for obj in copies()) == 40


def rooms(user: User) -> Action:
    """With one plane under all the walls, point at rooms to pick them."""
    yield from add_example(user, "BEDROOMS")
    bpy.data.batch_remove(list(bpy.data.collections["Floors"].objects))
    select(add_floor("Plane", [(-1.2, -8), (15, -8), (15, 6), (-1.2, 6)]))
    yield from user.press("pick_rooms")
    yield from user.click(user.pixel((3.8, 1.5, 0)))
    yield from user.click(user.pixel((10, 3, 0)))
    yield from user.move(user.pixel((11, -4.5, 0)))
    yield from user.screenshot("picking", 1)
    yield from user.key("LEFTMOUSE")
    yield from user.key("RET")
    yield from user.press("guides")
    yield from user.wait_until(installed("addon.viewport.overlay").shown)
    yield from user.press(TRANSFER)
    yield from user.finish("2 picked rooms")
    yield from user.screenshot("furnished", 2)
    assert sum(obj.name.startswith("Nordic Bed") for obj in copies()) == 2


def flats(user: User) -> Action:
    """See the pairing of four flats, change it with a click, vary them, and send one room's change to the others."""
    sys.modules["likewise"] = sys.modules[EXTENSION]  # by which name these fixtures know it
    from ...fixtures.flats import add_building, flat_plan, furnish

    yield from user.open_sidebar()
    bpy.data.batch_remove(list(bpy.data.objects))
    plans = [flat_plan(number) for number in range(4)]
    select(add_building(plans)[0][0])
    furniture = furnish(plans[0])
    view = user.area.spaces.active.region_3d
    view.view_rotation, view.view_location, view.view_distance = (1, 0, 0, 0), (21, 4, 0), 40
    bpy.context.scene.likewise_layout.variation = 0.6

    def count(name: str) -> int:
        return sum(obj.data == furniture[name].data for obj in copies())

    yield from user.press("check_items")
    yield from user.finish("check")
    yield from user.press("pair_rooms")
    yield from user.wait_until(installed("addon.viewport.overlay").shown)
    yield from user.click(user.pixel((*plans[0].rooms["bedroom"].centroid.coords[0], 0)))
    yield from user.click(user.pixel((*plans[1].rooms["spare"].centroid.coords[0], 0)))
    yield from user.screenshot("pairing", 1)
    yield from user.key("RET")
    yield from user.press(TRANSFER)
    yield from user.finish("3 flats")
    yield from user.screenshot("furnished", 1)
    assert (count("Bed"), count("Sofa"), count("Toilet")) == (4, 3, 3)

    wardrobe, bed = (next(obj for obj in copies() if obj.data == furniture[name].data) for name in ("Wardrobe", "Bed"))
    bpy.data.objects.remove(wardrobe)
    select(bed)
    yield from user.press("use_room")
    yield from user.finish("3 bedrooms")
    yield from user.screenshot("used", 1)
    assert (count("Bed"), count("Wardrobe")) == (3, 0)

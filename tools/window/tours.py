"""What the simulated user does, and what must then be true. Each tour starts in a new Blender."""

import sys
import time

import bpy
from mathutils import Vector

from ..fixtures.example_scenes import add_hotel_rooms, add_sloped_lots, write_showroom
from ..fixtures.scenes import add_box, add_floor, select
from .user import EXTENSION, Action, User, installed


def positions() -> dict[str, tuple[float, ...]]:
    """Where every object of the file is."""
    return {obj.name: obj.matrix_world.translation.to_tuple(3) for obj in bpy.data.objects}


def copies() -> list[bpy.types.Object]:
    records = installed("addon.blender.layout_records").read_records(bpy.context.scene)
    return [obj for record in records for obj in record.made()]


def add_example(user: User, kind: str) -> Action:
    yield from user.open_sidebar()
    yield from user.press(f"add_example_scene(kind='{kind}')")
    yield from user.pause(1)


def first_minute(user: User) -> Action:
    """From the default file to furnished rooms, with guides, undo and the redo panel."""
    yield from add_example(user, "BEDROOMS")
    yield from user.screenshot("example-scene")
    empty = positions()
    yield from user.press("guides")
    yield from user.wait_until(installed("addon.viewport.overlay").shown)
    yield from user.screenshot("guides")
    yield from user.press("transfer_layout")
    yield from user.finish("3 rooms, first click")
    yield from user.screenshot("transferred", 1)
    furnished = positions()
    assert len(copies()) >= 36
    yield from user.undo()
    assert positions() == empty
    yield from user.undo(redo=True)
    assert positions() == furnished
    yield from user.click(user.pixel((2.6, 3, 0.57)))
    assert bpy.context.view_layer.objects.active.name == "Nordic Bed"
    yield from user.wait_until(lambda: "Nordic Bed travels" in installed("addon.viewport.overlay").texts())
    yield from user.screenshot("heat-map", 1)


def designs(user: User) -> Action:
    """The guides list a restaurant's rules. Fill carries them on, and one click drops the grid."""

    def tables() -> int:
        return sum(obj.name.startswith("Table") for obj in copies())

    guides = installed("addon.viewport.guides").guides
    yield from add_example(user, "RESTAURANT")
    yield from user.press("guides")
    yield from user.wait_until(lambda: guides.rules)
    yield from user.press("transfer_layout")
    yield from user.finish("3 restaurants")
    yield from user.screenshot("rules", 1)
    assert tables() > 30
    yield from user.press("set_rule(choice='FEATURE', rule=0")
    yield from user.wait_until(lambda: guides.rules and guides.rules[0].summary.title.startswith("Run"))
    yield from user.press("transfer_layout")
    yield from user.finish()
    assert tables() == 18


def corrections(user: User) -> Action:
    """A pole is taken for furniture. The panel says so, two clicks put it right, and Only These Travel does too."""

    def copied() -> set[str]:
        return {obj.name.partition(".")[0] for obj in copies()}

    yield from add_example(user, "BEDROOMS")
    floor = bpy.context.view_layer.objects.active
    add_box("Pole", (floor.dimensions.x / 2, 1.9, 1.6), (floor.dimensions.x - 0.15, 0.06, 0.06))
    yield from user.press("transfer_layout")
    yield from user.finish()
    assert "Pole" in copied()
    yield from user.unfold("What Travels")
    yield from user.screenshot("doubt")
    yield from user.click_first_row(below="only_these_travel", chosen=lambda: bpy.context.scene.likewise_inventory.row)
    assert bpy.context.view_layer.objects.active.name == "Pole"
    yield from user.screenshot("clicked")
    yield from user.press("correct_listed")
    yield from user.finish()
    assert "Pole" not in copied() and not bpy.context.scene.likewise_inventory.doubts
    yield from user.screenshot("corrected")
    furnished = positions()

    yield from user.click(user.pixel((2.6, 3.5, 0.57)))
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


def live(user: User) -> Action:
    """Copies follow a moved item and a dragged corner, in the edit's own undo step."""
    mode = installed("addon.viewport.live").live

    def followed() -> Action:
        yield from user.pause(0.5)
        yield from user.wait_until(lambda: not mode.stale and not user.window.modal_operators)
        assert not mode.problem

    yield from add_example(user, "BEDROOMS")
    yield from user.press("transfer_layout")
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


def look_at_all(user: User, example: str, targets: list[bpy.types.Object], shading: str) -> Action:
    select(bpy.data.objects[example], targets)
    installed("addon.operators.example").look_at(user.area.spaces.active, targets, shading)
    with user.in_view():
        bpy.ops.ed.undo_push(message="Add targets")
    yield from user.pause(1)


def interrupt(user: User, button: str) -> Action:
    """Start a job and stop it with Esc. That must be quick, and leave the file as it was."""
    before = positions(), [len(mesh.vertices) for mesh in bpy.data.meshes], len(bpy.data.collections)
    yield from user.press(button)
    yield from user.screenshot("progress", 0.7)
    assert user.window.modal_operators, "the job ended before it could be stopped"
    start = time.monotonic()
    user.send("ESC", "PRESS")
    yield from user.wait_until(lambda: not user.window.modal_operators)
    seconds = time.monotonic() - start
    user.send("ESC", "RELEASE")
    print(f"  Esc stopped {button} in {seconds:.2f} s", flush=True)
    assert before == (positions(), [len(mesh.vertices) for mesh in bpy.data.meshes], len(bpy.data.collections))


def hotel(user: User) -> Action:
    """Furnish 40 rooms from one, look at the worst, and revise it."""
    yield from add_example(user, "BEDROOMS")
    yield from look_at_all(user, "Bedroom", add_hotel_rooms(40, EXTENSION), "SOLID")
    yield from interrupt(user, "transfer_layout")
    yield from user.press("transfer_layout")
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
        yield from user.press("transfer_layout")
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
    yield from user.press("transfer_layout")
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
    yield from user.press("transfer_layout")
    yield from user.finish("2 picked rooms")
    yield from user.screenshot("furnished", 2)
    assert sum(obj.name.startswith("Nordic Bed") for obj in copies()) == 2


def flats(user: User) -> Action:
    """See the pairing of four flats, change it with a click, vary them, and send one room's change to the others."""
    sys.modules["likewise"] = sys.modules[EXTENSION]  # by which name these fixtures know it
    from ..fixtures.flats import add_building, flat_plan, furnish

    yield from user.open_sidebar()
    bpy.data.batch_remove(list(bpy.data.objects))
    plans = [flat_plan(number) for number in range(4)]
    select(add_building(plans)[0][0])
    furniture = furnish(plans[0])
    view = user.area.spaces.active.region_3d
    view.view_rotation, view.view_location, view.view_distance = (1, 0, 0, 0), (20, 3, 0), 40
    bpy.context.scene.likewise_layout.variation = 0.6

    def count(name: str) -> int:
        return sum(obj.data == furniture[name].data for obj in copies())

    yield from user.press("pair_rooms")
    yield from user.wait_until(installed("addon.viewport.overlay").shown)
    yield from user.click(user.pixel((*plans[0].rooms["bedroom"].centroid.coords[0], 0)))
    yield from user.click(user.pixel((*plans[1].rooms["spare"].centroid.coords[0], 0)))
    yield from user.screenshot("pairing", 1)
    yield from user.key("RET")
    yield from user.press("transfer_layout")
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


def gardens(user: User) -> Action:
    """Paint and plant 200 sloped lots from one park."""
    yield from add_example(user, "PARK")
    user.area.spaces.active.shading.type = "SOLID"  # material preview is slow to draw in software
    yield from user.press("transfer_layout")
    yield from user.finish("3 lots")
    planted = positions()
    hud = user.region("HUD")
    yield from user.click((hud.x + 40, hud.y + hud.height // 2))
    yield from user.pause()
    yield from user.press("fill", "HUD")
    yield from user.screenshot("redo-panel", 2)
    assert positions() != planted and len(bpy.context.scene.likewise_layout.rows) == 3
    yield from user.undo()
    assert not copies()

    lots = add_sloped_lots(200)
    yield from look_at_all(user, "Park", lots, "SOLID")
    yield from interrupt(user, "transfer_maps")
    yield from user.press("transfer_maps")
    yield from user.finish("maps on 200 lots")
    assert all("Pond" in lot.data.color_attributes for lot in lots)
    yield from user.press("transfer_layout")
    yield from user.finish("layout on 200 lots")
    yield from user.screenshot("all-lots")
    assert sum(obj.name.startswith("Pavilion") for obj in copies()) == 200
    installed("addon.operators.example").look_at(user.area.spaces.active, [lots[29], lots[51]], "MATERIAL")
    yield from user.screenshot("some-lots", 20)


def library(user: User) -> Action:
    """Find a lamp in a folder of assets, ask why it matches, and swap it into every room."""
    shown = installed("addon.style.shown").shown
    yield from add_example(user, "BEDROOMS")
    write_showroom(user.folder / "library")
    yield from user.press("transfer_layout")
    yield from user.finish()
    settings = bpy.context.scene.likewise_style
    bpy.ops.wm.save_as_mainfile(filepath=str(user.folder / "bedrooms.blend"))
    settings.source, settings.folder = "FOLDER", "//library"
    installed("addon.operators.example").look_at(user.area.spaces.active, [bpy.data.objects["Bedroom"]], "SOLID")
    yield from user.fold_all()
    yield from user.unfold("Style")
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
    bpy.context.scene.likewise_style.limit = 3  # so that the folded panels stay in sight
    yield from user.pause(2)
    yield from user.unfold("Style Map")
    yield from user.press("organise_library")
    yield from user.finish("style map")
    assert shown.tiles
    yield from user.scroll(12)
    yield from user.screenshot("style-map", 2)


def restyle(user: User) -> Action:
    """Restyle the bedroom after its one Classic lamp, and swap the suggestions into every room."""
    shown = installed("addon.style.shown").shown
    yield from add_example(user, "BEDROOMS")
    write_showroom(user.folder / "showroom")
    yield from user.press("transfer_layout")
    yield from user.finish()
    settings = bpy.context.scene.likewise_style
    settings.source, settings.folder = "FOLDER", str(user.folder / "showroom")
    yield from user.fold_all()
    yield from user.unfold("Style")
    yield from user.unfold("Whole Room")
    select(bpy.data.objects["Classic Floor Lamp"])
    bpy.ops.ed.undo_push()
    yield from user.press("restyle_room")
    yield from user.finish("restyle")
    yield from user.scroll(12)
    yield from user.screenshot("suggested", 2)
    before, found = positions(), {each.piece.name for each in shown.suggestions if each.match}
    yield from user.press("all_copies=True")
    yield from user.finish("swap")
    yield from user.screenshot("swapped")
    assert len(found) >= 4 and not any(name.startswith(tuple(found)) for name in positions())
    yield from user.undo()
    assert positions() == before


def traces() -> list[object]:
    """All that Likewise has hooked into Blender."""
    handlers = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
    hooks = [hook for hooks in handlers if isinstance(hooks, list) for hook in hooks]
    hooks += bpy.types.VIEW3D_MT_object._dyn_ui_initialize()
    owners = bpy.types.Scene, bpy.types.Object, bpy.types.WindowManager
    names = [*dir(bpy.types), *(prop.identifier for owner in owners for prop in owner.bl_rna.properties)]
    names = [name for name in names if "likewise" in name.lower()]
    return (
        [hook for hook in hooks if EXTENSION in hook.__module__] + names + installed("addon.viewport.overlay").shown()
    )


def reinstall(user: User) -> Action:
    """The Object menu works. Disabling leaves nothing behind, and installing again loses no tag or lesson."""
    yield from add_example(user, "BEDROOMS")
    yield from user.point_at_view()
    yield from user.key("F3")
    yield from user.type("Transfer Layout", confirm=False)
    yield from user.screenshot("search")
    yield from user.key("RET")
    yield from user.finish()
    assert copies()
    with user.in_view():
        bpy.ops.wm.call_menu(name="LIKEWISE_MT_object")
    yield from user.screenshot("menu")
    yield from user.key("ESC")
    showroom = bpy.data.collections["Showroom"].objects
    likewise = installed()
    likewise.teach_style(showroom["Block Chair"], showroom["Block Armchair"], showroom["Classic Armchair"])
    likewise.tag_assets(showroom["Block Chair"], "steel")
    hooked = len(traces())
    for switch in ("guides", "live"):
        yield from user.press(switch)
    yield from user.wait_until(installed("addon.viewport.overlay").shown)

    bpy.ops.preferences.addon_disable(module=EXTENSION)
    yield from user.screenshot("disabled")
    assert not traces(), traces()
    bpy.ops.preferences.addon_enable(module=EXTENSION)
    assert len(traces()) == hooked
    bpy.ops.extensions.package_install_files(filepath=user.archive, repo="user_default", enable_on_install=True)
    yield from user.screenshot("reinstalled", 1)
    assert len(traces()) == hooked
    likewise = installed()
    assert likewise.teach_style(showroom["Block Chair"], showroom["Block Nightstand"], showroom["Classic Chair"]) == 2
    assert [match.name for match in likewise.rank_by_style(showroom["Block Armchair"], tag="steel")] == ["Block Chair"]
    likewise.reset_teaching()

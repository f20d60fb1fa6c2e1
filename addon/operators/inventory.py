"""See what travels from an example, and put it right."""

from typing import TYPE_CHECKING, Any

import bpy

from ...core.errors import LikewiseError
from ...core.steps import Progress, Steps
from ...core.wording import counted
from ..blender.modes import object_mode
from ..blender.sessions import session_of
from ..blender.stored import has_chosen
from ..scene.picks import read_selection
from ..viewport.live import live
from .job import Action, Job, refuse
from .layout import report_results

if TYPE_CHECKING:
    from ...core.scene.floor_ref import FloorRef
    from ..layout.corrections import Corrected
    from ..scene.arguments import Floors


def has_inventory(scene: bpy.types.Scene) -> bool:
    return bool(scene.likewise_inventory.session == session_of(scene))


def clicked_row(scene: bpy.types.Scene) -> Any:
    """None if there is none."""
    shown = scene.likewise_inventory
    return shown.rows[shown.row] if has_inventory(scene) and 0 <= shown.row < len(shown.rows) else None


def is_listed_floor(obj: bpy.types.Object, scene: bpy.types.Scene) -> bool:
    return has_inventory(scene) and obj.session_uid in scene.likewise_inventory["floor"].to_list()


def has_listed_selection(scene: bpy.types.Scene) -> bool:
    """Whether it is known which floors were selected with the listed example."""
    shown = scene.likewise_inventory
    return has_inventory(scene) and "selection" in shown and shown["selection"][0] in shown["floor"].to_list()


def _remember_selection(context: bpy.types.Context) -> None:
    """If it is that of a transfer from the listed example. The active object comes first."""
    active, selected = context.active_object, context.selected_objects
    if active in selected and is_listed_floor(active, context.scene):
        context.scene.likewise_inventory["selection"] = [obj.session_uid for obj in (active, *selected)]


def _select_only(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    """Those that are visible, with the first active."""
    with object_mode(context):
        for obj in context.selected_objects:
            obj.select_set(False)
        visible = [obj for obj in objects if obj.visible_get()]
        for obj in visible:
            obj.select_set(True)
        context.view_layer.objects.active = visible[0] if visible else None


def _example_meant(context: bpy.types.Context) -> "Floors":
    """The one that Transfer would take, unless nothing is selected or only what belongs to the listed one."""
    from ..blender.layout_records import read_chosen, read_records
    from ..layout.inventory import listed_example
    from ..scene.selection import example_and_targets

    scene, active = context.scene, context.active_object
    if read_selection(context).example:
        return example_and_targets(context)[0]
    is_selected = active in context.selected_objects
    listed_one = listed_example(scene)
    if listed_one and not (is_selected and _may_be_a_floor(active, listed_one, scene)):
        return listed_one
    if is_selected:
        return example_and_targets(context)[0]
    earlier = [record.example for record in read_records(scene)] + [each.example for each in read_chosen(scene)]
    for example in reversed(earlier):
        if example.owner and scene in example.owner.users_scene:
            return example
    raise LikewiseError("There is no example. Select the furnished floor.")


def _may_be_a_floor(obj: bpy.types.Object, example: "FloorRef", scene: bpy.types.Scene) -> bool:
    """Whether an object is the listed floor's own, or else neither on it, nor the clicked row's, nor a copy."""
    from ..blender.layout_records import read_records

    if obj == example.owner:
        return True
    if obj.type not in ("MESH", "CURVE"):
        return False
    clicked = clicked_row(scene)
    rows = [row for row in scene.likewise_inventory.rows if not row.is_elsewhere or row == clicked]
    is_listed = any(obj.session_uid in row["objects"].to_list() for row in rows)
    return not is_listed and not any(obj in record.made() for record in read_records(scene))


class CheckItems(Job):
    """List what would travel from the furnished floor and what would stay, with the reasons. Nothing is copied"""

    bl_idname = "likewise.check_items"
    bl_label = "Check What Travels"

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..layout.chosen import read_examples
        from ..layout.inventory import Inventory

        floor = _example_meant(context)
        with object_mode(context):
            yield Progress("Reading the example", 0.0)
            readings = read_examples(context, floor, context.scene.likewise_layout.terrain)
            inventory = Inventory(readings[0], readings)
            inventory.show()
        shown = context.scene.likewise_inventory
        shown.is_open = True
        _remember_selection(context)
        if inventory.doubts:
            self.report({"WARNING"}, inventory.doubts[0].text)
        else:
            self.report({"INFO"}, f"'{shown.name}' has {shown.counts}.")


class Correction(Job):
    """Changes what travels from an example, and updates that example's layouts in the same undo step."""

    def correct(self, context: bpy.types.Context) -> "Steps[Corrected]":
        raise NotImplementedError

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        was_open = context.scene.likewise_inventory.is_open
        with object_mode(context):
            reading, results = yield from self.correct(context)
        context.scene.likewise_inventory.is_open |= was_open
        live.forget()  # the layouts have followed already
        if results:
            report_results(self, results)
            return
        name, count = reading.example.name, counted(len(reading.example.layout), "item")
        self.report({"INFO"}, f"{count} will travel from '{name}'. Select the floors to furnish, then '{name}' last.")
        for doubt in context.scene.likewise_inventory.doubts:
            self.report({"WARNING"}, doubt.name)


class OnlyTheseTravel(Correction):
    """Let exactly the selected objects travel from the floor that they stand on, with their children, from now on"""

    bl_idname = "likewise.only_these_travel"
    bl_label = "Only These Travel"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.selected_objects) or refuse(cls, "Select the furniture that is to travel")

    def correct(self, context: bpy.types.Context) -> "Steps[Corrected]":
        from ..layout.corrections import choose_steps

        return choose_steps(context, context.selected_objects)


class GuessItems(Correction):
    """Forget which objects were chosen with Only These Travel, and let Likewise guess what travels"""

    bl_idname = "likewise.guess_items"
    bl_label = "Guess Again"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_chosen(context.scene) or refuse(cls, "No objects have been chosen with Only These Travel")

    def correct(self, context: bpy.types.Context) -> "Steps[Corrected]":
        from ..blender.layout_records import read_chosen
        from ..layout.corrections import guess_steps
        from ..layout.inventory import listed_example

        scene = context.scene
        examples = [each.example for each in reversed(read_chosen(scene))]
        if not examples:
            raise LikewiseError("The floor whose items were chosen has been deleted. There is nothing to forget.")
        listed_one = listed_example(scene) if scene.likewise_inventory.is_chosen else None
        selected = [example for example in examples if example.owner in context.selected_objects]
        if listed_one and (not selected or listed_one.owner in context.selected_objects):
            return guess_steps(context, listed_one)
        return guess_steps(context, (selected or examples)[0])


class OnClickedRow:
    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        return clicked_row(context.scene) is not None or refuse(cls, "Click an object in the list")


class CorrectListed(OnClickedRow, Correction):
    """Let it travel if it stays, or stay if it travels, from now on"""

    bl_idname = "likewise.correct_listed"
    bl_label = "Correct What Travels"
    bl_options = {"UNDO", "INTERNAL"}

    def correct(self, context: bpy.types.Context) -> "Steps[Corrected]":
        from ..layout.corrections import correct_steps
        from ..layout.inventory import listed_example, listed_objects

        scene, row = context.scene, clicked_row(context.scene)
        example, objects = listed_example(scene), listed_objects(scene, row)
        if example is None:
            raise LikewiseError(f"'{scene.likewise_inventory.name}' has been deleted. Select a floor and press Check.")
        if row.is_fixed:
            raise LikewiseError(f"'{row.name}' cannot travel: {row.reason}.")
        return correct_steps(context, example, objects, travel=not row.travels)


class SelectListed(OnClickedRow, Action):
    """Select the objects of the clicked row"""

    bl_idname = "likewise.select_listed"
    bl_label = "Select Listed Objects"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        from ..layout.inventory import listed_objects

        shown = context.scene.likewise_inventory
        try:
            objects = listed_objects(context.scene, clicked_row(context.scene))
        except LikewiseError as error:  # an error would reach the click as a traceback
            self.report({"WARNING"}, str(error))
            shown.rows.remove(shown.row)
            shown.row = -1
            return
        _remember_selection(context)
        _select_only(context, objects)


class SelectFloorsAgain(Action):
    """Select the example and the targets as they were when you checked them"""

    bl_idname = "likewise.select_floors_again"
    bl_label = "Select the Floors Again"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_listed_selection(context.scene) or refuse(cls, "No floors have been checked")

    def run(self, context: bpy.types.Context) -> None:
        from ..layout.inventory import objects_numbered

        _select_only(context, objects_numbered(context.scene, context.scene.likewise_inventory["selection"]))


CLASSES = (CheckItems, OnlyTheseTravel, GuessItems, CorrectListed, SelectListed, SelectFloorsAgain)

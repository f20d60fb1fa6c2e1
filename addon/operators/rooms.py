"""Pick and pair rooms in the viewport, and say what makes one floor."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from ...core.errors import LikewiseError
from ...core.scene.floor_ref import FloorRef
from ...core.wording import counted
from ..blender.marks import FLOOR
from ..blender.watch import SceneWatch
from ..scene.picks import Pick, picks_of, set_picks
from ..viewport import overlay
from ..viewport.guides import guides
from .job import NAVIGATION, Action
from .layout import report_results

OVERLAY = "rooms"


class PointAtRooms(bpy.types.Operator):
    """Draws over the rooms, and takes clicks on them until Enter or Esc."""

    bl_options = {"UNDO"}
    keys: str  # for the status bar

    def read(self, context: bpy.types.Context) -> Any:
        """What is under the pointer, what a click does and how that looks: a `Picker` or a `PairEditor`."""
        raise NotImplementedError

    def pressed(self, key: str) -> None:
        """A key other than those that end it."""

    def save(self, context: bpy.types.Context) -> None:
        self._picker.save(context)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("This works in the 3D viewport, in Object Mode")
        return context.mode == "OBJECT" and context.area is not None and context.area.type == "VIEW_3D"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.window.cursor_set("WAIT")
        try:
            self._picker = self.read(context)
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._watch = SceneWatch()
        self._watch.start(context)
        context.window.cursor_modal_set("EYEDROPPER")
        context.window_manager.modal_handler_add(self)
        self._show(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self._watch.has_changed(context):
            self.cancel(context)
            self.report({"WARNING"}, f"The scene was changed in another window. Start {self.bl_label} again.")
            return {"CANCELLED"}
        is_press, region = event.value == "PRESS", _view_under(context, event)
        is_click = is_press and event.type == "LEFTMOUSE" and not event.alt
        if is_press and event.type == "ESC":
            self.cancel(context)
            return {"CANCELLED"}
        if (is_press and event.type in ("RET", "NUMPAD_ENTER", "SPACE", "RIGHTMOUSE")) or (is_click and not region):
            return self._finish(context)
        has_changed = bool(region) and self._picker.hover(*_ray(region, event))
        if is_click:
            self._picker.click(with_ctrl=event.ctrl)
        elif is_press:
            self.pressed(event.type)
        if has_changed or is_press:
            self._show(context)
        # The view may move, but the scene must not change under the picker.
        moves_view = event.type in NAVIGATION or event.type.startswith(("NDOF", "NUMPAD_")) or event.alt
        is_safe = event.type != "NUMPAD_SLASH" and (not event.alt or event.type.endswith("MOUSE"))
        return {"PASS_THROUGH"} if moves_view and is_safe else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._watch.stop()
        overlay.show(OVERLAY, None)
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)

    def _finish(self, context: bpy.types.Context) -> set[str]:
        self.cancel(context)
        try:
            self.save(context)
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def _show(self, context: bpy.types.Context) -> None:
        overlay.show(OVERLAY, self._picker.drawing())
        context.workspace.status_text_set(f"{self._picker.advice()}.  {self.keys}  Enter: done.  Esc: cancel")


class PickRooms(PointAtRooms):
    """Point at a room to see it. Click the furnished one, then those to furnish"""

    bl_idname = "likewise.pick_rooms"
    bl_label = "Pick Rooms"
    keys = "Ctrl-click: another example.  A: all empty rooms."

    def read(self, context: bpy.types.Context) -> Any:
        from ..viewport.picking import Picker

        return Picker(context)

    def pressed(self, key: str) -> None:
        if key == "A":
            self._picker.take_empty_rooms()


class PairRooms(PointAtRooms):
    """Show in colours which example each selected room would take after. Click a room to change that, for good"""

    bl_idname = "likewise.pair_rooms"
    bl_label = "Pair Rooms"
    keys = "Click an example: take it up.  Ctrl-click: guess again."

    def read(self, context: bpy.types.Context) -> Any:
        from ..viewport.pair_editing import PairEditor

        return PairEditor(context)

    def save(self, context: bpy.types.Context) -> None:
        if results := self._picker.save(context):
            report_results(self, results)
        guides.changed()


class PickExamples(Action):
    """Make every furnished room of the selected floors an example. Then select the targets, and one of these last"""

    bl_idname = "likewise.pick_examples"
    bl_label = "Selected Floors Are Examples"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the furnished floors in Object Mode")
        return context.mode == "OBJECT" and bool(context.selected_objects)

    def run(self, context: bpy.types.Context) -> None:
        from ..layout.chosen import read_examples

        floors = [FloorRef(obj) for obj in context.selected_objects]
        readings = read_examples(context, floors, context.scene.likewise_layout.terrain)
        rooms = [each.example for each in readings if each.example.is_furnished]
        furnished = [room for room in rooms if room.layout] or rooms
        set_picks(context.scene, [Pick(room.name, room.ref, True) for room in furnished])
        self.report({"INFO"}, f"{counted(len(furnished), 'example')}. Select the targets, then an example last.")


def _view_under(context: bpy.types.Context, event: bpy.types.Event) -> Any:
    """The view that the pointer is in; None over the sidebar or another editor."""
    regions = [
        region
        for region in context.area.regions
        if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
    ]
    return regions[0] if [region.type for region in regions] == ["WINDOW"] else None


def _ray(region: bpy.types.Region, event: bpy.types.Event) -> tuple[Any, Any]:
    from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

    view = region, region.data, (event.mouse_x - region.x, event.mouse_y - region.y)
    return region_2d_to_origin_3d(*view), region_2d_to_vector_3d(*view)


class PickFaces(bpy.types.Operator):
    """Use the selected faces as a floor"""

    bl_idname = "likewise.pick_faces"
    bl_label = "Pick Selected Faces"
    bl_options = {"REGISTER", "UNDO"}

    is_example: BoolProperty(name="Example", description="They are the furnished floor, and not a target")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the faces of a floor in Edit Mode")
        return context.mode == "EDIT_MESH"

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ..scene.faces import selected_faces

        obj = context.active_object
        ref = selected_faces(obj, or_all=True)
        if ref is None:
            self.report({"ERROR"}, f"No face of '{obj.name}' that can be stood on is selected. Select its floor.")
            return {"CANCELLED"}
        bpy.ops.object.mode_set(mode="OBJECT")  # undo in Edit Mode would not cover the pick
        kept = [pick for pick in picks_of(context.scene) if pick.ref != ref]
        set_picks(context.scene, [*kept, Pick(f"{obj.name}, faces", ref, self.is_example)])
        return {"FINISHED"}


class ClearPicks(bpy.types.Operator):
    """Forget the picked rooms, and go by the selection again"""

    bl_idname = "likewise.clear_picks"
    bl_label = "Forget Picked Rooms"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        set_picks(context.scene, [])
        return {"FINISHED"}


class JoinFloors(bpy.types.Operator):
    """Say whether the selected objects make one floor together. The objects themselves are not joined"""

    bl_idname = "likewise.join_floors"
    bl_label = "Treat as One Floor"
    bl_options = {"REGISTER", "UNDO"}

    apart: BoolProperty(name="Apart", description="Each is a floor of its own", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the objects of a floor in Object Mode")
        return context.mode == "OBJECT" and bool(context.selected_objects)

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...core.scene.marks import values_to_store

        objects = [obj for obj in context.selected_objects if obj.type == "MESH"]
        if linked := next((obj for obj in objects if obj.library), None):
            self.report({"ERROR"}, f"'{linked.name}' is linked from a library. Make it local, or override it.")
            return {"CANCELLED"}
        values = values_to_store([obj.name for obj in objects], together=not self.apart)
        for obj, value in zip(objects, values, strict=True):
            obj[FLOOR] = value
            obj.update_tag()
        return {"FINISHED"}


class InferRealSize(bpy.types.Operator):
    """Have Real Size inferred from the example's walls and furniture. No object is changed"""

    bl_idname = "likewise.infer_real_size"
    bl_label = "Infer Real Size"
    bl_options = {"UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ..scene.scale import infer_again

        try:
            infer_again(context)
        except LikewiseError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (PickRooms, PairRooms, PickExamples, PickFaces, ClearPicks, JoinFloors, InferRealSize)

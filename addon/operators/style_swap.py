"""Swap, Add, and the operators that advise on a whole room."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, StringProperty

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ...core.wording import counted
from ..style.shown import shown
from .job import READS_ONLY, Action, Job, refuse

if TYPE_CHECKING:
    from ..style.takeover import Swapped

NO_MATCH = "Rank by Style first, then pick a match"
ALL_COPIES = BoolProperty(
    name="All Copies", description="Also swap every copy that was transferred from it", options={"SKIP_SAVE"}
)
ROW = StringProperty(name="Row", description="Which of the suggestions")


def report_swap(operator: bpy.types.Operator, result: "Swapped", verb: str = "Swapped") -> None:
    moved = f", and moved {counted(len(result.moved), 'object')} onto the new" if result.moved else ""
    operator.report({"INFO"}, f"{verb} {counted(len(result.placed), 'item')}{moved}")
    for note in result.notes:
        operator.report({"WARNING"}, note)


def report_suggestions(operator: bpy.types.Operator) -> None:
    matches = [each.match for each in shown.suggestions if each.match]
    found = f"Found a better fit for {len(matches)} of {counted(len(shown.suggestions), 'item')}"
    far = sum(not match.close for match in matches)
    operator.report({"INFO"}, f"{found}{f', for {far} not a very close one' if far else ''}. See Whole Room")


class SwapAsset(Action):
    """Replace the selected objects by the picked match, on the same base and with the same facing"""

    bl_idname = "likewise.swap_asset"
    bl_label = "Swap for Match"

    all_copies: ALL_COPIES

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return (
            "Replace the selected objects, and their copies in every transferred layout"
            if properties.all_copies
            else ""
        )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not shown.picked:
            return refuse(cls, NO_MATCH)
        return bool(context.selected_objects) or refuse(cls, "Select the object to replace")

    def run(self, context: bpy.types.Context) -> None:
        from ..style.swap import swap_items

        assert shown.picked
        pairs = [(obj, shown.picked) for obj in context.selected_objects]
        keep_height = context.scene.likewise_style.keep_height
        report_swap(self, swap_items(context, pairs, all_copies=self.all_copies, keep_height=keep_height))


class AddAsset(Action):
    """Stand the picked match at the 3D cursor"""

    bl_idname = "likewise.add_asset"
    bl_label = "Add Match"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(shown.picked) or refuse(cls, NO_MATCH)

    def run(self, context: bpy.types.Context) -> None:
        from ..style.swap import add_item

        assert shown.picked
        expected = max((max(query.size) for query in shown.queries), default=None)
        report_swap(self, add_item(context, shown.picked, context.scene.cursor.location, expected), "Added")


class SuggestMatches(Job):
    """For each other selected object, find an item of its kind in the active object's style"""

    bl_idname = "likewise.suggest_matches"
    bl_label = "Suggest Matching Pieces"
    bl_options = READS_ONLY

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        enough = context.active_object and any(obj != context.active_object for obj in context.selected_objects)
        return bool(enough) or refuse(cls, "Select the items to change, then Shift-click the one whose style you like")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.matching import suggestions
        from ..style.panel import panel_scope

        reference, scope = context.active_object, panel_scope(context.scene)
        others = [obj for obj in context.selected_objects if obj != reference]
        shown.suggestions = yield from suggestions(context, reference, others, scope)
        report_suggestions(self)


class RestyleRoom(Job):
    bl_idname = "likewise.restyle_room"
    bl_label = "Restyle This Room"
    bl_description = (
        "For each item of the room, find one of its kind and size in the active object's style. To restyle another "
        "room, select its floor first. Nothing changes until you swap"
    )
    bl_options = READS_ONLY

    use_match: BoolProperty(
        name="After Match", description="The picked match is the reference", options={"SKIP_SAVE", "HIDDEN"}
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Restyle the selected object's room after the picked match" if properties.use_match else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.active_object) or refuse(cls, "Select the item whose style you like")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.panel import panel_scope
        from ..style.restyling import restyling

        reference = shown.picked if self.use_match else context.active_object
        if reference is None:
            raise LikewiseError(f"{NO_MATCH}.")
        room = [obj for obj in context.selected_objects if obj != reference] or context.active_object
        shown.suggestions = yield from restyling(context, reference, room, panel_scope(context.scene))
        report_suggestions(self)


class ApplySuggestions(Action):
    """Replace each item by the one suggested for it"""

    bl_idname = "likewise.apply_suggestions"
    bl_label = "Swap All Suggested"

    all_copies: ALL_COPIES

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return any(each.match for each in shown.suggestions) or refuse(cls, "Click Restyle This Room first")

    def run(self, _context: bpy.types.Context) -> None:
        from ..style.console import apply_suggestions

        # The suggestions stay, for the redo panel and for another try after undo.
        report_swap(self, apply_suggestions(shown.suggestions, all_copies=self.all_copies))


class DropSuggestion(bpy.types.Operator):
    """Leave this item as it is"""

    bl_idname = "likewise.drop_suggestion"
    bl_label = "Drop Suggestion"
    bl_options = {"INTERNAL"}

    row: ROW

    def execute(self, _context: bpy.types.Context) -> set[str]:
        shown.suggestions = [each for each in shown.suggestions if each.row != self.row]
        return {"FINISHED"}


class NextSuggestion(bpy.types.Operator):
    """Show the next best replacement for this item"""

    bl_idname = "likewise.next_suggestion"
    bl_label = "Next Suggestion"
    bl_options = {"INTERNAL"}

    row: ROW

    def execute(self, _context: bpy.types.Context) -> set[str]:
        shown.suggestions = [each.with_next() if each.row == self.row else each for each in shown.suggestions]
        return {"FINISHED"}


class SelectMisfit(Job):
    """Of the selected objects, keep selected the one whose style fits the others least"""

    bl_idname = "likewise.select_misfit"
    bl_label = "Select Odd One Out"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return len(context.selected_objects) >= 3 or refuse(cls, "Select at least three items of a room")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.matching import misfits
        from ..style.open_file import owner_of

        selected, view_layer = context.selected_objects, context.view_layer
        worst = (yield from misfits(context, selected, context.scene.likewise_style.colour))[0]
        roots = [owner_of(asset) for asset in (worst.asset, *worst.duplicates)]
        for obj in (*selected, *roots):
            obj.select_set(obj in roots)
        view_layer.objects.active = roots[0]
        self.report({"INFO"}, f"{worst.name} fits least{', though it is close to the rest' if worst.close else ''}")


CLASSES = (
    SwapAsset,
    AddAsset,
    SuggestMatches,
    RestyleRoom,
    ApplySuggestions,
    DropSuggestion,
    NextSuggestion,
    SelectMisfit,
)

"""The style tab's panel for a whole room: restyling it, and the suggestions."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

import bpy

from ...core.wording import counted
from ..blender.stored import LAYOUTS
from ..style.shown import shown
from .sidebar import panel_width, paragraph
from .style import StylePanel, thumbnail

if TYPE_CHECKING:
    from ..style.suggesting import Suggestion

MOST_ROWS = 60  # each has two thumbnails, of which only so many are kept


class RoomPanel(StylePanel):
    bl_idname = "LIKEWISE_PT_style_whole_room"
    bl_label = "Whole Room"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        column = layout.column(align=True)
        row = column.row()
        row.scale_y = 1.3
        row.operator("likewise.restyle_room", icon="HOME")
        if shown.picked:
            text = f"Restyle After {shown.picked.name}"
            column.operator("likewise.restyle_room", text=text, translate=False).use_match = True
        if len(context.selected_objects) > 1:
            column = layout.column(align=True)
            column.operator("likewise.suggest_matches", icon="LIGHT")
            column.operator("likewise.select_misfit", icon="RESTRICT_SELECT_OFF")
        if found := [each for each in shown.suggestions if each.match]:
            self._draw_found(context, found)
        self._draw_staying(context, [each for each in shown.suggestions if not each.match])

    def _draw_found(self, context: bpy.types.Context, found: list["Suggestion"]) -> None:
        column = self.layout.column(align=True)
        column.scale_y = 1.3
        column.operator("likewise.apply_suggestions", text=f"Swap {counted(len(found), 'Item')}")
        if LAYOUTS.key in context.scene:
            column.operator("likewise.apply_suggestions", text="Swap in Every Layout").all_copies = True
        rows: dict[str, list[Suggestion]] = defaultdict(list)
        for each in found:
            rows[each.row].append(each)
        for alike in list(rows.values())[:MOST_ROWS]:
            self._draw_row(context, alike[0], len(alike))
        if len(rows) > MOST_ROWS:
            self.layout.label(text=f"And {len(rows) - MOST_ROWS} more")

    def _draw_row(self, context: bpy.types.Context, suggestion: "Suggestion", count: int) -> None:
        assert suggestion.match
        column, width = self.layout.column(align=True), panel_width(context) / 3
        row = column.row(align=True)
        pair, item, match = row.grid_flow(columns=2, even_columns=True), suggestion.piece, suggestion.match
        for asset in (item, match.asset):
            thumbnail(pair, asset, width)
        paragraph(column, context, f"{f'{count} x ' if count > 1 else ''}{item.name} \u2192 {match.name}")
        buttons = row.column(align=True)
        buttons.operator("likewise.drop_suggestion", text="", icon="X", emboss=False).row = suggestion.row
        if suggestion.others:
            buttons.operator(
                "likewise.next_suggestion", text="", icon="LOOP_FORWARDS", emboss=False
            ).row = suggestion.row

    def _draw_staying(self, context: bpy.types.Context, staying: list["Suggestion"]) -> None:
        names = {each.reason: each.piece.name for each in reversed(staying)}
        for reason, count in Counter(each.reason for each in staying).most_common():
            subject = f"{names[reason]} and {count - 1} more" if count > 1 else names[reason]
            paragraph(self.layout, context, f"{subject}: {reason}", "CHECKMARK")


CLASSES = (RoomPanel,)

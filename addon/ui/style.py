"""The style tab: where to look, the matches, and what to do with one."""

from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING

import bpy

from ...core.wording import counted
from ..blender.stored import LAYOUTS
from ..operators.image_model import is_installed
from ..operators.style import STOPPABLE
from ..style import background as background
from ..style import thumbnails as thumbnails
from ..style.shown import shown
from .sidebar import SidebarPanel, changed, draw_change_count, panel_width, paragraph, split_labels

if TYPE_CHECKING:
    from ...core.library.assets import Asset

ROW = 20  # pixels, at a resolution scale of 1
TILE = 70  # the least width of a thumbnail
MOST_FAILURES = 3
MOST_DUPLICATES = 30
FILTERS = (["catalog"], ["tag"], ["min_height", "max_height"], ["limit"])


def thumbnail(layout: bpy.types.UILayout, asset: "Asset", width: float) -> bpy.types.UILayout:
    """A column that starts with the asset's picture."""
    column = layout.column(align=True)
    column.box().template_icon(thumbnails.icon(asset), scale=max(width / ROW - 0.7, 1))
    return column


def draw_picked(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """The picked asset, with all that can be done with it."""
    asset, match = shown.picked, shown.picked_match()
    if asset is None:
        return
    box = layout.box()
    details = box.column(align=True)
    details.label(text=asset.name, icon="ASSET_MANAGER" if asset.path else "OBJECT_DATA", translate=False)
    size = " x ".join(f"{side:.2f}" for side in asset.size)
    kind = f"{asset.kind.title()}, " if asset.kind else ""
    paragraph(details, context, f"{kind}{size} m, in {PurePath(asset.path).name or 'this file'}")
    if match and match.duplicates:
        details.menu(DuplicatesMenu.bl_idname, text=counted(len(match.duplicates), "Near-Duplicate"))
    buttons = box.column(align=True)
    row = buttons.row(align=True)
    row.scale_y = 1.3
    selected = context.selected_objects
    row.operator(
        "likewise.swap_asset", text=f"Swap {selected[0].name}" if len(selected) == 1 else "Swap", translate=False
    )
    row.operator("likewise.add_asset", text="", icon="ADD")
    if LAYOUTS.key in context.scene:
        buttons.operator("likewise.swap_asset", text="Swap in Every Layout", icon="DUPLICATE").all_copies = True
    buttons.prop(context.scene.likewise_style, "keep_height")
    row = box.row(align=True)
    row.operator("likewise.explain_match", text="Why?")
    row.operator("likewise.tag_style", text="Tag").target = "PICKED"
    if match and shown.queries and len(shown.matches) > 1:
        row.menu(TeachMenu.bl_idname, text="Teach")
    for own, tags in zip((True, False), shown.picked_tags, strict=True):
        for tag in tags:
            row = box.row(align=True)
            row.label(text=tag if own else f"{tag} (proposed)", icon="BOOKMARKS", translate=False)
            for remove in (True,) if own else (False, True):
                button = row.operator("likewise.tag_style", text="", icon="X" if remove else "CHECKMARK", emboss=False)
                button.tag, button.target, button.remove, button.ask = tag, "PICKED", remove, False


class DuplicatesMenu(bpy.types.Menu):
    """Pick another asset of the same design"""

    bl_idname = "LIKEWISE_MT_duplicates"
    bl_label = "Near-Duplicates"

    def draw(self, _context: bpy.types.Context) -> None:
        if match := shown.picked_match():
            for place, asset in enumerate((match.asset, *match.duplicates[:MOST_DUPLICATES])):
                text = f"{asset.name} ({PurePath(asset.path).name or 'this file'})"
                button = self.layout.operator("likewise.pick_match", text=text, translate=False)
                button.index, button.duplicate = shown.matches.index(match), place


class TeachMenu(bpy.types.Menu):
    """Teach Likewise your taste: the picked match goes better with the query than another does"""

    bl_idname = "LIKEWISE_MT_teach"
    bl_label = "Teach"

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.label(text="It goes better than")
        for place, match in enumerate(shown.matches):
            if match is not shown.picked_match():
                text = f"{place + 1}. {match.name}"
                self.layout.operator("likewise.teach_style", text=text, translate=False).other = place


class StylePanel(SidebarPanel):
    bl_category = "Likewise Style"


class SourcePanel(StylePanel):
    bl_idname = "LIKEWISE_PT_style_source"
    bl_label = "Look In"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        column, settings = self.layout.column(align=True), context.scene.likewise_style
        row = column.row(align=True)
        row.prop(settings, "source", text="")
        if settings.source == "COLLECTION":
            column.prop(settings, "collection", text="")
        elif settings.source != "FILE":
            row.operator("likewise.index_library", text="", icon="FILE_REFRESH")
            if settings.source == "LIBRARY":
                column.prop(settings, "library", text="", placeholder="All libraries")
            elif settings.source == "FOLDER":
                column.prop(settings, "folder", text="", placeholder="Library folder")
        if progress := next(filter(None, map(background.progress.get, STOPPABLE)), None):
            row = self.layout.row(align=True)
            row.progress(factor=progress.share, text=progress.text)
            row.operator("likewise.stop_indexing", text="", icon="X")
        elif shown.indexed and settings.source not in ("FILE", "COLLECTION"):
            failed = [failure for result in shown.indexed for failure in result.failed]
            text = counted(sum(result.assets for result in shown.indexed), "asset")
            column.label(text=f"{text}; {counted(len(failed), 'file')} failed" if failed else text)
            for file, reason in failed[:MOST_FAILURES]:
                paragraph(column, context, f"{PurePath(file).name}: {reason}"[:120], "ERROR")
            for note in (note for result in shown.indexed for note in result.notes):
                paragraph(column, context, note, "INFO")
        if shown.problem:
            paragraph(self.layout.box(), context, shown.problem, "ERROR")


class MatchesPanel(StylePanel):
    bl_idname = "LIKEWISE_PT_style_matches"
    bl_label = "Find Matches"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, context.scene.likewise_style
        row = layout.row(align=True)
        row.scale_y = 1.5
        row.operator("likewise.rank_by_style", icon="VIEWZOOM")
        if len(context.selected_objects) > 1:
            text = f"Rank for All {len(context.selected_objects)} Selected"
            layout.operator("likewise.rank_by_style", text=text, icon="HOME").use_selection = True
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(settings, "kind", text="")
        row.prop(settings, "words", text="", icon="FILTER", placeholder="Name")
        column.prop(settings, "colour", text="Form or Colour")
        if is_installed():
            row = layout.row(align=True)
            row.prop(settings, "text", text="", placeholder="Describe it, such as gothic bed")
            row.operator("likewise.find_assets", text="", icon="VIEWZOOM").text = settings.text
        if shown.queries or shown.text:
            self._draw_matches(context)
        elif not context.selected_objects:
            paragraph(layout, context, "Select an item to find others in its style.")

    def _draw_matches(self, context: bpy.types.Context) -> None:
        layout, queries = self.layout, shown.queries
        heading = layout.column(align=True)
        name = queries[0].name if len(queries) == 1 else counted(len(queries), "item")
        title = f"Goes with {name}" if queries else f"Looks like {shown.text}"
        heading.label(text=title, icon="NONE" if shown.is_final else "SORTTIME", translate=False)
        if not shown.matches:
            waiting = background.is_running(background.INDEXING)
            advice = (
                "Matches appear when indexing ends or is stopped." if waiting else "Nothing passes the filters here."
            )
            paragraph(heading, context, advice, "INFO")
        elif shown.is_final and not shown.matches[0].close:
            paragraph(heading, context, "None is very close; nearest first.", "INFO")
        width, picked = panel_width(context), shown.picked_match()
        if picked:
            draw_picked(layout, context)
        columns = max(2, int(width / TILE))
        grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True)
        for place, match in enumerate(shown.matches):
            button = thumbnail(grid, match.asset, width / columns)
            button.operator(
                "likewise.pick_match", text=match.name, depress=match is picked, translate=False
            ).index = place


class FiltersPanel(StylePanel):
    bl_idname = "LIKEWISE_PT_style_match_filters"
    bl_label = "Filters"
    bl_parent_id = MatchesPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        draw_change_count(self.layout, len(changed(context.scene.likewise_style, chain(*FILTERS))))

    def draw(self, context: bpy.types.Context) -> None:
        split_labels(self.layout)
        for names in FILTERS:
            column = self.layout.column(align=True)
            for name in names:
                column.prop(context.scene.likewise_style, name)


CLASSES = (DuplicatesMenu, TeachMenu, SourcePanel, MatchesPanel, FiltersPanel)

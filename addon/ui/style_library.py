"""The style tab's tools for a whole library: the style map, and tags and teaching."""

import bpy

from ...core.wording import counted
from ..style.shown import MAP_COLUMNS, shown
from .sidebar import panel_width, paragraph
from .style import StylePanel, draw_picked, thumbnail


class LibraryPanel(StylePanel):
    bl_idname = "LIKEWISE_PT_style_library"
    bl_label = "Library Tools"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        if context.scene.likewise_style.source not in ("FILE", "COLLECTION"):
            self.layout.operator("likewise.index_library", text="Rebuild Index", icon="FILE_REFRESH").rebuild = True


class LibrarySubpanel(StylePanel):
    bl_parent_id = LibraryPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}


class MapPanel(LibrarySubpanel):
    bl_idname = "LIKEWISE_PT_style_map"
    bl_label = "Style Map"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator("likewise.organise_library", icon="STICKY_UVS_DISABLE")
        if not shown.tiles:
            return
        row = layout.row(align=True)
        back = row.row(align=True)
        back.enabled = len(shown.trail) > 1
        back.operator("likewise.browse_style_map", text="", icon="BACK")
        row.menu(ClustersMenu.bl_idname, text=counted(len(shown.trail[-1]), "asset"))
        place, picked_here = 0, False
        for line in shown.tiles:
            grid = layout.split(factor=1 / MAP_COLUMNS) if len(line) == 1 else layout.split()
            for asset, rows in line:
                picked = len(rows) == 1 and asset == shown.picked
                text, icon = (asset.name, "NONE") if len(rows) == 1 else (f"{len(rows):,}", "ZOOM_IN")
                tile = thumbnail(grid, asset, panel_width(context) / MAP_COLUMNS)
                tile.operator(
                    "likewise.browse_style_map", text=text, icon=icon, depress=picked, translate=False
                ).tile = place
                place, picked_here = place + 1, picked_here or picked
        if picked_here:
            draw_picked(layout, context)


class ClustersMenu(bpy.types.Menu):
    """Show one cluster of assets that share a style"""

    bl_idname = "LIKEWISE_MT_clusters"
    bl_label = "Clusters"

    def draw(self, _context: bpy.types.Context) -> None:
        for cluster, size in enumerate(shown.cluster_sizes):
            text = f"Cluster {cluster + 1}: {counted(size, 'asset')}"
            self.layout.operator("likewise.browse_style_map", text=text).cluster = cluster


class LearningPanel(LibrarySubpanel):
    bl_idname = "LIKEWISE_PT_style_learning"
    bl_label = "Tags and Teaching"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        advice = "Tag about three assets of each style, propose the rest, then filter by tag."
        paragraph(layout, context, advice)
        column = layout.column(align=True)
        column.operator("likewise.tag_style", text="Tag Selected Objects", icon="BOOKMARKS")
        column.operator("likewise.propose_tags", icon="LIGHT")
        text = f"Reset Teaching ({counted(shown.lessons, 'lesson')})" if shown.lessons else "Reset Teaching"
        layout.operator("likewise.reset_teaching", text=text, icon="LOOP_BACK")


CLASSES = (ClustersMenu, LibraryPanel, MapPanel, LearningPanel)

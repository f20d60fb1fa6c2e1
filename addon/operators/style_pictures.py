"""Why, and the style map."""

import bpy
from bpy.props import IntProperty

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ...core.wording import counted
from ..style import thumbnails as thumbnails
from ..style.shown import shown
from .job import READS_ONLY, Action, Job, refuse

POPUP_WIDTH = 620
POPUP_PICTURE = 15  # rows of the interface
WHY_PIXELS = 320


class ExplainMatch(Action):
    """Show which elements of the query and of the picked match resemble each other, and their palettes"""

    bl_idname = "likewise.explain_match"
    bl_label = "Why This Match?"
    bl_options = set()

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(shown.picked and shown.queries) or refuse(cls, "Rank by Style first, then pick a match")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        state = self.execute(context)
        if state == {"FINISHED"} and not bpy.app.background:
            return context.window_manager.invoke_popup(self, width=POPUP_WIDTH)
        return state

    def run(self, context: bpy.types.Context) -> None:
        from ...core.appearance.palette import in_words
        from ..style.matching import why_thumbnails

        assert shown.picked
        why = why_thumbnails(shown.queries, shown.picked, WHY_PIXELS)
        self._sides = [
            (name, thumbnails.store(f"why {side}", pixels), in_words(why.swatches[side]))
            for side, (name, pixels) in enumerate(why.thumbnails)
        ]
        self._verdict = (
            "Elements of the same colour resemble each other; orange counts most."
            if why.elements
            else "No elements match. Only the overall character of the surfaces ranks this one."
        )

    def draw(self, _context: bpy.types.Context) -> None:
        row = self.layout.row()
        for name, icon, palette in self._sides:
            column = row.box().column()
            column.label(text=name, translate=False)
            column.template_icon(icon, scale=POPUP_PICTURE)
            column.label(text=palette, icon="COLOR")
        self.layout.label(text=self._verdict, icon="INFO")


class OrganiseLibrary(Job):
    """Cluster the library by style, and lay it out as a map in which neighbours look alike. The filters apply"""

    bl_idname = "likewise.organise_library"
    bl_label = "Make Style Map"
    bl_options = READS_ONLY

    clusters: IntProperty(name="Clusters", description="How many; zero finds a good number", min=0, soft_max=24)

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        import numpy as np

        from ..style.matching import style_map
        from ..style.panel import panel_filter, panel_scope

        chart = shown.style_map = yield from style_map(
            context, panel_scope(context.scene), panel_filter(context.scene), self.clusters or None
        )
        shown.cluster_sizes = np.bincount(chart.clusters).tolist()
        shown.view([np.arange(len(chart.assets))])
        self.report(
            {"INFO"}, f"{counted(len(chart.assets), 'asset')} in {counted(len(shown.cluster_sizes), 'cluster')}"
        )


class BrowseStyleMap(Action):
    """Go back to the wider view"""

    bl_idname = "likewise.browse_style_map"
    bl_label = "Browse Style Map"
    bl_options = {"INTERNAL"}

    tile: IntProperty(name="Tile", description="The tile to open, in reading order", default=-1, options={"SKIP_SAVE"})
    cluster: IntProperty(name="Cluster", description="The cluster to open", default=-1, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.cluster >= 0:
            return "Show only this cluster"
        return "Zoom in on this part of the map, or pick its one asset" if properties.tile >= 0 else ""

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return shown.style_map is not None or refuse(cls, "Make a style map first")

    def run(self, _context: bpy.types.Context) -> None:
        assert shown.style_map
        tiles = [tile for line in shown.tiles for tile in line]
        if self.tile >= len(tiles) or self.cluster >= len(shown.cluster_sizes):
            raise LikewiseError("The map has no such part. Make it again.")
        if self.cluster >= 0:
            shown.view([shown.trail[0], (shown.style_map.clusters == self.cluster).nonzero()[0]])
        elif self.tile < 0:
            shown.view(shown.trail[:-1] or shown.trail)
        elif len(tiles[self.tile][1]) > 1:
            shown.view([*shown.trail, tiles[self.tile][1]])
        else:
            shown.pick(tiles[self.tile][0])


CLASSES = (ExplainMatch, OrganiseLibrary, BrowseStyleMap)

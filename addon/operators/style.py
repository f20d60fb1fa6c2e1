"""Rank, and the library's index."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, IntProperty

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ...core.wording import counted
from ..style import background as background
from ..style.shown import shown
from .job import READS_ONLY, Action, Job, refuse


def _in_window(operator: bpy.types.Operator) -> bool:
    return operator.options.is_invoke and not bpy.app.background


class RankByStyle(Job):
    """Find the assets whose style goes best with the active object"""

    bl_idname = "likewise.rank_by_style"
    bl_label = "Rank by Style"
    bl_options = READS_ONLY

    use_selection: BoolProperty(
        name="All Selected", description="Match all selected objects together, such as a room", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Find the assets that go best with all selected objects together" if properties.use_selection else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.active_object or context.selected_objects) or refuse(cls, "Select an object to match")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.panel import panel_scope

        query = context.selected_objects if self.use_selection or not context.active_object else context.active_object
        libraries = panel_scope(context.scene).libraries
        background.stop(background.RANKING)
        # In a window, the answer comes from the index as it is, and again if the library turns out to have changed.
        yield from background.panel_ranking(context, query, refresh=not _in_window(self))
        if _in_window(self) and libraries:
            background.index_in_background(libraries)
        if shown.matches:
            best = shown.matches[0]
            self.report(
                {"INFO"}, f"Best match: {best.name}" if best.close else f"Nearest, though not very close: {best.name}"
            )
        elif not background.is_running(background.INDEXING):
            self.report({"WARNING"}, "There is nothing to rank. Loosen the filters, or look somewhere else")


class IndexLibrary(Job):
    """Read the library's new and changed files, and retry those that failed. You can work on meanwhile"""

    bl_idname = "likewise.index_library"
    bl_label = "Index Library"
    bl_options = READS_ONLY

    rebuild: BoolProperty(name="Rebuild", description="Read every file again", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Discard the index and read every file again. Tags and teaching stay" if properties.rebuild else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.scene.likewise_style.source in ("FILE", "COLLECTION"):
            return refuse(cls, "Look in a folder or asset library first; this file needs no index")
        return not background.is_running(background.INDEXING) or refuse(cls, "Indexing is under way")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.panel import panel_scope

        libraries = panel_scope(context.scene).libraries
        for library in libraries if self.rebuild else ():
            library.discard_index()
        options = {"retry_failed": True, "adopt_shared": not self.rebuild}
        if _in_window(self):
            background.index_in_background(libraries, **options)
            return
        yield from background.indexing(list(libraries), **options)
        for file, reason in (failure for result in shown.indexed for failure in result.failed):
            self.report({"WARNING"}, f"{Path(file).name}: {reason}")
        self.report({"INFO"}, f"{counted(sum(result.assets for result in shown.indexed), 'asset')} in the index")


class StopIndexing(bpy.types.Operator):
    """Stop indexing. What has been read is kept, and the next run goes on from there"""

    bl_idname = "likewise.stop_indexing"
    bl_label = "Stop Indexing"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return background.is_running(background.INDEXING) or refuse(cls, "Nothing is being indexed")

    def execute(self, _context: bpy.types.Context) -> set[str]:
        background.stop(background.INDEXING)
        background.rank_again()
        return {"FINISHED"}


class OpenDataFolder(Action):
    """Show the folder with your indexes, tags and teaching. It stays when Likewise is uninstalled"""

    bl_idname = "likewise.open_data_folder"
    bl_label = "Open Data Folder"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        from ..library.folders import data_folder

        try:
            data_folder().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LikewiseError(f"{data_folder()} cannot be made ({error.strerror}). Check its drive.") from error
        bpy.ops.wm.path_open(filepath=str(data_folder()))


class PickMatch(Action):
    """Pick this asset, to swap, add, tag or explain it"""

    bl_idname = "likewise.pick_match"
    bl_label = "Pick Match"
    bl_options = {"INTERNAL"}

    index: IntProperty(name="Match", description="Its place in the ranking, from 0", min=0)
    duplicate: IntProperty(name="Duplicate", description="Which near-duplicate, from 1", min=0, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.index >= len(shown.matches):
            return ""
        match = shown.matches[properties.index]
        asset = (match.asset, *match.duplicates)[min(properties.duplicate, len(match.duplicates))]
        return f"{asset.name}\n{asset.path or 'In this file'}"

    def run(self, _context: bpy.types.Context) -> None:
        assets = [(match.asset, *match.duplicates) for match in shown.matches[self.index : self.index + 1]]
        if not assets or self.duplicate >= len(assets[0]):
            raise LikewiseError("There is no such match. Rank again.")
        shown.pick(assets[0][self.duplicate])


CLASSES = (RankByStyle, IndexLibrary, StopIndexing, OpenDataFolder, PickMatch)

"""Rank, and the library's index."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ...core.wording import counted
from ..style import background as background
from ..style.shown import shown
from .image_model import is_installed
from .job import READS_ONLY, Action, Job, refuse

if TYPE_CHECKING:
    from ..style.scope import AssetsLike

STOPPABLE = background.INDEXING, background.EMBEDDING, background.EMBEDDING_QUERIES


def _in_window(operator: bpy.types.Operator) -> bool:
    return operator.options.is_invoke and not bpy.app.background


def _ranking(operator: bpy.types.Operator, context: bpy.types.Context, query: "AssetsLike | str") -> Steps[None]:
    from ..style.panel import panel_scope

    libraries = panel_scope(context.scene).libraries
    background.stop(background.RANKING)
    shown.is_embedding_stopped = False
    # In a window, the answer comes from the index as it is, and again if the library turns out to have changed.
    yield from background.panel_ranking(context, query, refresh=not _in_window(operator))
    if _in_window(operator) and libraries:
        background.index_in_background(libraries)
    if shown.matches:
        best = shown.matches[0]
        verdict = "Best match" if best.close else "Nearest, though not very close"
        operator.report({"INFO"}, f"{verdict}: {best.name}")
    elif not background.is_running(background.INDEXING):
        operator.report({"WARNING"}, "There is nothing to rank. Loosen the filters, or look somewhere else")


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
        query = context.selected_objects if self.use_selection or not context.active_object else context.active_object
        yield from _ranking(self, context, query)


class FindAssets(Job):
    """Find the assets that look like a description, with the image model. The filters apply"""

    bl_idname = "likewise.find_assets"
    bl_label = "Find Assets by Description"
    bl_options = READS_ONLY
    bl_property = "text"

    text: StringProperty(name="Description", description="In English, such as gothic bed", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return is_installed() or refuse(cls, "Install the image model first, under Library Tools > Image Model")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not self.text.strip() and not bpy.app.background:
            return context.window_manager.invoke_props_dialog(self, confirm_text="Find")
        return super().invoke(context, event)

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        yield from _ranking(self, context, self.text)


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
        background.stop(background.EMBEDDING)
        shown.is_embedding_stopped = False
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
    """Stop indexing, and the image model. What has been read is kept, and the next run goes on from there"""

    bl_idname = "likewise.stop_indexing"
    bl_label = "Stop Indexing"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return any(map(background.is_running, STOPPABLE)) or refuse(cls, "Nothing is being indexed")

    def execute(self, _context: bpy.types.Context) -> set[str]:
        for name in STOPPABLE:
            background.stop(name)
        shown.is_embedding_stopped = True
        background.rank_again()
        return {"FINISHED"}


class OpenDataFolder(Action):
    """Show the folder with your indexes, tags and teaching. It stays when Likewise is uninstalled"""

    bl_idname = "likewise.open_data_folder"
    bl_label = "Open Data Folder"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        from ..library.data_folder import data_folder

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


CLASSES = (RankByStyle, FindAssets, IndexLibrary, StopIndexing, OpenDataFolder, PickMatch)

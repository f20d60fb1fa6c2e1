"""Tag and Teach."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...core.errors import LikewiseError
from ...core.steps import Steps
from ...core.wording import counted
from ..settings.style import known_tags
from ..style import background as background
from ..style.shown import shown
from .job import READS_ONLY, Action, Job, refuse

TAG_TARGETS = [
    ("SELECTED", "Selected Objects", "The tag is kept in this file"),
    ("PICKED", "Picked Match", "The tag is kept in your data folder; the library is not changed"),
]


class TagStyle(Action):
    """Give a style tag of your own. From about three examples of each style, Likewise can propose the rest"""

    bl_idname = "likewise.tag_style"
    bl_label = "Tag Style"
    bl_options = {"UNDO"}
    bl_property = "tag"

    tag: StringProperty(name="Tag", description="A word for the style, such as gothic", search=known_tags)
    target: EnumProperty(name="For", description="What to tag", items=TAG_TARGETS, options={"SKIP_SAVE", "HIDDEN"})
    remove: BoolProperty(name="Remove", description="Take the tag away instead", options={"SKIP_SAVE"})
    ask: BoolProperty(name="Ask", description="Ask for the tag", default=True, options={"SKIP_SAVE", "HIDDEN"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "" if properties.ask else "Remove this tag" if properties.remove else "Confirm this proposed tag"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.ask and not bpy.app.background:
            return context.window_manager.invoke_props_dialog(self)
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        from ...core.library.tags import clean
        from ..style.console import tag_assets

        tagged = context.selected_objects if self.target == "SELECTED" else shown.picked
        if not tagged:
            raise LikewiseError("There is nothing to tag. Select an object, or pick a match.")
        tag_assets(tagged, self.tag, remove=self.remove)
        shown.tag_names = sorted({*shown.tag_names, clean(self.tag)})
        shown.pick(shown.picked)
        background.redraw()


class ProposeTags(Job):
    """Propose your style tags for all assets that have none. Your own tags are never changed"""

    bl_idname = "likewise.propose_tags"
    bl_label = "Propose Tags"
    bl_options = READS_ONLY

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..style.panel import panel_scope
        from ..style.tagging import proposals

        found = yield from proposals(context, panel_scope(context.scene))
        sure = sum(bool(tags) for _, tags in found)
        shown.pick(shown.picked)
        background.rank_again()
        self.report({"INFO"}, f"Proposed tags for {counted(sure, 'asset')}; unsure of {len(found) - sure:,}")


class TeachStyle(Action):
    """Teach Likewise that the picked match goes better with the query than this one does"""

    bl_idname = "likewise.teach_style"
    bl_label = "Prefer Picked Match"
    bl_options = {"INTERNAL"}

    other: IntProperty(name="Over", description="The place of the worse match in the ranking, from 0", min=0)

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(shown.picked and shown.queries) or refuse(cls, "Rank by Style first, then pick the better match")

    def run(self, context: bpy.types.Context) -> None:
        from ..style.matching import teach

        if not shown.picked or self.other >= len(shown.matches):
            raise LikewiseError("There is no such match. Rank again.")
        preferred, other = shown.picked, shown.matches[self.other].asset
        background.stop(background.RANKING)
        teach(shown.queries, preferred, other)
        background.rank_again()
        self.report({"INFO"}, f"Learned: {preferred.name} over {other.name}")


class ResetTeaching(Action):
    """Forget all that you have taught, in every file. Tags stay"""

    bl_idname = "likewise.reset_teaching"
    bl_label = "Reset Teaching"
    bl_options = READS_ONLY

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = "Forget all lessons? This cannot be undone."
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Forget")

    def run(self, _context: bpy.types.Context) -> None:
        from ..style.console import reset_teaching

        reset_teaching()
        shown.lessons = 0
        background.rank_again()


CLASSES = (TagStyle, ProposeTags, TeachStyle, ResetTeaching)

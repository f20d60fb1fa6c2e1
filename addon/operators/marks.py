"""One click that corrects a guess for good."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..blender.marks import GROUP, MARK, ROLE
from ..blender.stored import has_chosen
from ..viewport.guides import guides

GUESS = ("GUESS", "Guess", "Leave it to Likewise again")
KINDS = (
    ("WALL", "Wall", "The selected objects are walls: they stay, and items may stand against them"),
    ("DOOR", "Door", "The selected objects are doors or gates: they orient the floor and are kept clear"),
    ("WINDOW", "Window", "The selected objects are windows: nothing tall is put in front of them"),
    ("OBSTACLE", "Obstacle", "The selected objects stay, and copies keep out of their way"),
    ("STAY", "Stay", "Leave the selected objects out of the layout"),
    ("TRAVEL", "Travel", "The selected objects belong to the layout, whatever their shape"),
    GUESS,
)
GROUPINGS = (
    ("JOIN", "Join", "Keep the selected items together as one group"),
    ("SPLIT", "Split", "Place each selected item by itself"),
    GUESS,
)
ROLES = (
    ("FEATURE", "Feature", "The items follow no rule, and keep their count"),
    ("ROW", "Row", "With Fill, the items keep their spacing along one line"),
    ("GRID", "Grid", "With Fill, the items keep their spacing both ways, and gain whole lines"),
    ("SCATTER", "Scatter", "With Fill, the items keep their density and pattern"),
    GUESS,
)


class Marker(bpy.types.Operator):
    """Writes `choice` on each selected object."""

    bl_options = {"REGISTER", "UNDO"}
    choices: tuple[tuple[str, str, str], ...]
    key: str

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select objects in Object Mode")
        return context.mode == "OBJECT" and bool(context.selected_objects)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(text for name, _, text in cls.choices if name == properties.choice)

    def values(self, names: list[str]) -> list[str]:
        return [self.choice] * len(names)

    def objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        return list(context.selected_objects)

    def execute(self, context: bpy.types.Context) -> set[str]:
        objects = self.objects(context)
        if linked := next((obj for obj in objects if obj.library), None):
            self.report({"ERROR"}, f"'{linked.name}' is linked from a library. Make it local, or override it.")
            return {"CANCELLED"}
        for obj, value in zip(objects, self.values([obj.name for obj in objects]), strict=True):
            if self.choice == "GUESS":
                obj.pop(self.key, None)
            else:
                obj[self.key] = value
            obj.update_tag()
        return {"FINISHED"}


class MarkAs(Marker):
    """Say what the selected objects are"""

    bl_idname = "likewise.mark"
    bl_label = "Mark As"
    choices, key = KINDS, MARK
    choice: EnumProperty(name="Mark", description="What the objects are", items=KINDS)

    def execute(self, context: bpy.types.Context) -> set[str]:
        state = super().execute(context)
        if state == {"FINISHED"} and self.choice in ("TRAVEL", "STAY") and has_chosen(context.scene):
            self.report(
                {"WARNING"}, "Where Only These Travel is in force, marks do not say what travels. Choose again."
            )
        return state


class GroupItems(Marker):
    """Join the selected items into a group, or split them from theirs"""

    bl_idname = "likewise.group"
    bl_label = "Group Items"
    choices, key = GROUPINGS, GROUP
    choice: EnumProperty(name="Grouping", description="How the items are placed", items=GROUPINGS)

    def values(self, names: list[str]) -> list[str]:
        from ...core.scene.marks import values_to_store

        return values_to_store(names, together=self.choice == "JOIN")


class SetRole(Marker):
    """Say how Fill treats the selected items"""

    bl_idname = "likewise.set_role"
    bl_label = "Set Fill Role"
    choices, key = ROLES, ROLE
    choice: EnumProperty(name="Role", description="How Fill treats the items", items=ROLES)


class SetRule(Marker):
    """Change or drop a rule that the guides show"""

    bl_idname = "likewise.set_rule"
    bl_label = "Change Rule"
    bl_options = {"UNDO", "INTERNAL"}
    choices, key = ROLES, ROLE
    choice: EnumProperty(name="Role", description="The role that the items of the rule get", items=ROLES)
    rule: IntProperty(name="Rule", description="Its place in the list of rules", min=0)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Show the guides of an example in Object Mode")
        return context.mode == "OBJECT" and bool(guides.rules)

    def objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        shown = guides.rules[self.rule : self.rule + 1]
        numbers = {number for rule in shown for number in rule.objects_for(self.choice)}
        return [obj for obj in context.scene.objects if obj.session_uid in numbers]


CLASSES = (MarkAs, GroupItems, SetRole, SetRule)

"""What the operators that carry something from an example to its targets have in common."""

from typing import TYPE_CHECKING, Any, NamedTuple

import bpy

from ...core.steps import Steps
from ..blender.modes import object_mode
from ..scene.picks import read_selection
from .job import Job, refuse

if TYPE_CHECKING:
    from ..scene.arguments import FloorLike


class OptionGroup(NamedTuple):
    settings: str  # the name of the scene's property group that holds them
    names: tuple[str, ...]


class TransferJob(Job):
    """Its properties are the options. Those that a script does not set come from the sidebar."""

    option_groups: tuple[OptionGroup, ...]
    finished: str  # what the example is: furnished, or painted

    def transfer(
        self,
        context: bpy.types.Context,
        example: "list[FloorLike]",
        targets: "list[FloorLike]",
        *options: dict[str, Any],
    ) -> Steps[None]:
        """With the options of each group."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_example = context.active_object is not None or read_selection(context).example is not None
        return has_example or refuse(cls, f"Select the target floors, then the {cls.finished} floor last")

    def steps(self, context: bpy.types.Context) -> Steps[None]:
        from ..scene.selection import example_and_targets

        options = [self._options(context, group) for group in self.option_groups]
        example, targets = example_and_targets(context)
        with object_mode(context):
            yield from self.transfer(context, example, targets, *options)

    def _options(self, context: bpy.types.Context, group: OptionGroup) -> dict[str, Any]:
        sidebar = getattr(context.scene, group.settings)
        for name in group.names:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(sidebar, name))
            elif self.options.is_repeat:  # or the next click would take back what the redo panel did
                setattr(sidebar, name, getattr(self, name))
        return {name: getattr(self, name) for name in group.names}

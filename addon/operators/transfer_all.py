"""Transfer: layout, maps and the ground's look in one click."""

from typing import TYPE_CHECKING, Any

import bpy

from ...core.steps import Steps
from ...core.wording import counted
from ..maps.options import MapsOptions
from .layout import LayoutProperties, layout_options, report_results
from .maps import MapsProperties, notes_to_report
from .transfer import TransferJob

if TYPE_CHECKING:
    from ..scene.arguments import FloorLike


class TransferAll(LayoutProperties, MapsProperties, TransferJob):
    """Give each selected floor the objects, paint and ground of the active one. Running again keeps your edits"""

    bl_idname = "likewise.transfer"
    bl_label = "Transfer"
    option_groups, finished = (LayoutProperties.GROUP, MapsProperties.GROUP), "finished"

    def draw(self, context: bpy.types.Context) -> None:
        """The options of the Paint panel are left to it, so that a plain floor shows none."""
        self.layout.use_property_split = True
        for name in ("fill", "count", "variation", "seed", "instances", "look"):
            self.layout.prop(self.properties, name)

    def transfer(
        self,
        context: bpy.types.Context,
        example: "list[FloorLike]",
        targets: "list[FloorLike]",
        *options: dict[str, Any],
    ) -> Steps[None]:
        from ..transfer.job import transfer_steps

        for_layout, for_maps = layout_options(context, options[0]), MapsOptions(**options[1])
        terrain = context.scene.likewise_layout.terrain
        results = yield from transfer_steps(context, example, targets, for_layout, for_maps, terrain)
        for note in notes_to_report(results):
            self.report({"INFO"}, note)
        names = {name for result in results for name in result.written}
        report_results(self, results, f" Painted {counted(len(names), 'map')}." if names else "")


CLASSES = (TransferAll,)

"""The panel that installs the image model."""

import bpy

from ...core.image_model.files import MODEL_LICENCE, MODEL_SIZE
from ..blender.preferences import offline_reason
from ..operators.image_model import INSTALLING, is_installed, problems
from ..style import background as background
from .sidebar import paragraph
from .style_library import LibrarySubpanel

PURPOSE = "Ranks textured assets better, tells kinds without names, and finds assets by description."


class ImageModelPanel(LibrarySubpanel):
    bl_idname = "LIKEWISE_PT_style_image_model"
    bl_label = "Image Model"
    bl_order = 1  # after the parts in daily use

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        paragraph(layout, context, PURPOSE)
        layout.label(text=f"{MODEL_SIZE}, {MODEL_LICENCE} licence")
        if progress := background.progress.get(INSTALLING):
            row = layout.row(align=True)
            row.progress(factor=progress.share, text=f"{progress.text}: {progress.share:.0%}")
            row.operator("likewise.cancel_installing", text="", icon="X")
        elif is_installed():
            row = layout.row()
            row.label(text="Installed", icon="CHECKMARK")
            row.operator("likewise.remove_image_model", text="Remove")
        else:
            row = layout.row(align=True)
            row.operator("likewise.install_image_model", text="Download and Install", icon="IMPORT").ask = False
            row.operator("likewise.install_image_model_from_folder", text="", icon="FILE_FOLDER")
            if reason := offline_reason():
                paragraph(layout, context, f"{reason}, or install from a folder.", "INFO")
            for problem in problems:
                paragraph(layout, context, problem, "ERROR")


CLASSES = (ImageModelPanel,)

"""Installing and removing the image model."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ...core.errors import LikewiseError
from ...core.image_model.files import MODEL_LICENCE, MODEL_NAME, MODEL_SIZE
from ...core.steps import Steps, finish
from ..blender.preferences import offline_reason
from ..settings.style import RELATIVE
from ..style import background as background
from .job import Action, refuse

INSTALLING = "installing"  # the name of the background job

problems: list[str] = []  # why the last installation failed, for its panel


def is_installed() -> bool:
    from ..library.image_model import image_model_folder

    return image_model_folder() is not None


def _installing(folder: str | None) -> Steps[None]:
    from ..library.image_model import installing

    problems.clear()
    try:
        yield from installing(folder)
    except LikewiseError as error:
        problems.append(str(error))
        raise
    background.rank_again()


class ImageModelAction(Action):
    """Changes the data folder, and so is no undo step."""

    bl_options = set()

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return not background.is_running(INSTALLING) or refuse(cls, "The image model is being installed")

    def install(self, folder: str | None) -> None:
        """After a click, the artist works on meanwhile. A script waits."""
        if self.options.is_invoke and not bpy.app.background:
            background.start(INSTALLING, _installing(folder))
            self.report({"INFO"}, "Installing the image model. Library Tools > Image Model shows its progress")
        else:
            finish(_installing(folder))
            self.report({"INFO"}, "The image model is installed")


class InstallImageModel(ImageModelAction):
    bl_idname = "likewise.install_image_model"
    bl_label = "Install Image Model"
    bl_description = (
        f"Download {MODEL_NAME} from huggingface.co into the data folder: {MODEL_SIZE}, under the {MODEL_LICENCE} "
        "licence. It runs on this computer, and you can work on meanwhile"
    )

    ask: BoolProperty(
        name="Ask", description="State the size and licence first", default=True, options={"SKIP_SAVE", "HIDDEN"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return refuse(cls, reason) if (reason := offline_reason()) else super().poll(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.ask and not bpy.app.background:
            message = f"{MODEL_SIZE} from huggingface.co, under the {MODEL_LICENCE} licence"
            return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Download")
        return self.execute(context)

    def run(self, _context: bpy.types.Context) -> None:
        self.install(None)


class InstallImageModelFromFolder(ImageModelAction):
    bl_idname = "likewise.install_image_model_from_folder"
    bl_label = "Install Image Model from Folder"
    bl_description = f"Copy the files of {MODEL_NAME} from a folder, with no network"

    directory: StringProperty(
        name="Folder", description="The folder with the model's files", subtype="DIR_PATH", options=RELATIVE
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, _context: bpy.types.Context) -> None:
        self.install(self.directory)


class CancelInstalling(bpy.types.Operator):
    """Stop installing the image model. Nothing of it is kept"""

    bl_idname = "likewise.cancel_installing"
    bl_label = "Cancel Installing"
    bl_options = {"INTERNAL"}

    def execute(self, _context: bpy.types.Context) -> set[str]:
        background.stop(INSTALLING)
        return {"FINISHED"}


class RemoveImageModel(ImageModelAction):
    """Delete the image model from the data folder. Everything else works without it"""

    bl_idname = "likewise.remove_image_model"
    bl_label = "Remove Image Model"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and (is_installed() or refuse(cls, "The image model is not installed"))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        message = f"Installing it again takes a download of {MODEL_SIZE}"
        return context.window_manager.invoke_confirm(self, event, message=message, confirm_text="Remove")

    def run(self, _context: bpy.types.Context) -> None:
        from ..library.image_model import remove_image_model

        remove_image_model()
        background.rank_again()
        background.redraw()
        self.report({"INFO"}, "The image model was removed")


CLASSES = (InstallImageModel, InstallImageModelFromFolder, CancelInstalling, RemoveImageModel)

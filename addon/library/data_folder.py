"""Where Likewise keeps indexes, tags and the image model. This module loads no library, so a panel may ask."""

import os
from pathlib import Path

import bpy

FOLDER_VARIABLE = "LIKEWISE_DATA"


def data_folder() -> Path:
    """Not `extension_path_user`, since Blender deletes that when an extension is uninstalled."""
    return Path(os.environ.get(FOLDER_VARIABLE) or bpy.utils.user_resource("DATAFILES", path="likewise")).absolute()

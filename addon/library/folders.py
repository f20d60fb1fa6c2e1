"""Where libraries are, and where Likewise keeps what it learns about them."""

import os
from pathlib import Path

import bpy

from ...core.errors import LikewiseError
from ...core.library.library import Library
from ...core.library.paths import canonical, is_folder
from ...core.library.user_data import UserData
from .data_folder import data_folder


def user_data() -> UserData:
    return UserData(data_folder())


def library_at(folder: str | os.PathLike[str]) -> Library:
    """`folder` may start with Blender's "//", or be the name of an asset library."""
    text = os.fspath(folder).strip('"')  # as Windows copies a path
    if not text.strip():
        raise LikewiseError("No library folder is set. Choose the folder that holds the library's files.")
    named = bpy.context.preferences.filepaths.asset_libraries.get(text)
    return Library.at(Path(bpy.path.abspath(named.path if named else text)), data_folder())


def asset_libraries() -> list[Library]:
    """Those in Blender's preferences that are switched on and whose folder exists."""
    folders = [_folder(each) for each in _preferred() if getattr(each, "enabled", True)]
    return list(dict.fromkeys(library_at(folder) for folder in folders if is_folder(folder)))


def preferences_for(file: str) -> bpy.types.UserAssetLibrary | None:
    """The settings of the innermost asset library that holds a file."""
    holding = [each for each in _preferred() if Path(file).is_relative_to(_folder(each))]
    return max(holding, key=lambda each: len(_folder(each).parts), default=None)


def _preferred() -> list[bpy.types.UserAssetLibrary]:
    return [each for each in bpy.context.preferences.filepaths.asset_libraries if each.path]


def _folder(library: bpy.types.UserAssetLibrary) -> Path:
    return canonical(bpy.path.abspath(library.path))

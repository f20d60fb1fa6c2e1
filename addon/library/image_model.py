"""The image model in the user's data folder: where it is, and installing and removing it."""

import os
import sys
from contextlib import closing
from itertools import groupby
from pathlib import Path

import bpy

from ...core.errors import LikewiseError
from ...core.image_model import installation
from ...core.image_model.download import DOWNLOADING
from ...core.image_model.files import MODEL_LICENCE, MODEL_NAME, MODEL_SIZE, installed_folder, model_folder
from ...core.steps import Steps
from ..blender.preferences import offline_reason
from .data_folder import data_folder

NOTICE = f"{DOWNLOADING} {MODEL_NAME} ({MODEL_SIZE}, {MODEL_LICENCE} licence)"


def image_model_folder() -> Path | None:
    """What `ImageModel` takes, or None where the model is not installed."""
    return installed_folder(data_folder())


def install_image_model(folder: str | os.PathLike[str] | None = None) -> Path:
    """Download the image model, or take it from a folder of its published files. Returns where it is installed.

    It is google/siglip-base-patch16-224 from huggingface.co: 813 MB, under the Apache 2.0 licence. A download needs
    Blender's Allow Online Access, and tells of its progress on standard error. A model that is installed already is
    only checked, and replaced if it is damaged.
    """
    # The bpy wheel starts without the user's preferences, and so always offline. There, the script's call is consent.
    with closing(installing(folder, is_allowed_online=not bpy.app.binary_path)) as steps:
        for tenths, _ in groupby(int(10 * step.share) for step in steps if step.text == DOWNLOADING):
            print(f"{NOTICE}: {10 * tenths}%", file=sys.stderr)
    return model_folder(data_folder())


def remove_image_model() -> bool:
    """Delete the image model from the data folder. Returns whether there was one."""
    return installation.remove(data_folder())


def installing(folder: str | os.PathLike[str] | None, *, is_allowed_online: bool = False) -> Steps[None]:
    """`is_allowed_online` holds whatever Blender's preferences say."""
    source = None if folder is None else _source(folder)
    if (yield from installation.is_intact(data_folder())):
        return
    if source is None and not is_allowed_online and (reason := offline_reason()):
        raise LikewiseError(f"{reason}, or install the image model from a folder.")
    yield from installation.install(data_folder(), source)


def _source(folder: str | os.PathLike[str]) -> Path:
    """It may start with Blender's "//" or with "~", and be in quotes, as Windows copies a path."""
    text = os.fspath(folder).strip('"') if isinstance(folder, str | os.PathLike) else ""
    if not text.strip():
        raise LikewiseError(f"Give the folder that holds the image model's files, not {folder!r:.80}.")
    return Path(os.path.expanduser(bpy.path.abspath(text))).absolute()  # noqa: PTH111, as Path's raises for "~name"

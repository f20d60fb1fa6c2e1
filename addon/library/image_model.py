"""The image model in the user's data folder."""

from pathlib import Path

from ...core.image_model.files import installed_folder
from .folders import data_folder


def image_model_folder() -> Path | None:
    """What `ImageModel` takes, or None where the model is not installed."""
    return installed_folder(data_folder())

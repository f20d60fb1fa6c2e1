"""The published files of the image model, and where they are installed. This module loads no library."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MODEL_NAME = "google/siglip-base-patch16-224"
MODEL_LICENCE = "Apache 2.0"


class ModelFile(NamedTuple):
    name: str
    size: int  # bytes
    sha256: str


VOCABULARY = ModelFile("spiece.model", 798_330, "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec")
WEIGHTS = ModelFile(
    "model.safetensors", 812_672_320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
)
MODEL_FILES = (VOCABULARY, WEIGHTS)  # the small one first, so that what will fail does so early
MODEL_SIZE = f"{sum(file.size for file in MODEL_FILES) / 1e6:.0f} MB"


def model_folder(data_folder: Path) -> Path:
    """Named after the model, so that a release with another model does not take this one for its own."""
    return data_folder / MODEL_NAME.partition("/")[2]


def installed_folder(data_folder: Path) -> Path | None:
    """Cheap enough for a panel: checksums are compared when the files are installed, and not here."""
    folder = model_folder(data_folder)
    with suppress(OSError):
        if all((folder / file.name).is_file() for file in MODEL_FILES):
            return folder
    return None

"""Has the image model look at the pictures in an index, if it is installed."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...core.image_model.model import ImageModel
from ...core.library.appearances import adopt_embeddings, embed, without_embedding
from ...core.library.assets import Asset
from ...core.library.database import StoreError
from ...core.library.library import Library
from ...core.steps import Progress, Steps
from ..blender.preferences import worker_count
from .image_model import image_model_folder
from .workers import WORTH_A_WORKER, embed_pictures


def embed_library(library: Library, workers: int | None = None, *, adopt_shared: bool = True) -> Steps[bool]:
    """What the shared index has is taken from there, even without the model. Returns whether anything was added."""
    keys = missing = without_embedding(library.index)
    if keys and adopt_shared:
        with suppress(StoreError):  # indexing tells of a shared index that is damaged
            adopt_embeddings(library.index, library.shared_index, keys)
        missing = without_embedding(library.index)
    if missing and (folder := image_model_folder()):
        yield from embed_pictures(library.index, missing, folder, workers or worker_count())
        return True
    return len(missing) < len(keys)


def embed_assets(assets: Iterable[Asset], *, may_block: bool) -> Steps[bool]:
    """A few are done sooner in this process, but each then blocks it. Returns whether anything was added."""
    if not (folder := image_model_folder()):
        return False
    by_index: dict[Path, set[str]] = defaultdict(set)
    for asset in assets:
        by_index[Path(asset.store)].add(asset.appearance)
    model = ImageModel(folder)
    for index, keys in by_index.items():
        if may_block and len(keys) < WORTH_A_WORKER:
            for done, key in enumerate(keys):
                yield Progress("Running the image model", done / len(keys))
                embed(index, key, model)
        else:
            yield from embed_pictures(index, keys, folder, worker_count())
    return bool(by_index)

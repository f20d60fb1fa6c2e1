"""The appearances in an index: each one's palette, proportions and picture, and the picture's embedding."""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..appearance.camera import Camera
from ..appearance.palette import HISTOGRAM_LENGTH, SWATCH_LENGTH, palette_of
from ..appearance.picture import SIDE, SUPERSAMPLE, Picture, on_white, picture_from_bytes, picture_of, picture_to_bytes
from ..appearance.proportions import PROPORTIONS_LENGTH, proportions_of
from ..appearance.shaded_mesh import ShadedItem
from ..arrays import Floats
from ..image_model.model import VECTOR_LENGTH, ImageModel
from .assets import Asset
from .index import PRESENT, opened

STORED = "<f2"  # half the room, and far more exact than what is stored
BATCH = 2000  # keys in one query


def record_once(index: Path, item: ShadedItem) -> str:
    """Store an item's appearance, unless the index has it already. Returns its key."""
    with opened(index) as database:
        if database.execute("SELECT 1 FROM appearances WHERE appearance = ?", [item.key]).fetchone():
            return item.key
    mesh = item.mesh()
    palette, picture = palette_of(item, mesh), picture_of(item, Camera(mesh, SIDE * SUPERSAMPLE))
    arrays = [array.astype(STORED).tobytes() for array in (palette.histogram, palette.swatches, proportions_of(mesh))]
    with opened(index, write=True) as database:
        database.execute("INSERT OR REPLACE INTO pictures VALUES (?, ?)", [item.key, picture_to_bytes(picture)])
        database.execute("INSERT OR REPLACE INTO appearances VALUES (?, ?, ?, ?)", [item.key, *arrays])
    return item.key


def embed(index: Path, key: str, model: ImageModel) -> None:
    """Store the embedding of a picture, if that is still there."""
    if (picture := _picture(index, key)) is not None:
        vector = model.embed_pictures(on_white(picture)[None]).astype(STORED).tobytes()
        with opened(index, write=True) as database:
            database.execute("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", [key, vector])


def without_embedding(index: Path) -> list[str]:
    """The keys of a library's appearances that the image model has yet to see."""
    with opened(index) as database:
        query = f"SELECT appearance FROM assets WHERE {PRESENT} EXCEPT SELECT appearance FROM embeddings"
        return [key for (key,) in database.execute(query) if key]


def adopt_embeddings(index: Path, shared: Path, keys: Iterable[str]) -> None:
    """Copy those of these embeddings that a shared index has."""
    with opened(shared) as source:
        query = "SELECT * FROM embeddings WHERE appearance = ?"
        rows = [row for key in keys for row in source.execute(query, [key])]
    if rows:
        with opened(index, write=True) as database:
            database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)


def stored_picture(asset: Asset) -> Picture | None:
    """None for an asset that an earlier release has indexed."""
    return _picture(Path(asset.store), asset.appearance)


def swatches_of(asset: Asset) -> Floats:
    """As `Palette.swatches`."""
    with opened(Path(asset.store)) as database:
        row = database.execute("SELECT swatches FROM appearances WHERE appearance = ?", [asset.appearance]).fetchone()
    return np.frombuffer(row[0] if row else b"", STORED).reshape(-1, SWATCH_LENGTH).astype(float)


def histograms_in(database: sqlite3.Connection, keys: Sequence[str]) -> Floats:
    return _rows(database, "histogram FROM appearances", keys, HISTOGRAM_LENGTH)


def proportions_in(database: sqlite3.Connection, keys: Sequence[str]) -> Floats:
    return _rows(database, "proportions FROM appearances", keys, PROPORTIONS_LENGTH)


def embeddings_in(database: sqlite3.Connection, keys: Sequence[str]) -> Floats:
    return _rows(database, "vector FROM embeddings", keys, VECTOR_LENGTH)


def _rows(database: sqlite3.Connection, column: str, keys: Sequence[str], width: int) -> Floats:
    """(n, width), with zeros for what the index lacks."""
    rows, blank = np.empty((len(keys), width), np.float32), np.zeros(width, STORED).tobytes()
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        marks = ",".join("?" * len(batch))
        found = dict(database.execute(f"SELECT appearance, {column} WHERE appearance IN ({marks})", batch))
        data = b"".join(found.get(key, blank) for key in batch)
        if len(data) != len(blank) * len(batch):
            raise sqlite3.DatabaseError("an appearance is cut short")
        rows[start : start + BATCH] = np.frombuffer(data, STORED).reshape(len(batch), width)
    return rows


def _picture(index: Path, key: str) -> Picture | None:
    with opened(index) as database:
        row = database.execute("SELECT picture FROM pictures WHERE appearance = ?", [key]).fetchone()
    return picture_from_bytes(row[0]) if row else None

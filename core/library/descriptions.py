"""The described geometry in an index. A mesh is stored once under its digest, however many assets share it."""

import hashlib
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import LikewiseError
from ..geometry.mesh import Mesh
from ..scene.items.item_mesh import ItemMesh
from ..style.description import SUMMARY_LENGTH, Description, describe
from ..style.model import StyleModel
from .assets import Asset
from .index import REMEDY, opened
from .proxy_mesh import ProxyMesh, proxy_mesh

BATCH = 2000  # summaries in memory at once
KEPT_IN_MEMORY = 512  # a few shortlists


def digest(mesh: Mesh) -> str:
    hashed = hashlib.sha256(np.ascontiguousarray(mesh.vertices, "<f4").data)
    hashed.update(np.ascontiguousarray(mesh.triangles, "<i4").data)
    return hashed.hexdigest()[:32]


def is_described(index: Path, key: str) -> bool:
    with opened(index) as database:
        return database.execute("SELECT 1 FROM summaries WHERE digest = ?", [key]).fetchone() is not None


def describe_once(index: Path, item: ItemMesh) -> tuple[str, Floats]:
    """Describe a mesh, unless the index has it already. Returns its digest, and its extent (3,) in its own frame."""
    mesh = item.mesh()
    key = digest(mesh)
    if not is_described(index, key):
        try:
            described = describe(mesh.vertices, mesh.triangles)
        except LikewiseError as error:
            raise LikewiseError(f"'{item.name}': {error}") from error
        store_description(index, key, described, proxy_mesh(mesh.vertices, mesh.triangles))
    return key, np.ptp(mesh.vertices, axis=0)


def store_description(index: Path, key: str, described: Description, proxy: ProxyMesh) -> None:
    row, summary = [key, described.to_bytes(), proxy.to_bytes()], [key, described.summary.astype("<f4").tobytes()]
    with opened(index, write=True) as database:
        database.execute("INSERT OR REPLACE INTO shapes VALUES (?, ?, ?)", row)
        database.execute("INSERT OR REPLACE INTO summaries VALUES (?, ?)", summary)


def description_of(asset: Asset) -> Description:
    return _description(asset.store, asset.digest)


def proxy_of(asset: Asset) -> ProxyMesh:
    return ProxyMesh.from_bytes(_stored(asset.store, asset.digest, "sketch"))


def vectors_of(database: sqlite3.Connection, digests: Sequence[str], model: StyleModel) -> Floats:
    """(n, k) for the shortlist."""
    blocks = [np.empty((0, model.projection.shape[1]), np.float32)]
    for start in range(0, len(digests), BATCH):
        batch = digests[start : start + BATCH]
        marks = ",".join("?" * len(batch))
        found = dict(database.execute(f"SELECT digest, summary FROM summaries WHERE digest IN ({marks})", batch))
        data = b"".join(found.get(key, b"") for key in batch)
        if len(data) != 4 * SUMMARY_LENGTH * len(batch):
            raise sqlite3.DatabaseError("a summary is missing")
        blocks.append(model.vectors(np.frombuffer(data, "<f4").reshape(len(batch), -1)))
    return np.concatenate(blocks)


@lru_cache(KEPT_IN_MEMORY)
def _description(index: str, key: str) -> Description:
    return Description.from_bytes(_stored(index, key, "description"))


def _stored(index: str, key: str, column: str) -> bytes:
    with opened(Path(index)) as database:
        row = database.execute(f"SELECT {column} FROM shapes WHERE digest = ?", [key]).fetchone()
    if row is None:
        raise LikewiseError(f"The asset is no longer in {index}. Rank again. If that fails: {REMEDY}")
    return row[0]

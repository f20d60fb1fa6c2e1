"""A folder of assets together with its index."""

import hashlib
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import LikewiseError
from ..style.model import StyleModel
from .assets import Asset, Pool
from .descriptions import vectors_of
from .files import Catalogs, scan
from .index import AssetRow, opened, recorded_files

SHARED_INDEX = "likewise-index.sqlite"
WORTH_CACHING = 200  # assets


class FolderChanges(NamedTuple):
    """How a folder differs from its index. Paths are relative."""

    stale: dict[str, str]  # the stamps of new and changed files
    unchanged: list[str]
    gone: list[str]
    barred: list[tuple[str, str]]  # unreadable folders and files, with the reason


@dataclass(frozen=True)
class Library:
    root: Path
    index: Path

    @classmethod
    def at(cls, folder: Path, data_folder: Path) -> "Library":
        root = folder.expanduser().resolve()
        if not root.is_dir():
            raise LikewiseError(f"{folder} is not a folder. Choose the folder that holds the library's files.")
        key = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]
        return cls(root, data_folder / "indexes" / f"{key}.sqlite")

    @property
    def shared_index(self) -> Path:
        return self.root / SHARED_INDEX

    def full_path(self, path: str) -> str:
        """By plain joining, since pathlib would take longer than the whole search."""
        return self._prefix + path.replace("/", os.sep)

    @cached_property
    def _prefix(self) -> str:
        return str(self.root).removesuffix(os.sep) + os.sep

    def changes(self, *, retry_failed: bool = False) -> FolderChanges:
        (stamps, barred), known = scan(self.root), recorded_files(self.index)
        stale, unchanged = {}, []
        for path, found in stamps.items():
            row = known.get(path)
            if row and row.is_current(self.root, found) and not (retry_failed and row.problem):
                unchanged.append(path)
            elif path.isascii() or path.encode(errors="replace").decode() == path:
                stale[path] = found
            else:
                barred.append((path, "Its name is not valid Unicode. Rename it"))
        return FolderChanges(stale, unchanged, [path for path in known if path not in stamps], barred)

    def pool(self, model: StyleModel) -> Pool:
        """The assets as last indexed."""
        with opened(self.index) as database:
            columns = "path, name, kind, digest, width, depth, height, catalog, tags"
            rows = database.execute(f"SELECT {columns} FROM assets ORDER BY path, name, kind").fetchall()
            vectors = _cached_vectors(self.index.with_suffix(".vectors"), database, [row[3] for row in rows], model)
        catalog_of, full_path, store = Catalogs(self.root).name, self.full_path, str(self.index)
        assets = [
            Asset(
                name,
                storage,
                digest,
                (x, y, z),
                full_path(path),
                store,
                catalog_of(path, uuid),
                tuple(tags.splitlines()),
            )
            for path, name, storage, digest, x, y, z, uuid, tags in rows
        ]
        return Pool(assets, vectors)

    def problems(self) -> dict[str, str]:
        with opened(self.index) as database:
            return dict(database.execute("SELECT path, problem FROM files WHERE problem != ''"))

    def asset_count(self) -> int:
        with opened(self.index) as database:
            return database.execute("SELECT count(*) FROM assets").fetchone()[0]

    def share(self) -> None:
        """Put a copy of the index in the library, from which others fill their own."""
        draft = self.root / f".{os.getpid()}-{SHARED_INDEX}"
        try:
            with closing(sqlite3.connect(self.index)) as database:
                database.execute("VACUUM INTO ?", [str(draft)])
            draft.replace(self.shared_index)
        except (OSError, sqlite3.Error) as error:
            if draft.exists():
                draft.unlink()
            raise LikewiseError(f"{self.shared_index} cannot be written ({error}). Check its permissions.") from error


def row_of(asset: Asset) -> AssetRow:
    """All that the index knows about an asset."""
    with opened(Path(asset.store)) as database:
        query = "SELECT * FROM assets WHERE name = ? AND kind = ? ORDER BY length(path) DESC"
        for row in map(AssetRow._make, database.execute(query, [asset.name, asset.storage])):
            if Path(asset.path).as_posix().endswith(f"/{row.path}"):
                return row
    raise LikewiseError(f"'{asset.name}' is no longer in {asset.path}. Rank again.")


def _cached_vectors(file: Path, database: sqlite3.Connection, digests: list[str], model: StyleModel) -> Floats:
    """Projecting 30,000 summaries takes a second; reading the result takes a fiftieth of that."""
    if len(digests) < WORTH_CACHING:
        return vectors_of(database, digests, model)
    key = hashlib.sha256("".join(digests).encode() + model.mean.tobytes() + model.projection.tobytes()).hexdigest()
    with suppress(OSError, ValueError, EOFError), file.open("rb") as stored:
        if np.load(stored).item() == key:
            return np.load(stored)
    vectors, draft = vectors_of(database, digests, model), file.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        with draft.open("wb") as stored:
            np.save(stored, key)
            np.save(stored, vectors)
        draft.replace(file)
    return vectors

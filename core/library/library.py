"""A folder of assets together with its index."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from ..errors import LikewiseError
from ..steps import Progress, Steps
from ..style.model import StyleModel
from .assets import Asset, Pool
from .descriptions import vectors_of
from .files import once_free
from .index import PRESENT, AssetRow, files_away, files_without_appearances, opened, recorded_catalogs, recorded_files
from .paths import canonical, is_folder, real_path
from .pools import appearance_arrays, appearance_basis, cached, stored_pool
from .walk import Catalogs, catalog_of, walk

SHARED_INDEX = "likewise-index.sqlite"
WORTH_CACHING = 200  # assets


class FolderChanges(NamedTuple):
    """How a folder differs from its index. Paths are relative."""

    stale: dict[str, str]  # the stamps of new and changed files
    unchanged: list[str]
    gone: list[str]  # since the last look
    back: list[str]  # those of the unchanged that were gone
    barred: list[tuple[str, str]]  # unreadable folders and files, with the reason
    catalogs: Catalogs
    has_new_catalogs: bool

    @property
    def are_any(self) -> bool:
        return bool(self.stale or self.gone or self.back or self.has_new_catalogs)


@dataclass(frozen=True)
class Library:
    root: Path
    index: Path

    @classmethod
    def at(cls, folder: Path, data_folder: Path) -> "Library":
        with suppress(RuntimeError):  # no such user
            folder = folder.expanduser()
        if not is_folder(folder):
            raise LikewiseError(
                f"{folder} is not a folder that can be read. Check its drive, or choose the library's folder."
            )
        root = canonical(folder)
        key = hashlib.sha256(os.fsencode(os.path.normcase(real_path(root)))).hexdigest()[:16]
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

    def changes(self, *, retry_failed: bool = False) -> Steps[FolderChanges]:
        """What is in a barred folder counts as it was last seen."""
        listing = yield from walk(self.root)
        known, away = recorded_files(self.index), files_away(self.index)
        outdated = files_without_appearances(self.index)
        stale, unchanged, barred = {}, [], list(listing.barred.items())
        progress = Progress(f"Looking through {self.root.name}", 0.0)
        for path, found in listing.stamps.items():
            yield progress
            row = None if path in outdated else known.get(path)
            if row and row.is_current(self.root, found) and not (retry_failed and row.problem):
                unchanged.append(path)
            elif path.isascii() or path.encode(errors="replace").decode() == path:
                stale[path] = found
            else:
                barred.append((path, "Its name is not valid Unicode. Rename it"))
        gone = sorted(path for path in known.keys() - listing.stamps.keys() - away if not listing.is_barred(path))
        with opened(self.index) as database:
            before = recorded_catalogs(database)
        catalogs = {folder: names for folder, names in before.items() if listing.is_barred(folder)} | listing.catalogs
        back = [path for path in unchanged if path in away]
        return FolderChanges(stale, unchanged, gone, back, barred, catalogs, catalogs != before)

    def pool(self, model: StyleModel) -> Pool:
        """The assets as last indexed. The library's drive is not touched."""
        with opened(self.index) as database:
            columns = "path, name, kind, digest, width, depth, height, catalog, tags, appearance"
            rows = database.execute(f"SELECT {columns} FROM assets WHERE {PRESENT} ORDER BY 1, 2, 3").fetchall()
            catalogs = recorded_catalogs(database)
            if len(rows) < WORTH_CACHING:
                return stored_pool(self._assets(rows, catalogs, [""] * len(rows)), model)
            digests = [row[3] for row in rows]
            (vectors,) = cached(
                self.index.with_suffix(".vectors"),
                ["".join(digests).encode(), model.mean.tobytes(), model.projection.tobytes()],
                lambda: [vectors_of(database, digests, model)],
            )
            labels = "".join("".join(row[:2] + row[7:]) for row in rows)
            sizes = np.array([row[4:7] for row in rows])
            embedded = database.execute("SELECT count(*) FROM embeddings").fetchone()
            kinds, *arrays = cached(
                self.index.with_suffix(".appearances"),
                [f"{labels}{catalogs}{embedded}".encode(), sizes.tobytes(), *appearance_basis()],
                lambda: appearance_arrays(database, self._assets(rows, catalogs, [""] * len(rows))),
            )
        return Pool(self._assets(rows, catalogs, kinds.tolist()), vectors, *arrays)

    def _assets(self, rows: list[Any], catalogs: Catalogs, kinds: Iterable[str]) -> list[Asset]:
        full_path, store = self.full_path, str(self.index)
        return [
            Asset(
                name,
                storage,
                digest,
                (x, y, z),
                full_path(path),
                store,
                catalog_of(path, uuid, catalogs),
                tuple(tags.splitlines()),
                appearance=appearance,
                kind=kind,
            )
            for (path, name, storage, digest, x, y, z, uuid, tags, appearance), kind in zip(rows, kinds, strict=True)
        ]

    def problems(self) -> dict[str, str]:
        with opened(self.index) as database:
            return dict(database.execute(f"SELECT path, problem FROM files WHERE problem != '' AND {PRESENT}"))

    def asset_count(self) -> int:
        with opened(self.index) as database:
            return database.execute(f"SELECT count(*) FROM assets WHERE {PRESENT}").fetchone()[0]

    def discard_index(self) -> None:
        try:
            once_free(lambda: self.index.unlink(missing_ok=True))
        except OSError as error:
            remedy = "Stop indexing in other Blenders, and check its permissions."
            raise LikewiseError(f"{self.index} cannot be deleted ({error.strerror}). {remedy}") from error

    def share(self) -> None:
        """Put a copy of the index in the library, from which others fill their own."""
        draft = self.root / f".{uuid4().hex}-{SHARED_INDEX}"
        try:
            with closing(sqlite3.connect(self.index)) as database:
                database.execute("VACUUM INTO ?", [str(draft)])
            once_free(lambda: draft.replace(self.shared_index))
        except (OSError, sqlite3.Error) as error:
            with suppress(OSError):
                draft.unlink()
            remedy = "Check its permissions and its drive, and that no program has it open."
            raise LikewiseError(f"{self.shared_index} cannot be written ({error}). {remedy}") from error


def row_of(asset: Asset) -> AssetRow:
    """All that the index knows about an asset."""
    with opened(Path(asset.store)) as database:
        query = f"SELECT * FROM assets WHERE name = ? AND kind = ? AND {PRESENT} ORDER BY length(path) DESC"
        for row in map(AssetRow._make, database.execute(query, [asset.name, asset.storage])):
            if Path(asset.path).as_posix().endswith(f"/{row.path}"):
                return row
    raise LikewiseError(f"'{asset.name}' is no longer in {asset.path}. Rank again.")

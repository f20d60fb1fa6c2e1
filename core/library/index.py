"""The index of one library: which files it has read, and the assets found in each.

Paths are relative to the library, so an index serves every copy of it. A file is recorded in one transaction, after
its descriptions, so an index is whole whenever its writer is killed.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..steps import Steps
from ..style.description import DESCRIPTION_VERSION
from .database import Format, StoreError, transaction
from .files import checksum, stamp, strict_stamp
from .walk import Catalogs

REMEDY = "Rebuild the index, or delete it. Tags and teaching are kept elsewhere."
# A file that is away may be on a drive that is not mounted. What is known of it is kept for this long.
KEPT_SECONDS = 90 * 24 * 3600
PRESENT = "path NOT IN (SELECT path FROM away)"
# Version 2 added `away` and `catalogs`. Version 3 added the last three, and the assets' column `appearance`.
COLUMNS = {
    "described_by": "(version INTEGER)",
    "files": "(path TEXT PRIMARY KEY, stamp TEXT, needs TEXT, checksums TEXT, problem TEXT)",
    "assets": """(path TEXT, name TEXT, kind TEXT, digest TEXT, width REAL, depth REAL, height REAL, unit REAL,
        catalog TEXT, tags TEXT, members TEXT, appearance TEXT, PRIMARY KEY (path, name, kind)) WITHOUT ROWID""",
    "summaries": "(digest TEXT PRIMARY KEY, summary BLOB)",
    "shapes": "(digest TEXT PRIMARY KEY, description BLOB, sketch BLOB)",
    "away": "(path TEXT PRIMARY KEY, since REAL)",
    "catalogs": "(definitions TEXT)",
    "appearances": "(appearance TEXT PRIMARY KEY, histogram BLOB, swatches BLOB, proportions BLOB)",
    "pictures": "(appearance TEXT PRIMARY KEY, picture BLOB)",
    "embeddings": "(appearance TEXT PRIMARY KEY, vector BLOB)",
}
TABLES = ("files", "assets", "summaries", "shapes")  # those that are out of date when descriptions are
# The tables of what assets share, by the column that is their key. The first of each lists all keys.
SHARED_BY = {"digest": ("summaries", "shapes"), "appearance": ("appearances", "pictures", "embeddings")}
FORMAT = Format(3, ";".join(f"CREATE TABLE IF NOT EXISTS {name} {rest}" for name, rest in COLUMNS.items()), REMEDY)


class FileRow(NamedTuple):
    """The stamps of a file with a problem are strict ones."""

    path: str
    stamp: str
    needs: str  # JSON: the stamps of the other files that it names, be they there or not; empty for none
    checksums: str  # JSON: of the file and of those
    problem: str  # why it, or some asset in it, could not be read

    def is_current(self, root: Path, found: str) -> bool:
        """`found` is the file's stamp."""
        look = strict_stamp if self.problem else stamp
        needs = json.loads(self.needs) if self.needs else {}
        is_unchanged = self.stamp == (strict_stamp(root / self.path) if self.problem else found)
        return is_unchanged and all(look(root / other) == then for other, then in needs.items())


class AssetRow(NamedTuple):
    path: str
    name: str
    storage: str
    digest: str
    width: float  # metres
    depth: float
    height: float
    unit: float  # metres for one unit of its file
    catalog: str  # Blender's UUID
    tags: str  # one a line
    members: str  # JSON: for each of its objects in a .blend file, whether it is hidden; root first
    appearance: str = ""  # empty before version 3


@contextmanager
def opened(index: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction. An index whose descriptions are out of date reads as empty, and is emptied by a writer."""
    with transaction(index, FORMAT, write=write) as database:
        version = database.execute("SELECT max(version) FROM described_by").fetchone()[0]
        if version is not None and version > DESCRIPTION_VERSION:
            raise StoreError(f"{index} was written by a newer Likewise. Update the add-on, or rebuild the index.")
        (_upgrade if write else _read_as_current)(database, is_outdated=version != DESCRIPTION_VERSION)
        yield database


def _upgrade(database: sqlite3.Connection, *, is_outdated: bool) -> None:
    """What the script of the format cannot do."""
    if _lacks_appearances(database):
        database.execute("ALTER TABLE assets ADD COLUMN appearance TEXT DEFAULT ''")
    if is_outdated:
        for table in TABLES:
            database.execute(f"DELETE FROM {table}")
        database.execute("INSERT INTO described_by VALUES (?)", [DESCRIPTION_VERSION])


def _read_as_current(database: sqlite3.Connection, *, is_outdated: bool) -> None:
    """Temporary tables stand in for those that an earlier version lacks, or that are out of date."""
    usable = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    for name in COLUMNS.keys() - usable.difference(TABLES if is_outdated else ()):
        database.execute(f"CREATE TEMP TABLE {name} {COLUMNS[name]}")
    if _lacks_appearances(database):
        database.execute("CREATE TEMP VIEW assets AS SELECT *, '' AS appearance FROM main.assets")


def _lacks_appearances(database: sqlite3.Connection) -> bool:
    return len(database.execute("SELECT * FROM assets LIMIT 0").description) < len(AssetRow._fields)


def files_without_appearances(index: Path) -> set[str]:
    """Those that an earlier release has read. Their assets are ranked by form until they are read again."""
    with opened(index) as database:
        return {path for (path,) in database.execute("SELECT path FROM assets WHERE appearance = ''")}


def recorded_files(index: Path) -> dict[str, FileRow]:
    with opened(index) as database:
        return {row[0]: FileRow(*row) for row in database.execute("SELECT * FROM files")}


def files_away(index: Path) -> set[str]:
    with opened(index) as database:
        return {path for (path,) in database.execute("SELECT path FROM away")}


def recorded_catalogs(database: sqlite3.Connection) -> Catalogs:
    return dict(json.loads(row) for (row,) in database.execute("SELECT definitions FROM catalogs"))


def record(index: Path, file: FileRow, assets: list[AssetRow]) -> bool:
    """Replace what is known of a file. False, with no change, if another writer has pruned a description of it."""
    with opened(index, write=True) as database:
        for column, (table, *_) in SHARED_BY.items():
            keys = {getattr(asset, column) for asset in assets} - {""}
            if not all(database.execute(f"SELECT 1 FROM {table} WHERE {column} = ?", [key]).fetchone() for key in keys):
                return False
        _put(database, file, assets)
    return True


def adopt(index: Path, shared: Path, root: Path, known: FileRow, found: str) -> Steps[bool]:
    """Copy one file's records from a shared index, if they were made from the same bytes."""
    checksums: Mapping[str, str] = json.loads(known.checksums)
    if not known.is_current(root, found):
        for file, then in checksums.items():
            if (yield from checksum(root / file)) != then:
                return False
    needs = {other: stamp(root / other) for other in checksums if other != known.path}
    with opened(shared) as source, opened(index, write=True) as database:
        assets = [AssetRow(*row) for row in source.execute("SELECT * FROM assets WHERE path = ?", [known.path])]
        for column, tables in SHARED_BY.items():
            for asset, table in product(assets, tables):
                for row in source.execute(f"SELECT * FROM {table} WHERE {column} = ?", [getattr(asset, column)]):
                    database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})", row)
        _put(database, known._replace(stamp=found, needs=json.dumps(needs) if needs else ""), assets)
    return True


def record_folder(index: Path, gone: Iterable[str], back: Iterable[str], catalogs: Catalogs) -> None:
    """Note which files have gone or are back, and what the catalogs are called."""
    with opened(index, write=True) as database:
        database.executemany("INSERT OR IGNORE INTO away VALUES (?, ?)", [(path, time.time()) for path in gone])
        database.executemany("DELETE FROM away WHERE path = ?", [[path] for path in back])
        database.execute("DELETE FROM catalogs")
        database.executemany("INSERT INTO catalogs VALUES (?)", [[json.dumps(row)] for row in catalogs.items()])


def prune(index: Path) -> None:
    """Drop the files that have been away for long, and the descriptions and appearances that no asset has."""
    with opened(index, write=True) as database:
        for table in ("files", "assets", "away"):
            expired = "SELECT path FROM away WHERE since < ?"
            database.execute(f"DELETE FROM {table} WHERE path IN ({expired})", [time.time() - KEPT_SECONDS])
        for column, (table, *_) in SHARED_BY.items():
            unused = database.execute(f"SELECT {column} FROM {table} EXCEPT SELECT {column} FROM assets").fetchall()
            _delete(database, column, unused)


def keep_newest(index: Path, count: int, needed: Collection[str]) -> None:
    """Bound an index that serves as a cache. `needed` are digests and keys of appearances."""
    for column, (table, *_) in SHARED_BY.items():
        with opened(index) as database:
            rows = database.execute(f"SELECT {column} FROM {table} ORDER BY rowid DESC LIMIT -1 OFFSET ?", [count])
            old = [row for row in rows if row[0] not in needed]
        if old:
            with opened(index, write=True) as database:
                _delete(database, column, old)


def _delete(database: sqlite3.Connection, column: str, keys: list[tuple[str]]) -> None:
    for table in SHARED_BY[column]:
        database.executemany(f"DELETE FROM {table} WHERE {column} = ?", keys)


def _put(database: sqlite3.Connection, file: FileRow, assets: list[AssetRow]) -> None:
    database.execute("DELETE FROM assets WHERE path = ?", [file.path])
    database.execute("DELETE FROM away WHERE path = ?", [file.path])
    database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", file)
    database.executemany("INSERT OR REPLACE INTO assets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", assets)

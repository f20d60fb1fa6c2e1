"""The index of one library: which files it has read, and the assets found in each.

Paths are relative to the library, so an index serves every copy of it. A file is recorded in one transaction, after
its descriptions, so an index is whole whenever its writer is killed.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..steps import Steps
from ..style.description import DESCRIPTION_VERSION
from .database import Format, StoreError, transaction
from .files import checksum, stamp, strict_stamp
from .walk import Catalogs

REMEDY = "Rebuild the index, or delete it. Tags and teaching are kept elsewhere."
TABLES = ("files", "assets", "summaries", "shapes")
# A file that is away may be on a drive that is not mounted. What is known of it is kept for this long.
KEPT_SECONDS = 90 * 24 * 3600
SINCE_VERSION_2 = ("away (path TEXT PRIMARY KEY, since REAL)", "catalogs (definitions TEXT)")
PRESENT = "path NOT IN (SELECT path FROM away)"
FORMAT = Format(
    2,
    "".join(f"CREATE TABLE IF NOT EXISTS {table};" for table in SINCE_VERSION_2)
    + """CREATE TABLE IF NOT EXISTS described_by (version INTEGER);
    CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, needs TEXT, checksums TEXT, problem TEXT);
    CREATE TABLE IF NOT EXISTS assets (path TEXT, name TEXT, kind TEXT, digest TEXT, width REAL, depth REAL,
        height REAL, unit REAL, catalog TEXT, tags TEXT, members TEXT, PRIMARY KEY (path, name, kind)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS summaries (digest TEXT PRIMARY KEY, summary BLOB);
    CREATE TABLE IF NOT EXISTS shapes (digest TEXT PRIMARY KEY, description BLOB, sketch BLOB)""",
    REMEDY,
)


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


@contextmanager
def opened(index: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction. An index whose descriptions are out of date reads as empty, and is emptied by a writer."""
    with transaction(index, FORMAT, write=write) as database:
        if database.execute("PRAGMA user_version").fetchone()[0] == 1:  # only a writer upgrades it
            for table in SINCE_VERSION_2:
                database.execute(f"CREATE TEMP TABLE {table}")
        version = database.execute("SELECT max(version) FROM described_by").fetchone()[0]
        if version is not None and version > DESCRIPTION_VERSION:
            raise StoreError(f"{index} was written by a newer Likewise. Update the add-on, or rebuild the index.")
        if version != DESCRIPTION_VERSION:
            for table in TABLES:
                database.execute(
                    f"DELETE FROM {table}" if write else f"CREATE TEMP TABLE {table} AS SELECT * FROM {table} LIMIT 0"
                )
            if write:
                database.execute("INSERT INTO described_by VALUES (?)", [DESCRIPTION_VERSION])
        yield database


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
        if not all(database.execute("SELECT 1 FROM shapes WHERE digest = ?", [a.digest]).fetchone() for a in assets):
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
        for asset in assets:
            for table in ("shapes", "summaries"):
                for row in source.execute(f"SELECT * FROM {table} WHERE digest = ?", [asset.digest]):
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
    """Drop the files that have been away for long, and the descriptions that no asset has."""
    with opened(index, write=True) as database:
        for table in ("files", "assets", "away"):
            expired = "SELECT path FROM away WHERE since < ?"
            database.execute(f"DELETE FROM {table} WHERE path IN ({expired})", [time.time() - KEPT_SECONDS])
        unused = database.execute("SELECT digest FROM summaries EXCEPT SELECT digest FROM assets").fetchall()
        database.executemany("DELETE FROM shapes WHERE digest = ?", unused)
        database.executemany("DELETE FROM summaries WHERE digest = ?", unused)


def _put(database: sqlite3.Connection, file: FileRow, assets: list[AssetRow]) -> None:
    database.execute("DELETE FROM assets WHERE path = ?", [file.path])
    database.execute("DELETE FROM away WHERE path = ?", [file.path])
    database.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", file)
    database.executemany("INSERT OR REPLACE INTO assets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", assets)

"""Versioned SQLite files that several Blenders can use at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import LikewiseError

BUSY_SECONDS = 30  # writers hold the lock for milliseconds, so a longer wait means that something is stuck


class StoreError(LikewiseError):
    """The fault lies with a stored file, not with the asset at hand."""


class Format(NamedTuple):
    version: int
    tables: str  # an SQL script that creates those that are missing, and so also upgrades an older file
    remedy: str  # what to do about a damaged file


@contextmanager
def transaction(path: Path, layout: Format, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block's changes are kept, or none. Reading creates nothing: a missing file reads as empty."""
    try:
        if write:
            path.parent.mkdir(parents=True, exist_ok=True)
        address = path if write or (path.exists() and path.stat().st_size) else ":memory:"
        with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None)) as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > layout.version:
                raise StoreError(f"{path} was written by a newer Likewise. Update the add-on.")
            if version == 0 or (write and version < layout.version):
                stamp = f"PRAGMA user_version = {layout.version}"
                database.executescript(f"BEGIN IMMEDIATE; {layout.tables}; {stamp}; COMMIT")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        busy_or_barred = ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR")
        if isinstance(error, OSError) or getattr(error, "sqlite_errorname", "").startswith(busy_or_barred):
            raise StoreError(f"{path} cannot be used ({error}). Check its drive and permissions.") from error
        raise StoreError(f"{path} is damaged ({error}). {layout.remedy}") from error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock that other processes can see, and that every system releases when its holder dies."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        yield


def is_locked(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("SELECT * FROM sqlite_master")
    except sqlite3.OperationalError as error:
        return error.sqlite_errorname != "SQLITE_CANTOPEN"  # as when its folder is gone
    return False

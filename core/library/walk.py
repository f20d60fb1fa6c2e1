"""Finds the files and catalogs of a library. It pauses after every look at the drive, which may be a slow share."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LikewiseError
from ..steps import Progress, Steps
from .files import SUFFIXES, stamp_of
from .paths import real_path

CATALOG_FILE = "blender_assets.cats.txt"
MOST_FILES = 200_000

Catalogs = dict[str, dict[str, str]]  # their names by UUID, for each folder that defines any: "" or "Lamps/"


@dataclass
class Listing:
    """By path from the library, with "/". The library's own is empty."""

    stamps: dict[str, str] = field(default_factory=dict)  # of the mesh files
    barred: dict[str, str] = field(default_factory=dict)  # why a folder or a file cannot be read
    catalogs: Catalogs = field(default_factory=dict)

    def is_barred(self, path: str) -> bool:
        """Whether the walk could not tell if a file is there."""
        return any(place in self.barred for place in (path, *(above[:-1] for above in _folders_above(path))))


def walk(root: Path) -> Steps[Listing]:
    """Hidden entries are passed over. Links are followed, each folder once, but not those to above the library."""
    listing, folders = Listing(), [""]
    progress = Progress(f"Looking through {root.name}", 0.0)
    seen = set(real_path(root).parents)
    while folders:
        yield progress
        folder = folders.pop()
        if (real := real_path(root / folder)) in seen:
            continue
        seen.add(real)
        folders += sorted((yield from _list_folder(real, folder, listing, progress)))
        if len(listing.stamps) + len(seen) > MOST_FILES:
            raise LikewiseError(f"{root} holds more than {MOST_FILES:,} meshes and folders. Choose a folder inside it.")
    for above in root.parents:
        yield progress
        if "" not in listing.catalogs and (defined := _catalogs_in(above)):
            listing.catalogs[""] = defined
    return listing


def _list_folder(real: Path, folder: str, listing: Listing, progress: Progress) -> Steps[list[str]]:
    """Adds its files to the listing, and returns its folders."""
    folders = []
    try:
        with os.scandir(real) as entries:
            for entry in entries:
                yield progress
                path = folder + entry.name
                try:
                    if entry.name.startswith("."):
                        continue
                    if entry.is_dir():
                        folders += [] if _is_hidden(entry) else [f"{path}/"]
                    elif entry.name.lower().endswith(SUFFIXES) and stat.S_ISREG((status := entry.stat()).st_mode):
                        listing.stamps[path] = stamp_of(status)
                    elif entry.name.lower() == CATALOG_FILE:
                        listing.catalogs[folder] = _catalogs_in(real, entry.name)
                except OSError as error:
                    listing.barred[path] = f"It cannot be read: {error.strerror}"
    except OSError as error:
        listing.barred[folder[:-1]] = f"The folder cannot be read: {error.strerror}"
    return folders


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """On Windows, as is the recycle bin of a drive."""
    return bool(getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)


def _catalogs_in(folder: Path, name: str = CATALOG_FILE) -> dict[str, str]:
    try:
        lines = (folder / name).read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return {}
    rows = [line.strip().split(":") for line in lines if not line.startswith("#")]
    return {row[0]: row[1].strip() for row in rows if len(row) > 1}


def catalog_of(file: str, uuid: str, catalogs: Catalogs) -> str:
    """The name of an asset's catalog by the nearest definitions above its file, or else the file's folder."""
    folder = file.rpartition("/")[0]
    if not uuid:
        return folder
    defined = next((catalogs[above] for above in _folders_above(file) if above in catalogs), {})
    return defined.get(uuid, folder)


def _folders_above(path: str) -> list[str]:
    """Nearest first."""
    return [*(path[: end + 1] for end in reversed(range(len(path))) if path[end] == "/"), ""]

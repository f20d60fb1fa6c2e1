"""Finds the files of a library, and tells whether they have changed, without opening them."""

import hashlib
import os
from functools import cache
from pathlib import Path

from ..errors import LikewiseError

SUFFIXES = (".blend", ".glb", ".gltf", ".obj", ".fbx", ".stl", ".ply")
UNITLESS = (".obj", ".stl", ".ply")  # these formats do not say what one unit is
CATALOG_FILE = "blender_assets.cats.txt"
MOST_FILES = 200_000
MISSING = "missing"


def stamp(path: str | Path | os.DirEntry[str]) -> str:
    """Changes whenever the file is written."""
    try:
        status = path.stat() if isinstance(path, os.DirEntry) else Path(path).stat()
    except OSError:
        return MISSING
    return f"{status.st_size} {status.st_mtime_ns}"


def checksum(path: Path) -> str:
    """The same for every copy of the file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return MISSING


def scan(root: Path) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The stamp of each mesh file, and why each unreadable folder is so, by path from `root` with "/".

    Hidden entries are passed over. Links are followed, each folder once.
    """
    stamps: dict[str, str] = {}
    barred, seen, folders = [], set(), [""]
    while folders:
        folder = folders.pop()
        if (real := (root / folder).resolve()) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(real) as listing:
                entries = sorted((e for e in listing if not e.name.startswith(".")), key=lambda entry: entry.name)
        except OSError as error:
            barred.append((folder, f"The folder cannot be read: {error.strerror}"))
            continue
        for entry in entries:
            if entry.is_dir():
                folders.append(f"{folder}{entry.name}/")
            elif entry.name.lower().endswith(SUFFIXES):
                stamps[folder + entry.name] = stamp(entry)
        if len(stamps) + len(seen) > MOST_FILES:
            raise LikewiseError(f"{root} holds more than {MOST_FILES:,} meshes and folders. Choose a folder inside it.")
    return stamps, barred


class Catalogs:
    """Names catalogs by the nearest definition file above an asset. Each file is read once."""

    def __init__(self, root: Path) -> None:
        self._by_folder = cache(lambda folder: self._defined(root / folder))

    def name(self, file: str, uuid: str) -> str:
        """The catalog of an asset in `file`, or else the file's folder."""
        folder = file.rpartition("/")[0]
        return self._by_folder(folder).get(uuid, folder) if uuid else folder

    @staticmethod
    def _defined(folder: Path) -> dict[str, str]:
        for above in (folder, *folder.parents):
            if (above / CATALOG_FILE).is_file():
                lines = (above / CATALOG_FILE).read_text("utf-8-sig", "replace").splitlines()
                rows = [line.strip().split(":") for line in lines if not line.startswith("#")]
                return {row[0]: row[1].strip() for row in rows if len(row) > 1}
        return {}

"""Reads a folder of meshes, with either the sets that they belong to or triplets that compare them."""

import math
import unicodedata
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from likewise.core.errors import LikewiseError
from likewise.core.library.files import SUFFIXES
from likewise.core.style.description import Description, describe

from ..tables import read_rows
from .sets import MeshArrays

SET_COLUMNS = ("path", "family", "style_group", "domain", "function")
TRIPLET_COLUMNS = ("query", "preferred", "other")
MERGED_DOMAINS = {"props": "furniture"}  # too few sets to compare among themselves


@dataclass(frozen=True)
class Member:
    """One mesh of an artist's set."""

    path: Path
    family: str  # the set
    group: str  # sets that look alike
    domain: str
    function: str  # empty where unknown


def read_sets(folder: Path) -> list[Member]:
    index, find = folder / "index.csv", _Finder(folder)
    members = []
    for line, row in read_rows(index, SET_COLUMNS):
        if not row["family"]:
            raise LikewiseError(f"{index}, line {line}: the family is empty. Name the set that the mesh belongs to.")
        function = "" if row["function"] == "unknown" else row["function"]
        domain = MERGED_DOMAINS.get(row["domain"], row["domain"])
        path = find(row["path"], f"{index}, line {line}")
        members.append(Member(path, row["family"], row["style_group"] or row["family"], domain, function))
    if not members:
        raise LikewiseError(f"{index} lists no meshes. Add one row for each.")
    return members


def read_triplets(folder: Path, table: Path) -> list[tuple[Path, Path, Path, float]]:
    """Query, preferred, other and confidence, in an order that does not depend on that of the rows."""
    find, triplets = _Finder(folder), []
    for line, row in read_rows(table, TRIPLET_COLUMNS):
        where = f"{table}, line {line}"
        query, preferred, other = (find(row[column], where) for column in TRIPLET_COLUMNS)
        if len({query, preferred, other}) < 3:
            raise LikewiseError(f"{where} names one mesh twice. A triplet compares three different meshes.")
        triplets.append((query, preferred, other, _confidence(row.get("confidence") or "1", where)))
    if not triplets:
        raise LikewiseError(f"{table} has no triplets. Add one row for each.")
    return sorted(triplets)


def load(path: Path) -> MeshArrays:
    """An .npz of `vertices` and `faces`, or a file that Blender opens and that holds one asset."""
    try:
        if path.suffix.lower() == ".npz":
            with np.load(path) as arrays:
                return arrays["vertices"], arrays["faces"]
        from likewise.addon.library.reading import open_file

        found = open_file(path)
        if len(found) != 1:
            raise LikewiseError(f"It holds {len(found)} assets, not one")
        mesh = found[0].read().mesh()
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile) as error:
        raise LikewiseError(f"{path} cannot be read as a mesh ({error}). Mend it or leave it out.") from error
    return mesh.vertices, mesh.triangles


def describe_file(path: Path) -> Description:
    mesh = load(path)
    try:
        return describe(*mesh)
    except LikewiseError as error:
        raise LikewiseError(f"{path}: {error}") from error


class _Finder:
    """Finds a mesh by its path from the folder or by its file name, with or without the suffix."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.named: dict[str, set[Path]] = defaultdict(set)
        for path in folder.rglob("*"):
            if path.suffix.lower() in (*SUFFIXES, ".npz"):
                relative = path.relative_to(folder)
                for name in (
                    f"/{relative.as_posix()}",
                    f"/{relative.with_suffix('').as_posix()}",
                    path.name,
                    path.stem,
                ):
                    self.named[_plain(name)].add(path)

    def __call__(self, name: str, where: str) -> Path:
        plain = _plain(name).replace("\\", "/").removeprefix("./")
        paths = sorted(self.named.get(f"/{plain}") or self.named[plain])
        if not paths:
            raise LikewiseError(f"{where}: {self.folder} has no mesh {name!r}. Add it, or correct the name.")
        if len(paths) > 1:
            raise LikewiseError(f"{where}: {name!r} may be {paths[0]} or {paths[1]}. Give its folder and suffix.")
        return paths[0]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _confidence(text: str, where: str) -> float:
    try:
        share = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 <= share <= 1:
        raise LikewiseError(f"{where}: the confidence is {text!r}. Write a share from 0 to 1, such as 0.8 or 80%.")
    return share

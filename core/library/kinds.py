"""Guesses which assets do the same job as another, since the style distance is built to ignore that."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Floats
from .assets import Asset

SHORTEST_WORD = 3
# Names that Blender gives say nothing about the job.
DEFAULT_NAMES = {"cube", "plane", "cylinder", "sphere", "icosphere", "cone", "torus", "circle", "mesh", "object"}
SIZE_ALONE = 1.5  # with no word in common, no side may differ by more than this factor
THINNEST = 0.05  # metres; thinner sides all count as flat


def words(text: str) -> set[str]:
    """ "floorLamps_02.001" gives "floor" and "lamp"."""
    found = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return {
        word.removesuffix("s") for word in found if len(word) >= SHORTEST_WORD or not word.isascii()
    } - DEFAULT_NAMES


class Kinds:
    def __init__(self, assets: Sequence[Asset]) -> None:
        self._sides = _log_sides(np.array([asset.size for asset in assets]).reshape(-1, 3))
        self._rows: dict[str, list[int]] = {}
        for row, asset in enumerate(assets):
            for word in words(" ".join([asset.name, asset.catalog.rpartition("/")[2], *asset.tags])):
                self._rows.setdefault(word, []).append(row)

    def like(self, asked: Asset, unlike: Iterable[Asset] = ()) -> list[int]:
        """The assets that could stand in for `asked`.

        Of the words in its name, the one for its job ("lamp", not "oak") is the one whose bearers are nearest to it
        in size. Words that it shares with the assets in `unlike` come last. With no such word, size alone decides.
        """
        gaps = np.abs(self._sides - _log_sides(np.array([asked.size]))).max(1)
        shared = words(asked.name) & self._rows.keys()
        telling = shared.difference(*(words(other.name) for other in unlike)) or shared
        if not telling:
            return np.flatnonzero(gaps <= np.log(SIZE_ALONE)).tolist()
        word = min(sorted(telling), key=lambda word: float(np.quantile(gaps[self._rows[word]], 0.75)))
        rows = np.array(self._rows[word])
        # A floor lamp is no stand-in for a desk lamp, where there is a choice.
        return rows[gaps[rows] <= gaps[rows].min() + np.log(SIZE_ALONE)].tolist()


def _log_sides(sizes: Floats) -> Floats:
    """Short side, long side and height, whichever way the asset is turned."""
    return np.log(np.maximum(np.column_stack([np.sort(sizes[:, :2], axis=1), sizes[:, 2]]), THINNEST))

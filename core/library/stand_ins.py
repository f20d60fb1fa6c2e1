"""Finds the assets that could stand in for another, since the style distance is built to ignore what they are for."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ..appearance.kind_names import named_kind, words_in
from ..arrays import Floats, Ints
from .assets import Asset, likely_sizes

SHORTEST_WORD = 3
# Names that Blender gives say nothing about the job.
DEFAULT_NAMES = {"cube", "plane", "cylinder", "sphere", "icosphere", "cone", "torus", "circle", "mesh", "object"}
SIZE_ALONE = 1.5  # with no word in common, no side may differ by more than this factor
GUESSED_KIND = 2.0  # nor by more than this, if only shape and picture say that the kind is the same
THINNEST = 0.05  # metres; thinner sides all count as flat


def words(text: str) -> set[str]:
    """Those that may tell what an asset is."""
    return {word for word in words_in(text) if len(word) >= SHORTEST_WORD or not word.isascii()} - DEFAULT_NAMES


class StandIns:
    def __init__(self, assets: Sequence[Asset]) -> None:
        self._assets, self._kinds = assets, np.array([asset.kind for asset in assets], str)
        self._sides = _log_sides(likely_sizes(assets))

    def like(self, asked: Asset, unlike: Iterable[Asset] = ()) -> list[int]:
        """The assets of the kind of `asked`, and of about its size.

        A kind that its name tells comes first. Then comes a word of its name that assets of its size bear, then the
        kind that it looks like. With no kind, any word of its name decides, and last its size alone.
        """
        gaps = np.abs(self._sides - _log_sides(np.array([asked.size]))).max(1)
        rows = np.flatnonzero(self._kinds == asked.kind) if asked.kind else np.empty(0, int)
        if not (asked.kind and named_kind(asked.name, asked.catalog, asked.tags)):
            bearers, rows = self._bearers(asked, unlike, gaps), rows[gaps[rows] <= np.log(GUESSED_KIND)]
            if len(bearers) and (not asked.kind or _usual_gap(gaps[bearers]) <= np.log(SIZE_ALONE)):
                rows = bearers
            elif not asked.kind:
                return np.flatnonzero((gaps <= np.log(SIZE_ALONE)) & (self._kinds == "")).tolist()
        # A floor lamp is no stand-in for a desk lamp, where there is a choice.
        return rows[gaps[rows] <= gaps[rows].min(initial=np.inf) + np.log(SIZE_ALONE)].tolist()

    def _bearers(self, asked: Asset, unlike: Iterable[Asset], gaps: Floats) -> Ints:
        """Of the word for the asset's job ("harp", not "oak"): the one whose bearers are nearest to it in size.

        Words that it shares with the assets in `unlike` come last, and those that only its own mesh bears are no use.
        """
        known = words(asked.name) & self._rows.keys()
        shared = {word for word in known if any(self._assets[row].digest != asked.digest for row in self._rows[word])}
        telling = shared.difference(*(words(other.name) for other in unlike)) or shared
        choices = (np.array(self._rows[word]) for word in sorted(telling))
        return min(choices, key=lambda rows: _usual_gap(gaps[rows]), default=np.empty(0, int))

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, asset in enumerate(self._assets):
            for word in words(" ".join([asset.name, asset.catalog.rpartition("/")[2], *asset.tags])):
                rows.setdefault(word, []).append(row)
        return rows


def _usual_gap(gaps: Floats) -> float:
    return float(np.quantile(gaps, 0.75))


def _log_sides(sizes: Floats) -> Floats:
    """Short side, long side and height, whichever way the asset is turned."""
    return np.log(np.maximum(np.column_stack([np.sort(sizes[:, :2], axis=1), sizes[:, 2]]), THINNEST))

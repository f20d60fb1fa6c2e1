"""Finds the assets that can take an item's place with nothing else moving: of its kind, and of nearly its size.

This is stricter than `StandIns`, since nobody has pointed at the item and asked for another.
"""

from functools import cache
from itertools import islice

import numpy as np

from ..appearance.kind_names import named_kind
from ..arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..scene.items.measure import MeshProfile
from .assets import Asset, Pool, likely_sizes
from .descriptions import proxy_of
from .search import SHORTLIST
from .stand_ins import THINNEST, words

FLOOR_KINDS = {"seat", "sofa", "bed", "table", "storage", "rug", "building"}  # no item is one if it rests on another
# Any asset of such a kind does the job of another. A stove and a dishwasher are both appliances, and must share a word.
NARROW_KINDS = FLOOR_KINDS | {"lamp", "plant", "vase"}
HANGING_WORDS = {"ceiling", "wall", "pendant", "chandelier", "sconce", "hanging"}
SURE_SHAPE = 0.8  # the chance of a kind that shape alone tells; boxes, cables and bins reach 0.75
LOWEST_FLOOR_LAMP = 1.0  # metres; what has the shape of a lamp and is lower is a stool
# Factors on each side from above. What is smaller leaves a gap, but what is larger runs into its neighbours.
MOST_GROWTH, MOST_SHRINKAGE = 1.2, 1.35
SIDE_SLACK = 0.05  # metres, which is much for a lamp and nothing for a bed
# Factors on the height. A table's top must suit its seats, while a backrest or a headboard is a matter of style.
HEIGHT_FACTORS, USUAL_HEIGHT_FACTOR = {"table": 1.2, "storage": 1.3, "bed": 2.0}, 1.45


class LikeForLike:
    def __init__(self, pool: Pool, distances: Floats) -> None:
        """`distances` (n,) of the pool from the reference. Only the nearest that could stand in are looked for."""
        self._assets, self._order = pool.assets, np.argsort(distances, kind="stable")
        self._kinds = np.array([asset.kind for asset in pool.assets], str)
        sizes = likely_sizes(pool.assets)
        self._sides, self._heights = np.sort(sizes[:, :2], axis=1), np.maximum(sizes[:, 2], THINNEST)
        self._has_backrest = cache(_has_backrest)

    def rows(self, one: Pool, size: tuple[float, float, float]) -> list[int]:
        """For a pool's one item. `size` is that of its tightest box."""
        (item,) = one.assets
        fitting = self._order[(self._fits(size, item.kind) & (self._kinds == item.kind))[self._order]]
        alike = (row for row in fitting.tolist() if self._does_the_job(self._assets[row], item))
        return list(islice(alike, SHORTLIST))

    def _fits(self, size: tuple[float, float, float], kind: str) -> Bools:
        sides, factor = np.sort(size[:2]), HEIGHT_FACTORS.get(kind, USUAL_HEIGHT_FACTOR)
        fits = (self._sides <= sides * MOST_GROWTH + SIDE_SLACK) & (self._sides >= sides / MOST_SHRINKAGE - SIDE_SLACK)
        heights = self._heights / max(size[2], THINNEST)
        return fits.all(1) & (heights <= factor) & (heights >= 1 / factor)

    def _does_the_job(self, asset: Asset, item: Asset) -> bool:
        named = words(asset.name)
        if named & HANGING_WORDS:
            return False
        if item.kind == "seat":  # a stool is no chair. A chair may be a stool, as not every backrest is found
            return self._has_backrest(asset) or not self._has_backrest(item)
        return item.kind in NARROW_KINDS or bool(named & words(item.name))


def is_kind_sure(one: Pool, *, is_on_floor: bool) -> bool:
    """Of a pool's one item. A room holds much that is of no kind, and each shape still resembles one."""
    (item,) = one.assets
    if item.kind in FLOOR_KINDS and not is_on_floor:
        return False
    if not item.kind or named_kind(item.name, item.catalog, item.tags) or one.subjects.any():
        return True
    is_too_low = item.kind == "lamp" and is_on_floor and item.size[2] < LOWEST_FLOOR_LAMP
    return bool(one.shapes.max() >= SURE_SHAPE) and not is_too_low


def _has_backrest(asset: Asset) -> bool:
    return MeshProfile(Mesh(*proxy_of(asset))).backrest is not None

"""What is known about an asset without opening its file, and how to narrow a pool of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..scene.items.scale import likely_unit
from .files import UNITLESS

# What an asset is in its file. An open file's is LOCAL.
OBJECT, COLLECTION, WHOLE_FILE, LOCAL = "OBJECT", "COLLECTION", "FILE", "LOCAL"


class Asset(NamedTuple):
    name: str
    storage: str  # one of the above
    digest: str  # of its geometry; the key of its description
    size: tuple[float, float, float]  # width, depth and height in metres
    path: str = ""  # its file; empty in the open file
    store: str = ""  # the index that holds its description
    catalog: str = ""  # "Furniture/Lamps": its catalog, or else its folder in the library
    tags: tuple[str, ...] = ()  # Blender's own asset tags
    uid: int = 0  # in the open file, the `session_uid` of its root, which outlasts undo and renaming
    own_tags: tuple[str, ...] = ()  # in the open file, the style tags kept on its root

    def likely_height(self, expected: float) -> float:
        """In metres. If its file states no unit, that is guessed from an `expected` size, as a swap does."""
        is_unitless = self.path.lower().endswith(UNITLESS)
        return self.size[2] * (likely_unit(max(self.size), expected) if is_unitless else 1)


@dataclass(frozen=True, eq=False)
class Pool:
    """Assets to choose from."""

    assets: Sequence[Asset]
    vectors: Floats  # (n, k) from `StyleModel.vectors`

    def take(self, rows: Iterable[int]) -> "Pool":
        rows = list(rows)
        return Pool([self.assets[row] for row in rows], self.vectors[rows])

    @staticmethod
    def joined(pools: Iterable["Pool"]) -> "Pool":
        filled = [pool for pool in pools if pool.assets]
        if len(filled) < 2:
            return filled[0] if filled else Pool([], np.empty((0, 0), np.float32))
        return Pool([a for pool in filled for a in pool.assets], np.concatenate([pool.vectors for pool in filled]))


@dataclass(frozen=True)
class Filter:
    """Letter case never matters, and no character has a special meaning."""

    name: str = ""  # words that the name must all contain
    catalog: str = ""  # a catalog or folder, with those under it
    tag: str = ""
    height: tuple[float, float] = (0.0, math.inf)  # metres

    def rows(self, assets: Sequence[Asset], tags: Sequence[Iterable[str]], expected: float) -> list[int]:
        """The assets that pass. `tags` gives each asset's tags, and is needed only to filter by one.

        `expected` is the size of what is looked for, in metres.
        """
        low, high = self.height
        rows = [row for row, asset in enumerate(assets) if low <= asset.likely_height(expected) <= high]
        for word in self.name.casefold().split():
            rows = [row for row in rows if word in assets[row].name.casefold()]
        if catalog := self.catalog.strip().strip("/").casefold():
            rows = [row for row in rows if f"/{catalog}/" in f"/{assets[row].catalog.casefold()}/"]
        if wanted := self.tag.strip().casefold():
            rows = [row for row in rows if any(tag.casefold() == wanted for tag in tags[row])]
        return rows

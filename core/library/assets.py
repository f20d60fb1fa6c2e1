"""What is known about an asset without opening its file, and how to narrow a pool of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..scene.items.scale import likely_unit
from .files import UNITLESS

# What an asset is in its file. An open file's is LOCAL.
OBJECT, COLLECTION, WHOLE_FILE, LOCAL = "OBJECT", "COLLECTION", "FILE", "LOCAL"
FURNITURE_METRES = 1.0  # the size that is expected of an asset, for want of a better guess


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
    appearance: str = ""  # the key of its palette and picture; empty if an earlier release has indexed it
    kind: str = ""  # such as "lamp"; empty if it has none that Likewise knows

    @property
    def place(self) -> tuple[str, str, str, int]:
        """Which asset it is, whatever has been learned about it since."""
        return self.path, self.name, self.storage, self.uid

    @property
    def content(self) -> tuple[str, str]:
        """Equal for copies of one mesh in the same materials."""
        return self.digest, self.appearance

    def likely_scale(self, expected: float) -> float:
        """From its size to metres. A unit that its file does not state is guessed from an `expected` size."""
        return likely_unit(max(self.size), expected) if self.path.lower().endswith(UNITLESS) else 1.0


def likely_sizes(assets: Sequence[Asset]) -> Floats:
    """(n, 3) in metres. An asset whose file states no unit is taken to be about as large as furniture."""
    scales = np.array([asset.likely_scale(FURNITURE_METRES) for asset in assets])
    return np.reshape([asset.size for asset in assets], (-1, 3)) * scales[:, None]


def _no_columns() -> Floats:
    return np.empty((0, 0), np.float32)


@dataclass(frozen=True, eq=False)
class Pool:
    """Assets to choose from. An unknown row is zero, and an array with no known row may have no columns."""

    assets: Sequence[Asset]
    vectors: Floats  # (n, k) from `StyleModel.vectors`
    shapes: Floats = field(default_factory=_no_columns)  # from `AppearanceModel.shape_chances`
    colours: Floats = field(default_factory=_no_columns)  # each a `Palette.histogram`
    subjects: Floats = field(default_factory=_no_columns)  # from `AppearanceModel.subject_chances`
    images: Floats = field(default_factory=_no_columns)  # from `AppearanceModel.vectors`

    def __post_init__(self) -> None:
        for each in fields(self)[1:]:
            if not getattr(self, each.name).size:
                object.__setattr__(self, each.name, np.empty((len(self.assets), 0), np.float32))

    def take(self, rows: Iterable[int]) -> "Pool":
        chosen = np.fromiter(rows, int)
        return Pool([self.assets[row] for row in chosen.tolist()], *(array[chosen] for array in self._arrays()))

    def without_embedding(self) -> list[Asset]:
        """The assets whose pictures the image model has yet to see."""
        return [self.assets[row] for row in np.flatnonzero(self.shapes.any(1) & ~self.subjects.any(1))]

    @staticmethod
    def joined(pools: Iterable["Pool"]) -> "Pool":
        filled = [pool for pool in pools if pool.assets]
        if len(filled) < 2:
            return filled[0] if filled else Pool([], _no_columns())
        arrays = []
        for parts in zip(*(pool._arrays() for pool in filled), strict=True):
            width = max(part.shape[1] for part in parts)
            arrays.append(np.concatenate([part if part.size else np.zeros((len(part), width), "f4") for part in parts]))
        return Pool([asset for pool in filled for asset in pool.assets], *arrays)

    def _arrays(self) -> list[Floats]:
        return [getattr(self, each.name) for each in fields(self)[1:]]


@dataclass(frozen=True)
class Filter:
    """Letter case never matters, and no character has a special meaning."""

    name: str = ""  # words that the name must all contain
    catalog: str = ""  # a catalog or folder, with those under it
    tag: str = ""
    height: tuple[float, float] = (0.0, math.inf)  # metres
    kind: str = ""

    def rows(self, assets: Sequence[Asset], tags: Sequence[Iterable[str]], expected: float) -> list[int]:
        """The assets that pass. `tags` gives each asset's tags, and is needed only to filter by one.

        `expected` is the size of what is looked for, in metres.
        """
        low, high = self.height
        rows = [row for row, asset in enumerate(assets) if self.kind in ("", asset.kind)]
        if (low, high) != Filter.height:
            rows = [row for row in rows if low <= assets[row].size[2] * assets[row].likely_scale(expected) <= high]
        for word in self.name.casefold().split():
            rows = [row for row in rows if word in assets[row].name.casefold()]
        if catalog := self.catalog.strip().strip("/").casefold():
            rows = [row for row in rows if f"/{catalog}/" in f"/{assets[row].catalog.casefold()}/"]
        if wanted := self.tag.strip().casefold():
            rows = [row for row in rows if any(tag.casefold() == wanted for tag in tags[row])]
        return rows

"""An item: the objects that move as one, and their shape."""

from dataclasses import dataclass
from typing import Literal

import shapely

from ..arrays import Floats
from ..geometry.transforms import rotation

Role = Literal["FEATURE", "ROW", "SCATTER"]


@dataclass(frozen=True, eq=False)
class ItemShape:
    """An item as it is measured: an upright box, and what it covers."""

    name: str
    key: str  # equal for like items, such as linked duplicates of one tree
    centre: Floats  # (2,) of the oriented box around the footprint
    angle: float  # of the item's own X axis; its front is its own -Y
    size: Floats  # (2,) along its own X and Y
    bottom: float  # world height of its lowest point
    top: float
    # The next three are in the item's own frame: relative to `centre`, turned by `-angle`. Like items share them.
    footprint: shapely.Polygon | None = None  # the true shape from above; None where that is the box
    base: shapely.Polygon | None = None  # what its lowest part covers: a trunk, a lamp's foot; None if the footprint
    up: Floats | None = None  # (3,) its own Z axis; None if upright
    group: str | None = None  # set by the artist: equal names are joined, and a name of its own keeps an item apart
    role: Role | None = None  # set by the artist; None leaves it to the guess


def footprint(shape: ItemShape, *, base: bool = False) -> shapely.Polygon:
    """What an item covers in the world, or what its lowest part does."""
    own = (shape.base if base else None) or shape.footprint or shapely.box(*-shape.size / 2, *shape.size / 2)
    return shapely.transform(own, lambda points: points @ rotation(shape.angle).T + shape.centre)

"""What an item covers in the world."""

import numpy as np
import shapely

from ..layout.items import Item


def footprint(item: Item, *, base: bool = False) -> shapely.Polygon:
    """An item's footprint, or that of its lowest part, in the world."""
    own = (item.base if base else None) or item.footprint or shapely.box(*-item.size / 2, *item.size / 2)
    cos, sin = np.cos(item.angle), np.sin(item.angle)
    return shapely.transform(own, lambda points: points @ [[cos, sin], [-sin, cos]] + item.centre)

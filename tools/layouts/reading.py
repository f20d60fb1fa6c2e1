"""Reads plans by the names and shape keys of their items."""

from collections.abc import Sequence

import numpy as np
import shapely

from likewise.core.arrays import Floats
from likewise.core.layout.plan import Plan
from likewise.core.scene.item import ItemShape

from .audit import moved, outline_of


def motions(plan: Plan, items: Sequence[ItemShape]) -> dict[str, Floats]:
    """The (4, 4) motion of each placed item."""
    return {items[index].name: motion for index, motion in zip(plan.items, plan.motions, strict=True)}


def footprints(plan: Plan, items: Sequence[ItemShape]) -> dict[str, shapely.Polygon]:
    """What each placed item covers on the target."""
    return {items[i].name: outline_of(items[i], motion) for i, motion in zip(plan.items, plan.motions, strict=True)}


def places(plan: Plan, items: Sequence[ItemShape], key: str | None = None) -> Floats:
    """The (n, 2) centres of all copies, or of those with one shape key."""
    pairs = zip(plan.items, plan.motions, strict=True)
    return np.array([moved(items[i].centre, motion) for i, motion in pairs if key in (None, items[i].key)])

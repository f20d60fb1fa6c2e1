"""An item: the objects that move as one, and their shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.boxes import Boxes
from ..geometry.plane import as_points
from ..geometry.routes import Route
from ..geometry.transforms import rotation
from .objects import Clump, SceneObject, object_bounds
from .objects import Role as Role


@dataclass(frozen=True, eq=False)
class ItemShape:
    """An item as it is measured: an upright box, and what it covers."""

    name: str
    key: str  # equal for like items, such as linked duplicates of one tree
    centre: Floats  # (2,) of the oriented box around the footprint
    angle: float  # of the item's own X axis; its front is its own -Y, by its shape or else by its object's axes
    size: Floats  # (2,) along its own X and Y
    bottom: float  # world height of its lowest point
    top: float
    # The next three are in the item's own frame: relative to `centre`, turned by `-angle`. Like items share them.
    footprint: shapely.Polygon | None = None  # the true shape from above; None where that is the box
    base: shapely.Polygon | None = None  # what its lowest part covers: a trunk, a lamp's foot; None if the footprint
    up: Floats | None = None  # (3,) its own Z axis; None if upright
    group: str | None = None  # from the artist's `Marks`; None leaves it to the guess
    role: Role | None = None
    has_front: bool = False  # a backrest or a headboard shows its front, which otherwise is only a hint
    vertex_count: int = 0  # with its size, this tells like items whose keys differ, as after applying a rotation
    can_stretch: bool = True  # a copy of it can be given another length
    route: Route | None = None  # of the curve that all of it follows; a copy can be given another
    strip_width: float = 0.0  # of a fence that covers only a strip along its route; 0 for any other item

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        """Of its box, from above."""
        return float(self.size[0] * self.size[1])

    @property
    def direction(self) -> Floats:
        """The (2,) unit vector along its longer side."""
        return rotation(self.angle + np.pi / 2 * int(self.size.argmax()))[:, 0]


@dataclass(frozen=True, eq=False)
class Item:
    """An object with its children, an instance, a clump, or loose parts that make one whole."""

    objects: tuple[SceneObject, ...]  # the largest part first, and parents before their children
    shape: ItemShape

    @property
    def root(self) -> SceneObject:
        return self.objects[0]

    @property
    def clump(self) -> Clump | None:
        return self.root.clump

    @cached_property
    def clumps(self) -> dict[Any, Clump]:
        """By their originals. A desk may be one clump of a mesh of legs, and one of a mesh of tops."""
        return {obj.original: obj.clump for obj in self.objects if obj.clump}

    @cached_property
    def clump_key(self) -> str:
        """Tells apart the items of one object, by their places in its mesh, which no renumbering changes."""
        return " ".join(f"{value + 0.0:g}" for value in self.clump.origin.round(2)) if self.clump else ""

    @cached_property
    def originals(self) -> tuple[Any, ...]:
        return tuple(obj.original for obj in self.objects)


def boxes_of(shapes: Sequence[ItemShape]) -> Boxes:
    """With their heights in the world."""
    angles, bottoms, tops = np.reshape([(shape.angle, shape.bottom, shape.top) for shape in shapes], (-1, 3)).T
    centres, sizes = as_points([shape.centre for shape in shapes]), as_points([shape.size for shape in shapes])
    return Boxes(centres, np.exp(1j * angles), sizes / 2, bottoms, tops)


def footprint(shape: ItemShape, *, base: bool = False) -> shapely.Polygon:
    """What an item covers in the world, or what its lowest part does."""
    own = (shape.base if base else None) or shape.footprint or shapely.box(*-shape.size / 2, *shape.size / 2)
    return shapely.transform(own, lambda points: points @ rotation(shape.angle).T + shape.centre)


def box_around(objects: Sequence[SceneObject]) -> ItemShape:
    """A rough shape for objects that cannot be measured, such as hidden ones: their bounds."""
    lows, highs = object_bounds(objects)
    low, high, name = lows.min(0), highs.max(0), objects[0].name
    return ItemShape(name, name, (low + high)[:2] / 2, 0.0, (high - low)[:2], float(low[2]), float(high[2]))

"""The one description of a floor, shared by layouts, maps and style."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.surface import Surface
from ..mapping.outline import Outline


@dataclass(frozen=True, eq=False)
class Opening:
    """A door, gate or window: a stretch of the outline, and its heights above the floor."""

    ends: Floats  # (2, 2)
    bottom: float = 0.0
    top: float = 2.0

    @property
    def width(self) -> float:
        return float(np.hypot(*(self.ends[1] - self.ends[0])))


@dataclass(frozen=True, eq=False)
class Water:
    """A sea or a lake, which covers the ground within its shape that is lower than its level."""

    shape: shapely.Polygon
    level: float


@dataclass(frozen=True, eq=False)
class Floor:
    name: str
    polygon: shapely.Polygon  # the true outline, with holes
    surface: Surface = field(default_factory=Surface)
    doors: tuple[Opening, ...] = ()
    windows: tuple[Opening, ...] = ()
    axis: float = 0.0  # the angle of the object's own X axis, which breaks ties between alignments
    open_sides: shapely.Geometry | None = None  # lines of the outline known to have no wall
    is_outdoors: bool = False  # the grounds around the rooms that share its object
    ceiling: float = np.inf  # its height over the floor, where there is one
    waters: tuple[Water, ...] = ()

    @property
    def may_be_outdoors(self) -> bool:
        """Whether nothing says that it is indoors."""
        return self.is_outdoors or not self.surface.is_level or not (self.windows or np.isfinite(self.ceiling))

    @cached_property
    def outline(self) -> Outline:
        """The polygon as a person sees it, with corners and edges."""
        return Outline(self.polygon, doors=np.reshape([door.ends for door in self.doors], (-1, 2, 2)), axis=self.axis)


def own_axis(matrix: Floats, *, is_mirrored: bool) -> float:
    """The `axis` of a floor whose object has this (4, 4) matrix. A mirrored floor has not made a half turn."""
    x, y = matrix[:2, 0] * (-1 if is_mirrored else 1)
    return float(np.arctan2(y, x))

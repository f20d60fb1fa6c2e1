"""The hardscape of an example: its structures, and the connectors between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Ints
from ...geometry.plane import Points
from ...geometry.warp import Warp
from ...scene.floor import Floor


class Frontage(NamedTuple):
    """The stretch of an outline that lies on the street."""

    middle: complex
    inward: complex  # of unit length
    width: float

    def local(self, points: Points) -> Points:
        """Metres along the street from its middle, as the real part, and into the lot."""
        return (points - self.middle) * 1j / self.inward

    def world(self, local: Points) -> Points:
        return self.middle + local * self.inward / 1j


@dataclass(frozen=True, eq=False)
class Structure:
    """A large rigid thing with all that belongs to it: a house with its porch, a pond with its ring of stones."""

    stacks: Ints  # the leader first
    shape: shapely.Geometry  # what they cover together, on the floor
    core: shapely.Geometry  # what the leader covers
    is_low: bool  # as a pond or a patio is

    @property
    def leader(self) -> int:
        return int(self.stacks[0])


@dataclass(frozen=True, eq=False)
class ConnectorEnd:
    """Where a connector meets a structure or the outline."""

    nodes: Ints  # of the connector's warp
    structure: int | None  # its number; None at the outline
    outward: complex = 0j  # at the outline, the direction in which the connector leaves the floor


@dataclass(frozen=True, eq=False)
class Connector:
    """A drive, a path or a stream, which keeps its width and joins what it joined. It may branch."""

    stacks: Ints  # those that bend with it, the largest first
    riders: Ints  # rigid stacks on or along it: a bridge, a car, bollards
    warp: Warp  # over what it covers, unmoved
    along: Points  # the direction in which it runs at each triangle; 0 under a bridge, where it is rigid
    ends: list[ConnectorEnd]
    is_low = True

    @property
    def shape(self) -> shapely.Geometry:
        return self.warp.shape

    @property
    def structures(self) -> set[int]:
        return {end.structure for end in self.ends if end.structure is not None}


@dataclass(frozen=True, eq=False)
class Hardscape:
    structures: list[Structure]  # buildings first, and the larger first
    connectors: list[Connector]
    frontage: Frontage | None

    @property
    def parts(self) -> list[Structure | Connector]:
        return [*self.structures, *self.connectors]

    def avoided(self, floor: Floor) -> list[shapely.Geometry]:
        return avoided_on(floor, {each: each.shape for each in self.parts})

    @property
    def stacks(self) -> Ints:
        owned = [each.stacks for each in self.parts] + [connector.riders for connector in self.connectors]
        return np.concatenate(owned)


def avoided_on(floor: Floor, shapes: Mapping[Structure | Connector, shapely.Geometry]) -> list[shapely.Geometry]:
    """What plants keep clear of, given what each part covers: the buildings, all that is low, and the outline."""
    buildings, low = ([shape for each, shape in shapes.items() if each.is_low == is_low] for is_low in (False, True))
    return [shapely.union_all(buildings), shapely.union_all(low), floor.polygon.boundary]

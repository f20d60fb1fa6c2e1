"""An example's paint on one target as a plain value, which is fitted only if it is asked what is not remembered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..arrays import Floats, Ints
from ..mapping.alignment import Alignment
from ..mapping.pads import Pads
from ..memory import remembered
from ..scene.floor import Floor
from .soft import SoftTransfer
from .transfer import PaintedExample, PaintedZones, Transfer


@dataclass(frozen=True, eq=False)
class SteeredPaint:
    """One fit serves both the values of the maps and the zones of a layout."""

    example: PaintedExample
    target: Floor
    alignment: Alignment
    pads: Pads | None

    @classmethod
    def on(cls, example: PaintedExample, target: Floor, alignment: Alignment, pads: Pads | None) -> "SteeredPaint":
        """By the target's outline alone, so that it is the same once the target has taken relief."""
        return cls(example, Floor("", target.polygon, doors=target.doors, axis=target.axis), alignment, pads)

    @cached_property
    def crisp(self) -> Transfer:
        return Transfer(self.example, self.target, self.alignment, self.pads)

    @cached_property
    def soft(self) -> SoftTransfer:
        return SoftTransfer(self.example.paint, self.target, self.alignment)


@dataclass(frozen=True, eq=False)
class CarriedMaps:
    paint: SteeredPaint
    edited_pads: Pads | None
    is_soft: bool

    @remembered
    def values(self, points: Floats, map_numbers: Sequence[int]) -> list[Floats]:
        """The (n, channels) values of the numbered maps at (n, 2) world points."""
        return self._transfer.values(points, map_numbers)

    @cached_property
    def _transfer(self) -> Transfer | SoftTransfer:
        if self.is_soft:
            return self.paint.soft
        return self.paint.crisp if self.edited_pads is None else self.paint.crisp.with_pads(self.edited_pads)


@dataclass(frozen=True, eq=False)
class CarriedZones:
    """The `Zones` of a layout."""

    paint: SteeredPaint
    map_numbers: frozenset[int]

    def forward(self, points: Floats) -> Floats:
        return self._zones.forward(points)

    def on_example(self, points: Floats) -> Ints:
        return self._zones.on_example(points)

    def on_target(self, points: Floats) -> Ints:
        return self._zones.on_target(points)

    @cached_property
    def _zones(self) -> PaintedZones:
        return PaintedZones(self.paint.crisp, self.map_numbers)

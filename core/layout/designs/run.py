"""A run: modules that stand side by side along a wall, and perhaps round its corners, like kitchen units."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from .walls import StraightWall


@dataclass(frozen=True, eq=False)
class Module:
    """A stack of a run, with what hangs over it and the seats at it."""

    stacks: Ints  # the one that stands in the run comes first
    wall: StraightWall
    start: float  # metres along the wall
    width: float
    top: float  # the height of the highest of its stacks
    is_plain: bool = False  # it may come and go; any other is there once
    is_under_window: bool = False  # and it belongs there, like a sink
    is_one_of_several: bool = False  # others of its kind are in the run, so it is the first to be spared

    @property
    def end(self) -> float:
        return self.start + self.width


@dataclass(frozen=True, eq=False)
class Leg:
    """The part of a run that is on one wall."""

    wall: StraightWall
    modules: tuple[Module, ...]  # in order along the wall
    depth: float
    corners: tuple[bool, bool]  # whether another leg joins it at its start, and at its end
    wall_units: tuple[Module, ...] = ()  # the plain cupboards that hang over it

    @property
    def start(self) -> float:
        return self.modules[0].start

    @property
    def end(self) -> float:
        return self.modules[-1].end


@dataclass(frozen=True, eq=False)
class RunSpan:
    """A worktop, an upstand, a shelf or a rail that takes the length of the run."""

    stack: int
    legs: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Run:
    legs: tuple[Leg, ...]  # in order round the outline
    spans: tuple[RunSpan, ...]

    @property
    def plain(self) -> list[Module]:
        return [module for leg in self.legs for module in leg.modules if module.is_plain]

    @property
    def wall_units(self) -> list[Module]:
        return [module for leg in self.legs for module in leg.wall_units]

    @property
    def stacks(self) -> Ints:
        modules = [module for leg in self.legs for module in (*leg.modules, *leg.wall_units)]
        return np.concatenate([*(module.stacks for module in modules), [span.stack for span in self.spans]]).astype(int)

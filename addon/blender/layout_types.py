"""What Likewise remembers of each layout."""

from dataclasses import dataclass, field
from enum import IntEnum
from numbers import Integral, Real
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.geometry.stances import Stance
from ...core.scene.floor_ref import FloorRef
from .traits import Traits

INSTANCES = "instances"  # in a key, in place of a clump: the object that instances this item and those like it
UNMOVED = np.eye(4)


@dataclass(frozen=True)
class LayoutOptions:
    fill: bool = False
    seed: int = 0
    instances: bool = False
    count: int = 0  # of the units in the example's main grid or row; 0 leaves that to Fill
    variation: float = 0.0  # from 0 to 1
    alternatives: bpy.types.Collection | None = None

    def __post_init__(self) -> None:
        for name in ("seed", "count"):
            value = getattr(self, name)
            if not isinstance(value, Integral) or not 0 <= int(value) < 2**31:
                raise LikewiseError(f"{value!r} is no {name}. Use a whole number from 0 to {2**31 - 1:,}.")
            object.__setattr__(self, name, int(value))
        if not isinstance(self.variation, Real) or not 0 <= float(self.variation) <= 1:
            raise LikewiseError(f"{self.variation!r} is no amount of variation. Use a number from 0 to 1.")
        object.__setattr__(self, "variation", float(self.variation))
        if not isinstance(self.alternatives, bpy.types.Collection | None):
            raise LikewiseError(f"{self.alternatives!r} is no collection. Put the alternatives in one, and pass that.")


class StoredAlignment(NamedTuple):
    """An alignment between the floors' own axes, which still holds after either is turned."""

    turn: float
    mirrored: bool

    def between_turned_axes(self, of_example: float, of_target: float) -> "StoredAlignment":
        """The same alignment, once the axes have turned under the floors by these angles."""
        return self._replace(turn=self.turn - of_target + (-of_example if self.mirrored else of_example))


class LayoutSummary(NamedTuple):
    """What the sidebar shows of one target."""

    name: str = ""
    centre: tuple[float, ...] = (0.0, 0.0, 0.0)  # of a sphere around it, in Blender's units
    radius: float = 0.0
    difficulty: float = 0.0  # as in `Plan`
    missing: int = 0  # the number of items left out
    left_out: tuple[str, ...] = ()  # a line for each reason
    notes: tuple[str, ...] = ()


class CopyKey(NamedTuple):
    """Which copy of which item."""

    root: bpy.types.Object
    clump: str  # `Item.clump_key`
    ordinal: int


class Hold(IntEnum):
    """Why a run leaves an object where it is. The numbers are stored."""

    NONE = 0
    MOVED = 1  # by hand
    SWAPPED = 2  # and so it takes nothing from its source any more
    RELEASED = 3  # its item is gone, and the artist has worked on it, so that it is theirs


@dataclass(eq=False)
class CopyEntry:
    """One object of one copy, as Likewise last left it."""

    key: CopyKey
    source: bpy.types.Object  # None once it is deleted, and for a child that came with a swap
    copy: bpy.types.Object  # None once the artist has deleted it
    traits: Traits  # those that it was given; what differs from them on the copy is the artist's
    stance: Stance  # in the world or, for a child, on its parent
    source_stance: Stance
    is_child: bool = False
    hold: Hold = Hold.NONE
    offset: Floats = field(default_factory=lambda: UNMOVED)  # (4, 4) from the source's own coordinates to the copy's


class Neighbour(NamedTuple):
    """One of the artist's objects on a target, as the last run found it."""

    middle: Floats  # (3,) of its bounds
    is_late: bool  # it came after the layout, which was therefore not planned around it
    came_first: bool  # it was there before the first run


@dataclass(eq=False)
class LayoutRecord:
    """The layout that one example gave one target. Lengths are in Blender's units."""

    example: FloorRef
    target: FloorRef
    salt: int  # mixed into the seed, so that targets differ
    number: str = ""  # empty until it is written
    options: LayoutOptions = field(default_factory=LayoutOptions)
    alignment: StoredAlignment | None = None  # None until it is planned
    is_alignment_chosen: bool = False  # by the artist, with Turn or Mirror
    alternative: int = 0
    summary: LayoutSummary = field(default_factory=LayoutSummary)
    collection: bpy.types.Collection | None = None
    terrain: bpy.types.Object | None = None
    entries: list[CopyEntry] = field(default_factory=list)
    neighbours: dict[bpy.types.Object, Neighbour] | None = None  # without the props; None if they were not noted
    props: list[bpy.types.Object] = field(default_factory=list)
    axis_turns: tuple[float, float] = (0.0, 0.0)  # the `SceneObject.axis_turn` of the example and of the target
    floor_motion: Floats = field(default_factory=lambda: UNMOVED)  # (4, 4) of the target since the last run

    def made(self) -> list[bpy.types.Object]:
        return [entry.copy for entry in self.entries if entry.copy]

    def came_first(self) -> set[bpy.types.Object]:
        """The neighbours that the target had before this layout."""
        return {obj for obj, each in (self.neighbours or {}).items() if each.came_first}


class ChosenItems(NamedTuple):
    """The objects that alone travel from an example, whether it has layouts or not."""

    example: FloorRef
    objects: list[bpy.types.Object]  # without those that have been deleted since

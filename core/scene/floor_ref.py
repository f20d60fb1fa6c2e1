"""How a script, a pick or a record names a floor. It outlasts edits to the scene."""

from dataclasses import dataclass
from typing import Any, NamedTuple

SUITE = "SUITE"  # the extent by which earlier releases stored all rooms of a storey as one


@dataclass(frozen=True)
class FloorRef:
    """The room around a point of an object, or all of that object's rooms. Objects are `SceneObject.original`s."""

    owner: Any
    anchor: tuple[float, float, float] | None = None  # in the owner's coordinates; None for all its rooms
    extent: str = ""  # picked faces, as WKT in the same coordinates
    joined: tuple[Any, ...] = ()  # further objects that a script made part of the floor

    @property
    def is_one_room(self) -> bool:
        return self.anchor is not None

    @property
    def is_faces(self) -> bool:
        return self.extent not in ("", SUITE)


class FixedPair(NamedTuple):
    """The artist's word on a target."""

    target: FloorRef
    example: FloorRef | None  # None leaves it empty
    instead_of: FloorRef | None = None  # if given, it holds only where this or its own example is among the examples

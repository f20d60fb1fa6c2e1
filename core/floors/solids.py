"""A scene as plain geometry: one solid for each object. World coordinates, in metres."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ..arrays import Floats, Ints
from ..geometry.mesh import MeshInstance

Mark = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "TRAVEL"]


class Clump(NamedTuple):
    """One of several separate things in a mesh."""

    source: "Solid"
    triangles: Ints  # which of the source's
    origin: Floats  # (3,) of its own frame, in the source's


@dataclass(eq=False)
class Solid:
    """One object, with whatever it instances but without its children."""

    name: str
    matrix: Floats  # (4, 4)
    low: Floats  # (3,) of a box around its geometry; its origin if it has none
    high: Floats
    read: Callable[[], tuple[MeshInstance, ...]]  # called once, and only for solids that matter
    hidden: bool = False  # then it has no parts, and travels only with a parent
    is_light: bool = False  # has no geometry, yet belongs to a layout
    mark: Mark | None = None  # the artist's word, which overrides every guess
    parent: "Solid | None" = None
    children: list["Solid"] = field(default_factory=list)
    group: str | None = None  # the artist's name for the group that it is in
    clump: Clump | None = None  # where it comes from, if it is only a piece of an object

    @cached_property
    def parts(self) -> tuple[MeshInstance, ...]:
        """A mesh with coordinates that are not numbers counts as absent."""
        return () if self.hidden else tuple(part for part in self.read() if part.mesh.is_finite)

    @property
    def is_one_mesh(self) -> bool:
        """Whether it shows its own mesh, and no instances."""
        return len(self.parts) == 1 and self.parts[0].matrix is self.matrix

    def family(self) -> list["Solid"]:
        """Itself and its descendants, parents first."""
        members = [self]
        for member in members:
            members += member.children
        return members

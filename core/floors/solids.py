"""A scene as plain geometry: one solid for each object. World coordinates, in metres."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats, Ints

Mark = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "TRAVEL"]


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in their own coordinates. Linked duplicates share one instance, so it can key a cache."""

    vertices: Floats  # (n, 3)
    triangles: Ints  # (m, 3)

    @cached_property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.vertices).all())

    @cached_property
    def box(self) -> Floats:
        """(8, 3) corners of the bounding box."""
        ends = np.stack([self.vertices.min(0), self.vertices.max(0)])
        return ends[np.indices((2, 2, 2)).reshape(3, 8).T, [0, 1, 2]]


class Part(NamedTuple):
    mesh: Mesh
    matrix: Floats  # (4, 4) from the mesh to the world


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
    read: Callable[[], tuple[Part, ...]]  # called once, and only for solids that matter
    hidden: bool = False  # then it has no parts, and travels only with a parent
    is_light: bool = False  # has no geometry, yet belongs to a layout
    mark: Mark | None = None  # the artist's word, which overrides every guess
    parent: "Solid | None" = None
    children: list["Solid"] = field(default_factory=list)
    group: str | None = None  # the artist's name for the group that it is in
    clump: Clump | None = None  # where it comes from, if it is only a piece of an object

    @cached_property
    def parts(self) -> tuple[Part, ...]:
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


def transformed(matrix: Floats, points: Floats) -> Floats:
    """(n, 3) points under a (4, 4) matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def merged(parts: Iterable[Part]) -> Mesh:
    """All parts as one mesh in world coordinates."""
    vertices, triangles, count = [np.empty((0, 3))], [np.empty((0, 3), np.int32)], 0
    for mesh, matrix in parts:
        vertices.append(transformed(matrix, mesh.vertices))
        triangles.append(mesh.triangles + count)
        count += len(mesh.vertices)
    return Mesh(np.concatenate(vertices), np.concatenate(triangles))

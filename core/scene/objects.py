"""A scene as plain geometry: one `SceneObject` for each of its objects."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.graphs import descendants
from ..geometry.mesh import MeshInstance, bounds_of
from ..geometry.routes import Route

Mark = Literal["WALL", "DOOR", "WINDOW", "OBSTACLE", "STAY", "TRAVEL"]
Role = Literal["FEATURE", "ROW", "GRID", "SCATTER"]


class Marks(NamedTuple):
    """The artist's word on one object, which overrides every guess."""

    kind: Mark | None = None
    group: str | None = None  # equal names are joined, and a name of its own keeps an item apart
    role: Role | None = None
    floor: str | None = None  # objects with equal values are one floor, and no others


class ObjectSource(Protocol):
    """Reads what would cost too much for every object of a scene, once an object turns out to matter."""

    def meshes(self, obj: "SceneObject") -> tuple[MeshInstance, ...]:
        """All that it shows, instances included, without its children."""

    def floor_meshes(self, obj: "SceneObject") -> tuple[MeshInstance, ...]:
        """A mesh's own faces, the area inside a curve, or what an empty instances."""

    def is_painted(self, obj: "SceneObject") -> bool:
        """Whether it has a map other than its materials, which a mere outline may have too."""

    def linked_objects(self, obj: "SceneObject") -> list["SceneObject"]:
        """Those that its modifiers, constraints and drivers name."""

    def route(self, obj: "SceneObject") -> Route | None:
        """That of the curve which it is, or along which a modifier bends it. Those on one curve get the same."""


class Clump(NamedTuple):
    """Where one of several items lies in a mesh."""

    whole: "SceneObject"
    triangles: Ints  # which of the whole's
    origin: Floats  # (3,) of its own frame, in the whole's


@dataclass(eq=False)
class SceneObject:
    """One object, with whatever it instances but without its children."""

    name: str
    matrix: Floats  # (4, 4)
    low: Floats  # (3,) of a box around its geometry; its origin if it has none
    high: Floats
    source: ObjectSource | None = None  # None if its `meshes` were given
    original: Any = None  # the caller's own object, which is only compared and handed back
    type: str = "MESH"  # as Blender calls it
    marks: Marks = field(default_factory=Marks)
    hidden: bool = False  # then it has no meshes, and travels only with a parent
    is_rendered: bool = True
    is_light: bool = False  # has no geometry, yet belongs to a layout
    is_line: bool = False  # a curve that is not filled
    is_array: bool = False  # a modifier repeats its mesh
    is_mirrored: bool = False  # along its own X
    axis_turn: float = 0.0  # by which Apply Rotation has turned its axes since it became the floor of a layout
    is_asset: bool = False
    parent: "SceneObject | None" = None
    children: list["SceneObject"] = field(default_factory=list)
    clump: Clump | None = None  # if it is only a clump of its original

    @classmethod
    def of_meshes(cls, name: str, matrix: Floats, meshes: Sequence[MeshInstance], **fields: Any) -> "SceneObject":
        obj = cls(name, matrix, *bounds_of(meshes), **fields)
        obj.meshes = tuple(meshes)
        return obj

    @cached_property
    def meshes(self) -> tuple[MeshInstance, ...]:
        """A mesh with coordinates that are not numbers counts as absent."""
        if self.hidden or self.source is None:
            return ()
        return tuple(instance for instance in self.source.meshes(self) if instance.mesh.is_finite)

    @property
    def floor_meshes(self) -> tuple[MeshInstance, ...]:
        return self.source.floor_meshes(self) if self.source else self.meshes

    @property
    def holds_scatter(self) -> bool:
        """Whether its modifiers have made grass or trees a part of its own mesh."""
        own = self.floor_meshes if self.type == "MESH" and self.meshes else ()
        return bool(own) and len(own[0].mesh.triangles) < len(self.meshes[0].mesh.triangles)

    @property
    def is_painted(self) -> bool:
        return self.source is not None and self.source.is_painted(self)

    @property
    def linked_objects(self) -> list["SceneObject"]:
        return self.source.linked_objects(self) if self.source else []

    @property
    def route(self) -> Route | None:
        return self.source.route(self) if self.source else None

    @property
    def whole(self) -> "SceneObject":
        """The object of which it is a clump, or else itself."""
        return self.clump.whole if self.clump else self

    @property
    def mark(self) -> Mark | None:
        return self.marks.kind

    @property
    def inherited_mark(self) -> Mark | None:
        """Its own mark, or else that of its nearest marked ancestor. A picture may be a wall's child, though."""
        marked: SceneObject | None = self
        while marked and marked.mark is None:
            marked = marked.parent
        if marked is None or (marked is not self and marked.mark == "WALL" and marked.meshes):
            return None
        return marked.mark

    @property
    def is_one_mesh(self) -> bool:
        """Whether it shows its own mesh, and no instances."""
        return len(self.meshes) == 1 and self.meshes[0].matrix is self.matrix

    @property
    def may_be_a_floor(self) -> bool:
        """A mesh, a curve, or an instance of a collection."""
        return self.type in ("MESH", "CURVE") or (self.type == "EMPTY" and bool(self.meshes))

    @property
    def size(self) -> Floats:
        """(3,) of its bounds."""
        return self.high - self.low

    @property
    def span(self) -> float:
        """The area of its bounds from above."""
        return float((self.high[0] - self.low[0]) * (self.high[1] - self.low[1]))

    @property
    def is_shown(self) -> bool:
        """Whether it takes up any visible room. Unlike `meshes`, this reads nothing."""
        return not self.hidden and bool((self.high > self.low).any())

    def family(self) -> list["SceneObject"]:
        """Itself and its descendants, parents first."""
        return descendants(self, lambda member: member.children)


def object_bounds(objects: Sequence[SceneObject]) -> tuple[Floats, Floats]:
    """The (n, 3) low and high corners of each."""
    return np.reshape([obj.low for obj in objects], (-1, 3)), np.reshape([obj.high for obj in objects], (-1, 3))


def object_middles(objects: Sequence[SceneObject]) -> Floats:
    """The (n, 2) middle of each one's bounds, from above."""
    lows, highs = object_bounds(objects)
    return (lows + highs)[:, :2] / 2

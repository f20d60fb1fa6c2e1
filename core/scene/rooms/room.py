"""A floor with all that is understood about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.polygons import widest_circle
from ...geometry.transforms import transformed
from ..floor import Floor
from ..floor_ref import FloorRef
from ..floors.faces import extent_of
from ..item import Item
from ..items.assembly import for_copying
from ..objects import SceneObject
from .contents import RoomContents


@dataclass(frozen=True, eq=False)
class Room:
    contents: RoomContents
    floor_objects: tuple[SceneObject, ...]  # what its floor is made of, the owner first
    is_alone: bool  # they have no other room
    paint_objects: tuple[SceneObject, ...]  # what holds its paint
    asked: FloorRef  # how it was named, which says whether it is picked faces or a script's choice of objects
    terrain: SceneObject | None = None  # what it is dropped onto
    is_raised: bool = False  # items stand on the floor itself, although there is a terrain under it
    buildings: tuple[SceneObject, ...] = ()  # those of its items that have rooms of their own
    found_as: shapely.Polygon | None = None  # its outline as it is first read, if that is not its floor's
    chosen: tuple[SceneObject, ...] = ()  # empty if its items are guessed

    @property
    def floor(self) -> Floor:
        return self.contents.floor

    @property
    def name(self) -> str:
        return self.floor.name

    @property
    def owner(self) -> SceneObject:
        return self.floor_objects[0]

    @cached_property
    def layout(self) -> list[Item]:
        """Its items as an example gives them, with their marks and helpers."""
        return for_copying(self.contents.items, self.owner)

    def with_only(self, chosen: Sequence[SceneObject]) -> "Room":
        """The same room, in which exactly these objects travel, with their descendants."""
        members = dict.fromkeys(member for obj in chosen for member in obj.family())  # as an ordered set
        return replace(self, contents=self.contents.with_only(members), chosen=tuple(chosen))

    @property
    def owns_its_paint(self) -> bool:
        """Whether all of its paint is on its owner, and no other floor's."""
        return self.is_alone and self.paint_objects == (self.owner,)

    @property
    def is_named(self) -> bool:
        """Whether it was asked for by itself, and not as one of the rooms of a floor."""
        return self.is_alone or self.asked.is_one_room

    @property
    def is_furnished(self) -> bool:
        """Whether it is an example in its own right: by what stands in it, or by the artist's word."""
        return self.is_named or bool(self.chosen) or not self.contents.is_empty

    @cached_property
    def place(self) -> tuple[frozenset[SceneObject], tuple[float, float]]:
        """Equal for the same room, however it was named: by another of its planks, or by a point in it."""
        return frozenset(self.floor_objects), (self.found_as or self.floor.polygon).centroid.coords[0]

    @cached_property
    def middle(self) -> Floats:
        """A (2,) point well inside."""
        polygon = self.found_as or self.floor.polygon
        return widest_circle(polygon, polygon.area**0.5 / 20)[0]

    @cached_property
    def ref(self) -> FloorRef:
        """By which it is found again."""
        matrix = self.owner.matrix
        x, y, z = np.linalg.pinv(matrix[:3, :3]) @ ([*self.middle, matrix[2, 3]] - matrix[:3, 3])
        ref = replace(self.asked, anchor=(float(x), float(y), float(z)))
        return replace(ref, extent=extent_of(self.floor.polygon, self.floor.surface, matrix)) if ref.is_faces else ref

    def is_made_of(self, original: Any) -> bool:
        return original in self._by_original

    def is_at(self, ref: FloorRef) -> bool:
        owner = self._by_original.get(ref.owner)
        return owner is not None and (self.is_alone or holds(self.floor, owner, ref))

    @cached_property
    def _by_original(self) -> dict[Any, SceneObject]:
        return {obj.original: obj for obj in self.floor_objects}


def holds(floor: Floor, owner: SceneObject, ref: FloorRef) -> bool:
    """Whether a floor lies around the anchor of a reference to this object."""
    return bool(shapely.intersects_xy(floor.polygon, *transformed(owner.matrix, np.array([ref.anchor]))[0, :2]))

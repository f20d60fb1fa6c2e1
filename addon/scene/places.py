"""A floor as it is in the scene, and the ways in which a script or a record names one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.errors import LikewiseError
from ...core.floors.survey import Survey
from ...core.geometry.transforms import transformed
from ...core.scene.floor import Floor
from .faces import faces_at
from .records import SUITE, Place

FloorLike: TypeAlias = bpy.types.Object | Place
Floors: TypeAlias = Iterable[FloorLike] | FloorLike | bpy.types.Collection


class Refusal(NamedTuple):
    """A target that cannot be used."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class SceneFloor:
    survey: Survey
    members: Mapping[bpy.types.Object, Floats]  # its objects, the owner first, with their matrices to world metres
    alone: bool  # they have no other floor
    ground: tuple[bpy.types.Object, ...]  # what holds its paint
    asked: Place  # how it was named, which says whether it is picked faces or a script's choice of objects
    terrain: bpy.types.Object | None = None  # what it is dropped onto
    is_raised: bool = False  # things stand on the floor itself, although there is a terrain under it

    @property
    def floor(self) -> Floor:
        return self.survey.floor

    @property
    def owner(self) -> bpy.types.Object:
        return next(iter(self.members))

    @property
    def matrix(self) -> Floats:
        """(4, 4) from the owner's coordinates to world metres."""
        return self.members[self.owner]

    @property
    def whole(self) -> bool:
        """Whether all of the ground is this floor."""
        return self.alone and self.ground == (self.owner,)

    @property
    def is_suite(self) -> bool:
        """Whether it is several rooms taken together."""
        return self.asked.extent == SUITE

    @cached_property
    def middle(self) -> Floats:
        """(2,) point well inside."""
        circle = shapely.maximum_inscribed_circle(self.floor.polygon, self.floor.polygon.area**0.5 / 20)
        return np.array(circle.coords[0])

    @cached_property
    def place(self) -> Place:
        x, y, z = np.linalg.pinv(self.matrix[:3, :3]) @ ([*self.middle, self.matrix[2, 3]] - self.matrix[:3, 3])
        place = self.asked._replace(anchor=(float(x), float(y), float(z)))
        if place.is_faces:
            return place._replace(extent=faces_at(self.floor.polygon, self.floor.surface, self.matrix))
        return place

    def is_at(self, place: Place) -> bool:
        return place.owner in self.members and (self.alone or holds(self.floor, self.members[place.owner], place))


def holds(floor: Floor, matrix: Floats, place: Place) -> bool:
    return bool(shapely.intersects_xy(floor.polygon, *transformed(matrix, np.array([place.anchor]))[0, :2]))


def name_of(thing: object) -> str:
    try:
        return str(getattr(thing, "name", None) or (thing.owner.name if isinstance(thing, Place) else thing))
    except (ReferenceError, AttributeError):
        return "A deleted object"


def floor_list(floors: Floors) -> list[FloorLike]:
    """What a script may pass for some floors, as a list."""
    if isinstance(floors, bpy.types.Collection):
        return list(floors.all_objects)
    is_one = isinstance(floors, bpy.types.Object | Place | str) or not hasattr(floors, "__iter__")
    return [floors] if is_one else list(floors)


def usable_targets(example: SceneFloor, targets: list[SceneFloor | Refusal]) -> list[SceneFloor]:
    """The targets that were not refused; an error if there are none."""
    usable = [target for target in targets if isinstance(target, SceneFloor)]
    if not usable:
        reasons = " ".join(target.reason for target in targets[:3] if isinstance(target, Refusal))
        wish = f"Select the target floors, then '{example.owner.name}' last."
        if not example.alone:
            wish = f"'{example.owner.name}' has no empty room. Use Pick Rooms, or select other floors first."
        raise LikewiseError(reasons or f"There is no target. {wish}")
    return usable

"""Lists rooms for the console."""

from dataclasses import dataclass

import bpy
import numpy as np
import shapely

from ...core.arrays import Floats
from ...core.scene.floor_ref import FloorRef
from ...core.scene.rooms.room import Room
from .arguments import Floors
from .faces import selected_faces
from .reader import SceneReader


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ListedRoom(FloorRef):
    """Stands for one room wherever a floor object is taken. It is found again by a point in it at every use.

    The rest describes the room as it was when it was listed, in the scene's own units.
    """

    name: str
    outline: shapely.Polygon  # with pillars as holes
    level: float
    doors: list[Floats]  # (2, 2) ends of each
    windows: list[Floats]
    items: list[list[bpy.types.Object]]  # the objects of each
    is_outdoors: bool

    @property
    def area(self) -> float:
        return float(self.outline.area)

    def contains(self, x: float, y: float) -> bool:
        return bool(shapely.intersects_xy(self.outline, x, y))

    def __repr__(self) -> str:
        counts = f"doors: {len(self.doors)}, windows: {len(self.windows)}, items: {len(self.items)}"
        return f"<Room {self.name!r}, area: {self.area:.1f}, {counts}>"


def find_rooms(floor: Floors | None = None) -> list[ListedRoom]:
    """The rooms of a floor, of several objects taken as one floor or, by default, of the whole scene.

    Of a mesh in Edit Mode, only the selected faces count. Raises `LikewiseError` if `floor` is not one.
    """
    reader = SceneReader(bpy.context)
    if isinstance(floor, bpy.types.Object) and floor in reader.index.by_original:
        floor = selected_faces(floor) or floor
    rooms = reader.all_rooms() if floor is None else reader.rooms(floor)
    return [listed_room(room, reader.metres) for room in rooms]


def listed_room(room: Room, metres: float) -> ListedRoom:
    floor = room.floor
    return ListedRoom(
        **vars(room.ref),
        name=floor.name,
        outline=shapely.transform(floor.polygon, lambda points: points / metres),
        level=floor.surface.level / metres,
        doors=[np.asarray(door.ends) / metres for door in floor.doors],
        windows=[np.asarray(window.ends) / metres for window in floor.windows],
        items=[list(item.originals) for item in room.contents.items],
        is_outdoors=floor.is_outdoors,
    )

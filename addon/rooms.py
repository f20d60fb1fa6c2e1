"""Lists rooms for the console."""

import bpy
import numpy as np
import shapely

from ..core.arrays import Floats
from ..core.scene.floor import Opening
from .scene.faces import selected_faces
from .scene.places import Floors, SceneFloor
from .scene.records import Place
from .scene.site import Site
from .scene.storeys import all_floors


class Room(Place):
    """Stands for one room wherever a floor object is taken. It is found again by a point in it at every use.

    The rest describes the room as it was when it was listed, in the scene's own units.
    """

    name: str
    outline: shapely.Polygon  # with pillars as holes
    level: float
    doors: list[Floats]  # (2, 2) ends of each
    windows: list[Floats]
    items: list[list[bpy.types.Object]]  # the objects of each thing in it
    is_outdoors: bool

    @property
    def area(self) -> float:
        return float(self.outline.area)

    def contains(self, x: float, y: float) -> bool:
        return bool(shapely.intersects_xy(self.outline, x, y))

    def __repr__(self) -> str:
        counts = f"doors: {len(self.doors)}, windows: {len(self.windows)}, items: {len(self.items)}"
        return f"<Room {self.name!r}, area: {self.area:.1f}, {counts}>"


def find_rooms(floor: Floors | None = None) -> list[Room]:
    """The rooms of a floor, of several objects taken as one floor or, by default, of the whole scene.

    Of a mesh in Edit Mode, only the selected faces count. Raises `LikewiseError` if `floor` is not one.
    """
    site = Site(bpy.context)
    if isinstance(floor, bpy.types.Object) and floor in site.solids:
        floor = selected_faces(floor) or floor
    return [_described(site, room) for room in (all_floors(site) if floor is None else site.rooms(floor))]


def _described(site: Site, found: SceneFloor) -> Room:
    def ends(openings: tuple[Opening, ...]) -> list[Floats]:
        return [np.asarray(opening.ends) / site.metres for opening in openings]

    room, floor = Room(*found.place), found.floor
    room.name, room.level, room.is_outdoors = floor.name, floor.surface.level / site.metres, floor.is_outdoors
    room.outline = shapely.transform(floor.polygon, lambda points: points / site.metres)
    room.doors, room.windows = ends(floor.doors), ends(floor.windows)
    room.items = [[site.objects[solid] for solid in thing.solids] for thing in found.survey.things]
    return room

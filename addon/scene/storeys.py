"""Finds every floor of a scene, for when the artist has named none."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ...core.errors import LikewiseError
from ...core.floors.ground import HEADROOM, STEP
from ...core.floors.masonry import NARROWEST_ROOM
from ...core.floors.solids import Solid
from ...core.geometry.polygons import is_wider
from .places import SceneFloor
from .site import Site

SMALLEST = 1.5  # square metres
LARGEST_RUG = 12.0  # square metres, in the open; between walls any sheet is a rug
FLAT = 0.3  # of its width, for the height of a terrain


def all_floors(site: Site, among: Iterable[Solid] | None = None) -> list[SceneFloor]:
    """The rooms of whatever can be stood on, and does not itself stand on a larger floor. Lowest storey first."""
    spans = {s: (s.high - s.low)[:2].prod() for s in (site.surroundings.solids if among is None else among)}
    wide = [solid for solid, span in spans.items() if span > SMALLEST and not solid.mark]
    claimed: set[Solid] = set()
    floors: list[SceneFloor] = []
    belongings: dict[SceneFloor, set[Solid]] = {}
    for solid in sorted(wide, key=lambda solid: (-round(spans[solid], 2), solid.low[2])):
        obj = site.objects[solid]
        if solid in claimed or obj.type not in ("MESH", "CURVE") or (obj.hide_render and obj.type == "MESH"):
            continue
        with suppress(LikewiseError):
            rooms = site.rooms(obj)
            if _is_ground(solid, rooms):
                floors += rooms
                claimed.update(site.solids[member] for member in rooms[0].members)
                belongings |= {room: _belongings(room) for room in rooms}
                claimed.update(*map(belongings.__getitem__, rooms))
    # Bounds can mislead about what is larger: a worktop around a kitchen spans more than it covers.
    floors = [
        room
        for room in floors
        if not any(
            site.solids[room.owner] in found and _area(other) > _area(room) for other, found in belongings.items()
        )
    ]
    ceilings = {solid for room in floors for solid, why in room.survey.verdicts.items() if why == "CEILING"}
    used = {room.owner for room in floors if _is_in_use(room)}
    floors = [room for room in floors if room.owner in used or site.solids[room.owner] not in ceilings]
    floors = [room for room in floors if room.owner in used or not _lies_under(room, floors)]
    return sorted(floors, key=lambda room: round(room.floor.surface.level))


def _area(room: SceneFloor) -> float:
    return float(room.floor.polygon.area)


def _is_flat(solid: Solid) -> bool:
    size = solid.high - solid.low
    return bool(size[2] < FLAT * size[:2].min())


def _is_ground(solid: Solid, rooms: list[SceneFloor]) -> bool:
    """Whether what can be stood on is a plane, a slab, a terrain or the floor of a shell, and not the top of walls."""
    if rooms[0].floor.surface.level < solid.low[2] + STEP:
        is_wide = any(is_wider(room.floor.polygon, NARROWEST_ROOM) for room in rooms)
        return is_wide and (_is_flat(solid) or rooms[0].survey.has_walls)
    return _is_flat(solid) and sum(map(_area, rooms)) > (solid.high - solid.low)[:2].prod() / 3


def _is_walled(room: SceneFloor) -> bool:
    return room.survey.has_walls and not room.floor.is_outdoors


def _belongings(room: SceneFloor) -> set[Solid]:
    """What is no floor, because it is part of this room."""
    found = {solid for solid, why in room.survey.verdicts.items() if why not in ("CEILING", "WALL")}
    found |= room.survey.walls
    for thing in room.survey.things:
        if room.floor.surface.is_level and thing.item.bottom > room.floor.surface.level + HEADROOM:
            continue  # a storey too small to count as a ceiling
        is_sheet = len(thing.solids) == 1 and thing.item.top - thing.item.bottom < STEP / 2
        lies = thing.item.bottom < room.floor.surface.level + STEP / 2 or not room.floor.surface.is_level
        if not is_sheet or thing.item.size.prod() < (np.inf if _is_walled(room) else LARGEST_RUG if lies else 0):
            found.update(solid.clump.source if solid.clump else solid for solid in thing.solids)
    return found


def _is_in_use(room: SceneFloor) -> bool:
    return (_is_walled(room) and bool(room.floor.doors or room.floor.windows)) or not room.survey.is_empty


def _lies_under(room: SceneFloor, floors: list[SceneFloor]) -> bool:
    """Whether it is only the ground or the slab beneath other floors."""
    return any(
        other.owner != room.owner
        and _area(other) < _area(room)
        and other.floor.surface.level > room.floor.surface.level
        and room.floor.polygon.intersects(other.floor.polygon.point_on_surface())
        for other in floors
    )

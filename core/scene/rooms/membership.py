"""The item that any object of a scene belongs to: the same as in a layout, with a floor under it or without."""

from collections.abc import Sequence

import numpy as np
import shapely

from ..dimensions import PART_TOUCH
from ..items.assembly import as_assets, assembled
from ..items.hierarchies import free_hierarchies
from ..objects import SceneObject, object_bounds
from .everywhere import all_rooms
from .finder import RoomFinder
from .room import Room

SMALLEST_OPEN_FLOOR = 6.0  # square metres; in a file of assets, a table top may be the widest object in sight

Members = Sequence[SceneObject]  # of one item, its root or largest part first


def items_of(finder: RoomFinder, objects: Sequence[SceneObject], *, with_architecture: bool) -> list[Members]:
    """The items that these objects belong to, each once. A floor, a wall or a door is left out, or else is alone.

    A hidden object comes with its descendants. Unlike in a layout, a mesh of many clumps is one item, and marked
    assets and meshes that were imported onto one spot stay apart.
    """
    item_of, architecture = _on_floors(finder, objects)
    if not {*item_of, *architecture}.issuperset(objects):
        rest = [obj for obj in finder.index.visible if obj not in item_of and obj not in architecture]
        free = assembled(finder.index.items(free_hierarchies(rest)), finder.index, None)
        item_of = {obj: item.objects for item in free for obj in item.objects} | item_of

    by_root: dict[SceneObject, Members] = {}
    for obj in objects:
        if obj in item_of:
            by_root.setdefault(item_of[obj][0], item_of[obj])
        elif obj not in architecture:
            by_root[obj] = obj.family()
        elif with_architecture:
            by_root[obj] = [obj]
    inner, asked = {member for members in by_root.values() for member in members[1:]}, set(objects)
    assets = [asset for root, members in by_root.items() if root not in inner for asset in as_assets(members)]
    return [asset for asset in assets if not asked.isdisjoint(asset)]


def rooms_under(finder: RoomFinder, objects: Sequence[SceneObject]) -> list[Room]:
    """The rooms that these objects may be in."""
    lows, highs = object_bounds(objects)
    if not objects or not np.isfinite(lows + highs).all():
        return []
    region = shapely.box(*lows[:, :2].min(0), *highs[:, :2].max(0))
    rooms = all_rooms(finder, finder.index.near(region, PART_TOUCH))
    return [room for room in rooms if _is_more_than_a_top(room)]


def _is_more_than_a_top(room: Room) -> bool:
    return room.contents.enclosure.has_walls or room.floor.polygon.area > SMALLEST_OPEN_FLOOR


def _on_floors(finder: RoomFinder, asked: Sequence[SceneObject]) -> tuple[dict[SceneObject, Members], set[SceneObject]]:
    """The item of each object on the floors under those asked for, and the architecture there."""
    item_of: dict[SceneObject, Members] = {}
    architecture: set[SceneObject] = set()
    for room in rooms_under(finder, asked):
        architecture.update(room.contents.verdicts, room.floor_objects)
        item_of |= {obj: item.objects for item in room.contents.items for obj in item.objects if not obj.clump}
    return item_of, architecture

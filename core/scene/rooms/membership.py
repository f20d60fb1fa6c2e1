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


def _on_floors(finder: RoomFinder, asked: Sequence[SceneObject]) -> tuple[dict[SceneObject, Members], set[SceneObject]]:
    """The item of each object on the floors under those asked for, and the architecture there."""
    item_of: dict[SceneObject, Members] = {}
    architecture: set[SceneObject] = set()
    lows, highs = object_bounds(asked)
    if not asked or not np.isfinite(lows + highs).all():
        return item_of, architecture
    region = shapely.box(*lows[:, :2].min(0), *highs[:, :2].max(0))
    for room in all_rooms(finder, finder.index.near(region, PART_TOUCH)):
        if room.contents.enclosure.has_walls or room.floor.polygon.area > SMALLEST_OPEN_FLOOR:
            architecture.update(room.contents.verdicts, room.floor_objects)
            item_of |= {obj: item.objects for item in room.contents.items for obj in item.objects if not obj.clump}
    return item_of, architecture

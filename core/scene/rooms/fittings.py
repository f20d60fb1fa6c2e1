"""The items that turn out to belong to a room's walls: trim, what sits in an opening, and what stands on a ledge."""

import numpy as np
import shapely

from ...geometry.polygons import grown
from ..dimensions import EDGE_SLACK, FOOT, HANGING, HEADROOM, TRIM_TOUCH
from ..floor import Floor, Opening
from ..item import Item, ItemShape, footprint
from ..verdict import DOUBTFUL, Verdict
from ..walls.casings import is_casing, is_fixed_to
from ..walls.enclosure import Enclosure
from ..walls.openings import LEAF
from ..walls.rules import PILLAR
from .architecture import Architecture


class Fittings:
    """Gives the verdicts on such items in one room. What is marked Travel gets none."""

    def __init__(self, floor: Floor, enclosure: Enclosure, architecture: Architecture) -> None:
        self._floor, self._enclosure, self._architecture = floor, enclosure, architecture
        self._level, self._pillars = floor.surface.level, list(floor.polygon.interiors)

    def among_parts(self, items: list[Item]) -> dict[Item, Verdict]:
        """Found before parts are joined, since a skirting board or a door frame touches all that stands along it."""
        if not self._enclosure.has_walls or self._floor.is_outdoors:
            return {}
        frames = [item for item in items if item.root.mark != "TRAVEL" and self._is_like_a_door_frame(item.shape)]
        unmarked = [item for item in items if item.root.meshes and not item.root.mark]
        trim = [item for item in unmarked if self._is_cut_to_fit(item.shape)]
        return self._in_openings(frames) | dict.fromkeys(trim, Verdict("FINISH", "it is cut to fit the walls"))

    def among_items(self, items: list[Item]) -> dict[Item, Verdict]:
        """What sits in the openings of the walls, or stands on their ledges."""
        items = [item for item in items if item.root.mark != "TRAVEL"]
        found = self._in_openings(items)
        found |= self._on_doors_and_windows([item for item in items if item not in found], found)
        for item in items:
            wall = item.shape.bottom > self._level + HANGING and self._architecture.wall_under(item.shape)
            if wall:
                found.setdefault(item, Verdict("STAY", f"it stands on a ledge of '{wall.name}'", DOUBTFUL))
        return found

    def _on_doors_and_windows(self, items: list[Item], in_openings: dict[Item, Verdict]) -> dict[Item, Verdict]:
        """Handles, bars and sills that are objects of their own."""
        slight = [item for item in items if item.shape.bottom > self._level + FOOT and _is_slight(item.shape)]
        if not slight:
            return {}
        verdicts = {obj: why for obj, why in self._architecture.verdicts.items() if why.kind in ("DOOR", "WINDOW")}
        shapes = self._enclosure.index.shapes(obj for obj in verdicts if obj.meshes)
        hosts = [(shape, verdicts[obj].kind) for obj, shape in shapes.items()]
        hosts += [(item.shape, why.kind) for item, why in in_openings.items()]
        tree = shapely.STRtree([footprint(shape) for shape, _ in hosts])
        near = tree.query(shapely.points([item.shape.centre for item in slight]), "dwithin", LEAF)
        return {
            slight[row]: Verdict(hosts[host][1], "it is fixed to a door or a window", DOUBTFUL)
            for row, host in near.T.tolist()
            if is_fixed_to(slight[row].shape, hosts[host][0], is_door=hosts[host][1] == "DOOR")
        }

    def _is_like_a_door_frame(self, shape: ItemShape) -> bool:
        is_tall_and_flat = shape.height > HEADROOM and shape.size.min() < LEAF < shape.size.max()
        return bool(is_tall_and_flat and self._enclosure.barrier.contains(shapely.Point(shape.centre)))

    def _is_cut_to_fit(self, shape: ItemShape) -> bool:
        return is_casing(shape, self._floor) or self._is_sill(shape) or self._rings_a_pillar(shape)

    def _rings_a_pillar(self, shape: ItemShape) -> bool:
        """As its base or its capital does."""
        return bool(self._pillars and shape.size.max() < PILLAR and any(map(footprint(shape).contains, self._pillars)))

    def _is_sill(self, shape: ItemShape) -> bool:
        """Whether it is a low strip in the line of a wall, as there is in a doorway."""
        if shape.top > self._level + HANGING or not shape.size.min() < LEAF / 2 < shape.size.max() / 4:
            return False
        along = shape.centre + np.outer([-0.4, 0, 0.4], shape.direction) * shape.size.max()
        return bool(self._enclosure.barrier.dwithin(shapely.points(along), TRIM_TOUCH).all())

    def _in_openings(self, items: list[Item]) -> dict[Item, Verdict]:
        holding = self._enclosure.openings_holding([item.shape for item in items], self._level)
        return {
            items[row]: Verdict("DOOR" if opening.is_door else "WINDOW", "it sits in an opening of the walls")
            for row, opening in holding.items()
            if not self._hangs_in_a_niche(items[row].shape, opening.opening)
        }

    def _hangs_in_a_niche(self, shape: ItemShape, opening: Opening) -> bool:
        """A recess passes for a window. What hangs in one is far smaller than it, or stands out of it."""
        is_small = shape.size.max() < opening.width / 4
        is_unlike_a_window = is_small or footprint(shape).intersects(grown(self._floor.polygon, -EDGE_SLACK))
        hangs = shape.bottom > self._level + HANGING
        return bool(is_unlike_a_window and hangs and self._architecture.hangs_on_a_wall(shape))


def _is_slight(shape: ItemShape) -> bool:
    return bool(shape.height > 0 and min(shape.size.min(), shape.height) < LEAF / 2)

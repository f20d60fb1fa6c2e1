"""What belongs to one room: its architecture, its openings, and the items of its layout."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.polygons import points_over
from ..dimensions import EDGE_SLACK, HANGING, HEADROOM, REACH, STEP, SUNK
from ..floor import Floor
from ..floors.ponds import ponds_in
from ..floors.waters import waters_over
from ..item import Item, ItemShape, footprint
from ..items.assembly import assembled
from ..items.clumps import clumps_among
from ..items.fence_items import with_fences_apart
from ..items.hierarchies import hierarchies_on
from ..objects import SceneObject, object_middles
from ..verdict import CERTAIN, DOUBTFUL, Verdict
from ..walls.enclosure import Enclosure
from .architecture import Architecture
from .fittings import Fittings
from .marked_openings import with_marked_openings

UNDER_FLOOR = 0.002  # m; what rises no more than this is under the floor
SHOWING = 0.1  # of a lake, at least
BULKY = 0.25  # m both ways; a frame or a panel is thinner
PARTLY_IN = 0.15  # of its footprint
BARE = 0.15  # square metres; a room in which less stands, such as a radiator or a bin, is still empty


class RoomContents:
    """Of one of the rooms of an enclosure. `ignored` objects are treated as absent.

    If the artist has `chosen` some objects, exactly those make its items, wherever they are. `baked` are clumps of
    the floor's own mesh that are furniture.
    """

    def __init__(
        self,
        floor: Floor,
        enclosure: Enclosure,
        ignored: Collection[SceneObject] = (),
        chosen: Collection[SceneObject] = (),
        baked: Collection[SceneObject] = (),
    ) -> None:
        self._baked = baked
        self.enclosure, self._index, self._ignored, self._chosen = enclosure, enclosure.index, ignored, chosen
        self._bare_floor = floor
        self._ponds = shapely.Polygon() if enclosure.has_walls else ponds_in(floor, self._index)
        floor = floor if self._ponds.is_empty else replace(floor, polygon=floor.polygon | self._ponds)
        near = self._index.near(floor.polygon, REACH)
        self._near = [obj for obj in near if obj not in enclosure.floor_objects and obj not in ignored]
        self._architecture = architecture = Architecture(
            floor, [obj for obj in self._near if obj not in chosen], enclosure
        )
        self.floor = replace(
            with_marked_openings(floor, architecture.verdicts, self._index),
            ceiling=architecture.ceiling + floor.surface.level - architecture.surface.level,
            surface=architecture.surface,
            waters=waters_over(floor, self._near, self._index),
        )
        self._fittings = Fittings(self.floor, enclosure, architecture)

    def with_only(self, chosen: Collection[SceneObject]) -> "RoomContents":
        return RoomContents(self._bare_floor, self.enclosure, self._ignored, chosen)

    @cached_property
    def verdicts(self) -> dict[SceneObject, Verdict]:
        """Why each object of the architecture stays behind."""
        fittings = self._fitted_parts | self._fitted_items
        fitted = {obj: verdict for item, verdict in fittings.items() for obj in item.objects}
        return self._architecture.verdicts | fitted

    @property
    def close_calls(self) -> dict[SceneObject, Verdict]:
        """The verdicts that only just fail, so that their objects are taken for furniture."""
        return self._architecture.close_calls

    @cached_property
    def items(self) -> list[Item]:
        """The layout, in an order that does not depend on names."""
        ours = [self._loose[row] for row in np.flatnonzero(self._are_ours)]
        places = np.reshape([(item.shape.bottom, *item.shape.centre) for item in ours], (-1, 3))
        return [ours[row] for row in np.lexsort(places.round(3).T)]

    @cached_property
    def stayed(self) -> dict[SceneObject, Verdict]:
        """Every object on, over, in or beside the floor that is of no item, the most doubtful first."""
        found = dict.fromkeys(self._near, Verdict("UNSEEN", "it shows nothing of its own", CERTAIN))
        if self._chosen:
            found = dict.fromkeys(self._near, Verdict("STAY", "it is not among those chosen to travel", CERTAIN))
        found |= dict.fromkeys(self._hidden_nearby, Verdict("UNSEEN", "it is hidden", CERTAIN))
        for row in np.flatnonzero(~self._are_ours):
            found |= dict.fromkeys((obj.whole for obj in self._loose[row].objects), self._why_not_ours(row))
        found |= {obj.whole: verdict for obj, verdict in self.verdicts.items() if obj.whole in found}
        found |= dict.fromkeys(self.enclosure.floor_objects, Verdict("FLOOR", "it is the floor", CERTAIN))
        travelling = {obj.whole for item in self.items for obj in item.objects}
        stayed = [obj for obj in found if obj not in travelling]
        return {obj: found[obj] for obj in sorted(stayed, key=lambda obj: found[obj].confidence)}

    @cached_property
    def obstacles(self) -> tuple[ItemShape, ...]:
        """Whatever a new layout has to avoid here."""
        bottoms, tops = self._heights
        beside = ~self._are_ours & (tops > UNDER_FLOOR) & (bottoms < self._architecture.height)
        others = [self._loose[row].shape for row in np.flatnonzero(beside)]
        others += [*self._architecture.blocks, *(item.shape for item in self._fitted_items)]
        reaching_in = [shape for shape in others if (footprint(shape, base=True) & self.floor.polygon).area > 1e-4]
        return (*(item.shape for item in self.items), *reaching_in)

    @cached_property
    def furniture(self) -> list[Item]:
        """The items that stand on the floor, as lamps and pictures do not."""
        stand = self._are_ours & (self._heights[0] < HANGING)
        return [self._loose[row] for row in np.flatnonzero(stand) if not self._loose[row].root.is_light]

    @property
    def is_empty(self) -> bool:
        return sum(item.shape.area for item in self.furniture) < BARE

    @property
    def _hidden_nearby(self) -> list[SceneObject]:
        hidden = [obj for obj in self._index.by_original.values() if obj.hidden and obj not in self._ignored]
        points = shapely.points(object_middles(hidden))
        return [hidden[row] for row in np.flatnonzero(shapely.dwithin(self.floor.polygon, points, REACH))]

    def _why_not_ours(self, row: int) -> Verdict:
        bottoms, tops = self._heights
        if self._architecture.is_upstairs(self._centres[row, None], bottoms[row, None])[0]:
            return Verdict("ELSEWHERE", "it is above the ceiling")
        if tops[row] <= UNDER_FLOOR:
            return Verdict("ELSEWHERE", "it is under the floor")
        if (footprint(self._loose[row].shape) & self.floor.polygon).area > 0:
            return Verdict("ELSEWHERE", "most of it is beyond the outline", DOUBTFUL)
        return Verdict("ELSEWHERE", "it is beyond the outline")

    @cached_property
    def _unjoined(self) -> list[Item]:
        """Each hierarchy or clump nearby."""
        verdicts, floor_objects = self._architecture.verdicts, self.enclosure.floor_objects
        structure = {*floor_objects, *(obj for obj in verdicts if verdicts[obj].kind in ("WALL", "FINISH"))}

        def stays(obj: SceneObject) -> bool:
            if self._chosen:
                return obj not in self._chosen or obj in floor_objects
            return obj in verdicts or obj in floor_objects or obj in self._ignored

        candidates = [obj for obj in self._chosen if not obj.hidden] or self._near
        items = self._index.items(hierarchies_on(self.floor.polygon, candidates, stays, structure, self._index))
        split = clumps_among(items, self._index, self.floor.surface)
        low, high = np.reshape(self.floor.polygon.bounds, (2, 2)) + np.array([[-REACH], [REACH]])
        clumps = [clump for found in split.values() for clump in found if clump not in verdicts]
        near = [clump for clump in clumps if (clump.low[:2] < high).all() and (clump.high[:2] > low).all()]
        taken = [[clump] for clump in (*(clumps if self._chosen else near), *self._baked)]
        return [*(item for item in items if item not in split), *self._index.items(taken)]

    @cached_property
    def _fitted_parts(self) -> dict[Item, Verdict]:
        return {} if self._chosen else self._fittings.among_parts(self._unjoined)

    @cached_property
    def _fences_apart(self) -> tuple[dict[Item, None], list[Item]]:
        """The items of fences, as an ordered set, and all other parts."""
        parts = [item for item in self._unjoined if item not in self._fitted_parts]
        is_walled = self.enclosure.has_walls and not self.floor.is_outdoors
        fences, parts = ([], parts) if is_walled else with_fences_apart(parts, self.floor, self._index)
        return dict.fromkeys(fences), parts

    @cached_property
    def _assembled(self) -> list[Item]:
        fences, parts = self._fences_apart
        next_door = {} if self._chosen else dict.fromkeys(filter(self._is_next_door, parts))
        here = [item for item in parts if item not in next_door]
        return [*assembled(here, self._index, self.floor.surface), *fences, *next_door]

    def _is_next_door(self, part: Item) -> bool:
        """Whether it lies well beyond a room's walls, so that it is no part of an item, whatever it touches."""
        polygon = self.floor.polygon
        if (
            not self.enclosure.has_walls
            or self.floor.is_outdoors
            or polygon.dwithin(shapely.Point(part.shape.centre), REACH)
        ):
            return False
        return not footprint(part.shape, base=True).centroid.within(polygon)

    @cached_property
    def _fitted_items(self) -> dict[Item, Verdict]:
        return {} if self._chosen else self._fittings.among_items(self._assembled)

    @cached_property
    def _loose(self) -> list[Item]:
        """All items nearby, here or next door."""
        return [item for item in self._assembled if item not in self._fitted_items]

    @cached_property
    def _centres(self) -> Floats:
        return np.reshape([item.shape.centre for item in self._loose], (-1, 2))

    @cached_property
    def _heights(self) -> Floats:
        """(2, n) bottoms and tops over the floor."""
        heights = np.reshape([(item.shape.bottom, item.shape.top) for item in self._loose], (-1, 2)).T
        return heights - self.floor.surface.heights(self._centres) if self._loose else heights

    @cached_property
    def _are_ours(self) -> Bools:
        """Which stand on the floor, hang over it or hang at its edge."""
        if self._chosen:
            return np.ones(len(self._loose), bool)
        bottoms, tops = self._heights
        over = shapely.contains_xy(self.floor.polygon, *self._centres.T)
        for row in np.flatnonzero(~over):
            over[row] = self._is_at_the_edge(self._loose[row], bottoms[row])
        for row in np.flatnonzero(over & (tops <= UNDER_FLOOR) & (bottoms <= -UNDER_FLOOR)):
            over[row] = self._is_water(self._loose[row].shape)
        return over & ~self._architecture.is_upstairs(self._centres, bottoms)

    def _is_water(self, shape: ItemShape) -> bool:
        """Whether an item that is under the floor at its centre shows in a hollow or a hole."""
        ground = self.floor.surface.heights(points_over(footprint(shape)))
        if self._ponds.intersects(footprint(shape)):
            return bool(shape.top > ground.min() - STEP)
        return bool((ground < shape.top - UNDER_FLOOR).mean() > SHOWING)

    def _is_at_the_edge(self, item: Item, bottom: float) -> bool:
        """Whether an item belongs to the floor although its centre is beyond the outline."""
        polygon, shape = self.floor.polygon, item.shape
        if item.root.mark == "TRAVEL":
            return polygon.dwithin(footprint(shape), REACH)
        fences = self._fences_apart[0]
        is_on_the_line = bool(fences) and polygon.dwithin(shapely.Point(shape.centre), EDGE_SLACK)  # as a gate is
        if item in fences or is_on_the_line or self._reaches_in(shape, bottom):
            return True
        if bottom > HANGING:
            beyond = polygon.distance(shapely.Point(shape.centre))
            return beyond < EDGE_SLACK or (beyond < REACH and self._architecture.hangs_on_a_wall(shape))
        return shape.base is not None and polygon.contains(footprint(shape, base=True).centroid)

    def _reaches_in(self, shape: ItemShape, bottom: float) -> bool:
        """Whether an item that is too stout and too low for a piece of wall stands half in a niche, or in a wall."""
        if shape.size.min() < BULKY or bottom + shape.height > HEADROOM or bottom < -SUNK:
            return False
        covered = footprint(shape)
        is_partly_here = (covered & self.floor.polygon).area > PARTLY_IN * covered.area
        return bool(is_partly_here and self.enclosure.has_walls and not self.enclosure.has_room_at(shape.centre))

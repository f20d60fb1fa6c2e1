"""What belongs to one room: its architecture, its openings, and the things of its layout. Names play no part."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import shapely

from ..arrays import Bools, Floats
from ..scene.floor import Floor, Opening
from ..scene.item import ItemShape, footprint
from .architecture import REACH, Architecture, Verdict, opening_at
from .building import Building
from .solids import Solid
from .things import Thing, assembled, clumps_among, lifts, measured
from .trim import is_trim

SPRAWL = 0.5  # an empty whose children spread over this share of the floor only keeps the outliner tidy
LARGEST_SET = 300.0  # square metres; or over this much of a park
EDGE_SLACK = 0.04  # m; what hangs this far beyond the outline still hangs at its edge
SUNK = 0.002  # m; what rises no more than this is under the floor
OFF_THE_FLOOR = 0.25  # m; what begins higher hangs
VERGE = 5.0  # m between a lot and its street, at most
KERB = 0.5  # m; a street is no higher, unless it climbs
BARE = 0.15  # square metres; a room in which less stands, such as a radiator or a bin, is still empty


class Survey:
    """One room of a building. `ignored` solids are treated as absent."""

    def __init__(self, floor: Floor, building: Building, ignored: Collection[Solid] = ()) -> None:
        self._surroundings, self._ground, self._ignored = building.surroundings, building.ground, ignored
        self.walls = building.enclosure.walls
        self._enclosure = building.enclosure
        self.has_walls = building.has_walls
        near = self._surroundings.near(floor.polygon, REACH)
        self._near = [solid for solid in near if solid not in self._ground and solid not in ignored]
        self._architecture = Architecture(floor, self._near, self._ground, self._surroundings, building.enclosure)
        self._verdicts = self._architecture.verdicts
        self._containers: dict[Solid, bool] = {}
        doors, windows = (
            [opening for item in self._marked(kind) if (opening := opening_at(floor, item))]
            for kind in ("DOOR", "WINDOW")
        )
        if not doors and (floor.is_outdoors or not floor.doors):
            doors += self._street(floor)
        self.floor = replace(
            floor,
            ceiling=self._architecture.ceiling + floor.surface.level - self._architecture.surface.level,
            surface=self._architecture.surface,
            doors=(*_unmarked(floor.doors, doors + windows), *doors),
            windows=(*_unmarked(floor.windows, doors + windows), *windows),
        )

    @cached_property
    def verdicts(self) -> dict[Solid, Verdict]:
        """Why each piece of architecture stays behind."""
        return self._verdicts | {
            solid: why for thing, why in (self._trim | self._fittings).items() for solid in thing.solids
        }

    @cached_property
    def things(self) -> list[Thing]:
        """The layout, in an order that does not depend on names."""
        ours = [thing for thing, is_ours in zip(self._loose, self._are_ours, strict=True) if is_ours]
        places = np.reshape([(thing.item.bottom, *thing.item.centre) for thing in ours], (-1, 3))
        return [ours[index] for index in np.lexsort(places.round(3).T)]

    @cached_property
    def obstacles(self) -> tuple[ItemShape, ...]:
        """Whatever a new layout has to avoid here."""
        bottoms, tops = self._heights
        beside = ~self._are_ours & (tops > SUNK) & (bottoms < self._architecture.height)
        others = [self._loose[index].item for index in np.flatnonzero(beside)]
        others += [*self._architecture.blocks, *(thing.item for thing in self._fittings)]
        reaching_in = [item for item in others if (footprint(item, base=True) & self.floor.polygon).area > 1e-4]
        return (*(thing.item for thing in self.things), *reaching_in)

    @cached_property
    def furniture(self) -> list[Thing]:
        """The things that stand on the floor, as lamps and pictures do not."""
        stand = self._are_ours & (self._heights[0] < OFF_THE_FLOOR)
        return [self._loose[index] for index in np.flatnonzero(stand) if not self._loose[index].solids[0].is_light]

    @property
    def is_empty(self) -> bool:
        return sum(thing.item.size.prod() for thing in self.furniture) < BARE

    @cached_property
    def _pieces(self) -> list[Thing]:
        """Each hierarchy or clump nearby."""
        wholes = [self._members(root) for root in dict.fromkeys(map(self._root, self._near)) if root]
        wholes = [solids for solids in wholes if any(s.parts or (s.is_light and not s.hidden) for s in solids)]
        things = measured(wholes, self._surroundings)
        split = clumps_among(things, self._surroundings, self.floor.surface)
        if not split:
            return things
        clumps = [clump for found in split.values() for clump in found if clump not in self._verdicts]
        low, high = np.reshape(self.floor.polygon.bounds, (2, 2)) + np.array([[-REACH], [REACH]])
        near = [[clump] for clump in clumps if (clump.low[:2] < high).all() and (clump.high[:2] > low).all()]
        return [*(thing for thing in things if thing not in split), *measured(near, self._surroundings)]

    @cached_property
    def _trim(self) -> dict[Thing, Verdict]:
        """Found before parts are joined, since a skirting board touches all that stands along it."""
        pieces = self._pieces if self.has_walls and not self.floor.is_outdoors else ()
        return {
            t: "FINISH" for t in pieces if t.solids[0].parts and not t.solids[0].mark and is_trim(t.item, self.floor)
        }

    @cached_property
    def _assembled(self) -> list[Thing]:
        pieces = [piece for piece in self._pieces if piece not in self._trim]
        return assembled(pieces, self._surroundings, partial(lifts, ground=self.floor.surface))

    @cached_property
    def _fittings(self) -> dict[Thing, Verdict]:
        """What sits in the openings of the walls."""
        if not self._enclosure.apertures:
            return {}
        things = [thing for thing in self._assembled if thing.solids[0].mark != "TRAVEL"]
        points = shapely.points(np.reshape([thing.item.centre for thing in things], (-1, 2)))
        in_wall = shapely.intersects(self._enclosure.barrier, points)
        return {
            things[index]: "DOOR" if self._enclosure.apertures[line].is_door else "WINDOW"
            for index, line in self._enclosure.lines.query(points, "dwithin", 2 * REACH).T.tolist()
            if self._enclosure.apertures[line].holds(
                things[index].item, self.floor.surface.level, is_in_wall=in_wall[index]
            )
        }

    @cached_property
    def _loose(self) -> list[Thing]:
        """All things nearby, here or next door."""
        return [thing for thing in self._assembled if thing not in self._fittings]

    @cached_property
    def _centres(self) -> Floats:
        return np.reshape([thing.item.centre for thing in self._loose], (-1, 2))

    @cached_property
    def _heights(self) -> Floats:
        """(2, n) bottoms and tops over the floor."""
        heights = np.reshape([(thing.item.bottom, thing.item.top) for thing in self._loose], (-1, 2)).T
        return heights - self.floor.surface.heights(self._centres) if self._loose else heights

    @cached_property
    def _are_ours(self) -> Bools:
        """Which stand on the floor, hang over it or hang at its edge."""
        polygon, (bottoms, tops) = self.floor.polygon, self._heights
        over = shapely.contains_xy(polygon, *self._centres.T)
        for index in np.flatnonzero(~over):
            thing = self._loose[index]
            if thing.solids[0].mark == "TRAVEL":
                over[index] = polygon.dwithin(footprint(thing.item), REACH)
            elif bottoms[index] > OFF_THE_FLOOR:
                over[index] = polygon.dwithin(shapely.Point(thing.item.centre), EDGE_SLACK)
            elif thing.item.base is not None:
                over[index] = polygon.contains(footprint(thing.item, base=True).centroid)
        return over & ((tops > SUNK) | (bottoms > -SUNK)) & ~self._architecture.is_upstairs(self._centres, bottoms)

    def _street(self, floor: Floor) -> list[Opening]:
        """The nearest flat thing that is marked as a door, which orients a lot even from beyond a verge."""
        marked = [s for s in self._surroundings.near(floor.polygon, VERGE) if s.mark == "DOOR" and s.parts]
        flat = [i for i in self._surroundings.each(marked).values() if i.top - i.bottom < max(KERB, i.size.max() / 10)]
        flat.sort(key=lambda item: floor.polygon.distance(footprint(item)))
        return [opening for item in flat if item.size.max() > VERGE and (opening := opening_at(floor, item, VERGE))][:1]

    def _marked(self, kind: str) -> list[ItemShape]:
        roots = [solid for solid, verdict in self._verdicts.items() if verdict == kind]
        roots = [solid for solid in roots if solid.parent is None or self._verdicts.get(solid.parent) != kind]
        return self._surroundings.measure([root.family() for root in roots])

    def _members(self, root: Solid) -> list[Solid]:
        members = [root]
        for member in members:
            members += [child for child in member.children if self._follows(child)]
        return members

    def _follows(self, child: Solid) -> bool:
        return child not in self._verdicts and child not in self._ground and child not in self._ignored

    def _root(self, solid: Solid) -> Solid | None:
        """The top of the hierarchy that travels as one with this solid."""
        if solid in self._verdicts or (solid.children and self._is_container(solid)):
            return None
        while (parent := solid.parent) and self._follows(parent) and not self._is_container(parent):
            solid = parent
        return solid

    def _is_container(self, solid: Solid) -> bool:
        """Whether a parent merely gathers things, as the root of an imported scene does."""
        if solid not in self._containers:
            self._containers[solid] = not solid.parts and solid.mark != "TRAVEL" and self._sprawls(solid.family()[1:])
        return self._containers[solid]

    def _sprawls(self, members: list[Solid]) -> bool:
        if any(member in self._ground or self._verdicts.get(member) in ("WALL", "FINISH") for member in members):
            return True
        shown = [member for member in members if not member.hidden and (member.high > member.low).any()]
        if len(shown) < 2:
            return False
        lows, highs = np.array([(member.low[:2], member.high[:2]) for member in shown]).transpose(1, 0, 2)
        boxes = shapely.box(*lows.T, *highs.T)
        spread = shapely.convex_hull(shapely.multipolygons(boxes)).area
        return bool(
            spread > min(SPRAWL * self.floor.polygon.area, LARGEST_SET)
            or not shapely.dwithin(self.floor.polygon, boxes, REACH).all()
        )


def _unmarked(found: tuple[Opening, ...], marked: list[Opening]) -> list[Opening]:
    """The openings found in the walls that the artist's marks do not already cover."""
    if not found or not marked:
        return list(found)
    lines = shapely.MultiLineString([opening.ends for opening in marked])
    return [opening for opening in found if not lines.dwithin(shapely.Point(opening.ends.mean(0)), REACH / 4)]

"""What belongs to one floor: its architecture, its openings, and the things of its layout. Names play no part."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats
from ..layout.items import Item
from .architecture import REACH, Architecture, Verdict, footprint, opening_at
from .floor import Floor
from .measure import Body, Ruler
from .solids import Solid

SPRAWL = 0.5  # an empty whose children spread over this share of the floor only keeps the outliner tidy
EDGE_SLACK = 0.04  # m; what hangs this far beyond the outline still hangs at its edge
SUNK = 0.002  # m; what rises no more than this is under the floor
OFF_THE_FLOOR = 0.25  # m; what begins higher hangs


@dataclass(frozen=True, eq=False)
class Thing:
    """One item of a layout, and the solids that it is made of."""

    solids: tuple[Solid, ...]  # parents first
    item: Item


class Surroundings:
    """All solids of a scene, shared by the surveys of its floors."""

    def __init__(self, solids: Iterable[Solid]) -> None:
        self.solids = [solid for solid in solids if not solid.hidden]
        self.lows = np.reshape([solid.low for solid in self.solids], (-1, 3))
        self.highs = np.reshape([solid.high for solid in self.solids], (-1, 3))
        self.ruler = Ruler()

    def near(self, polygon: shapely.Polygon, reach: float) -> list[Solid]:
        """The visible solids whose bounds come within reach of the polygon's, at any height."""
        low, high = np.reshape(polygon.bounds, (2, 2)) + np.array([[-reach], [reach]])
        found = ((self.lows[:, :2] <= high) & (self.highs[:, :2] >= low)).all(1) & np.isfinite(self.lows).all(1)
        return [self.solids[index] for index in np.flatnonzero(found)]

    def around(self, low: Floats, high: Floats) -> list[Solid]:
        """The visible solids whose bounds hold all of a box, seen from above."""
        found = ((self.lows[:, :2] <= low) & (self.highs[:, :2] >= high)).all(1)
        return [self.solids[index] for index in np.flatnonzero(found)]

    def measure(self, wholes: Sequence[Sequence[Solid]]) -> list[Item]:
        """One item for each list of solids, in the frame of the first."""
        return self.ruler.measure(
            [
                Body(solids[0].name, solids[0].matrix, tuple(part for solid in solids for part in solid.parts))
                for solids in wholes
            ]
        )


class Survey:
    """`ground` is what the floor is made of or dropped onto; `ignored` solids are treated as absent."""

    def __init__(
        self, floor: Floor, surroundings: Surroundings, ground: Collection[Solid], ignored: Collection[Solid] = ()
    ) -> None:
        self._surroundings, self._ground, self._ignored = surroundings, ground, ignored
        near = surroundings.near(floor.polygon, REACH)
        self._near = [solid for solid in near if solid not in ground and solid not in ignored]
        self._architecture = Architecture(floor, self._near, ground, surroundings.measure)
        self.verdicts: dict[Solid, Verdict] = self._architecture.verdicts
        """Why each piece of architecture stays behind."""
        openings = {
            kind: tuple(filter(None, (opening_at(floor, item) for item in self._marked(kind))))
            for kind in ("DOOR", "WINDOW")
        }
        self.floor = replace(
            floor,
            surface=self._architecture.surface,
            doors=floor.doors + openings["DOOR"],
            windows=floor.windows + openings["WINDOW"],
        )

    @cached_property
    def things(self) -> list[Thing]:
        """The layout, in an order that does not depend on names."""
        wholes = [self._members(root) for root in dict.fromkeys(map(self._root, self._near)) if root]
        wholes = [solids for solids in wholes if any(s.parts or (s.is_light and not s.hidden) for s in solids)]
        items = self._surroundings.measure(wholes)
        if not items:
            return []
        polygon, centres = self.floor.polygon, np.array([item.centre for item in items])
        bottoms, tops = np.array([(item.bottom, item.top) for item in items]).T - self.floor.surface.heights(centres)
        feet = centres.copy()
        for index, item in enumerate(items):
            if item.base is not None and not shapely.contains_xy(polygon, *item.centre):
                feet[index] = footprint(item, base=True).centroid.coords[0]
        over = shapely.contains_xy(polygon, *feet.T)
        for index in np.flatnonzero(~over & (bottoms > OFF_THE_FLOOR)):
            item = items[index]
            over[index] = polygon.distance(shapely.Point(item.centre)) <= EDGE_SLACK
        above = (tops > SUNK) | (bottoms > -SUNK)
        ours = over & above & ~self._architecture.is_upstairs(centres, bottoms)
        ours |= [solids[0].mark == "TRAVEL" and polygon.dwithin(footprint(item), REACH) and top > -SUNK
                 and not self._architecture.is_upstairs(item.centre[None], np.array([bottom]))[0]
                 for solids, item, bottom, top in zip(wholes, items, bottoms, tops, strict=True)]  # fmt: skip
        order = np.lexsort((bottoms.round(3), *centres.round(3).T))
        self._outside = [
            items[index] for index in np.flatnonzero(~over & above & (bottoms < self._architecture.height))
        ]
        return [Thing(tuple(wholes[index]), items[index]) for index in order if ours[index]]

    @cached_property
    def obstacles(self) -> tuple[Item, ...]:
        """Whatever a new layout has to avoid here."""
        standing = [thing.item for thing in self.things]
        reaching_in = [item for item in [*getattr(self, "_outside", ()), *self._architecture.blocks()]
                       if (footprint(item, base=True) & self.floor.polygon).area > 1e-4]  # fmt: skip
        return (*standing, *reaching_in)

    def _marked(self, kind: str) -> list[Item]:
        roots = [solid for solid, verdict in self.verdicts.items() if verdict == kind]
        roots = [solid for solid in roots if solid.parent is None or self.verdicts.get(solid.parent) != kind]
        return self._surroundings.measure([root.family() for root in roots])

    def _members(self, root: Solid) -> list[Solid]:
        members = [root]
        for member in members:
            members += [child for child in member.children if self._follows(child)]
        return members

    def _follows(self, child: Solid) -> bool:
        return child not in self.verdicts and child not in self._ground and child not in self._ignored

    def _root(self, solid: Solid) -> Solid | None:
        """The top of the hierarchy that travels as one with this solid."""
        if solid in self.verdicts or (solid.children and self._is_container(solid)):
            return None
        while (parent := solid.parent) and self._follows(parent) and not self._is_container(parent):
            solid = parent
        return solid

    @cached_property
    def _containers(self) -> dict[Solid, bool]:
        return {}

    def _is_container(self, solid: Solid) -> bool:
        """Whether a parent merely gathers things, as the root of an imported scene does."""
        if solid not in self._containers:
            self._containers[solid] = not solid.parts and solid.mark != "TRAVEL" and self._sprawls(solid.family()[1:])
        return self._containers[solid]

    def _sprawls(self, members: list[Solid]) -> bool:
        if any(member in self._ground or self.verdicts.get(member) in ("WALL", "FINISH") for member in members):
            return True
        shown = [member for member in members if not member.hidden and (member.high > member.low).any()]
        if len(shown) < 2:
            return False
        lows, highs = np.array([(member.low[:2], member.high[:2]) for member in shown]).transpose(1, 0, 2)
        boxes = shapely.box(*lows.T, *highs.T)
        spread = shapely.convex_hull(shapely.multipolygons(boxes)).area
        return bool(
            spread > SPRAWL * self.floor.polygon.area or not shapely.dwithin(self.floor.polygon, boxes, REACH).all()
        )

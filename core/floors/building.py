"""One floor with the walls that stand on it, and the rooms that they make."""

from collections.abc import Collection
from functools import partial

import numpy as np

from ..geometry.surface import Relief, Surface
from ..scene.floor import Floor
from .architecture import COVERS, REACH, Enclosure, inherited_mark
from .ground import HEADROOM, STEP
from .rooms import Storey
from .sections import HIGH, LOW
from .solids import Solid
from .surroundings import Surroundings
from .things import Thing, clumps_among
from .walls import FULL_HEIGHT, TALL, find_walls, has_long_lines

LOWEST_WALL = 0.6  # m, if it runs all round the floor, as in a cut-away model
OFF_THE_FLOOR = 0.3  # m; a wall begins lower
ABOVE_WALLS = 0.5  # m; what begins higher over the walls is the roof, or lights the whole scene


class Building:
    """`ground` is what the floor is made of or dropped onto; `ignored` solids are treated as absent."""

    def __init__(
        self, floor: Floor, surroundings: Surroundings, ground: Collection[Solid], ignored: Collection[Solid] = ()
    ) -> None:
        self.floor, self.surroundings, self.ground = floor, surroundings, ground
        self.rooms = [floor]
        self.enclosure = Enclosure()
        self._storey: Storey | None = None
        if not _is_built_on(floor.surface):
            return
        near = [s for s in surroundings.near(floor.polygon, REACH) if s not in ground and s not in ignored]
        level = floor.surface.level
        if walls := self._walls(near):
            plan = surroundings.walls(walls, level)
            loose = [s for s in near if s.high[2] > level + LOW and s.low[2] < level + HIGH and s.parts]
            taken = set(walls)
            self._storey = Storey(floor, plan, surroundings.each([s for s in loose if s not in taken]).values())
            self.rooms = self._storey.rooms or self.rooms
            top = plan.masonry.faces.top
            height = top + ABOVE_WALLS if top > FULL_HEIGHT else np.inf
            self.enclosure = Enclosure(taken.difference(ground), self._storey.apertures, self._storey.barrier, height)

    @property
    def has_walls(self) -> bool:
        return self._storey is not None

    def suite(self) -> Floor:
        """All rooms indoors as one floor, joined through their doorways."""
        return self._storey.suite() if self._storey and len(self.rooms) > 1 else self.rooms[0]

    def _walls(self, near: list[Solid]) -> list[Solid]:
        level, surroundings = self.floor.surface.level, self.surroundings
        faces_of = partial(surroundings.faces, level=level)
        upright = [s for s in near if s.high[2] > level + LOW and s.low[2] < level + HIGH and s.parts]
        marks = {solid: inherited_mark(solid) for solid in upright}
        known = [solid for solid in upright if marks[solid] == "WALL"]
        known += [s for s in self.ground if s.high[2] > level + LOWEST_WALL and has_long_lines(faces_of(s))]
        wide = COVERS * self.floor.polygon.area
        standing = [
            solid
            for solid in upright
            if solid.high[2] > level + LOWEST_WALL and solid.low[2] < level + OFF_THE_FLOOR and not marks[solid]
            if solid.high[2] > level + TALL or (solid.high - solid.low)[:2].prod() > wide
        ]
        if not standing:
            return known
        items, ceiling = surroundings.each(standing), self._ceiling(near)
        walls = find_walls(self.floor, items, known, faces_of, ceiling)
        others = [Thing((solid,), items[solid]) for solid in items.keys() - walls] if walls else []
        if split := clumps_among(others, surroundings, self.floor.surface):  # pillars may be joined in one mesh
            items |= surroundings.each([clump for clumps in split.values() for clump in clumps])
            walls = find_walls(self.floor, items, known, faces_of, ceiling)
        taken = {*walls, *self.ground}
        return [wall for wall in walls if wall in known or not self._is_part_of_furniture(wall, taken)]

    def _is_part_of_furniture(self, solid: Solid, walls: set[Solid]) -> bool:
        parent = solid.parent
        return bool(parent and parent not in walls and parent.parts and parent.high[2] > self.floor.surface.level + LOW)

    def _ceiling(self, near: list[Solid]) -> float:
        """The height of what covers the floor, if anything does."""
        level, area = self.floor.surface.level, self.floor.polygon.area
        over = [s for s in near if s.low[2] > level + HEADROOM and (s.high - s.low)[:2].prod() > area / 4 and s.parts]
        decks = [self.surroundings.deck(solid, level) for solid in over]
        return min((deck.height for deck in decks if deck.area > area / 4), default=np.inf)


def _is_built_on(surface: Surface) -> bool:
    """Whether ground is level enough for rooms: a floor with a sill or a platform is, a hillside is not."""
    return not isinstance(surface, Relief) or bool(
        np.ptp(surface.mesh.vertices[surface.mesh.triangles[:, 0], 2]) <= STEP
    )

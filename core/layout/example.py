"""Everything that the solver learns from the example, once for all targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import Boxes, collides, gaps
from ..geometry.indexing import mask_of, rows_of, stable_order
from ..geometry.plane import Motions, Points, nearest
from ..scene.floor import Floor
from ..scene.item import ItemShape
from .copies import Copies
from .groups import ATTENDS, Group, faces, find_groups, find_links
from .openings import window_zones
from .pieces import PAVING_TOP, RUG_LAYER, Pieces
from .roles import FEATURE, MANY, ROW, SCATTER, Row, find_families, find_roles, is_touching
from .stance import Stance, clear_of_walls, find_probes, find_stance
from .walls import Walls

MOST_ARRANGED = 80  # pieces in the joint search; the others are spread
SHORT_ROW = 12  # a row up to this long that touches or backs on a wall is furniture, unless Fill extends it
TABLE_HEIGHT = 1.3  # no table is higher, so a scattered stem that is carries a crown
MINGLED = 0.2  # if this share of a scatter overlaps in the example, overlapping is its nature
LEAST_HEART = 0.1  # the share of its width that even the most crowded plant keeps to itself
CURTAIN_DEPTH, CURTAIN_LAP = 0.26, 0.05  # metres; a thing no deeper that reached this far over a window belongs there
RUG_IMPORTANCE, HANGING_IMPORTANCE = 0.05, 0.3  # against a standing piece of the same area


class Example:
    """Columns have one row a piece. Geometry stays where it is in the example; `Motions` carry it to a target."""

    def __init__(self, floor: Floor, items: Sequence[ItemShape], fill: bool) -> None:
        self.floor, self.fill = floor, fill
        self.walls = Walls(floor)
        self.pieces = pieces = Pieces(items, floor.surface)
        self.families = find_families(pieces)
        stance = find_stance(pieces.trunks(pieces.trees), pieces.flat, self.walls)
        self.roles, rows = find_roles(pieces, self.families, stance, self.walls)
        self.rows = [row for row in rows if fill or len(row.pieces) > SHORT_ROW or not self._is_run(row, stance)]
        self.scattered = self.roles == SCATTER
        self.lined = mask_of(len(pieces), [piece for row in self.rows for piece in row.pieces])

        mingled = self._mingled()
        leafy = (self.scattered | (self.roles == ROW)) & (mingled | (pieces.boxes.high > TABLE_HEIGHT))
        self.by_base = pieces.trees | (pieces.stemmed & leafy)
        self.boxes = pieces.trunks(self.by_base)
        self.centres = self.boxes.centre
        self.stance = stance.released(self.scattered | self.by_base, self.boxes)
        self.probes = find_probes(self.boxes, self.stance, pieces.hanging, self.walls)
        whole, self.solid_pieces = pieces.solids(self.by_base)
        self.solids = self._rooted(self._hearts(whole, mingled & ~self.by_base))
        single = np.bincount(self.solid_pieces) == 1
        firsts = np.searchsorted(self.solid_pieces, np.arange(len(pieces)))
        self.hearts = np.where(single, self.solids.half[firsts], self.boxes.half)  # half the size that collides
        self.indoors = clear_of_walls(whole, self.stance[self.solid_pieces])

        weights = np.where(pieces.flat, RUG_IMPORTANCE, np.where(pieces.hanging, HANGING_IMPORTANCE, 1))
        self.importance: Floats = np.round(pieces.boxes.area * weights, 5)
        sociable = np.flatnonzero(~self.scattered & ~self.lined)
        self.links = find_links(pieces, self.boxes, self.stance, sociable)
        self.groups = find_groups(self.links, sociable, self.importance)
        self.heads = np.arange(len(pieces))  # the most important piece of each one's group
        for group in self.groups:
            self.heads[group.pieces] = group.members[0]
        self.arranged, self.spread = self._divide(self.groups)
        self.hosts = self._hosts()
        # A piece's back is its own +Y, unless the wall behind it says otherwise and it faces no host.
        self.backs: Points = np.where(self.stance.against & (self.hosts < 0), self.stance.side, 1j * self.boxes.axis)
        self.mirrorable = mask_of(len(self), [piece for piece in sociable if self._can_mirror(piece)])
        windows = window_zones(floor)
        self.covers_window = mask_of(len(pieces), self.solid_pieces[collides(self.solids, windows)])
        middles = replace(windows, half=windows.half - np.minimum(CURTAIN_LAP, windows.half.real))
        thin = 2 * self.boxes.reach(self.stance.side) <= CURTAIN_DEPTH
        self.curtains = thin & mask_of(len(pieces), self.solid_pieces[collides(self.solids, middles)])

    def __len__(self) -> int:
        return len(self.pieces)

    def solids_at(self, pieces: Ints, motions: Motions) -> tuple[Boxes, Ints]:
        """The boxes of moved pieces, and to which of them each belongs."""
        rows, which = rows_of(self.solid_pieces, pieces)
        return self.solids[rows].moved(motions[which]), which

    def unmirrored(self, copies: Copies) -> Motions:
        """The true motions that put meshes where the copies' mirror images would be."""
        return copies.motion.with_mirroring(False, self.centres[copies.piece], self.backs[copies.piece])

    def _can_mirror(self, piece: int) -> bool:
        """Whether the piece takes up the same room as its mirror image."""
        first, last = np.searchsorted(self.solid_pieces, [piece, piece + 1])
        if last - first > 1 and self.pieces.sizes[piece] > 1:  # something juts out from it
            return False
        return bool(self.by_base[piece]) or not self.pieces.is_lopsided(piece, self.backs[piece])

    def _is_run(self, row: Row, stance: Stance) -> bool:
        walled = stance.against[row.pieces] & ~self.pieces.trees[row.pieces]
        return bool(walled.all()) or is_touching(row, self.pieces)

    def _mingled(self) -> Bools:
        """Which pieces belong to a planting whose footprints run into each other."""
        planted = np.flatnonzero((self.roles != FEATURE) & ~self.pieces.trees)
        if len(planted) < 2:
            return np.zeros(len(self), dtype=bool)
        boxes = self.pieces.boxes[planted]
        others = nearest(boxes.centre, boxes.centre, 2)[1][:, 1]
        overlapping = mask_of(len(self), planted[gaps(boxes, boxes[others]) < -0.1 * np.abs(boxes.half)])
        counts = np.bincount(self.families)[self.families]
        shares = np.bincount(self.families, overlapping)[self.families] / counts
        return (shares >= MINGLED) & (self.roles != FEATURE) & (self.pieces.stemmed | (counts >= 2 * MANY))

    def _hearts(self, solids: Boxes, mingled: Bools) -> Boxes:
        """The boxes of mingled pieces cut down to the part that had the ground to itself."""
        if not mingled.any():
            return solids
        shares, crowd = np.ones(len(self)), self.centres[self.roles != FEATURE]
        room = nearest(crowd, self.centres[mingled], 2)[0][:, 1] / 2
        shares[mingled] = np.clip(room / np.abs(self.boxes.half[mingled]), LEAST_HEART, 1)
        centres, shares = self.centres[self.solid_pieces], shares[self.solid_pieces]
        return replace(solids, centre=centres + (solids.centre - centres) * shares, half=solids.half * shares)

    def _rooted(self, solids: Boxes) -> Boxes:
        """The boxes of plants carried down to the layer of flat things, so that they keep off paving."""
        plants = (self.scattered | self.pieces.trees)[self.solid_pieces] & (solids.low == 0)
        rooted = replace(solids, low=np.where(plants, RUG_LAYER[0], solids.low))
        paved = plants & collides(rooted, solids[self.pieces.flat[self.solid_pieces]])
        return replace(rooted, low=np.where(paved, (RUG_LAYER[1] + PAVING_TOP) / 2, rooted.low))

    def _divide(self, groups: list[Group]) -> tuple[list[Group], list[Group]]:
        """The groups for the joint search, most important first, and those that are too many for it."""
        leaders = np.array([group.members[0] for group in groups], dtype=int)
        repeats = np.bincount(self.families[leaders], minlength=len(self))[self.families[leaders]]
        sizes = np.array([len(group.members) for group in groups], dtype=int)
        bulk = np.bincount(self.families[leaders], sizes, minlength=len(self))[self.families[leaders]]
        order = stable_order(-np.array([self.importance[group.pieces].sum() for group in groups]))
        arranged, spread, room = [], [], MOST_ARRANGED
        for index in order:
            if sizes[index] <= room and (repeats[index] == 1 or bulk[index] <= MOST_ARRANGED / 2):
                arranged.append(groups[index])
                room -= sizes[index]
            else:
                spread.append(groups[index])
        return arranged, spread

    def _hosts(self) -> Ints:
        """For a seat, the much larger piece that it is drawn up to; else -1."""
        links, stance = self.links, self.stance
        a, b = self.boxes[links.a], self.boxes[links.b]
        looking = faces(a, -1j * a.axis, b) & (a.area < b.area / 2) & (links.strength >= ATTENDS)
        in_line = stance.against[links.b] & (np.abs(stance.side[links.a] - stance.side[links.b]) < 1)
        seated = looking & ~(in_line & stance.against[links.a])
        hosts = np.full(len(self), -1)
        hosts[links.a[seated][::-1]] = links.b[seated][::-1]
        return hosts

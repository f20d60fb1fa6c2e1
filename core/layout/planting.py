"""Everything outside the joint search: rows, scatter, and furniture that is too plentiful for it."""

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from ..geometry.plane import Motions, least_twist, nearest
from ..steps import Progress, Steps
from .copies import Copies
from .density import evened
from .example import Example
from .fill import filled, with_originals_first
from .grids import straightened
from .guide import Guide
from .roles import MANY
from .rows import row_wishes
from .site import Site
from .spread import KEPT_SPACING, ROUNDS, Wishes, relax, settle
from .stance import PARALLEL
from .variation import varied

MOST_COPIES = 200_000  # that Fill makes on one target
PREVIEW_ROUNDS = 2
CROWD = 150  # in a smaller scatter the eye sees places, not density
SLIGHT_TURN = np.cos(np.radians(25))


class Planting:
    """Spreads one example's plentiful pieces over any site."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.scattered = np.flatnonzero(example.scattered)
        self.count = len(example) - sum(len(group.members) for group in example.arranged)
        self.spacings: Floats = np.zeros(len(example))  # from each scattered piece to the next of any sort
        self.margins: Floats = np.zeros(len(example))  # and what it keeps of its distance from the outline
        if len(self.scattered) and len(example) > 1:
            centres = example.centres[self.scattered]
            self.spacings[self.scattered] = nearest(example.centres, centres, 2)[0][:, 1]
            crowns = np.abs(example.pieces.boxes.half[self.scattered])
            self.margins[self.scattered] = np.minimum(example.walls.edges.nearest(centres)[0], crowns)

    def check_size(self, site: Site) -> None:
        lined = self.example.lined.sum() * site.floor.polygon.length / self.example.floor.polygon.length
        copies = len(self.scattered) * site.scale**2 + lined
        if self.example.fill and copies > MOST_COPIES:
            raise LikewiseError(
                f"Fill would put about {copies:,.0f} copies on '{site.floor.name}', and the limit is {MOST_COPIES:,}. "
                "Turn Fill off, or divide the floor into smaller lots."
            )

    def plant(self, site: Site, furniture: Copies, guide: Guide, seed: int, quick: bool) -> Steps[tuple[Copies, Ints]]:
        """The copies that found a place around the furniture, and the pieces of those that did not."""
        if not self.count:
            return Copies.none(), Copies.none().piece
        example, site = self.example, site.with_copies(furniture)
        rounds = PREVIEW_ROUNDS if quick else ROUNDS
        flowed, confidences = guide.flow(example.centres)
        flowed = self._squared(site, self._in_pattern(guide, flowed))
        yield Progress(f"Planting {site.floor.name}", 0.5)
        whole, unfit = yield from settle(site, self._bodies(flowed), rounds)
        parted, unfit = yield from settle(site.with_copies(whole), Wishes.singly(unfit), rounds)
        bodies = Copies.joined([whole, parted])
        site = site.with_copies(bodies)

        lines = Copies.joined([Copies.none(), *(row_wishes(site, row, flowed[row.pieces]) for row in example.rows)])
        # Fill owes no count, so where a gate or a shed is in the way, the row just has a gap.
        rows, cut = yield from settle(site, Wishes.singly(varied(site, lines, seed)), 1 if example.fill else rounds)
        for row in example.rows if example.fill and len(cut) else []:
            rows = with_originals_first(example, row.pieces, rows)
        site = site.with_copies(rows)

        standing = Copies.joined([furniture, bodies, rows])
        wishes = yield from self._scatter(site, guide, flowed, standing, seed)
        # The larger choose first, and of one size the more confident (section 6.1).
        sizes = np.round(np.log2(np.maximum(example.importance[wishes.piece], 1e-4)) / 2)
        wishes = wishes[np.lexsort([-confidences[wishes.piece].round(6), -sizes, wishes.ordinal > 0])]
        scatter, crowded = yield from settle(site, Wishes.singly(wishes), rounds)
        return Copies.joined([bodies, rows, scatter]), np.concatenate([unfit.piece, cut.piece, crowded.piece])

    def _scatter(self, site: Site, guide: Guide, flowed: Motions, standing: Copies, seed: int) -> Steps[Copies]:
        """Where the scattered copies would like to be."""
        pieces, shrink = self.scattered, min(site.scale, 1.0)
        if self.example.fill and len(pieces):
            copies, shrink = filled(guide, pieces), 1.0
            yield Progress(f"Filling {site.floor.name}", 0.5)
        else:
            copies = Copies.first(pieces, flowed[pieces])
        copies = varied(site, copies, seed)
        spacings, margins = KEPT_SPACING * shrink * self.spacings[copies.piece], shrink * self.margins[copies.piece]
        return (yield from relax(site, copies, standing, spacings, margins))

    def _in_pattern(self, guide: Guide, flowed: Motions) -> Motions:
        """With a large scatter as even as it was, and what stood in a grid, singly or in groups, in one again."""
        example = self.example
        leaders = np.array([group.members[0] for group in example.spread], dtype=int)
        pieces = leaders if example.fill else np.concatenate([leaders, self.scattered])
        places = flowed.points(example.centres)
        if len(self.scattered) >= CROWD and guide.site.zones is None and not example.fill:
            places[self.scattered] = evened(guide, places[self.scattered])
        for family in np.flatnonzero(np.bincount(example.families[pieces]) >= MANY):
            members = pieces[example.families[pieces] == family]
            places[members] = straightened(guide, example.centres[members], places[members])
        return Motions.taking(example.centres, places, flowed.turn, flowed.mirrored)

    def _squared(self, site: Site, flowed: Motions) -> Motions:
        """What was square to the example's main walls stays square to the target's, unless the map clearly turns it."""
        example, heading = self.example, np.exp(1j * self.example.floor.outline.heading)
        was_square = least_twist(example.boxes.axis / heading).real > PARALLEL
        twists = least_twist(site.heading * flowed.directions(heading).conj())
        turns = flowed.turn * np.where(was_square & (twists.real > SLIGHT_TURN), twists, 1)
        return Motions.taking(example.centres, flowed.points(example.centres), turns, flowed.mirrored)

    def _bodies(self, flowed: Motions) -> Wishes:
        """Wishes for whole groups, each where its first piece belongs."""
        example, groups = self.example, self.example.spread
        leaders = np.array([group.members[0] for group in groups], dtype=int)
        centres, motions = example.centres[leaders], flowed[leaders]
        mirrorable = np.array([example.mirrorable[group.pieces].all() for group in groups], dtype=bool)
        motions = motions.with_mirroring(motions.mirrored & mirrorable, centres, example.backs[leaders])
        bodies: Ints = np.repeat(np.arange(len(groups)), [len(group.members) for group in groups]).astype(int)
        pieces = np.array([piece for group in groups for piece in group.members], dtype=int)
        return Wishes(Copies.first(pieces, motions[bodies]), bodies)

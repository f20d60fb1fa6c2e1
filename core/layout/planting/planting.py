"""Places the spread groups, then the rows, then the scatter, each around what already stands."""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.plane import Motions, least_twist, nearest
from ...steps import Progress, Steps
from ..designs.design import Design
from ..designs.rows import row_copies
from ..example.example import Example
from ..example.wall_contact import PARALLEL
from ..target.copies import Copies
from ..target.layout_map import LayoutMap
from ..target.space import TargetSpace
from .density import evened
from .fill import filled, with_originals_first
from .relax import KEPT_SPACING, relax
from .settle import ROUNDS, GroupedCopies, settle
from .spacing import Spacing
from .variation import varied

PREVIEW_ROUNDS = 2
LARGE_SCATTER = 150  # in a smaller scatter the eye sees places, not density
SLIGHT_TURN = np.cos(np.radians(25))


class Planting:
    """Spreads one example's plentiful stacks over any target."""

    def __init__(self, example: Example, design: Design) -> None:
        self.example, self.rows = example, design.rows
        self._spacing = Spacing.of(example, design.hardscape.avoided(example.floor) if design.hardscape else ())
        self.scattered = np.flatnonzero(example.roles.scattered)
        self.count = int((~example.roles.laid).sum()) - sum(len(group.members) for group in example.groups.arranged)
        self.spacings: Floats = np.zeros(len(example))  # from each scattered stack to the next of any sort
        self.margins: Floats = np.zeros(len(example))  # and what it keeps of its distance from the outline
        if len(self.scattered) and len(example) > 1:
            centres = example.centres[self.scattered]
            self.spacings[self.scattered] = nearest(example.centres, centres, 2)[0][:, 1]
            crowns = np.abs(example.stacks.full_boxes.half[self.scattered])
            self.margins[self.scattered] = np.minimum(example.outline.edges.nearest(centres)[0], crowns)

    def plant(
        self, space: TargetSpace, furniture: Copies, layout_map: LayoutMap, seed: int, quick: bool
    ) -> Steps[tuple[Copies, Ints]]:
        """The copies that found a place around the furniture, and the stacks of those that did not."""
        if not self.count:
            return Copies.none(), Copies.none().stack
        example, space = self.example, space.with_copies(furniture)
        rounds = PREVIEW_ROUNDS if quick else ROUNDS
        mapped, confidences = self._mapped(layout_map)
        mapped = self._squared(space, self._evened(layout_map, mapped))
        yield Progress(f"Planting {space.floor.name}", 0.5)
        whole, unfit = yield from settle(space, self._spread_groups(mapped), rounds)
        tables, unfit = yield from settle(space.with_copies(whole), self._by_table(unfit), rounds)
        grouped = Copies.joined([whole, tables])
        parted, unfit = yield from settle(space.with_copies(grouped), GroupedCopies.singly(unfit), rounds)
        grouped = Copies.joined([grouped, parted])
        space = space.with_copies(grouped)

        rows, cut = yield from self._rows(space, mapped, seed, rounds)
        space = space.with_copies(rows)

        standing = Copies.joined([furniture, grouped, rows])
        preferred = yield from self._scatter(space, layout_map, mapped, standing, seed)
        # The larger choose first, and of one size the more confident (section 6.1).
        sizes = np.round(np.log2(np.maximum(example.importance[preferred.stack], 1e-4)) / 2)
        preferred = preferred[np.lexsort([-confidences[preferred.stack].round(6), -sizes, preferred.ordinal > 0])]
        scatter, crowded = yield from self._spaced(space, preferred, rounds)
        return Copies.joined([grouped, rows, scatter]), np.concatenate([unfit.stack, cut.stack, crowded.stack])

    def _mapped(self, layout_map: LayoutMap) -> tuple[Motions, Floats]:
        """Where each stack belongs, and how surely. Fill tiles a scatter afresh, and has no use for either."""
        example = self.example
        if example.fill and self.count == len(self.scattered):
            return layout_map.rigidly(np.arange(len(example))).motion, np.ones(len(example))
        return layout_map.smooth_motions(example.centres)

    def _spaced(self, space: TargetSpace, preferred: Copies, rounds: int) -> Steps[tuple[Copies, Copies]]:
        """Fill owes no count, and leaves out what cannot keep its spacing. Without it, that stands closer."""
        fill = self.example.fill
        spacing = self._spacing.on_target(space.avoided, 1.0 if fill else min(space.scale, 1.0))
        spaced, crowded = yield from settle(space, GroupedCopies.singly(preferred), rounds, spacing)
        if fill and space.zones is not None and space.scale >= 1:  # a larger floor lacks nothing of the example's
            firsts, extras = crowded[crowded.ordinal == 0], crowded[crowded.ordinal > 0]
            wider = space.sharing_zones().with_copies(spaced)
            moved, firsts = yield from settle(wider, GroupedCopies.singly(firsts), rounds, spacing, [spaced])
            return Copies.joined([spaced, moved]), Copies.joined([firsts, extras])
        if fill or not spacing:
            return spaced, crowded
        closer, crowded = yield from settle(space.with_copies(spaced), GroupedCopies.singly(crowded), rounds)
        return Copies.joined([spaced, closer]), crowded

    def _rows(self, space: TargetSpace, mapped: Motions, seed: int, rounds: int) -> Steps[tuple[Copies, Copies]]:
        """The copies in rows that found a place, and those that did not."""
        example, rows = self.example, self.rows
        lines = Copies.joined([Copies.none(), *(row_copies(space, row, mapped[row.stacks]) for row in rows)])
        preferred = GroupedCopies.singly(varied(space, lines, seed))
        # Fill owes no count, so where a gate or a shed is in the way, the row just has a gap.
        placed, cut = yield from settle(space, preferred, 1 if example.fill else rounds)
        if example.fill and len(cut):
            for row in rows:
                placed = with_originals_first(example, row.stacks, placed)
        return placed, cut

    def _scatter(
        self, space: TargetSpace, layout_map: LayoutMap, mapped: Motions, standing: Copies, seed: int
    ) -> Steps[Copies]:
        """Where the scattered copies belong."""
        stacks, shrink = self.scattered, min(space.scale, 1.0)
        if self.example.fill and len(stacks):
            copies, shrink = filled(layout_map, stacks), 1.0
            yield Progress(f"Filling {space.floor.name}", 0.5)
        else:
            copies = Copies.first(stacks, mapped[stacks])
        copies = varied(space, copies, seed)
        spacings, margins = KEPT_SPACING * shrink * self.spacings[copies.stack], shrink * self.margins[copies.stack]
        return (yield from relax(space, copies, standing, spacings, margins))

    def _evened(self, layout_map: LayoutMap, mapped: Motions) -> Motions:
        """With a large scatter as even as it was."""
        example = self.example
        if len(self.scattered) < LARGE_SCATTER or layout_map.space.zones is not None or example.fill:
            return mapped
        places = mapped.points(example.centres)
        places[self.scattered] = evened(layout_map, places[self.scattered])
        return Motions.taking(example.centres, places, mapped.turn, mapped.mirrored)

    def _squared(self, space: TargetSpace, mapped: Motions) -> Motions:
        """What was square to the example's main walls stays square to the target's, unless the map clearly turns it."""
        example, heading = self.example, np.exp(1j * self.example.floor.outline.heading)
        was_square = least_twist(example.layout_boxes.axis / heading).real > PARALLEL
        twists = least_twist(space.heading * mapped.directions(heading).conj())
        turns = mapped.turn * np.where(was_square & (twists.real > SLIGHT_TURN), twists, 1)
        return Motions.taking(example.centres, mapped.points(example.centres), turns, mapped.mirrored)

    def _by_table(self, copies: Copies) -> GroupedCopies:
        """The copies one by one, but each table with its seats."""
        table_of = self.example.roles.table_of
        copies = copies[np.argsort(table_of[copies.stack] >= 0, kind="stable")]
        tables = table_of[copies.stack]
        return GroupedCopies.sorted(copies, np.where(tables >= 0, tables, copies.stack))

    def _spread_groups(self, mapped: Motions) -> GroupedCopies:
        """The groups outside the joint search, each where its first stack belongs."""
        example, groups = self.example, self.example.groups.spread
        leaders = np.array([group.members[0] for group in groups], dtype=int)
        centres, motions = example.centres[leaders], mapped[leaders]
        mirrorable = np.array([example.mirrorable[group.stacks].all() for group in groups], dtype=bool)
        motions = motions.with_mirroring(motions.mirrored & mirrorable, centres, example.backs[leaders])
        owners: Ints = np.repeat(np.arange(len(groups)), [len(group.members) for group in groups]).astype(int)
        stacks = np.array([stack for group in groups for stack in group.members], dtype=int)
        return GroupedCopies(Copies.first(stacks, motions[owners]), owners)

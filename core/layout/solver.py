"""Solves one design and its features on a target: which way round, then the rules, the furniture and the plants."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..geometry.indexing import occurrences
from ..geometry.transforms import QUARTER
from ..mapping.alignment import Alignment, as_ranked, rank_alignments
from ..steps import Progress, Steps
from .designs.design import Design
from .designs.laid import Laid
from .designs.laying import DesignLayer
from .designs.opening_sets import has_other_windows
from .edits import with_edits
from .example.example import Example
from .first import lay_first
from .furniture.arrange import Arrangement, Arranger
from .hardscape.placed import PlacedHardscape
from .plan import Plan
from .plan_builder import bends_of, build_plan
from .planting.planting import Planting
from .planting.variation import can_vary, varied
from .revision import Layout, revised
from .size_limit import check_size
from .target.copies import Copies
from .target.layout_map import LayoutMap, MapMethod
from .target.space import TargetSpace
from .target.target import Target
from .unit_edits import with_unit_edits

MOST_ALTERNATIVES = 4  # a room has about this many good places for its leading stack
MOST_ALIGNMENTS = 8
DESIGN_TRIALS = 4  # alignments under which a design and its features are tried, while something is amiss
AMISS = 0.02  # a cost of the grids above which the next alignment is tried
MISFIT_WEIGHT = 0.3  # of an alignment's own cost, against that of the rules


@dataclass(frozen=True, eq=False)
class Solution:
    """A layout as if the artist had edited nothing."""

    solver: "Solver"
    space: TargetSpace  # with nothing on it
    laid: Laid  # what the rules have placed
    layout: Layout  # and all else

    @property
    def loss(self) -> float:
        """The importance of all items that are left out or off their walls, but for curtains that lack a window."""
        at_openings = [stack for each in self.solver.design.opening_sets for stack in each.stacks]
        lost = {*self.laid.left_out, *self.layout.left_out, *self.layout.unplaceable}.difference(at_openings)
        stacks = self.space.example.stacks
        areas = np.bincount(stacks.of_item, stacks.item_boxes.area)
        return float((self.space.example.importance * areas / stacks.full_boxes.area)[sorted(lost)].sum())


class WallOption(NamedTuple):
    """What the rules put at the walls under one alignment."""

    cost: float
    layout_map: LayoutMap
    laid: Laid


class Solver:
    """One reading of the example: a design, and the features and plants that it leaves."""

    def __init__(self, design: Design, fill: bool, method: MapMethod) -> None:
        self.design, self.method = design, method
        self.example = Example(design.found, design.ruled, fill)
        self._arranger, self._planting = Arranger(self.example), Planting(self.example, design)

    def solve(self, target: Target, hardscape: PlacedHardscape | None, quick: bool) -> Steps[Solution]:
        """Round the `hardscape`, which has its place already and has chosen the alignment."""
        if hardscape:
            target = replace(target, alignment=hardscape.alignment)
        space = TargetSpace(self.example, target)
        space = space.round_hardscape(hardscape.pads, hardscape.avoided) if hardscape else space
        check_size(space, self.design, target.count)
        layer = DesignLayer(self.design, space, target.count, hardscape)
        layout_maps = [
            LayoutMap(space, alignment, "box" if quick else self.method) for alignment in self._alignments(target)
        ]
        number = 0 if hardscape and hardscape.is_alternative else target.alternative
        is_garden = self._planting.count > len(self._arranger.relations.stacks) + self.example.roles.laid.sum()
        if (is_garden or self.design.fences) and len(layout_maps) > 1:
            # A garden lies as its shape and its gate say, so its alternatives are the next alignments.
            layout_maps, number = [layout_maps[number % len(layout_maps)]], 0
        found = None
        if number or not self._is_exact(layout_maps[0].alignment):
            found = yield from self._searched(space, layer, layout_maps, number, target.seed, quick)
        return found or (yield from self._exact(space, layer, layout_maps, target, quick))

    def plan(self, solution: Solution, target: Target, hardscape: PlacedHardscape | None, quick: bool) -> Steps[Plan]:
        """With the artist's edits."""
        if hardscape and hardscape.edited:
            solution = yield from self._round_edited(solution, target, hardscape.edited)
        laid = with_unit_edits(self.example, self.design, solution.laid, target)
        space = laid.taken_from(solution.space)
        layout = yield from with_edits(space, self._arranger, solution.layout, target)
        access = self._arranger.access if layout.cost and not quick and not self.design.grids else None
        return build_plan(space, layout, laid, bends_of(space, solution.laid), target, access)

    def _round_edited(self, solution: Solution, target: Target, hardscape: PlacedHardscape) -> Steps[Solution]:
        """The fences and grids laid afresh round a hardscape that has changed, and new places for what that hits."""
        space, layout = solution.space, solution.layout
        laid = self._laid_round(
            space, DesignLayer(self.design, space, target.count, hardscape), layout.layout_map, layout.copies
        )
        laid = replace(laid, copies=varied(space, laid.copies, target.seed))
        taken = laid.taken_from(space)
        layout = yield from revised(taken, self._arranger, layout, taken.is_disturbed(layout.copies), Copies.none())
        return Solution(self, space, laid, layout)

    def _laid_round(self, space: TargetSpace, layer: DesignLayer, layout_map: LayoutMap, others: Copies) -> Laid:
        """The whole design, with its grids round the features among some other copies."""
        laid = lay_first(space, layer, layout_map)
        features = others[self.example.roles.groupable[others.stack]]
        return Laid.joined([laid, layer.on_floor(space, layout_map, laid, features)])

    def _searched(
        self, space: TargetSpace, layer: DesignLayer, layout_maps: list[LayoutMap], number: int, seed: int, quick: bool
    ) -> Steps[Solution | None]:
        """None if the alternative that is asked for is the example's very own layout."""
        if layer.decides_alignment:
            laid, found = yield from self._led_by_design(space, layer, layout_maps, number, quick)
        else:
            laid = lay_first(space, layer, layout_maps[0])
            arranged = yield from self._alternative(laid.taken_from(space), layout_maps, number, quick)
            if arranged is None:
                return None
            found = arranged
            laid = Laid.joined([laid, layer.on_floor(space, found.layout_map, laid, found.copies)])
        return (yield from self._planted(space, laid, found, seed, quick))

    def _led_by_design(
        self, space: TargetSpace, layer: DesignLayer, layout_maps: list[LayoutMap], number: int, quick: bool
    ) -> Steps[tuple[Laid, Arrangement]]:
        """Alignments are tried in turn while something is amiss. An alternative is simply the next one."""
        ranked = yield from _ranked_by_walls(space, layer, layout_maps)
        if number:  # a mirror image often looks the same, so the other walls come first
            walls = np.round(np.angle([layer.heading(option.layout_map) for option in ranked]) / QUARTER + 0.01) % 4
            ranked = [ranked[row] for row in np.argsort(occurrences(walls), kind="stable")]
        options: list[tuple[float, Laid, Arrangement]] = []
        for cost, layout_map, laid in [ranked[number % len(ranked)]] if number or quick else ranked[:DESIGN_TRIALS]:
            if options and min(option[0] for option in options) <= cost + AMISS:
                break
            places = layer.places_of(space, layout_map, self._arranger.relations.stacks)
            found = yield from self._arranger.arrange(laid.taken_from(space), [layout_map], quick, places)
            grids = layer.on_floor(space, found.layout_map, laid, found.copies)
            options.append((cost + grids.cost + len(found.left_out), Laid.joined([laid, grids]), found))
        return min(options, key=lambda option: round(option[0], 3))[1:]

    def _alignments(self, target: Target) -> list[Alignment]:
        """Those to try, best first."""
        ranked = rank_alignments(self.example.floor.outline, target.floor.outline)
        return [as_ranked(target.alignment, ranked)] if target.alignment else ranked[:MOST_ALIGNMENTS]

    def _alternative(
        self, space: TargetSpace, layout_maps: list[LayoutMap], number: int, quick: bool
    ) -> Steps[Arrangement | None]:
        """The best arrangement, or a later one with the leading stack elsewhere. None is the example's very own."""
        arranger = self._arranger
        first = None
        if not self._is_exact(layout_maps[0].alignment):
            first = yield from arranger.arrange(space, layout_maps, quick)
        found = [first]
        while len(found) <= min(number, MOST_ALTERNATIVES - 1) and arranger.order:
            leader = arranger.order[0].stacks[:1]
            last = found[-1].copies if found[-1] else layout_maps[0].rigidly(leader)
            space = space.excluding(last[last.stack == leader])
            other = yield from arranger.arrange(space, layout_maps, quick)
            if len(other.left_out) > (len(first.left_out) if first else 0) or not len(other.copies):
                break
            found.append(other)
        return found[number % len(found)]

    def _is_exact(self, alignment: Alignment) -> bool:
        """Whether the layout carries over as it is. A lopsided stack in a mirror image needs a search after all."""
        roles = self.example.roles
        can_mirror = self.example.mirrorable[roles.groupable | roles.laid].all() and not self.design.spans
        return alignment.exact and (not alignment.mirrored or bool(can_mirror and not self.design.hardscape))

    def _exact(
        self, space: TargetSpace, layer: DesignLayer, layout_maps: list[LayoutMap], target: Target, quick: bool
    ) -> Steps[Solution]:
        """The example's own layout, less what an obstacle or a seed changes; a new one if that would lose more."""
        example, layout_map, seed = self.example, layout_maps[0], target.seed
        copies = varied(space, layout_map.rigidly(np.arange(len(example))), seed)
        first = Laid.of_hardscape(layer.hardscape)
        ruled = copies[example.roles.laid[copies.stack] & ~np.isin(copies.stack, first.copies.stack)]
        laid, copies = Laid.joined([first, Laid(ruled)]), copies[~example.roles.laid[copies.stack]]
        has_new_windows = bool(self.design.opening_sets) and has_other_windows(layout_map)
        has_moved = bool(layer.hardscape and not layer.hardscape.is_unchanged)
        if target.count is not None or has_new_windows or has_moved or space.is_disturbed(ruled).any():
            laid = self._laid_round(space, layer, layout_map, copies)
            loosened = laid.taken_from(space).is_disturbed(copies)
        else:
            loosened = space.is_disturbed(copies)
        loosened |= bool(seed) & can_vary(example)[copies.stack]
        layout = Layout(layout_map, copies, copies.stack[:0])
        if loosened.any():
            layout = yield from revised(laid.taken_from(space), self._arranger, layout, loosened, Copies.none())
        solution = Solution(self, space, laid, layout)
        if not np.isin(layout.left_out, self._arranger.relations.stacks).any():
            return solution
        found = yield from self._arranger.arrange(laid.taken_from(space), layout_maps, quick)
        afresh = yield from self._planted(space, laid, found, seed, quick)
        return min(solution, afresh, key=lambda option: option.loss)

    def _planted(self, space: TargetSpace, laid: Laid, found: Arrangement, seed: int, quick: bool) -> Steps[Solution]:
        """The whole layout around the design and some arranged furniture. A seat whose table is left out goes too."""
        laid = replace(laid, copies=varied(space, laid.copies, seed))
        without_table = np.isin(self.example.roles.table_of[found.copies.stack], found.left_out)
        furniture = found.copies[~without_table]
        placed, unplaced = yield from self._planting.plant(
            laid.taken_from(space), furniture, found.layout_map, seed, quick
        )
        left_out = np.concatenate(
            [found.left_out, found.copies.stack[without_table], np.setdiff1d(unplaced, placed.stack)]
        )
        layout = Layout(found.layout_map, Copies.joined([furniture, placed]), left_out, found.cost, found.unplaceable)
        return Solution(self, space, laid, layout)


def _ranked_by_walls(space: TargetSpace, layer: DesignLayer, layout_maps: list[LayoutMap]) -> Steps[list[WallOption]]:
    """By how well the walls take the design, but the example's very own way round first."""
    options = []
    for layout_map in layout_maps:
        laid = lay_first(space, layer, layout_map)
        options.append(WallOption(laid.cost + MISFIT_WEIGHT * layout_map.alignment.cost, layout_map, laid))
        yield Progress(f"Planning {space.floor.name}", 0.0)
    return sorted(options, key=lambda option: (not option.layout_map.alignment.exact, round(option.cost, 3)))

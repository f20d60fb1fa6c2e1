"""Places any number of copies at once: each at its preferred place, or at the nearest free one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.boxes import collisions
from ...geometry.indexing import Table, mask_of, occurrences, rows_of, stable_order
from ...geometry.plane import GOLDEN_ANGLE, Motions, Points
from ...steps import Progress, Steps
from ..target.copies import Copies
from ..target.space import TargetSpace
from .spacing import Spacing

ROUNDS = 16
NEAR_ROUNDS = 10  # in which the search widens from a group's own size to the whole floor
TRIALS_A_ROUND = 30_000  # bounds time and memory; few groups get many trials each
MOST_TRIALS = 48
MOST_ON_A_SPOT = 8  # groups on one spot that are tried in one round
FULL = 1.0  # groups beyond this share of the floor's area are not even tried


@dataclass(frozen=True, eq=False)
class GroupedCopies(Table):
    """Copies at their preferred places. Those of one group are adjacent, leader first, and move as one."""

    copies: Copies
    group: Ints  # from 0, in the order in which they choose

    @classmethod
    def sorted(cls, copies: Copies, groups: Ints) -> "GroupedCopies":
        """With the groups numbered from 0 and in order."""
        order = np.argsort(groups, kind="stable")
        return cls(copies[order], np.unique(groups[order], return_inverse=True)[1])

    @classmethod
    def singly(cls, copies: Copies) -> "GroupedCopies":
        return cls(copies, np.arange(len(copies)))


def settle(
    space: TargetSpace,
    preferred: GroupedCopies,
    rounds: int = ROUNDS,
    spacing: Spacing | None = None,
    earlier: Sequence[Copies] = (),
) -> Steps[tuple[Copies, Copies]]:
    """The copies that found a place, and those that did not. They keep any `spacing`, from `earlier` ones too."""
    leader_rows = np.unique(preferred.group, return_index=True)[1]
    leaders = preferred.copies[leader_rows]
    pending = np.flatnonzero(_within_area(space, preferred.copies)[leader_rows])
    placed, done = [Copies.none()], np.zeros(len(leaders), dtype=bool)
    for round_ in range(rounds):
        if not len(pending):
            break
        is_crowded = partial(spacing.is_crowded, standing=Copies.joined([*earlier, *placed])) if spacing else None
        moved = _first_fits(space, preferred, leaders, pending, round_, is_crowded)
        kept = moved[_keeps_place(_clashes(space, moved, spacing), len(leaders))[moved.group]]
        placed.append(kept.copies)
        done[kept.group] = True
        pending = pending[~done[pending]]
        space = space.with_copies(kept.copies)
        yield Progress(f"Planting {space.floor.name}", 0.5 + 0.5 * done.mean())
    return Copies.joined(placed), preferred.copies[~done[preferred.group]]


def _within_area(space: TargetSpace, copies: Copies) -> Bools:
    """Which copies come before the floor's area is used up."""
    stacks, colliders = space.example.stacks, space.example.colliders
    areas = np.bincount(colliders.stack, colliders.boxes.area * ~stacks.flat[colliders.stack])
    used = np.cumsum(areas[copies.stack] * ~stacks.hanging[copies.stack])
    return used <= FULL * space.floor.polygon.area + areas.max(initial=0)


def _first_fits(
    space: TargetSpace,
    preferred: GroupedCopies,
    leaders: Copies,
    pending: Ints,
    round_: int,
    is_crowded: Callable[[Copies], Bools] | None,
) -> GroupedCopies:
    """The pending groups, each at the first of this round's trials that fits, if any does. They may still collide."""
    count = int(np.clip(TRIALS_A_ROUND // len(pending), 1, min(MOST_TRIALS, 4 * round_ + 1)))
    groups = np.repeat(pending, count)  # of each trial
    moves, sags = _trial_moves(space, leaders[groups], round_, count)
    rows, trial = rows_of(preferred.group, groups)  # of each tried copy
    copies = preferred.copies[rows]
    tried = replace(copies, motion=copies.motion.then(moves[trial]))

    failing = np.isinf(space.costs(tried.stack, tried.motion, sags[trial]))
    if is_crowded:
        failing[~failing] = is_crowded(tried[~failing])
    fitting = np.flatnonzero(~mask_of(len(groups), trial[failing]))
    chosen = fitting[np.unique(groups[fitting], return_index=True)[1]]
    chosen = chosen[_is_early_on_spot(space, tried[np.searchsorted(trial, chosen)])]
    kept = mask_of(len(groups), chosen)[trial]
    return GroupedCopies(tried[kept], groups[trial[kept]])


def _trial_moves(space: TargetSpace, leaders: Copies, round_: int, count: int) -> tuple[Motions, Floats]:
    """For leaders listed `count` times each, ever wider moves to try, and the gaps that hollow walls force on them."""
    example = space.example
    places = leaders.motion.points(example.centres[leaders.stack])
    find_goals = _goals_nearby if round_ <= NEAR_ROUNDS else _goals_anywhere
    goals = find_goals(space, places, example.colliders.radii[leaders.stack], round_, count)
    moves, sags = Motions.taking(places, goals), np.zeros(len(leaders))
    walled = np.flatnonzero(example.contact.against[leaders.stack])
    if len(walled):
        moves[walled], sags[walled] = _moves_along_walls(space, leaders[walled], (goals - places)[walled])
    return moves, sags


def _goals_nearby(space: TargetSpace, places: Points, radii: Floats, round_: int, count: int) -> Points:
    """Points on a spiral about each place that widens with each round. In round 0 they are the places themselves."""
    index = np.arange(len(places))
    growth = np.maximum(space.width / 2 / radii, 1) ** (1 / NEAR_ROUNDS)
    distances = radii * growth ** (round_ - 2 + 2 * (index % count + 1) / count)
    return places + bool(round_) * distances * space.heading * np.exp(1j * GOLDEN_ANGLE * (index + 7 * round_))


def _goals_anywhere(space: TargetSpace, places: Points, radii: Floats, round_: int, count: int) -> Points:
    """Random points all over the floor. Of the `count` for one place, the nearest comes first."""
    index, lattice = np.arange(len(places)), space.lattice(1 / 80)
    goals = lattice[np.random.default_rng(round_).integers(len(lattice), size=len(index))]
    goals = goals + radii * space.heading * np.exp(1j * GOLDEN_ANGLE * index)
    nearest_first = stable_order(np.abs(goals - places).reshape(-1, count)) + index[::count, None]
    return goals[nearest_first.ravel()]


def _moves_along_walls(space: TargetSpace, copies: Copies, shifts: Points) -> tuple[Motions, Floats]:
    """The moves that put each back on the wall nearest to where a shift takes it, and its gap to a hollow wall."""
    contact = space.example.contact[copies.stack]
    feet = copies.motion.points(contact.foot)
    new_feet, outward, sags = space.outline.back_against(space.outline.edges.stations(feet + shifts), contact.width)
    return Motions.taking(feet, new_feet, outward * copies.motion.directions(contact.normal).conj()), sags


def _is_early_on_spot(space: TargetSpace, copies: Copies) -> Bools:
    """Which copies are among the first few on their spot. Testing them all would take quadratic time."""
    sizes = 2 ** np.floor(np.log2(space.example.colliders.radii[copies.stack]))
    places = (copies.motion.points(space.example.centres[copies.stack]) - space.outline.rings[0][0]) / space.heading
    return occurrences(np.round(places / sizes) + sizes / sizes.max(initial=1) / 2) < MOST_ON_A_SPOT


def _clashes(space: TargetSpace, moved: GroupedCopies, spacing: Spacing | None) -> Ints:
    """The (2, k) pairs of groups that collide, or stand too close."""
    colliders, which = space.example.colliders.at(moved.copies.stack, moved.copies.motion)
    rows = which[np.array(collisions(colliders, colliders))]
    return moved.group[np.hstack([rows, spacing.too_close(moved.copies, moved.copies)]) if spacing else rows]


def _keeps_place(clashes: Ints, count: int) -> Bools:
    """Which groups keep their place when each gives way to any lower one that it clashes with."""
    pairs = np.unique((clashes[0] * count + clashes[1])[clashes[0] < clashes[1]])
    keeps = [True] * count
    for first, second in zip(*(part.tolist() for part in np.divmod(pairs, count)), strict=True):
        keeps[second] = keeps[second] and not keeps[first]
    return np.array(keeps, dtype=bool)

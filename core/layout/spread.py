"""Places any number of copies at once: each at its wished-for place, or at the nearest free one."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.boxes import SLACK, Boxes, collisions
from ..geometry.indexing import Table, mask_of, occurrences, rows_of, stable_order
from ..geometry.plane import GOLDEN_ANGLE, Motions, Points, nearest, turns_along
from ..steps import Progress, Steps
from .copies import Copies
from .site import Site

RELAXATIONS = 8
NEIGHBOURS = 6
KEPT_SPACING = 0.85  # the share of its distance to the next in the example that a plant tries to keep
ROUNDS = 16
NEAR_ROUNDS = 10  # in which the search widens from a body's own size to the whole floor
TRIALS_A_ROUND = 30_000  # bounds time and memory; few bodies get many trials each
MOST_TRIALS = 48
HEAP = 8  # bodies on one spot that are tried in one round
FULL = 1.0  # bodies beyond this share of the floor's area are not even tried


@dataclass(frozen=True, eq=False)
class Wishes(Table):
    """Copies where they would like to be. Those of one body are adjacent and move as one; body 0 chooses first."""

    copies: Copies
    body: Ints

    @classmethod
    def sorted(cls, copies: Copies, bodies: Ints) -> "Wishes":
        """With the bodies numbered from 0 and in order."""
        order = np.argsort(bodies, kind="stable")
        return cls(copies[order], np.unique(bodies[order], return_inverse=True)[1])

    @classmethod
    def singly(cls, copies: Copies) -> "Wishes":
        return cls(copies, np.arange(len(copies)))


def relax(site: Site, copies: Copies, standing: Copies, spacings: Floats, margins: Floats) -> Steps[Copies]:
    """Push scattered copies apart, all at once, and away from the edge and from those that already stand."""
    if not len(copies):
        return copies
    start, others = (c.motion.points(site.example.centres[c.piece]) for c in (copies, standing))
    sizes = np.abs(site.example.hearts[copies.piece])
    spacings, margins = np.maximum(spacings, 2 * sizes), np.maximum(margins, sizes)
    ways_out = site.heading * np.exp(1j * GOLDEN_ANGLE * np.arange(len(start)))  # for those on the very same spot
    points = site.walls.inset(start, margins)
    for step in range(RELAXATIONS):
        crowd = np.concatenate([points, others])
        if step % 2 == 0:
            near = nearest(crowd, points, NEIGHBOURS + 1)[1]
            wanted = np.minimum(spacings[:, None], np.append(spacings, np.full(len(others), np.inf))[near])
            wanted = np.maximum(wanted, sizes[:, None] + np.append(sizes, np.zeros(len(others)))[near])
            wanted *= near != np.arange(len(points))[:, None]
            yield Progress(f"Planting {site.floor.name}", 0.5)
        offsets = points[:, None] - crowd[near]
        pushes = (turns_along(offsets + SLACK * ways_out[:, None]) * np.maximum(wanted - np.abs(offsets), 0)).sum(1) / 2
        if not pushes.any():
            break
        points = site.walls.inset(points + pushes, margins)
    return replace(copies, motion=copies.motion.shifted(points - start))


def settle(site: Site, wishes: Wishes, rounds: int = ROUNDS) -> Steps[tuple[Copies, Copies]]:
    """The copies that found a place, and those that did not."""
    example, copies = site.example, wishes.copies
    leaders = np.unique(wishes.body, return_index=True)[1]
    areas = np.bincount(example.solid_pieces, example.solids.area * ~example.pieces.flat[example.solid_pieces])
    pending = np.flatnonzero(
        np.cumsum(areas[copies.piece] * ~example.pieces.hanging[copies.piece])[leaders]
        <= FULL * site.floor.polygon.area + areas.max(initial=0)
    )
    placed, done = [Copies.none()], np.zeros(len(leaders), dtype=bool)
    for round_ in range(rounds):
        if not len(pending):
            break
        count = int(np.clip(TRIALS_A_ROUND // len(pending), 1, min(MOST_TRIALS, 4 * round_ + 1)))
        bodies = np.repeat(pending, count)
        moves, sags = _trials(site, copies[leaders[bodies]], round_, count)
        rows, trial = rows_of(wishes.body, bodies)
        tried = replace(copies[rows], motion=copies.motion[rows].then(moves[trial]))
        failing = np.isinf(site.costs(tried.piece, tried.motion, sags[trial]))
        fitting = np.flatnonzero(~mask_of(len(bodies), trial[failing]))
        chosen = fitting[np.unique(bodies[fitting], return_index=True)[1]]
        kept = mask_of(len(bodies), chosen[_unpiled(site, tried[np.searchsorted(trial, chosen)])])[trial]
        tried, owners = tried[kept], bodies[trial[kept]]
        solids, which = example.solids_at(tried.piece, tried.motion)
        won = _first_come(solids, owners[which], len(leaders))[owners]
        winners, done[owners[won]] = tried[won], True
        placed.append(winners)
        pending = pending[~done[pending]]
        site = site.with_copies(winners)
        yield Progress(f"Planting {site.floor.name}", 0.5 + 0.5 * done.mean())
    return Copies.joined(placed), copies[~done[wishes.body]]


def _trials(site: Site, leaders: Copies, round_: int, count: int) -> tuple[Motions, Floats]:
    """For bodies listed `count` times each, ever wider moves to try, and the gaps that hollow walls force on them."""
    example, index = site.example, np.arange(len(leaders))
    places = leaders.motion.points(example.centres[leaders.piece])
    sizes = np.abs(example.hearts[leaders.piece])
    growth = np.maximum(site.width / 2 / sizes, 1) ** (1 / NEAR_ROUNDS)
    radii = sizes * growth ** (round_ - 2 + 2 * (index % count + 1) / count)
    goals: Points = places + bool(round_) * radii * site.heading * np.exp(1j * GOLDEN_ANGLE * (index + 7 * round_))
    if round_ > NEAR_ROUNDS:
        anywhere = site.lattice(1 / 80)
        goals = anywhere[np.random.default_rng(round_).integers(len(anywhere), size=len(index))]
        goals = goals + sizes * site.heading * np.exp(1j * GOLDEN_ANGLE * index)
        goals = goals[(stable_order(np.abs(goals - places).reshape(-1, count)) + index[::count, None]).ravel()]
    moves, sags = Motions.taking(places, goals), np.zeros(len(index))
    walled = np.flatnonzero(example.stance.against[leaders.piece])
    if len(walled):
        stance, motions = example.stance[leaders.piece[walled]], leaders.motion[walled]
        feet = motions.points(stance.foot)
        stations = site.walls.edges.stations(feet + (goals - places)[walled])
        seats, outward, sags[walled] = site.walls.seat(stations, stance.width)
        moves[walled] = Motions.taking(feet, seats, outward * motions.directions(stance.normal).conj())
    return moves, sags


def _unpiled(site: Site, copies: Copies) -> Bools:
    """Which copies are among the first few on their spot. Testing a whole heap would take quadratic time."""
    sizes = 2 ** np.floor(np.log2(np.abs(site.example.hearts[copies.piece])))
    places = (copies.motion.points(site.example.centres[copies.piece]) - site.walls.rings[0][0]) / site.heading
    return occurrences(np.round(places / sizes) + sizes / sizes.max(initial=1) / 2) < HEAP


def _first_come(solids: Boxes, bodies: Ints, count: int) -> Bools:
    """Which bodies keep their place when each gives way to any lower one that it collides with."""
    i, j = collisions(solids, solids)
    pairs = np.unique((bodies[i] * count + bodies[j])[bodies[i] < bodies[j]])
    keeps = [True] * count
    for first, second in zip(*(part.tolist() for part in np.divmod(pairs, count)), strict=True):
        keeps[second] = keeps[second] and not keeps[first]
    return np.array(keeps, dtype=bool)

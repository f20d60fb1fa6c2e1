"""Places any number of copies at once: each at its wished-for place, or at the nearest free one."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..steps import Progress, Steps
from .boxes import Boxes, collisions
from .plane import GOLDEN_ANGLE, Copies, Motions, Points, Table, marked, nearest, ranking, rows_of, unit
from .site import Site

RELAXATIONS = 8
NEIGHBOURS = 6
KEPT_SPACING = 0.85  # the share of its distance to the next in the example that a plant tries to keep
ROUNDS = 16
NEAR_ROUNDS = 10  # in which the search widens from a body's own size to the whole floor
TRIALS_A_ROUND = 30_000  # bounds time and memory; few bodies get many trials each
MOST_TRIALS = 48
FULL = 1.0  # bodies beyond this share of the floor's area are not even tried


@dataclass(frozen=True, eq=False)
class Wishes(Table):
    """Copies where they would like to be. Those of one body move as one, and the lowest body chooses first."""

    copies: Copies
    body: Ints

    @classmethod
    def in_turn(cls, batches: list["Wishes"]) -> "Wishes":
        """All the wishes, sorted by body, with each batch choosing before the next."""
        starts = np.cumsum([0] + [batch.body.max(initial=-1) + 1 for batch in batches])
        wishes = cls.joined([cls(b.copies, b.body + start) for b, start in zip(batches, starts, strict=False)])
        wishes = wishes[np.argsort(wishes.body, kind="stable")]
        return cls(wishes.copies, np.unique(wishes.body, return_inverse=True)[1])

    @classmethod
    def singly(cls, copies: Copies) -> "Wishes":
        return cls(copies, np.arange(len(copies)))


def relax(site: Site, copies: Copies, spacings: Floats) -> Copies:
    """Push scattered copies apart, all at once, until each has about the room that it wants."""
    if len(copies) < 2:
        return copies
    start = copies.motion.points(site.example.centres[copies.piece])
    spacings = np.maximum(spacings, 2 * np.abs(site.example.hearts[copies.piece]))
    points = start + 0.01 * spacings * site.heading * np.exp(1j * GOLDEN_ANGLE * np.arange(len(start)))
    for step in range(RELAXATIONS):
        if step % 2 == 0:
            near = nearest(points, points, NEIGHBOURS + 1)[1][:, 1:]
            wanted = (spacings[:, None] + spacings[near]) / 2
        offsets = points[:, None] - points[near]
        pushes = (unit(offsets) * np.maximum(wanted - np.abs(offsets), 0)).sum(1) / 2
        if step == 0 and not pushes.any():
            return copies
        points = site.walls.inset(points + pushes, spacings / 4)
    return replace(copies, motion=copies.motion.shifted(points - start))


def settle(site: Site, wishes: Wishes, rounds: int = ROUNDS) -> Steps[tuple[Copies, Copies]]:
    """The copies that found a place, and those that did not. `wishes` come from `Wishes.in_turn`."""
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
        fitting = np.flatnonzero(~marked(len(bodies), trial[failing]))
        chosen = fitting[np.unique(bodies[fitting], return_index=True)[1]]
        rows = marked(len(bodies), chosen)[trial]
        tried, owners = tried[rows], bodies[trial[rows]]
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
        goals = goals[(ranking(np.abs(goals - places).reshape(-1, count)) + index[::count, None]).ravel()]
    moves, sags = Motions.taking(places, goals), np.zeros(len(index))
    walled = np.flatnonzero(example.stance.against[leaders.piece])
    if len(walled):
        stance, motions = example.stance[leaders.piece[walled]], leaders.motion[walled]
        feet = motions.points(stance.foot)
        stations = site.walls.edges.stations(feet + (goals - places)[walled])
        seats, outward, sags[walled] = site.walls.seat(stations, stance.width)
        moves[walled] = Motions.taking(feet, seats, outward * motions.directions(stance.normal).conj())
    return moves, sags


def _first_come(solids: Boxes, bodies: Ints, count: int) -> Bools:
    """Which bodies keep their place when each gives way to any lower one that it collides with."""
    i, j = collisions(solids, solids)
    pairs = np.unique((bodies[i] * count + bodies[j])[bodies[i] < bodies[j]])
    keeps = [True] * count
    for first, second in zip(*(part.tolist() for part in np.divmod(pairs, count)), strict=True):
        keeps[second] = keeps[second] and not keeps[first]
    return np.array(keeps, dtype=bool)

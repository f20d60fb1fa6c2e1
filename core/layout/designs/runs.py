"""Lays a run on a target: on which walls, with which copies, and how long what spans it becomes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, cycle

import numpy as np

from ...arrays import Floats
from ...geometry.boxes import SLACK
from ...geometry.indexing import occurrences
from ...geometry.plane import Motions
from ..example.neighbours import TOUCHING
from ..stretch import LEAST_STRETCH, Stretch
from ..target.copies import Copies
from ..target.space import TargetSpace
from .laid import Laid
from .legs import LaidLeg, lay_leg
from .run import Module, Run, RunSpan
from .run_finding import is_corner
from .wall_units import wall_unit_starts
from .walls import StraightWall, StraightWalls

LOST_COST = 4.0  # of a run that no wall can take
MOST_WALLS_TRIED = 4
CUT_OUT_INSET = 0.04  # metres within a sink's or a hob's module from which a worktop keeps its shape


def lay_run(space: TargetSpace, walls: StraightWalls, run: Run, rigid: Motions, fill: bool) -> Laid:
    """On the best walls that face about as the alignment says. A worktop cannot be mirrored, so neither can its run."""
    main = max(run.legs, key=lambda leg: (any(module.is_under_window for module in leg.modules), leg.end - leg.start))
    mirrored = bool(rigid.mirrored[0]) and not run.spans and bool(space.example.mirrorable[run.stacks].all())
    facing = sorted(
        walls.facing(complex(rigid.directions(main.wall.inward)[0])), key=lambda wall: -round(wall.length, 6)
    )
    may_break = not run.spans and len(run.plain) == sum(len(leg.modules) for leg in run.legs) and fill
    options = [Laid(left_out=run.stacks, cost=LOST_COST)]
    for wall in facing[:MOST_WALLS_TRIED]:
        taken = _walls_around(walls, wall, run.legs.index(main), len(run.legs), mirrored)
        legs = [
            lay_leg(space, leg, each, run.plain[0].width, fill=fill, may_break=may_break)
            for leg, each in zip(run.legs, taken, strict=False)
        ]
        if taken and all(legs):
            options.append(_copies_of(space, run, [leg for leg in legs if leg], fill))
    return min(options, key=lambda laid: round(laid.cost, 6))


def _walls_around(
    walls: StraightWalls, wall: StraightWall, index: int, count: int, mirrored: bool
) -> list[StraightWall]:
    """`count` walls that follow each other round corners, with one of them at an index. Empty if there are none."""
    others = [each.reversed() for each in walls.all] if mirrored else walls.all
    taken = [wall.reversed() if mirrored else wall]
    for _ in range(index):
        taken[:0] = [each for each in others if is_corner(each, taken[0])][:1]
    for _ in range(count - index - 1):
        taken += [each for each in others if is_corner(taken[-1], each)][:1]
    return taken if len(set(taken)) == count else []


def _copies_of(space: TargetSpace, run: Run, legs: list[LaidLeg], fill: bool) -> Laid:
    """Plain modules are dealt out in the example's order, and then again."""
    plain, rows, widened = cycle(run.plain), [], []
    for laid in legs:
        for index, (once, start, width) in enumerate(zip(laid.once, laid.starts, laid.widths, strict=True)):
            module = once or next(plain)
            spare, is_early = width - module.width, 2 * index < len(laid.once) - 1
            if spare > LEAST_STRETCH:
                widened.append((sum(map(len, rows)), module, -spare if is_early else spare))
            rows.append(_placed(module, laid.wall, start + spare * is_early))
    copies = _numbered(rows)
    stretches = {
        (int(copies.stack[row]), int(copies.ordinal[row])): (
            _widening(module, added, bool(copies.motion.mirrored[row])),
        )
        for row, module, added in widened
    }
    copies = Copies.joined([copies, _wall_units(space, run, legs, copies, fill)])
    fits = space.has_room(copies.stack, copies.motion)
    for row, size in zip(np.cumsum([0, *map(len, rows)]), map(len, rows), strict=False):
        fits[row : row + size] &= fits[row]
    copies = copies[fits]
    modules = Laid(copies, stretches=stretches, cost=sum(leg.cost for leg in legs) + float(np.mean(~fits)))
    whole = Laid.joined([modules, *(_span(space, span, legs) for span in run.spans)])
    spared = [each.stacks for each in (*run.plain, *run.wall_units) if fill]
    bare = tuple(int(module.stacks[0]) for module in run.plain if run.spans)
    return replace(whole, left_out=np.setdiff1d(run.stacks, np.concatenate([whole.copies.stack, *spared])), bare=bare)


def _placed(module: Module, wall: StraightWall, start: float) -> Copies:
    return Copies.first(module.stacks, module.wall.carried_to(wall, np.full(len(module.stacks), start - module.start)))


def _numbered(rows: list[Copies]) -> Copies:
    copies = Copies.joined([Copies.none(), *rows])
    return replace(copies, ordinal=occurrences(copies.stack))


def _widening(module: Module, added: float, mirrored: bool) -> Stretch:
    """Towards its end, or its start if `added` is negative. The mesh of a mirrored copy lies the other way round."""
    shifts = np.sort([0, -added if mirrored else added])
    return Stretch.between(module.wall.start, module.wall.axis, np.array([module.start, module.end]), shifts)


def _wall_units(space: TargetSpace, run: Run, legs: list[LaidLeg], modules: Copies, fill: bool) -> Copies:
    colliders = space.example.colliders.at(modules.stack, modules.motion)[0]
    units: Iterator[Module] = cycle(run.wall_units) if fill else iter(run.wall_units)
    places = chain.from_iterable(
        [(laid.wall, start) for start in wall_unit_starts(space, laid, colliders)]
        for laid in legs
        if laid.leg.wall_units
    )
    return _numbered([_placed(unit, *place) for place, unit in zip(places, units, strict=False)])


def _span(space: TargetSpace, span: RunSpan, legs: list[LaidLeg]) -> Laid:
    """It goes with its middle leg. An arm round a corner only moves within its own depth, and not at the corner."""
    box, middle = space.example.stacks.full_boxes[[span.stack]], span.legs[(len(span.legs) - 1) // 2]
    stretches, motion = [], Copies.none().motion
    for number in span.legs:
        laid = legs[number]
        stations, shifts = _span_shifts(laid, laid.leg.wall.stretches_of(box)[0].clip(laid.leg.start, laid.leg.end))
        if np.ptp(stations + shifts) < TOUCHING or stations[-1] + shifts[-1] < stations[0] + shifts[0]:
            return Laid()
        held = shifts[-1] if number < middle else shifts[0]
        if number == middle:
            motion = laid.leg.wall.carried_to(laid.wall, held)
        if np.ptp(shifts) > LEAST_STRETCH:
            stretch = Stretch.between(laid.leg.wall.start, laid.leg.wall.axis, stations, shifts - held)
            stretches.append(stretch if number == middle else replace(stretch, reach=laid.leg.depth + 2 * TOUCHING))
    return Laid(
        Copies.first(np.array([span.stack]), motion), stretches={(span.stack, 0): tuple(stretches)} if stretches else {}
    )


def _span_shifts(laid: LaidLeg, ends: Floats) -> tuple[Floats, Floats]:
    """Stations from one end of a span to the other, and how far each moves. An end holds on to what it abuts."""
    kept = laid.kept()
    edges = np.array([laid.leg.start, *kept[:, :2].ravel(), laid.leg.end])
    held = ends.copy()
    for end, outward in ((0, -1), (1, 1)):
        near = edges[np.abs(edges - ends[end]) < TOUCHING]
        held[end] = (near * outward).max(initial=-np.inf) * outward + outward * 2 * SLACK if len(near) else ends[end]
    inner = (kept[:, :2] + [CUT_OUT_INSET, -CUT_OUT_INSET]).ravel()
    inner = inner[(inner > ends[0] + SLACK) & (inner < ends[1] - SLACK)]
    return np.array([ends[0], *inner, ends[1]]), laid.shifts_at(np.array([held[0], *inner, held[1]]))

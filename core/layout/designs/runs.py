"""Lays a run on a target: on which walls, with which copies, and how long what spans it becomes."""

from collections import Counter
from dataclasses import replace
from itertools import cycle

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.boxes import SLACK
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
    facing = walls.facing(complex(rigid.directions(main.wall.inward)[0]))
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
    modules = _modules(space, run, legs)
    units = _wall_units(space, run, legs, modules.copies, fill)
    units = units[space.has_room(units.stack, units.motion)]
    whole = Laid.joined([modules, Laid(units), *(_span(space, span, legs) for span in run.spans)])
    spared = [each.stacks for each in (*run.plain, *run.wall_units) if fill]
    left_out = np.setdiff1d(run.stacks, np.concatenate([whole.copies.stack, *spared]))
    return replace(whole, left_out=left_out, bare=tuple(int(each.stacks[0]) for each in run.plain if run.spans))


def _modules(space: TargetSpace, run: Run, legs: list[LaidLeg]) -> Laid:
    """Plain ones are dealt out in the example's order, and then again. One that is blocked leaves a gap."""
    plain, uses, parts = cycle(run.plain), Counter[Module](), []
    for laid in legs:
        for index, (once, start, width) in enumerate(zip(laid.once, laid.starts, laid.widths, strict=True)):
            module = once or next(plain)
            spare, is_early = width - module.width, 2 * index < len(laid.once) - 1
            copies = _placed(module, laid.wall, start + spare * is_early, uses[module])
            stretches = {}
            if spare > LEAST_STRETCH and space.example.stacks.can_stretch[module.stacks[0]]:
                towards = -1 if is_early != copies.motion.mirrored[0] else 1  # a mirrored mesh lies the other way round
                stretches[int(module.stacks[0]), uses[module]] = (_widening(module, towards * spare),)
            parts.append(Laid(copies, stretches=stretches))
            uses[module] += 1
    whole, sizes = Laid.joined(parts), np.array([len(part.copies) for part in parts])
    fits = space.has_room(whole.copies.stack, whole.copies.motion)
    fits &= np.repeat(fits[np.cumsum(sizes) - sizes], sizes)
    return replace(whole, copies=whole.copies[fits], cost=sum(leg.cost for leg in legs) + float(np.mean(~fits)))


def _placed(module: Module, wall: StraightWall, start: float, ordinal: int) -> Copies:
    motions = module.wall.carried_to(wall, np.full(len(module.stacks), start - module.start))
    return Copies(module.stacks, np.full(len(module.stacks), ordinal), motions)


def _widening(module: Module, added: float) -> Stretch:
    """Towards its end, or towards its start if `added` is negative."""
    ends = np.array([module.start, module.end])
    return Stretch.between(module.wall.start, module.wall.axis, ends, np.sort([0, added]))


def _wall_units(space: TargetSpace, run: Run, legs: list[LaidLeg], modules: Copies, fill: bool) -> Copies:
    """They are dealt out like plain modules, but without Fill only once."""
    colliders, units = space.example.colliders.at(modules.stack, modules.motion)[0], run.wall_units
    places = [
        (leg.wall, start) for leg in legs if leg.leg.wall_units for start in wall_unit_starts(space, leg, colliders)
    ]
    copies = [
        _placed(units[index % len(units)], *place, index // len(units))
        for index, place in enumerate(places if fill else places[: len(units)])
    ]
    return Copies.joined([Copies.none(), *copies])


def _span(space: TargetSpace, span: RunSpan, legs: list[LaidLeg]) -> Laid:
    """It goes with its middle leg. An arm round a corner only moves within its own depth, and not at the corner."""
    box, middle = space.example.stacks.full_boxes[[span.stack]], span.legs[(len(span.legs) - 1) // 2]
    stretches, motion = [], Copies.none().motion
    for number in span.legs:
        laid = legs[number]
        turns = np.isin([number - 1, number + 1], span.legs)
        stations, shifts = _span_shifts(laid, laid.leg.wall.stretches_of(box)[0], turns)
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


def _span_shifts(laid: LaidLeg, ends: Floats, turns: Bools) -> tuple[Floats, Floats]:
    """Stations from one end of a span to the other, and how far each moves.

    An end holds on to what it abuts. Where the span `turns` a corner, the whole corner keeps its shape.
    """
    kept, leg = laid.kept(), laid.leg
    ends = ends.clip(leg.start, leg.end)
    edges = np.array([laid.leg.start, *kept[:, :2].ravel(), laid.leg.end])
    held = ends.copy()
    for end, outward in ((0, -1), (1, 1)):
        near = edges[np.abs(edges - ends[end]) < TOUCHING]
        held[end] = (near * outward).max(initial=-np.inf) * outward + outward * 2 * SLACK if len(near) else ends[end]
    corner = leg.depth + CUT_OUT_INSET * 3 / 4
    ends = np.where(turns, [corner, leg.wall.length - corner], ends)
    inner = (kept[:, :2] + [CUT_OUT_INSET, -CUT_OUT_INSET]).ravel()
    inner = inner[(inner > ends[0] + SLACK) & (inner < ends[1] - SLACK)]
    return np.array([ends[0], *inner, ends[1]]), laid.shifts_at(np.array([held[0], *inner, held[1]]))

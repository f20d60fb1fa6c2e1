"""Sorts solids into things: hierarchies travel whole, loose parts are joined, and a mesh of clumps is split."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import members_of
from ..geometry.surface import Surface
from ..scene.item import ItemShape
from .parts import join_parts
from .solids import Solid
from .surroundings import Surroundings

MOST_TWINS = 2  # a mesh that is used more often is an asset, and is not split into clumps
ON_FLOOR, ON_SLOPE = 0.05, 0.3  # m above the ground, within which a thing stands on it


@dataclass(frozen=True, eq=False)
class Thing:
    """One item of a layout, and the solids that it is made of."""

    solids: tuple[Solid, ...]  # the largest part first, and parents before their children
    item: ItemShape


def measured(wholes: Sequence[Sequence[Solid]], surroundings: Surroundings) -> list[Thing]:
    return [Thing(tuple(solids), item) for solids, item in zip(wholes, surroundings.measure(wholes), strict=True)]


def clumps_among(things: Sequence[Thing], surroundings: Surroundings, ground: Surface) -> dict[Thing, list[Solid]]:
    """Those that are meshes of several things, with their clumps."""
    uses = Counter(thing.item.key for thing in things)
    rare = (thing for thing in things if uses[thing.item.key] <= MOST_TWINS)
    return {thing: clumps for thing in rare if (clumps := surroundings.clumps(thing.solids[0], thing.item, ground))}


def lifts(things: Sequence[Thing], ground: Surface) -> Floats:
    """How far each thing is from standing on the ground; 0 or less if it does."""
    heights = ground.heights(np.reshape([thing.item.centre for thing in things], (-1, 2)))
    return np.array([thing.item.bottom for thing in things]) - heights - (ON_FLOOR if ground.is_level else ON_SLOPE)


def assembled(
    things: Sequence[Thing], surroundings: Surroundings, lifts_of: Callable[[Sequence[Thing]], Floats]
) -> list[Thing]:
    """The same things, with the loose parts among them joined."""
    loose = [thing for thing in things if _may_be_a_part(thing)]
    if len(loose) < 2:
        return list(things)
    labels = join_parts([t.item for t in loose], [t.solids[0].parts for t in loose], lifts_of(loose) <= 0)
    if labels.max() == len(loose) - 1:
        return list(things)
    groups = [[loose[index] for index in members] for members in members_of(labels) if len(members) > 1]
    groups = [sorted(kept, key=_bulk) for group in groups for kept in _as_the_artist_says(group)]
    taken = {part for group in groups for part in group}
    wholes = [[solid for part in group for solid in part.solids] for group in groups]
    return [*(thing for thing in things if thing not in taken), *measured(wholes, surroundings)]


def _may_be_a_part(thing: Thing) -> bool:
    """An instance, a clump, or a parent with children in sight is whole already."""
    root, *others = thing.solids
    return root.is_one_mesh and not root.clump and all(solid.hidden or not solid.parts for solid in others)


def _as_the_artist_says(parts: list[Thing]) -> list[list[Thing]]:
    """Parts that were put in different groups come apart. Those in none stay with the largest that is in one."""
    named = [part.solids[0].group for part in sorted(parts, key=_bulk) if part.solids[0].group]
    if len(set(named)) < 2:
        return [parts]
    return [[part for part in parts if (part.solids[0].group or named[0]) == name] for name in dict.fromkeys(named)]


def _bulk(part: Thing) -> tuple[float, ...]:
    """Widest first, whatever the names."""
    item = part.item
    return tuple(np.round([-item.size.prod(), item.bottom, *item.centre], 3))

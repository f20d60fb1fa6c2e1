"""Ranks a pool by style: vectors make a shortlist, and the full measure orders it.

`colour` is its weight against form, as for `blended`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..appearance.colour_weight import COLOUR_WEIGHT
from ..arrays import Bools, Floats
from ..geometry.vectors import squared_distances
from ..steps import Progress, Steps
from ..style.distance import elements_distance
from ..style.model import StyleModel
from .assets import LOCAL, Asset, Pool
from .blend import blended
from .descriptions import description_of

SHORTLIST = 48  # candidates that get the full measure, for one query
MOST_QUERIES = 4  # of many queries, this many stand for all in the full measure
MOST_PAIRS = 120  # several queries share this budget, so that the wait stays the same
# Near-duplicates are the same asset again: a copy, a recolour, another format, a slightly smaller one.
TWIN_DISTANCE = 0.3  # between unit vectors; assets of one set are about 0.9 apart
TWIN_PROPORTIONS = 0.02
TWIN_SCALE = 1.25
USUAL_ELEMENTS = 0.7  # about what the elements add to the distance of any two meshes
SUGGESTION_PAIRS = 12  # only the best few are wanted
CLEARLY_NEARER = 0.1  # in log-odds
MOST_SUSPECTS = 5
TYPICAL_SAMPLE = 256


@dataclass(frozen=True)
class Match:
    """An asset and its style distance from the query. Distances only order; they are no percentages."""

    asset: Asset
    distance: float
    close: bool  # whether it is as near as assets of one set usually are
    duplicates: tuple[Asset, ...] = ()

    @property
    def name(self) -> str:
        return self.asset.name

    @property
    def path(self) -> str:
        """The asset's file; empty in the open file."""
        return self.asset.path

    @property
    def kind(self) -> str:
        return self.asset.kind

    def __repr__(self) -> str:
        return f"Match({self.name!r}, {self.path!r}, distance={self.distance:.3f})"


def vector_distances(a: Floats, b: Floats) -> Floats:
    """(n, m) between vectors (n, k) and (m, k)."""
    return np.sqrt(squared_distances(a, b))


def distinct(pool: Pool) -> Pool:
    """One asset of each mesh in each of its colours."""
    return pool.take(sorted({asset.content: row for row, asset in reversed(list(enumerate(pool.assets)))}.values()))


def representatives(pool: Pool, count: int) -> Pool:
    """Greedy k-medoids: the few assets that leave the others least far from one of them."""
    if len(pool.assets) <= count:
        return pool
    pool = pool.take(range(0, len(pool.assets), len(pool.assets) // TYPICAL_SAMPLE + 1))
    apart = vector_distances(pool.vectors, pool.vectors)
    chosen: list[int] = []
    nearest = np.full(len(apart), np.inf)
    for _ in range(count):
        costs = np.minimum(apart, nearest).sum(1)
        costs[chosen] = np.inf
        chosen.append(int(costs.argmin()))
        nearest = np.minimum(nearest, apart[chosen[-1]])
    return pool.take(chosen)


def _same_build(others: list[Asset], asset: Asset) -> Bools:
    """Which have the asset's proportions and roughly its scale. In the open file, scale is the artist's whim."""
    sizes, size = np.reshape([other.size for other in others], (-1, 3)), np.array(asset.size)
    any_scale = np.array([other.storage == asset.storage == LOCAL for other in others], bool)
    longest = sizes.max(1)
    alike = np.abs(sizes / longest[:, None] - size / size.max()).max(1) <= TWIN_PROPORTIONS
    return alike & (any_scale | (np.abs(np.log(longest / size.max())) <= np.log(TWIN_SCALE)))


def rough_distances(pool: Pool, queries: Pool, model: StyleModel, colour: float = COLOUR_WEIGHT) -> Floats:
    """(n, m) by the vectors alone."""
    form = USUAL_ELEMENTS + model.whole * squared_distances(pool.vectors, queries.vectors)
    return blended(form, pool, queries, colour)


def full_distance(one: Pool, queries: Pool, model: StyleModel, colour: float) -> float:
    """The mean distance of a pool's one asset from the queries."""
    described = description_of(one.assets[0])
    elements = [elements_distance(description_of(query), described, model) for query in queries.assets]
    form = elements + model.whole * squared_distances(one.vectors, queries.vectors)
    return float(blended(form, one, queries, colour).mean())


def nearest_first(
    pool: Pool, distances: Floats, count: int, *, fold: bool = True, close: float = -np.inf
) -> list[tuple[int, Match]]:
    """The `count` nearest assets with their rows. If they `fold`, each takes its near-duplicates along."""
    order = np.argsort(distances, kind="stable")
    found: list[tuple[int, Match]] = []
    free = np.ones(len(order), bool)
    while len(found) < count and free.any():
        batch = order[free[order]][: min(count - len(found), SHORTLIST)]
        twins = pool.vectors[batch] @ pool.vectors.T >= 1 - TWIN_DISTANCE**2 / 2
        for row, is_twin in zip(batch.tolist(), twins & fold, strict=True):
            if free[row]:
                free[row] = False
                near = np.flatnonzero(is_twin & free)
                near = near[_same_build([pool.assets[other] for other in near], pool.assets[row])]
                free[near] = False
                duplicates = tuple(pool.assets[other] for other in near[np.argsort(distances[near], kind="stable")])
                apart = float(distances[row])
                found.append((row, Match(pool.assets[row], apart, apart <= close, duplicates)))
    return found


def rank(
    queries: Pool,
    pool: Pool,
    model: StyleModel,
    limit: int,
    *,
    colour: float = COLOUR_WEIGHT,
    fold: bool = True,
    pairs: int = MOST_PAIRS,
    preview: Callable[[list[Match]], None] | None = None,
) -> Steps[list[Match]]:
    """The best matches by mean distance from the queries. `preview` gets the shortlist's order first."""
    queries = distinct(queries)
    judges = representatives(queries, MOST_QUERIES)
    rough = rough_distances(pool, queries, model, colour).mean(1) if pool.assets else np.empty(0)
    shortlist = nearest_first(pool, rough, max(min(SHORTLIST, pairs // len(judges.assets)), 2 * limit), fold=fold)
    if preview:
        preview([match for _, match in shortlist[:limit]])
    matches = []
    for done, (row, candidate) in enumerate(shortlist):
        yield Progress("Comparing styles", done / len(shortlist))
        apart = full_distance(pool.take([row]), judges, model, colour)
        matches.append(replace(candidate, distance=apart, close=apart <= model.close))
    return sorted(matches, key=lambda match: match.distance)[:limit]


def better_than(
    current: Pool, queries: Pool, pool: Pool, model: StyleModel, colour: float = COLOUR_WEIGHT
) -> Steps[list[Match]]:
    """The best matches that are clearly nearer to the queries than the one asset given, and no mere copy of that."""
    if not pool.assets:
        return []
    is_other = vector_distances(pool.vectors, current.vectors)[:, 0] > TWIN_DISTANCE
    is_recolour = blended(np.zeros((len(pool.assets), 1)), pool, current, 1)[:, 0] * colour > CLEARLY_NEARER
    (itself,) = yield from rank(queries, current, model, 1, colour=colour)
    others = pool.take(np.flatnonzero(is_other | is_recolour))
    rivals = yield from rank(queries, others, model, SUGGESTION_PAIRS // 2, colour=colour, pairs=SUGGESTION_PAIRS)
    return [rival for rival in rivals if rival.distance < itself.distance - CLEARLY_NEARER]


def misfits(room: Pool, model: StyleModel, colour: float = COLOUR_WEIGHT) -> Steps[list[Match]]:
    """The assets that are furthest from the rest of a room, worst first. Copies of an asset count once."""
    different = distinct(room)
    count = len(different.assets)
    typical = representatives(different, MOST_PAIRS // MOST_SUSPECTS)
    rough = rough_distances(different, typical, model, colour).mean(1)
    suspects = np.argsort(-rough, kind="stable")[: max(MOST_SUSPECTS, MOST_PAIRS // count)]
    found = []
    for done, row in enumerate(suspects):
        yield Progress("Comparing styles", done / len(suspects))
        asset = different.assets[row]
        others = typical.take(place for place, other in enumerate(typical.assets) if other != asset)
        apart = full_distance(different.take([row]), others, model, colour)
        copies = tuple(other for other in room.assets if other.content == asset.content and other != asset)
        found.append(Match(asset, apart, apart <= model.close, copies))
    return sorted(found, key=lambda match: -match.distance)

"""Ranks a pool by style: vectors make a shortlist, and the full measure orders it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.vectors import squared_distances
from ..steps import Progress, Steps
from ..style.distance import distance
from ..style.model import StyleModel
from .assets import LOCAL, Asset, Pool
from .descriptions import description_of

SHORTLIST = 48  # candidates that get the full measure, for one query
MOST_QUERIES = 4  # of many queries, this many stand for all in the full measure
MOST_PAIRS = 120  # several queries share this budget, so that the wait stays the same
# Near-duplicates are the same design again: a copy, a recolour, another format, a slightly smaller one.
TWIN_DISTANCE = 0.3  # between unit vectors; assets of one set are about 0.9 apart
TWIN_PROPORTIONS = 0.02
TWIN_SCALE = 1.25
SUGGESTION_PAIRS = 12  # only the best is wanted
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

    def __repr__(self) -> str:
        return f"Match({self.name!r}, {self.path!r}, distance={self.distance:.3f})"


def vector_distances(a: Floats, b: Floats) -> Floats:
    """(n, m) between vectors (n, k) and (m, k)."""
    return np.sqrt(squared_distances(a, b))


def distinct(pool: Pool) -> Pool:
    """One asset of each mesh."""
    return pool.take(sorted({asset.digest: row for row, asset in reversed(list(enumerate(pool.assets)))}.values()))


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


def shortlist(queries: Pool, pool: Pool, count: int, *, fold: bool = True) -> list[Match]:
    """The `count` assets whose vectors are nearest to the queries' on average, with their near-duplicates."""
    if not pool.assets:
        return []
    rough = vector_distances(pool.vectors, queries.vectors).mean(1)
    order = np.argsort(rough, kind="stable")
    if not fold:
        return [Match(pool.assets[row], float(rough[row]), False) for row in order[:count]]
    ordered = rough[order]
    matches: list[Match] = []
    free = np.ones(len(order), bool)
    for place, row in enumerate(order):
        if len(matches) == count:
            break
        if free[row]:
            # By the triangle inequality, a twin cannot be much further from the queries.
            near = order[place + 1 : np.searchsorted(ordered, ordered[place] + TWIN_DISTANCE, "right")]
            near = near[free[near]]
            near = near[np.linalg.norm(pool.vectors[near] - pool.vectors[row], axis=1) <= TWIN_DISTANCE]
            near = near[_same_build([pool.assets[other] for other in near], pool.assets[row])]
            free[near] = False
            matches.append(Match(pool.assets[row], float(rough[row]), False, tuple(pool.assets[i] for i in near)))
    return matches


def rank(
    queries: Pool,
    pool: Pool,
    model: StyleModel,
    limit: int,
    *,
    fold: bool = True,
    pairs: int = MOST_PAIRS,
    preview: Callable[[list[Match]], None] | None = None,
) -> Steps[list[Match]]:
    """The best matches by mean distance from the queries. `preview` gets the shortlist's order first."""
    queries = distinct(queries)
    judges = [description_of(asset) for asset in representatives(queries, MOST_QUERIES).assets]
    candidates = shortlist(queries, pool, max(min(SHORTLIST, pairs // len(judges)), 2 * limit), fold=fold)
    if preview:
        preview(candidates[:limit])
    matches = []
    for done, candidate in enumerate(candidates):
        yield Progress("Comparing styles", done / len(candidates))
        apart = float(np.mean([distance(judge, description_of(candidate.asset), model) for judge in judges]))
        matches.append(Match(candidate.asset, apart, apart <= model.close, candidate.duplicates))
    return sorted(matches, key=lambda match: match.distance)[:limit]


def better_than(current: Pool, queries: Pool, pool: Pool, model: StyleModel) -> Steps[Match | None]:
    """The best match, if it is another design than the one asset given, and clearly nearer to the queries."""
    if not pool.assets:
        return None
    others = pool.take(np.flatnonzero(vector_distances(pool.vectors, current.vectors)[:, 0] > TWIN_DISTANCE))
    (itself,) = yield from rank(queries, current, model, 1)
    rivals = yield from rank(queries, others, model, 1, pairs=SUGGESTION_PAIRS)
    return rivals[0] if rivals and rivals[0].distance < itself.distance - CLEARLY_NEARER else None


def misfits(room: Pool, model: StyleModel) -> Steps[list[Match]]:
    """The assets that are furthest from the rest of a room, worst first. Copies of an asset count once."""
    different = distinct(room)
    count = len(different.assets)
    typical = representatives(different, MOST_PAIRS // MOST_SUSPECTS)
    rough = vector_distances(different.vectors, typical.vectors).mean(1)
    suspects = np.argsort(-rough, kind="stable")[: max(MOST_SUSPECTS, MOST_PAIRS // count)]
    found = []
    for done, row in enumerate(suspects):
        yield Progress("Comparing styles", done / len(suspects))
        asset = different.assets[row]
        others = [description_of(other) for other in typical.assets if other.digest != asset.digest]
        apart = float(np.mean([distance(description_of(asset), other, model) for other in others]))
        copies = tuple(other for other in room.assets if other.digest == asset.digest and other != asset)
        found.append(Match(asset, apart, apart <= model.close, copies))
    return sorted(found, key=lambda match: -match.distance)

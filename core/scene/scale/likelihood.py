"""How well a survey agrees with the ordinary sizes of things, at each of many scales."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .survey import STANDING, Measurements, Survey


class OrdinarySize(NamedTuple):
    """The usual range of each measure of a kind of thing, in metres. Two in three lie within it."""

    name: str
    share: float  # how common it is
    length: tuple[float, float]
    width: tuple[float, float]
    top: tuple[float, float]
    surface: tuple[float, float] | None = None  # the height of its broadest level faces, where that is not its top
    may_be_part: bool = False  # whether its top is often an object of its own, which does not reach the floor
    has_surface: bool = True  # whether it has broad level faces


INDOORS = (
    OrdinarySize("chairs", 3, (0.46, 0.65), (0.42, 0.58), (0.8, 1.05), (0.41, 0.51)),
    OrdinarySize("armchairs", 1, (0.75, 1.05), (0.7, 0.95), (0.72, 1.0), (0.36, 0.5)),
    OrdinarySize("sofas", 1.5, (1.6, 2.5), (0.8, 1.05), (0.72, 0.95), (0.36, 0.5)),
    OrdinarySize("seats", 1, (0.38, 0.6), (0.35, 0.52), (0.42, 0.54), may_be_part=True),
    OrdinarySize("stools", 0.3, (0.35, 0.48), (0.33, 0.46), (0.62, 0.8), may_be_part=True),
    OrdinarySize("benches", 0.5, (1.1, 2.2), (0.32, 0.55), (0.4, 0.55), may_be_part=True),
    OrdinarySize("tables", 3, (1.1, 2.1), (0.62, 1.0), (0.7, 0.81), may_be_part=True),
    OrdinarySize("tables", 1, (0.7, 1.25), (0.65, 1.15), (0.7, 0.8), may_be_part=True),
    OrdinarySize("tables", 0.7, (2.2, 4), (0.9, 1.6), (0.71, 0.79), may_be_part=True),
    OrdinarySize("low tables", 1, (0.75, 1.3), (0.5, 0.85), (0.36, 0.5), may_be_part=True),
    OrdinarySize("beds", 1.5, (1.95, 2.25), (1.05, 1.85), (0.45, 0.68), may_be_part=True),
    OrdinarySize("beds", 1.5, (2.0, 2.3), (1.1, 1.9), (0.8, 1.3), (0.42, 0.65)),
    OrdinarySize("cabinets", 1, (0.4, 0.6), (0.35, 0.5), (0.48, 0.7)),
    OrdinarySize("cabinets", 1.5, (0.75, 1.8), (0.38, 0.58), (0.55, 1.1)),
    OrdinarySize("counters", 1, (0.8, 3.2), (0.55, 0.75), (0.85, 1.02), may_be_part=True),
    OrdinarySize("cabinets", 1.5, (0.7, 1.7), (0.33, 0.65), (1.65, 2.2)),
    # Meshes that are joined by material hold the tops or the seats of a whole room.
    OrdinarySize("tables", 1, (2.5, 8), (1.1, 5), (0.7, 0.81), may_be_part=True),
    OrdinarySize("seats", 0.5, (2.5, 8), (1.1, 5), (0.42, 0.52), may_be_part=True),
    OrdinarySize("furniture", 8, (0.55, 2.2), (0.35, 1.1), (0.5, 1.3)),
)
DOORS = OrdinarySize("doors", 1.5, (0.8, 1.08), (0.04, 0.22), (1.98, 2.2), has_surface=False)  # only among walls
OUTDOORS = (
    OrdinarySize("houses", 2, (7, 16), (5.5, 11), (3, 8), has_surface=False),
    OrdinarySize("sheds", 0.5, (2.5, 6), (2, 4), (2.1, 3.2), has_surface=False),
    OrdinarySize("trees", 4, (2, 7), (1.9, 6.5), (3.5, 11), has_surface=False),
    OrdinarySize("shrubs", 3, (0.6, 2.2), (0.55, 2), (0.5, 1.8), has_surface=False),
    OrdinarySize("cars", 1, (4, 4.9), (1.7, 2), (1.35, 1.75), has_surface=False),
    OrdinarySize("benches", 1, (1.4, 2), (0.45, 0.7), (0.5, 0.95)),
    OrdinarySize("tables", 0.5, (1.2, 2), (0.8, 1.5), (0.7, 0.8)),
    OrdinarySize("posts", 0.5, (0.15, 0.7), (0.12, 0.5), (1.5, 5), has_surface=False),
    OrdinarySize("fences", 1, (2, 15), (0.08, 0.7), (0.9, 1.9), has_surface=False),
    OrdinarySize("fences", 0.7, (1.6, 2.6), (0.03, 0.12), (0.9, 1.8), has_surface=False),  # one panel
    OrdinarySize("fences", 0.5, (0.08, 0.18), (0.08, 0.18), (1.0, 1.9), has_surface=False),  # and a post
)
WALLS, HALL_WALLS = (2.35, 3.1), (3.0, 5.0)  # m high
HALLS = 0.2  # of all rooms
# Walls are either cut low or give headroom. At heights between these, the scale is more likely too small.
CRAMPED_WALLS, CRAMPED = (1.45, 1.7, 2.1, 2.4), 3.0  # m, and what the middle of them takes from the log likelihood
UNKNOWN = 0.02  # the density, over the logarithms of three measures, of things that are of no kind above
UNKNOWN_OUTDOORS = 0.01  # less, since the kinds are broader
UNKNOWN_WALLS = 0.03, 0.005  # likewise, of heights that only seem to be those of a room's walls
BETWEEN_WALLS = 8, 16  # objects, for each of these; the arms of one sofa may pass for walls
NO_SURFACE = 0.15  # of furniture shows no broad level faces, or has them at an unusual height
RIGHT_SEAT = 2.0  # level faces at just the height of its seat make a kind this many times as likely
LOOSE_TOPS = 0.3  # for each whole table or seat, there are this many tops that are objects of their own
BY_HAND = 0.07  # the error of any measure that an artist judged by eye, as a logarithm
SURFACE_SHARE = 0.15  # of an object's box from above, for level faces to be broad
MOST_EVIDENCE = 6.0  # objects; an artist's errors of proportion are shared, so more do not count for more
LIKE_SIZE = 0.1  # objects whose measures differ by less than this share count as one
BESIDE_WALLS = 0.95  # of the walls' height; what is higher is no furniture
OUTDOORS_IF_WALLED, OUTDOORS_IF_OPEN = 0.02, 0.6  # the chances that a floor is open ground


class Likelihood(NamedTuple):
    """Over the (s,) scales that were tried."""

    total: Floats  # (s,) logarithms, which are 0 where nothing is recognised
    by_kind: dict[str, Floats]  # (s,) how much each kind of thing adds to them


def likelihoods_of(survey: Survey, log_scales: Floats) -> tuple[Likelihood, Likelihood]:
    """As a room and as open ground. `log_scales` are logarithms of the metres in one of the survey's units."""
    objects = survey.objects[(survey.objects.top > 0) & (survey.objects.width > 0)]
    outdoors = _match(objects, OUTDOORS, UNKNOWN_OUTDOORS, log_scales)
    if survey.wall_height is None:
        indoors, chance = _match(objects, INDOORS, UNKNOWN, log_scales), OUTDOORS_IF_OPEN
    else:
        lower = objects[objects.top < BESIDE_WALLS * survey.wall_height]
        furniture = _match(lower, (*INDOORS, DOORS), UNKNOWN, log_scales)
        walls = _match_walls(np.log(survey.wall_height) + log_scales, len(lower))
        indoors, chance = Likelihood(furniture.total + walls, {"walls": walls, **furniture.by_kind}), OUTDOORS_IF_WALLED
    return (
        indoors._replace(total=indoors.total + np.log(1 - chance)),
        outdoors._replace(total=outdoors.total + np.log(chance)),
    )


def _match_walls(log_heights: Floats, objects_between: int) -> Floats:
    density = (1 - HALLS) * _density(log_heights, WALLS) + HALLS * _density(log_heights, HALL_WALLS)
    unknown = np.interp(objects_between, BETWEEN_WALLS, UNKNOWN_WALLS)
    return np.log1p(density / unknown) - np.interp(log_heights, np.log(CRAMPED_WALLS), [0, CRAMPED, CRAMPED, 0])


def _match(objects: Measurements, kinds: Sequence[OrdinarySize], unknown: float, log_scales: Floats) -> Likelihood:
    """Each object is of one of the kinds, or of none, whatever the others are."""
    shares = sum(kind.share for kind in kinds)
    odds = np.array([kind.share / shares * _fit(objects, kind, log_scales) / unknown for kind in kinds])  # (k, n, s)
    any_kind = odds.sum(0)
    evidence = _weights(objects, any_kind.max(1))[:, None] * np.log1p(any_kind)
    by_kind: dict[str, Floats] = {}
    for kind, own in zip(kinds, odds, strict=True):
        by_kind[kind.name] = by_kind.get(kind.name, 0.0) + (evidence * own / (1 + any_kind)).sum(0)
    return Likelihood(evidence.sum(0), by_kind)


def _fit(objects: Measurements, kind: OrdinarySize, log_scales: Floats) -> Floats:
    """The (n, s) density of each object's measures at each scale, if it is of this kind."""
    length, width, top = (np.log(each)[:, None] + log_scales for each in (objects.length, objects.width, objects.top))
    fit = _density(length, kind.length) * _density(width, kind.width) * _density(top, kind.top)
    stands, is_raised = np.abs(objects.bottom) < STANDING * objects.top, objects.bottom > 0
    fit *= np.where(stands, 1.0, LOOSE_TOPS * is_raised * kind.may_be_part)[:, None]
    if not kind.has_surface:
        return fit
    is_broad = objects.surface_area > SURFACE_SHARE * objects.length * objects.width
    surface = np.log(np.where(is_broad, objects.surface, 1.0))[:, None] + log_scales
    if kind.surface:
        agreement = RIGHT_SEAT * _density(surface, kind.surface) / _density(np.log(kind.surface).mean(), kind.surface)
    else:
        agreement = np.ones_like(fit)
    return fit * np.maximum(NO_SURFACE, is_broad[:, None] * agreement)


def _density(logs: Floats, usual: tuple[float, float]) -> Floats:
    """Of the normal distribution that has the logarithms of a range one deviation to either side."""
    low, high = np.log(usual)
    deviation = np.hypot((high - low) / 2, BY_HAND)
    return np.exp(-0.5 * ((logs - (low + high) / 2) / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))


def _weights(objects: Measurements, odds: Floats) -> Floats:
    """(n,) how much each counts. Like objects share their say, and a small one, which may be anything, has little.

    `odds` are each one's best at any scale. What is never recognised takes no say from the rest.
    """
    logs = np.log([objects.length, objects.width, objects.top]).T
    alike = (np.abs(logs - logs[:, None]).max(2, initial=0) < LIKE_SIZE).sum(1)
    bulk = np.cbrt(objects.length * objects.width * objects.top) * (odds > 1)
    if not bulk.any():
        return bulk
    weights = np.minimum(1, bulk / np.median(bulk[bulk > 0])) / np.sqrt(alike)
    return weights / np.hypot(1, weights.sum() / MOST_EVIDENCE)

"""Which side of a lot lies on the street, and which way round a target must lie for the house to face it."""

from collections.abc import Sequence

import numpy as np

from ...geometry.plane import Points, as_points, turns_along
from ...mapping.alignment import Alignment
from ..outline.outline_track import OutlineTrack
from .hardscape import Frontage

FACES = np.radians(46)  # one of any four quarter turns misses the street by less
STREET_WEIGHT = 0.5  # for each radian by which an alignment misses it
MIRROR_COST = 0.2  # a house is never mirrored, so the ground round it fits an unmirrored lot better


def marked_frontage(outline: OutlineTrack) -> Frontage | None:
    """At the widest door, which is the street if one is marked. A gate stands for the side that it is in."""
    if not outline.floor.doors:
        return None
    ends = as_points(max(outline.floor.doors, key=lambda door: door.width).ends)
    return frontage_at(outline, ends)


def frontage_at(outline: OutlineTrack, points: Points) -> Frontage:
    """The side of the outline at which some points lie, from corner to corner."""
    edges = outline.edges
    station = edges.stations(points.mean(keepdims=True))
    run = edges.run_of(station)[0]
    along = complex(edges.tangents(station)[0])
    first, last = edges.at(np.array([edges.first[run], edges.last[run]]))
    if (turns_along(np.array([last - first]))[0] * along.conjugate()).real < 0.5:  # the outline is one curve
        first, last = points
    foot = complex(edges.at(station)[0])
    start, end = sorted(((np.array([first, last]) - foot) / along).real)
    return Frontage(foot + along * (start + end) / 2, 1j * along, end - start)


def misses_street(alignment: Alignment, streets: tuple[Frontage, Frontage] | None) -> float:
    """The angle between the target's street and where an alignment takes the example's."""
    if streets is None:
        return 0.0
    before, after = streets
    return float(abs(np.angle(complex(*alignment.matrix @ [before.inward.real, before.inward.imag]) / after.inward)))


def facing_street(ranked: Sequence[Alignment], streets: tuple[Frontage, Frontage] | None) -> list[Alignment]:
    """Those of some alignments that lay street on street, in the order that suits a lot with a house."""

    def cost(alignment: Alignment) -> tuple[bool, float]:
        missed = STREET_WEIGHT * misses_street(alignment, streets)
        return not alignment.exact, round(alignment.cost + missed + MIRROR_COST * alignment.mirrored, 2)

    facing = [alignment for alignment in ranked if misses_street(alignment, streets) <= FACES]
    return sorted(facing or ranked, key=cost)

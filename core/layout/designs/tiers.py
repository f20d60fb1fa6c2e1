"""The places of the posts, panels and pickets of a fence, along its bays."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...geometry.boxes import Boxes
from ...geometry.indexing import Table, expand, mask_of
from ...geometry.plane import Points, as_points, as_xy, nearest
from ...geometry.routes import Route
from ...geometry.segments import Track
from ...geometry.surface import Surface
from ...scene.items.fence import Tier
from ...scene.items.fence_parts import THIN, FenceParts
from ..outline.outline_track import SHARP
from .fence_line import BAY_SAG, KINK, SHORTEST_BAY, Bays

SHARPEST_MITRE = np.radians(130)  # a sharper corner would end in a long spike
LIKE_LENGTH = 1.25  # panels whose lengths agree to this factor stand in for each other


@dataclass(frozen=True, eq=False)
class Places(Table):
    """Where the copies of one tier belong."""

    centre: Points
    axis: Points
    length: Floats  # of a panel; 0 for what keeps its own
    mitres: Floats  # (n, 2) tangents of the angles at which a panel's start and end are cut

    @classmethod
    def rigid(cls, centres: Points, axes: Points) -> "Places":
        return cls(centres, axes, np.zeros(len(centres)), np.zeros((len(centres), 2)))


def post_places(bays: Bays, across: float) -> tuple[Places, Floats]:
    """At both ends of each bay, and the angle by which the fence turns at each. A ring has its first twice."""
    turns, axes = np.append(bays.turn_before, bays.turn_after[-1]), np.append(bays.axis, bays.axis[-1])
    centres = np.append(bays.start, bays.end[-1]) + across * axes * (1j + _mitres(turns))
    return Places.rigid(centres, axes), np.abs(turns)


def panel_places(tier: Tier, bays: Bays, *, can_stretch: bool) -> Places:
    """As many as fill each bay at about their own length. Thick ones are mitred at a corner."""
    across = float(np.median(tier.across))
    mitres = _mitres(np.column_stack([bays.turn_before, bays.turn_after]))
    starts, lengths = bays.start + across * bays.axis * (1j + mitres[:, 0]), bays.length - across * mitres.sum(1)
    counts = np.maximum(np.round(lengths / tier.pitch), 1).astype(int)
    bay, number = expand(counts)
    pitches = (lengths / counts)[bay]
    if not can_stretch:  # a short bay overlaps the one before it, and does not jut out at the corner
        is_short = (pitches < tier.pitch) & (np.abs(bays.turn_before) < KINK)[bay] & (bay > 0)
        middles = pitches * (number + 0.5) - np.where(is_short, (tier.pitch - pitches) / 2, 0)
        return Places.rigid(starts[bay] + bays.axis[bay] * middles, bays.axis[bay])
    centres = starts[bay] + bays.axis[bay] * pitches * (number + 0.5)
    lengths = np.maximum(pitches - tier.gap, pitches / 4)
    thickness = float(np.median(tier.parts.thickness))
    is_mitred = thickness > THIN and tier.gap < THIN / 2
    own = mitres[bay] * np.column_stack([number == 0, number == counts[bay] - 1]) * is_mitred
    # The inner side of a short block between two corners comes to a point at most.
    own /= np.maximum(np.abs(own.sum(1)) * thickness / 2 / lengths, 1)[:, None]
    return Places(centres, bays.axis[bay], lengths, own)


def picket_places(tier: Tier, bays: Bays, post_length: float | None) -> Places:
    """Evenly within each bay, clear of its posts. With no posts, evenly along all the bays."""
    if post_length is None:
        track = Track([np.append(bays.start, bays.end[-1])])
        count = max(round(track.last[0] / tier.pitch), 1)
        stations = (np.arange(count) + 0.5) * track.last[0] / count
        return Places.rigid(track.at(stations), track.tangents(stations))
    lengths = np.maximum(bays.length - post_length, 0)
    counts = np.round(lengths / tier.pitch).astype(int)
    bay, number = expand(counts)
    along = post_length / 2 + (number + 0.5) * lengths[bay] / counts[bay]
    return Places.rigid(bays.start[bay] + bays.axis[bay] * along, bays.axis[bay])


def route_points(tier: Tier, bays: Bays) -> tuple[Points, bool]:
    """The control points of a fence along a curve, and whether it is closed.

    Blender turns what follows a curve gradually from point to point. So a corner has a further point close by on
    either side, which keeps the pickets between two corners square.
    """
    places, turns = post_places(bays, float(np.median(tier.across)))
    points, margin = places.centre, max(float(np.median(tier.parts.thickness)), THIN)
    is_long = np.abs(np.diff(points)) > 3 * margin
    each = np.column_stack([points[:-1], points[:-1] + margin * bays.axis, points[1:] - margin * bays.axis])
    wanted = np.column_stack([np.ones(len(bays), bool), is_long & (turns[:-1] > SHARP), is_long & (turns[1:] > SHARP)])
    is_closed = bool(abs(points[-1] - points[0]) < SHORTEST_BAY / 2)
    return (each[wanted] if is_closed else np.append(each[wanted], points[-1])), is_closed


def runs_anticlockwise(route: Route, parts: FenceParts) -> bool:
    """Round the example, given the parts along it. A new route runs the same way, so the good side stays out."""
    line = as_points(route.line()[:, :2])
    steps = Boxes.along(line[:-1], line[1:])
    axes = parts.boxes.axis[nearest(parts.boxes.centre, steps.centre, 1)[1][:, 0]]
    return bool((np.diff(line) / axes).real.sum() > 0)


def straightened(bays: Bays, surface: Surface) -> Bays:
    """The same bays, with those that are in one line joined, unless the ground bends under them."""
    points = np.append(bays.start, bays.end[-1])
    stations = np.append(0, np.cumsum(bays.length))
    profile = shapely.linestrings(stations, surface.heights(as_xy(points))).simplify(BAY_SAG / 2)
    firsts = np.isin(stations[:-1], shapely.get_coordinates(profile)[:, 0]) | (np.abs(bays.turn_before) > KINK / 10)
    lasts = np.roll(firsts, -1)
    return Bays(bays.start[firsts], bays.end[lasts], bays.turn_before[firsts], bays.turn_after[lasts])


def sources(tier: Tier, places: Places) -> Ints:
    """The part of the tier that each place takes a copy of: all in turn, but a cut panel only where one is needed."""
    lengths, wanted = np.log(tier.parts.length), np.log(np.maximum(places.length, 1e-3))
    if not places.length.any():
        return np.arange(len(places)) % len(lengths)
    is_usual = np.abs(lengths - np.sort(lengths)[len(lengths) // 2]) < np.log(LIKE_LENGTH)
    usual = np.flatnonzero(is_usual)
    chosen = usual[np.arange(len(places)) % len(usual)]
    is_taken = mask_of(len(places), np.arange(min(len(usual), len(places))) if len(places) > 2 * len(usual) else [])
    for part in np.flatnonzero(~is_usual):
        misfits = np.abs(wanted - lengths[part])
        place = np.where(is_taken, np.inf, misfits).round(6).argmin()
        if not is_taken[place] and (misfits[place] < np.log(LIKE_LENGTH) or np.isinf(tier.pitch)):
            chosen[place], is_taken[place] = part, True
    return chosen


def _mitres(turns: Floats) -> Floats:
    return np.tan(np.clip(turns, -SHARPEST_MITRE, SHARPEST_MITRE) / 2)

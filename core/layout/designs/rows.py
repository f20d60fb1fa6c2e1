"""Carries a row to a target as a line, not as so many points."""

from collections.abc import Callable

import numpy as np
import shapely

from ...arrays import Floats
from ...geometry.boxes import SLACK, Boxes, gaps
from ...geometry.plane import Motions, Points, turns_along
from ...geometry.polygons import largest_polygon
from ...geometry.segments import Track
from ..target.copies import Copies
from ..target.space import TargetSpace
from .row_finding import Row, is_touching

BEND_TRIALS = 80
STRAIGHT_ROW = 0.25  # a row whose stacks stray less than this share of their spacing from a line is straight


def row_copies(space: TargetSpace, row: Row, mapped: Motions) -> Copies:
    """Evenly spaced copies of a row, given where the map takes each of its stacks.

    With Fill the spacing is kept and the count follows; without, the count is kept, and a hedge stays closed.
    """
    example = space.example
    centres = example.centres[row.stacks]
    places = mapped.points(centres)
    track = edge_track(space, row.offset) if row.offset is not None else None
    if track is not None:
        before = Track(example.outline.rings[:1])
        tangents = before.tangents(before.stations(centres))
        start, length = _stretch_of(track, places, row.closed, bool(mapped.mirrored[0]))
    else:
        tangents = turns_along(np.gradient(centres))
        track = _own_track(centres, places, row, mapped)
        start, length = 0.0, float(track.last[0])
    touching = is_touching(row, example.stacks)
    offsets = _offsets(row, abs(length), example.fill, touching, space.scale >= 1)
    way = np.sign(length or 1)
    round_trip = row.offset is not None or row.closed

    def poses(offsets: Floats) -> tuple[Points, Points]:
        stations = (start + way * offsets) % track.last[0] if round_trip else start + way * offsets
        along = track.tangents(stations)
        return track.at(stations) + (stations - np.clip(stations, 0, track.last[0])) * along, way * along

    if touching:
        depth = example.layout_boxes[row.stacks[:1]].reach(1j * tangents[0])[0]
        offsets = _opened_at_bends(offsets, poses, complex(row.spacing / 2, depth))
        if row.closed and example.fill:
            offsets = offsets[offsets <= max(abs(length) - row.spacing + SLACK, 0)]
    ordinals, members = np.divmod(np.arange(len(offsets)), len(centres))
    places, along = poses(offsets)
    if np.abs(example.layout_boxes.axis[row.stacks].mean()) > 0.99 and np.abs(tangents.mean()) < 0.9:
        turns = mapped.turn[members]  # they ignored the bends of their row, as trees do
    else:
        turns = along * np.where(mapped.mirrored[members], tangents[members], tangents[members].conj())
    motions = Motions.taking(centres[members], places, turns, mapped.mirrored[members])
    return Copies(row.stacks[members], ordinals, motions)


def _opened_at_bends(offsets: Floats, poses: Callable[[Floats], tuple[Points, Points]], half: complex) -> Floats:
    """The same offsets, opened up wherever the line bends so that boxes of some half size do not overlap."""
    extra = np.linspace(0, 2 * (half.real + half.imag), BEND_TRIALS)
    offsets, done = offsets.copy(), 1
    while done < len(offsets):
        boxes = _boxes(*poses(offsets[done - 1 :]), half)
        clashes = np.flatnonzero(gaps(boxes[:-1], boxes[1:]) < -SLACK)
        if not len(clashes):
            break
        first = done + clashes[0]
        trials = _boxes(*poses(offsets[first] + extra), half)
        offsets[first:] += extra[(gaps(boxes[clashes[:1]], trials) >= 0).argmax()]
        done = first + 1
    return offsets


def _boxes(places: Points, axes: Points, half: complex) -> Boxes:
    return Boxes(places, axes, np.full(len(places), half), *np.zeros((2, len(places))))


def _offsets(row: Row, length: float, fill: bool, touching: bool, larger: bool) -> Floats:
    """The distance of each copy from the start of a line. On a larger floor, Fill never shortens an open row."""
    count = len(row.stacks)
    if fill:
        steps = length / row.spacing
        count = max(int(steps + 1e-6) if touching else round(steps), 1) + (not row.closed)
        count = max(count, len(row.stacks) * (larger and not row.closed))
    spacing = length / max(count - (not row.closed), 1)
    if touching or (fill and not row.closed):
        spacing = row.spacing
    margin = 0 if row.closed else (length - spacing * (count - 1)) / 2
    return margin + spacing * np.arange(count, dtype=float)


def edge_track(space: TargetSpace, offset: float) -> Track | None:
    """The longest ring at some distance within the outline, anticlockwise."""
    inner = shapely.Polygon(space.floor.polygon.exterior).buffer(-offset, join_style="mitre", mitre_limit=2)
    if inner.is_empty:
        return None
    largest = largest_polygon(inner)
    return Track([space.outline.canonical_ring(shapely.orient_polygons(largest).exterior)])


def _stretch_of(track: Track, places: Points, closed: bool, mirrored: bool) -> tuple[float, float]:
    """The station at which a row along the edge starts, and its length; negative if it runs clockwise."""
    perimeter, way = float(track.last[0]), -1 if mirrored else 1
    stations = np.unwrap(track.stations(places), period=perimeter)
    if closed:
        return float(stations[0]), way * perimeter
    length = np.clip(way * (stations[-1] - stations[0]), 0, perimeter * (1 - 1 / len(places)))
    least = 0.25 * np.abs(np.diff(places)).sum() + 1e-3
    return float(stations[0] - way * max(least - length, 0) / 2), float(way * max(length, least))


def _own_track(centres: Points, places: Points, row: Row, mapped: Motions) -> Track:
    """The line that a free row follows: straight if it was straight, and a ring of the same shape if it was closed."""
    shape = mapped[:1].directions(centres - centres.mean())
    if row.closed:
        fit = np.vdot(shape, places - places.mean()) / np.vdot(shape, shape)
        ring = places.mean() + shape * (fit if abs(fit) > 0.1 else 1)
        return Track([np.append(ring, ring[0])])
    shares = np.linspace(-1, 1, len(centres))
    strays = ((centres - centres[0]) * turns_along(centres[-1:] - centres[0]).conj()).imag
    if np.abs(strays).max() < STRAIGHT_ROW * row.spacing:
        basis = np.vander(shares, 2)
    else:
        basis = np.column_stack([np.vander(shares, 2), shape])
    line = basis @ np.linalg.lstsq(basis, places - places.mean(), rcond=None)[0]
    return Track([line + places.mean()])

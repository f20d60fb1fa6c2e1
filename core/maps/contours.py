"""Where to cut a sheet's faces, so that each lies in one region of a map of labels. World metres."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import expand
from ..steps import Steps
from .floor_faces import FloorFaces

Labels = Callable[[Floats], Steps[Ints]]  # gives the (n,) labels at (n, 2) points

THINNEST = 1 / 256  # of the square root of a floor's area: a path this wide is found wherever it crosses an edge
MOST_INTERVALS = 16  # in which one edge is searched
HALVINGS = 5  # of the interval in which a contour was found
SNAP = 0.04  # a contour goes through a vertex that is this near, as a share of the edge


class Spot(NamedTuple):
    """A point on an edge, or with equal ends a vertex."""

    start: int
    end: int
    share: float


class _Interval(NamedTuple):
    """A part of a face's boundary that has one label."""

    begin: Spot
    label: int
    length: float


Chord = tuple[Spot, Spot]


def find_chords(floor_faces: FloorFaces, labels_at: Labels) -> Steps[list[Chord]]:
    """The straight cuts across faces that follow the contours between labels."""
    sheet, count = floor_faces.sheet, floor_faces.sheet.count("POINT")
    corners = sheet.corners_of(floor_faces.faces)
    sides = np.column_stack([sheet.corners[corners], sheet.corners[sheet.following(corners)]]).astype(np.int64)
    keys, edge_of = np.unique(sides.min(1) * count + sides.max(1), return_inverse=True)
    ends = np.column_stack(np.divmod(keys, count))
    lines = sheet.positions[ends, :2]
    firsts, crossings = yield from _crossings(lines, THINNEST * floor_faces.floor.polygon.area**0.5, labels_at)
    lengths = np.hypot(*(lines[:, 1] - lines[:, 0]).T)
    rings: dict[int, list[_Interval]] = defaultdict(list)
    faces = sheet.faces[corners]
    for row in np.flatnonzero(np.isin(faces, faces[np.isin(edge_of, list(crossings))])).tolist():
        edge = int(edge_of[row])
        marks = [(0.0, int(firsts[edge])), *crossings.get(edge, ())]
        start, end = sides[row].tolist()
        rings[faces[row]] += _intervals(start, end, marks, lengths[edge])
    return [chord for ring in rings.values() for chord in _chords(ring)]


def _crossings(lines: Floats, step: float, labels_at: Labels) -> Steps[tuple[Ints, dict[int, list[tuple[float, int]]]]]:
    """The label at the start of each of (n, 2, 2) lines; and by line, how far along it changes, and to what."""
    starts, spans = lines[:, 0], lines[:, 1] - lines[:, 0]
    counts = np.ceil(np.hypot(*spans.T) / step).clip(1, MOST_INTERVALS).astype(int)
    rows, places = expand(counts + 1)
    shares = places / counts[rows]
    labels = yield from labels_at(starts[rows] + shares[:, None] * spans[rows])
    changes = np.flatnonzero((labels[1:] != labels[:-1]) & (places[1:] > 0))
    crossed, low, high = rows[changes], shares[changes], shares[changes + 1]
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        is_before = (yield from labels_at(starts[crossed] + middle[:, None] * spans[crossed])) == labels[changes]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    found = (low + high) / 2
    found = np.where(np.abs(found - 0.5) > 0.5 - SNAP, found.round(), found)
    crossings = defaultdict(list)
    for row, share, label in zip(crossed.tolist(), found.tolist(), labels[changes + 1].tolist(), strict=True):
        crossings[row].append((share, label))
    return labels[places == 0], crossings


def _intervals(start: int, end: int, marks: list[tuple[float, int]], length: float) -> list[_Interval]:
    """Along one side of a face. `marks` say where each label begins, from the vertex with the lower number."""
    low, high = sorted((start, end))

    def spot(share: float) -> Spot:
        return Spot(low, low, 0) if share == 0 else Spot(high, high, 0) if share == 1 else Spot(low, high, share)

    found = [
        _Interval(spot(begin if start == low else stop), label, (stop - begin) * length)
        for (begin, label), (stop, _) in zip(marks, [*marks[1:], (1.0, 0)], strict=True)
        if stop > begin
    ]
    return found if start == low else found[::-1]


def _chords(ring: list[_Interval]) -> Iterator[Chord]:
    """Those of one face. Where a label crosses it, as a path does, the others are cut off from that one."""
    changes = [interval for index, interval in enumerate(ring) if interval.label != ring[index - 1].label]
    labels = [interval.label for interval in changes]
    crossing = [label for label in labels if labels.count(label) > 1] or labels
    through = min(crossing, key=lambda label: sum(each.length for each in ring if each.label == label), default=None)
    sides = [{each.begin.start, each.begin.end, *ring[index - 1].begin[:2]} for index, each in enumerate(ring)]
    for interval, following in zip(changes, changes[1:] + changes[:1], strict=True):
        vertices = {*interval.begin[:2], *following.begin[:2]}
        if interval.label != through and vertices not in sides:  # a chord along a side would cut nothing off
            yield interval.begin, following.begin

"""Finds the corners that a person sees on a ring, whatever its tessellation.

The paper calls every break of direction a corner (4.1). Meshes have such breaks all round a circle and at every door
sill, so we keep those that stand out from the ring as a whole and are sharp where they stand.
"""

import numpy as np
import shapely

from ..arrays import Floats, Ints

LEAST_TURN = np.radians(27)  # a twelve-sided floor has corners; one with sixteen sides is round
STRAIGHT_SHARE = 0.45  # a side is a straight wall if this much of it lies on one line
CHORD_SHARE = 0.2  # or this much, if that line joins its ends
ON_LINE = 0.05  # how far from that line it may lie, as a share of the detail
BEVEL_REACH = 2.0  # how far, in details, the meeting of two walls may be from the bevel that hides it


def cross(a: Floats, b: Floats) -> Floats:
    """The z of the cross product of (..., 2) vectors."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def turn_between(a: Floats, b: Floats) -> Floats:
    """The signed angle from (..., 2) vectors `a` to `b`."""
    return np.arctan2(cross(a, b), (a * b).sum(-1))


def arc_lengths(line: Floats) -> Floats:
    """The (n,) distance along an (n, 2) polyline to each vertex."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])


def points_along(line: Floats, distances: Floats) -> Floats:
    """The (m, 2) points at (m,) distances along an (n, 2) polyline."""
    along = arc_lengths(line)
    return np.column_stack([np.interp(distances, along, line[:, 0]), np.interp(distances, along, line[:, 1])])


def simplified(line: Floats, tolerance: float) -> Ints:
    """The indices of the vertices of an (n, 2) polyline that Douglas and Peucker's method keeps."""
    numbered = shapely.linestrings(np.column_stack([line, np.arange(len(line))]))
    kept = shapely.simplify(numbered, tolerance, preserve_topology=False)
    return shapely.get_coordinates(kept, include_z=True)[:, 2].astype(int)


def split_at_corners(ring: Floats, detail: float) -> list[Floats]:
    """The polylines from corner to corner of a closed (n, 2) ring; none if it has no corner.

    Bumps and bevels smaller than `detail` are overlooked: a wall with a sill comes back as one straight segment.
    """
    salient = _salient_vertices(ring, detail)
    if len(salient) < 3:
        return []
    twice = np.vstack([ring[:-1], ring])
    ends = np.append(salient[1:], salient[0] + len(ring) - 1)
    sides = [twice[start : end + 1] for start, end in zip(salient, ends, strict=True)]
    walls = [_straight_wall(side, detail) for side in sides]
    joints = np.array([_joint(walls[i - 1], walls[i], ring[vertex], detail) for i, vertex in enumerate(salient)])
    sides = [
        np.vstack([joint, side[1:-1] if wall is None else side[:0], following])
        for joint, side, wall, following in zip(joints, sides, walls, np.roll(joints, -1, axis=0), strict=True)
    ]
    corners = _sharp_joints(sides, detail)
    runs = zip(corners, np.append(corners[1:], corners[:1] + len(sides)), strict=True)
    sides += sides
    return [np.vstack([sides[start][:1], *(side[1:] for side in sides[start:end])]) for start, end in runs]


def _salient_vertices(ring: Floats, detail: float) -> Ints:
    """The vertices that stand out by more than `detail` from the chord between their salient neighbours."""
    salient = simplified(ring, detail)[:-1]
    while len(salient) > 3:
        before, here, after = ring[np.roll(salient, 1)], ring[salient], ring[np.roll(salient, -1)]
        heights = shapely.distance(shapely.points(here), shapely.linestrings(np.stack([before, after], axis=1)))
        if heights.min() > detail:
            break
        salient = np.delete(salient, heights.argmin())
    return salient


def _straight_wall(side: Floats, detail: float) -> Floats | None:
    """Two points (2, 2) on the line of a polyline's wall, or None if it is curved or bent.

    The line from end to end is tried first, so that a wide sill does not pass for the wall; then the longest segment.
    """
    steps = np.diff(side, axis=0)
    lengths = np.hypot(*steps.T)
    even = len(side) > 2 and lengths.max() < 2 * np.median(lengths)
    if even and np.abs(turn_between(steps[:-1], steps[1:])).max() < LEAST_TURN:  # the facets of a curve
        return None
    longest, chord = lengths.argmax(), np.hypot(*(side[-1] - side[0]))
    for line, share in ((side[[0, -1]], CHORD_SHARE), (side[longest : longest + 2], STRAIGHT_SHARE)):
        heights = np.abs(cross(side - line[0], line[1] - line[0])) / max(np.hypot(*(line[1] - line[0])), detail * 1e-9)
        near = heights <= ON_LINE * detail
        if lengths[near[:-1] & near[1:]].sum() > share * chord and heights.max() <= BEVEL_REACH * detail:
            return line
    return None


def _joint(before: Floats | None, after: Floats | None, vertex: Floats, detail: float) -> Floats:
    """Where two straight walls would meet but for a bevel or a notch; else the vertex between them."""
    if before is None or after is None:
        return vertex
    incoming, outgoing = before[1] - before[0], after[1] - after[0]
    if abs(np.sin(turn_between(incoming, outgoing))) < np.sin(LEAST_TURN) / 2:
        return vertex
    meeting = before[0] + incoming * cross(after[0] - before[0], outgoing) / cross(incoming, outgoing)
    return meeting if np.hypot(*(meeting - vertex)) < BEVEL_REACH * detail else vertex


def _sharp_joints(sides: list[Floats], detail: float) -> Ints:
    """The sides at whose start the ring turns sharply, both within one `detail` and from chord to chord."""
    starts = np.array([side[0] for side in sides])
    ring = np.vstack([starts[:1], *(side[1:] for side in sides)])
    along = arc_lengths(ring)
    at = along[np.cumsum([0] + [len(side) - 1 for side in sides[:-1]])]
    behind, ahead = (points_along(ring, (at + step) % along[-1]) for step in (-detail, detail))
    near = turn_between(starts - behind, ahead - starts)
    far = turn_between(starts - np.roll(starts, 1, axis=0), np.roll(starts, -1, axis=0) - starts)
    return np.flatnonzero((np.abs(near) > LEAST_TURN) & (near * far > 0) & (np.abs(far) > LEAST_TURN / 2))

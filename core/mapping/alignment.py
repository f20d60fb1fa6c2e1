"""Which way round a target lies to the example, judged by doors and by shape."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import shapely

from ..arrays import Floats
from ..geometry.transforms import QUARTER, rotation, wrapped
from .outline import Outline

EXACT = 2e-4  # outlines this close, as a share of their size, are the same floor
EXACT_DOOR = 0.01  # and so are their doors, which are found less precisely
EXACT_TRIALS = 12  # a round floor fits in countless ways: try those that would win a tie
TIE = 1e-3  # costs this close are equal
SAME_ANGLE = np.radians(2)
SILHOUETTE_CELLS = 16  # the shapes are compared on a grid of this many cells a side

# Weights, against the share of the bounding box on which the two shapes disagree.
STRETCH_WEIGHT = 0.25  # for each unit of log aspect ratio
DOOR_PLACE_WEIGHT = 0.6  # for each bounding box by which a door is displaced
DOOR_FACING_WEIGHT = 0.3  # for a door that faces the opposite way
RIVAL_COST = 0.05  # for each outline that is not seen along its main direction


@dataclass(frozen=True)
class Alignment:
    angle: float = 0.0
    mirrored: bool = False
    cost: float = 0.0  # 0 for equal shapes and doors, about 1 for unrelated ones
    exact: bool = False  # the target is the example, moved, turned or mirrored, with no door of its own elsewhere

    @property
    def matrix(self) -> Floats:
        """The (2, 2) matrix that takes the example's directions, as columns, to the target's: mirror X, then turn."""
        return rotation(self.angle) * [-1.0 if self.mirrored else 1.0, 1.0]


def rank_alignments(source: Outline, target: Outline) -> list[Alignment]:
    """The distinct ways to lay the source on the target, best first.

    A tie goes to the objects' own axes: the least turn from them, unmirrored before mirrored.
    """
    ranked = _exact_alignments(source, target)
    for candidate in _best_first(_wall_alignments(source, target), source, target):
        if not any(is_same_alignment(candidate, other) for other in ranked):
            ranked.append(candidate)
    return ranked


def own_turn(alignment: Alignment, source: Outline, target: Outline) -> float:
    """An alignment's angle between the floors' own axes, which still holds after either is turned. Not wrapped."""
    return alignment.angle - _axes_angle(source, target, alignment.mirrored)


def nearest_alignment(source: Outline, target: Outline, turn: float, mirrored: bool) -> Alignment:
    """Of the ways in which two floors fit, mirrored or not as asked, the one whose `own_turn` is nearest to `turn`."""
    angle = turn + _axes_angle(source, target, mirrored)
    alignments = [alignment for alignment in rank_alignments(source, target) if alignment.mirrored == mirrored]
    return max(alignments, key=lambda alignment: np.cos(alignment.angle - angle))


def as_ranked(forced: Alignment, ranked: list[Alignment]) -> Alignment:
    """An alignment with what the ranking knows of it, such as that it is exact."""
    return next((each for each in ranked if is_same_alignment(each, forced)), replace(forced, exact=False))


def is_same_alignment(a: Alignment, b: Alignment) -> bool:
    """Whether both are mirrored or neither is, and their angles are within SAME_ANGLE."""
    return a.mirrored == b.mirrored and bool(abs(wrapped(a.angle - b.angle)) < SAME_ANGLE)


def _axes_angle(source: Outline, target: Outline, mirrored: bool) -> float:
    """The angle of the alignment that lays the source's own axes on the target's."""
    return target.axis + (source.axis if mirrored else -source.axis)


def _taking(direction: float, to: float, mirrored: bool) -> Alignment:
    """The alignment that takes one direction to another."""
    return Alignment(float(wrapped(to - (np.pi - direction if mirrored else direction))), mirrored)


def _preference(alignment: Alignment, source: Outline, target: Outline) -> tuple[bool, float, float]:
    """Sorts equally good alignments."""
    turn = round(float(wrapped(own_turn(alignment, source, target))), 4)
    return alignment.mirrored, abs(turn), -turn


def _best_first(alignments: list[Alignment], source: Outline, target: Outline) -> list[Alignment]:
    """Sorted by cost, and each run of ties by preference."""
    level, keyed = -np.inf, []
    for alignment in sorted(alignments, key=lambda alignment: alignment.cost):
        level = alignment.cost if alignment.cost > level + TIE else level
        keyed.append(((level, _preference(alignment, source, target)), alignment))
    return [alignment for _, alignment in sorted(keyed, key=lambda pair: pair[0])]


def _exact_alignments(source: Outline, target: Outline) -> list[Alignment]:
    """The rigid motions that take the source onto the target, preferred one first."""
    slack = EXACT * source.size
    if abs(source.size - target.size) > 2 * slack:
        return []
    if abs(source.polygon.area - target.polygon.area) > slack * source.polygon.length:
        return []
    boundary = target.polygon.boundary
    shapely.prepare(boundary)
    offsets = np.vstack(source.rings) - source.centroid
    found: list[Alignment] = []
    for mirrored in (False, True):
        for trial in _rigid_trials(source, target, mirrored):
            if any(is_same_alignment(trial, other) for other in found) or not _doors_coincide(source, target, trial):
                continue
            if shapely.dwithin(boundary, shapely.points(offsets @ trial.matrix.T + target.centroid), slack).all():
                found.append(replace(trial, exact=True))
    return sorted(found, key=lambda alignment: _preference(alignment, source, target))


def _rigid_trials(source: Outline, target: Outline, mirrored: bool) -> list[Alignment]:
    """Turns that take a landmark of the source to a point of the target as far from the centroid."""

    def matching(landmark: Floats, points: Floats, tolerance: float) -> list[Alignment]:
        offset, offsets = landmark - source.centroid, points - target.centroid
        offsets = offsets[np.abs(np.hypot(*offsets.T) - np.hypot(*offset)) < tolerance * source.size]
        trials = [_taking(np.arctan2(offset[1], offset[0]), np.arctan2(y, x), mirrored) for x, y in offsets]
        return sorted(trials, key=lambda trial: _preference(trial, source, target))[:EXACT_TRIALS]

    trials = [Alignment(float(wrapped(_axes_angle(source, target, mirrored))), mirrored)]
    trials += matching(source.rings[0][0], target.rings[0][:-1], EXACT)
    if len(source.rings) > 1 and len(target.rings) > 1:
        trials += matching(source.rings[1][0], np.vstack([ring[:-1] for ring in target.rings[1:]]), EXACT)
    if len(source.doors) and len(target.doors):
        trials += matching(source.doors[0].mean(0), target.doors.mean(1), EXACT_DOOR)
    return trials


def _doors_coincide(source: Outline, target: Outline, alignment: Alignment) -> bool:
    """Whether each door of the target is one of the source."""
    if not len(source.doors) or not len(target.doors):
        return not len(target.doors)
    moved = (source.doors.mean(1) - source.centroid) @ alignment.matrix.T + target.centroid
    gaps = np.linalg.norm(target.doors.mean(1)[:, None] - moved, axis=2)
    return bool(gaps.min(1).max() < EXACT_DOOR * source.size)


@dataclass(frozen=True)
class _Silhouette:
    """An outline in its bounding box along one direction, scaled to the unit square about the origin."""

    cover: Floats  # SILHOUETTE_CELLS square, by x and y: the share of each cell that is floor
    aspect: float  # log of width over height
    doors: Floats  # (k, 2) middles
    facings: Floats  # (k, 2) unit vectors into the floor

    def turned(self, quarters: int, mirrored: bool) -> "_Silhouette":
        matrix = Alignment(quarters * QUARTER, mirrored).matrix.T
        cover = np.rot90(self.cover[::-1] if mirrored else self.cover, quarters)
        return _Silhouette(cover, self.aspect * (-1) ** quarters, self.doors @ matrix, self.facings @ matrix)


def _silhouette(outline: Outline, direction: float) -> _Silhouette:
    frame = rotation(direction)
    ring = (outline.rings[0] - outline.centroid) @ frame
    extent, middle = np.ptp(ring, axis=0), (ring.min(0) + ring.max(0)) / 2
    ticks = (np.arange(2 * SILHOUETTE_CELLS) + 0.5) / (2 * SILHOUETTE_CELLS) - 0.5
    grid = (np.stack(np.meshgrid(ticks, ticks, indexing="ij"), axis=2) * extent + middle) @ frame.T + outline.centroid
    shapely.prepare(outline.polygon)
    inside = shapely.contains_xy(outline.polygon, grid[..., 0], grid[..., 1])
    cover = inside.reshape(SILHOUETTE_CELLS, 2, SILHOUETTE_CELLS, 2).mean((1, 3))
    doors = ((outline.doors.mean(1) - outline.centroid) @ frame - middle) / extent
    return _Silhouette(cover, float(np.log(extent[0] / extent[1])), doors, _door_facings(outline) @ frame)


def _door_facings(outline: Outline) -> Floats:
    """The (k, 2) unit vectors square to each door that point into the floor."""
    across = (outline.doors[:, 1] - outline.doors[:, 0]) @ rotation(-QUARTER)
    ahead, behind = (shapely.points(outline.doors.mean(1) + side * across / 2) for side in (1, -1))
    inward = np.where(shapely.distance(outline.polygon, ahead) <= shapely.distance(outline.polygon, behind), 1, -1)
    return across * (inward / np.maximum(np.hypot(*across.T), np.finfo(float).tiny))[:, None]


def _mismatch(a: _Silhouette, b: _Silhouette) -> float:
    cost = np.abs(a.cover - b.cover).mean() + STRETCH_WEIGHT * abs(a.aspect - b.aspect)
    if len(a.doors) and len(b.doors):
        doors = DOOR_PLACE_WEIGHT * np.linalg.norm(a.doors[:, None] - b.doors, axis=2)
        doors += DOOR_FACING_WEIGHT * np.linalg.norm(a.facings[:, None] - b.facings, axis=2) / 2
        cost += (doors.min(0).mean() + doors.min(1).mean()) / 2
    return float(cost)


def _wall_alignments(source: Outline, target: Outline) -> list[Alignment]:
    """The four turns and their mirror images for each pair of wall directions, with their costs."""
    alignments = []
    goals = [_silhouette(target, direction) for direction in target.directions]
    for rank, direction in enumerate(source.directions):
        silhouette = _silhouette(source, direction)
        for mirrored, quarters in product((False, True), range(4)):
            turned = silhouette.turned(quarters, mirrored)
            for goal_rank, (goal, to) in enumerate(zip(goals, target.directions, strict=True)):
                angle = to + quarters * QUARTER + (direction if mirrored else -direction)
                cost = _mismatch(turned, goal) + RIVAL_COST * (rank + goal_rank)
                alignments.append(Alignment(float(wrapped(angle)), mirrored, cost))
    return alignments

"""Finds the place of one structure on a target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Bools, Floats
from ...geometry.boxes import SLACK
from ...geometry.indexing import stable_order
from ...geometry.plane import Motions, Points, as_points, as_xy, least_twist
from ...geometry.polygons import chord_length, grown
from ...scene.floor import Floor
from ..example.wall_contact import PARALLEL
from .hardscape import Frontage, Structure
from .setting import Setting

LATTICE_CELLS = 24  # across the floor, at which places are tried
REFINEMENTS, FINER = 2, 4  # then so many times again round the best, each time so much closer
BATCH = 96  # places that are tested at a time, the best first
LEAST_GAP = 0.4  # metres kept from the outline and from all else, if the example has them: room for a fence
LEEWAY = 0.1  # metres by which it may miss that, or reach over the outline that it stood on
NOTICED_GAP = 3.0  # a wider gap is open ground, which may be more or less
AT_EDGE = 1.0  # a narrower gap to the outline is kept as it is
GAP_WEIGHT = 6.0  # of a metre by which a gap is missed, against a metre from the preferred place
SETBACK_WEIGHT = 3.0  # of a metre to or from the street
SLOPE_WEIGHT = 4.0  # of a metre by which the ground under it rises
LOW_SLOPE_WEIGHT = 25.0  # under a pond, which shows only on level ground
VEER_WEIGHT = 2.0  # of a metre by which the end of a path is taken aside, or nearer than half its length
QUARTER_TURNS = (1, 1j, -1j, -1)


class Tether(NamedTuple):
    """A connector between a structure and one that has its place."""

    end: complex  # at the structure, on the example
    other: complex  # at the other one, on the target
    offset: complex  # from that to this, if it is neither stretched nor bent


@dataclass(frozen=True, eq=False)
class Wish:
    """Where a structure belongs."""

    motion: Motions  # one
    street: Frontage | None = None  # which it faces, wherever it comes to stand
    tethers: Sequence[Tether] = ()


def facing(shape: shapely.Geometry, setting: Setting, before: Frontage, after: Frontage) -> Wish:
    """With the same share of the free frontage on either side."""
    own = before.local(as_points(shapely.get_coordinates(shape)))
    width, depth = float(np.ptp(own.real)), float(np.ptp(own.imag))
    front = complex(own.real.min() + width / 2, own.imag.min())
    share = float(np.clip(front.real / max(before.width - width, SLACK), -0.5, 0.5)) * (
        -1 if setting.alignment.mirrored else 1
    )
    along = share * max(after.width - width, 0)
    spare = _depth_at(setting.before.floor, before, front.real) - depth, _depth_at(setting.floor, after, along) - depth
    start, goal = before.world(np.array([front])), after.world(np.array([complex(along, _setback(front.imag, *spare))]))
    return Wish(Motions.taking(start, goal, after.inward / before.inward), after)


def _depth_at(floor: Floor, street: Frontage, along: float) -> float:
    return chord_length(floor.polygon, as_xy(street.world(np.array(complex(along)))), as_xy(np.array(street.inward)))


def _setback(own: float, old: float, new: float) -> float:
    """From the metres that a structure leaves of the depth of either lot.

    The houses of a street stand in line, unless a lot is shallow. One at the back of its lot stays at the back.
    """
    if not np.isfinite(old + new) or min(old, new) <= 0:
        return own
    shrink = min(new / old, 1)
    return min(shrink**0.5 * own, new / 2) if own < old / 2 else new - shrink * (old - own)


class StructureSearch:
    """`shape` is what must find room: the whole structure, or only its core.

    `neighbours` are the structures and connectors that are there already, with its gap to each in the example.
    """

    def __init__(
        self,
        shape: shapely.Geometry,
        structure: Structure,
        setting: Setting,
        wish: Wish,
        neighbours: Sequence[tuple[shapely.Geometry, float]],
    ) -> None:
        self._before, self._after, self._wish, self._neighbours = setting.before, setting.after, wish, neighbours
        self._shape = shape.simplify(LEAST_GAP / 8)
        self._centre = complex(*shape.centroid.coords[0])
        self._corners = as_points(shapely.get_coordinates(shape.convex_hull.simplify(LEAST_GAP / 2)))[:-1]
        self._gaps = setting.before.edges.nearest(self._corners)[0]
        self._axis = _axis_of(structure.core)
        self._slope_weight = LOW_SLOPE_WEIGHT if structure.is_low else SLOPE_WEIGHT
        gap = self._shape.distance(setting.before.floor.polygon.boundary)
        taken = [setting.blocked, *(grown(each, min(apart, LEAST_GAP) - LEEWAY) for each, apart in neighbours)]
        self._room = grown(setting.floor.polygon, LEEWAY - min(gap, LEAST_GAP + LEEWAY)) - shapely.union_all(taken)
        shapely.prepare(self._room)

    def best(self, allowed: Callable[[Motions], Bools], *, may_turn: bool) -> Motions | None:
        """The best motion that has room and is `allowed`. It is turned only if it must be."""
        step = np.sqrt(self._after.floor.polygon.area) / LATTICE_CELLS
        wished = self._wish.motion.points(self._centre)
        offsets = as_points(np.indices((2 * FINER + 1,) * 2).reshape(2, -1).T - FINER) / FINER * self._wish.motion.turn
        for quarter in QUARTER_TURNS if may_turn else QUARTER_TURNS[:1]:
            places, found = self._after.lattice(step), None
            for refinement in range(REFINEMENTS + 1):
                motions = self._motions(np.append(wished, places), quarter)
                found = self._first_free(motions[stable_order(self._costs(motions))], allowed)
                if found is None:
                    break
                places = found.points(self._centre) + offsets * step / FINER**refinement
            if found is not None:
                return found
        return None

    def _motions(self, places: Points, quarter: complex) -> Motions:
        """What was square to the outline beside it is so again."""
        turns = np.repeat(self._wish.motion.turn * quarter, len(places))
        if self._wish.street is None and self._is_square:
            edges = self._after.edges
            turns *= least_twist(edges.boxes.axis[edges.nearest(places)[1]] / (turns * self._axis))
        return Motions.taking(self._centre, places, turns)

    def _costs(self, motions: Motions) -> Floats:
        """In metres from where it belongs."""
        wish, corners = self._wish, motions[:, None].points(self._corners)
        away = motions.points(self._centre) - wish.motion.points(self._centre)
        costs = np.abs(away) + GAP_WEIGHT * self._missed_gaps(motions.points(self._centre), corners)
        if wish.street:
            costs += SETBACK_WEIGHT * np.abs((away / wish.street.inward).real)
        for end, other, offset in wish.tethers:
            change = (motions.points(end) - other) / offset
            costs += VEER_WEIGHT * abs(offset) * (np.abs(np.angle(change)) + np.maximum(0.5 - np.abs(change), 0))
        surface = self._after.floor.surface
        if not surface.is_level:
            costs += self._slope_weight * np.ptp(surface.heights(as_xy(corners.ravel())).reshape(corners.shape), axis=1)
        return costs

    def _missed_gaps(self, centres: Points, corners: Points) -> Floats:
        """Metres by which (n, k) corners miss their gaps to the outline, and their centres those to the neighbours."""
        gaps = self._after.signed_distances(corners.ravel()).reshape(corners.shape)
        missed = np.maximum(np.minimum(self._gaps, NOTICED_GAP) - gaps, 0).max(1)
        if self._gaps.min() < AT_EDGE:
            missed += np.clip(gaps - self._gaps, 0, NOTICED_GAP)[:, self._gaps < AT_EDGE].mean(1)
        radius = np.abs(self._corners - self._centre).mean()
        for shape, gap in (each for each in self._neighbours if each[1] > AT_EDGE):
            missed += np.maximum(
                min(gap, NOTICED_GAP) + radius - shapely.distance(shape, shapely.points(as_xy(centres))), 0
            )
        return missed

    def _first_free(self, motions: Motions, allowed: Callable[[Motions], Bools]) -> Motions | None:
        for start in range(0, len(motions), BATCH):
            batch = motions[start : start + BATCH]
            batch = batch[shapely.contains(self._room, moved_shapes(self._shape, batch))]
            batch = batch[allowed(batch)]
            if len(batch):
                return batch[:1]
        return None

    @cached_property
    def _is_square(self) -> bool:
        edges = self._before.edges
        wall = edges.boxes.axis[edges.nearest(np.array([self._centre]))[1]]
        return bool(least_twist(wall / self._axis).real[0] > PARALLEL)


def moved_shapes(shape: shapely.Geometry, motions: Motions) -> np.ndarray:
    """The shape under each motion."""
    corners = motions[:, None].points(as_points(shapely.get_coordinates(shape)))
    return shapely.set_coordinates(np.full(len(motions), shape, dtype=object), as_xy(corners.ravel()))


def _axis_of(shape: shapely.Geometry) -> complex:
    first, second = as_points(shapely.get_coordinates(shapely.oriented_envelope(shape)))[:2]
    return complex((second - first) / abs(second - first))

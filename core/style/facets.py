"""The flat faces of a surface and the creases between them, which do not depend on how it was triangulated."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .samples import Samples
from .surface import Surface, centroids, components
from .vectors import TINY, dot, length, means, sums, unit

FLAT = np.radians(0.7)  # a smaller bend is rounding error, or too slight to see
GENTLE = np.radians(20)  # a smaller bend reads as a smooth surface


@dataclass(frozen=True)
class Facets:
    of_triangle: Ints  # (m,)
    areas: Floats
    normals: Floats  # (f, 3)
    perimeters: Floats
    sides: Ints  # how many creases bound it
    parts: Ints
    visibility: Floats

    @property
    def widths(self) -> Floats:
        """Exact for a long strip, and half the side for a square."""
        return 2 * self.areas / self.perimeters


@dataclass(frozen=True)
class Edges:
    """Mesh edges along feature curves: the ridges and valleys first, then the borders."""

    starts: Floats  # (e, 3)
    spans: Floats  # (e, 3) from start to end
    bends: Floats  # radians: positive on a ridge, negative in a valley, zero on a border
    facets: Ints  # (e, 2); on a border, the same one twice


@dataclass(frozen=True)
class Creases:
    """One straight line for each pair of facets that meet."""

    facets: Ints  # (c, 2)
    lengths: Floats
    bends: Floats  # radians, as for edges
    middles: Floats  # (c, 3)
    directions: Floats  # (c, 3) unit, of either sign


def coarsening(bends: Floats) -> Floats:
    """How many creases of this bend make one that is GENTLE; at least one.

    Multiplying bends and widths by it measures a smooth surface as if it were always tessellated alike, so that the
    number of segments that the artist happened to choose does not pass for style.
    """
    return np.where(np.abs(bends) < FLAT / 2, 1, np.maximum(GENTLE / (np.abs(bends) + TINY), 1))


def find_facets(surface: Surface, samples: Samples) -> tuple[Facets, Edges, Creases]:
    left, right = surface.hinges.T // 3
    chords = length(surface.normals.take(left, axis=0) - surface.normals.take(right, axis=0))
    flat = chords < FLAT
    labels = components(len(surface.areas), left[flat], right[flat])
    count = int(labels.max()) + 1
    bent = ~flat & (labels[left] != labels[right])
    middles = centroids(surface.corners)
    edges = _feature_edges(surface, labels, middles, surface.hinges[bent], chords[bent])
    creases = _straight_creases(edges, int(bent.sum()), count)

    areas = np.bincount(labels, surface.areas, count)
    lengths = length(edges.spans)
    perimeters = np.bincount(edges.facets[:, 0], lengths, count)
    perimeters += np.bincount(edges.facets[:, 1], lengths * (edges.bends != 0), count)
    parts = np.empty(count, int)
    parts[labels] = surface.parts
    of_sample = labels[samples.triangles]
    nearby = samples.visibility_near(means(labels, middles, surface.areas, count))
    facets = Facets(
        of_triangle=labels,
        areas=areas,
        normals=unit(sums(labels, surface.normals * surface.areas[:, None], count)),
        perimeters=np.maximum(perimeters, np.sqrt(4 * np.pi * areas)),  # no less than a disc's
        sides=np.bincount(creases.facets.ravel(), minlength=count),
        parts=parts,
        visibility=(np.bincount(of_sample, samples.visibility, count) + nearby)
        / (np.bincount(of_sample, minlength=count) + 1),
    )
    return facets, edges, creases


def _feature_edges(surface: Surface, labels: Ints, middles: Floats, hinges: Ints, chords: Floats) -> Edges:
    left, right = hinges.T // 3
    turn = surface.normals.take(right, axis=0) - surface.normals.take(left, axis=0)
    ridge = dot(turn, middles.take(right, axis=0) - middles.take(left, axis=0)) > -1e-7
    bends = 2 * np.arcsin(np.minimum(chords / 2, 1)) * np.where(ridge, 1, -1)
    halves = np.r_[hinges[:, 0], surface.borders]
    corners = surface.corners.reshape(-1, 3)
    starts = corners.take(halves, axis=0)
    spans = corners.take(halves - halves % 3 + (halves + 1) % 3, axis=0) - starts
    facets = labels[np.stack([halves // 3, np.r_[right, surface.borders // 3]], axis=1)]
    return Edges(starts, spans, np.r_[bends, np.zeros(len(surface.borders))], facets)


def _straight_creases(edges: Edges, bent: int, facet_count: int) -> Creases:
    left, right = edges.facets[:bent].T.astype(np.int64)
    pairs, lines = np.unique(np.minimum(left, right) * facet_count + np.maximum(left, right), return_inverse=True)
    spans = edges.spans[:bent]
    lengths = length(spans) + TINY
    values = means(lines, np.c_[edges.bends[:bent], edges.starts[:bent] + spans / 2], lengths, len(pairs))
    directions = np.empty((len(pairs), 3), np.float32)
    directions[lines] = spans / lengths[:, None]
    totals = np.bincount(lines, lengths, len(pairs)).astype(float)
    return Creases(np.stack(np.divmod(pairs, facet_count), axis=1), totals, values[:, 0], values[:, 1:], directions)

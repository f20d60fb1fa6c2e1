"""The flat faces of a surface and the creases between them, which do not depend on how it was triangulated."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.graphs import connected
from ..geometry.indexing import means, totals
from ..geometry.vectors import TINY, dot, length, unit
from .clean_mesh import CleanMesh, centroids
from .samples import Samples

FLAT = np.radians(0.7)  # a smaller bend is rounding error, or too slight to see
HAIRLINE = 2e-4  # radii; a narrower facet is a leftover of a boolean or of rounding, and fades from view
GENTLE = np.radians(20)  # a smaller bend reads as a smooth surface


@dataclass(frozen=True)
class Facets:
    areas: Floats
    normals: Floats  # (f, 3)
    perimeters: Floats
    widths: Floats  # exact for a long strip, and half the side for a square
    sides: Ints  # how many creases bound it
    components: Ints
    visibility: Floats

    def visibility_between(self, pairs: Ints) -> Floats:
        """Of the edges between pairs (n, 2) of facets."""
        return np.minimum(self.visibility.take(pairs[:, 0]), self.visibility.take(pairs[:, 1]))


@dataclass(frozen=True)
class Edges:
    """Mesh edges along feature curves: the ridges and valleys first, then the borders."""

    starts: Floats  # (e, 3)
    spans: Floats  # (e, 3) from start to end
    lengths: Floats
    bends: Floats  # radians: positive on a ridge, negative in a valley, zero on a border
    facets: Ints  # (e, 2); on a border, the same one twice


@dataclass(frozen=True)
class Creases:
    """One straight line for each pair of facets that meet in a ridge, or in a valley."""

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


def find_facets(mesh: CleanMesh, samples: Samples) -> tuple[Facets, Edges, Creases]:
    left, right = mesh.hinges.T // 3
    turns = mesh.normals.take(right, axis=0) - mesh.normals.take(left, axis=0)
    chords = length(turns)
    flat = chords < FLAT
    labels = connected(len(mesh.areas), left[flat], right[flat])
    count = int(labels.max()) + 1
    bent = np.flatnonzero(~flat & (labels.take(left) != labels.take(right)))
    left, right, middles = left.take(bent), right.take(bent), centroids(mesh.corners)
    ridge = dot(turns.take(bent, axis=0), middles.take(right, axis=0) - middles.take(left, axis=0)) > -1e-7
    bends = np.arcsin(np.minimum(chords.take(bent) / 2, 1)) * np.where(ridge, np.float32(2), np.float32(-2))
    edges = _feature_edges(mesh, labels, mesh.hinges.take(bent, axis=0), bends)
    creases = _straight_creases(edges, len(bent), np.bincount(labels) > 1)

    areas = totals(labels, mesh.areas, count)
    perimeters = totals(edges.facets[:, 0], edges.lengths, count)
    perimeters += totals(edges.facets[:, 1], edges.lengths * (edges.bends != 0), count)
    perimeters = np.maximum(perimeters, np.sqrt(4 * np.pi * areas))  # no less than a disc's
    representatives = np.empty(count, int)  # any one triangle of each facet
    representatives[labels] = np.arange(len(labels))
    of_sample, nearby = labels[samples.triangles], samples.visibility_near(middles.take(representatives, axis=0))
    seen = (np.bincount(of_sample, samples.visibility, count) + nearby) / (np.bincount(of_sample, minlength=count) + 1)
    widths = 2 * areas / perimeters
    seen *= np.square(np.minimum(widths / HAIRLINE, 1))
    sides = np.bincount(creases.facets.ravel(), minlength=count)
    normals, components = mesh.normals.take(representatives, axis=0), mesh.components.take(representatives)
    return Facets(areas, normals, perimeters, widths, sides, components, seen), edges, creases


def _feature_edges(mesh: CleanMesh, labels: Ints, hinges: Ints, bends: Floats) -> Edges:
    halves = np.concatenate([hinges, np.repeat(mesh.borders[:, None], 2, axis=1)])
    corners, own = mesh.corners.reshape(-1, 3), halves[:, 0]
    starts = corners.take(own, axis=0)
    spans = corners.take(own + 1 - 3 * (own % 3 == 2), axis=0) - starts
    return Edges(starts, spans, length(spans), np.pad(bends, (0, len(mesh.borders))), labels.take(halves // 3))


def _straight_creases(edges: Edges, bent: int, compound: Bools) -> Creases:
    """Only between two `compound` facets, of several triangles each, can a crease be more than one edge."""
    joinable = np.flatnonzero(compound.take(edges.facets[:bent, 0]) & compound.take(edges.facets[:bent, 1]))
    left, right = edges.facets[joinable].T.astype(np.int64)
    keys = (np.minimum(left, right) * len(compound) + np.maximum(left, right)) * 2 + (edges.bends[joinable] > 0)
    _, firsts, lines = np.unique(keys, return_index=True, return_inverse=True)
    lengths, middles = edges.lengths[:bent].copy(), edges.starts[:bent] + edges.spans[:bent] / 2
    middles[joinable[firsts]] = means(lines, middles[joinable], lengths[joinable], len(firsts))
    lengths[joinable[firsts]] = np.bincount(lines, lengths[joinable])
    leading = np.ones(bent, bool)
    leading[joinable] = False
    leading[joinable[firsts]] = True
    kept = np.flatnonzero(leading)
    facets, bends, spans = edges.facets.take(kept, axis=0), edges.bends.take(kept), edges.spans.take(kept, axis=0)
    return Creases(facets, lengths.take(kept), bends, middles.take(kept, axis=0), unit(spans))

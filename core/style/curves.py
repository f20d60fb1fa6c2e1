"""Samples of the visible feature curves: ridges, valleys and borders."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.indexing import spread_evenly
from ..geometry.vectors import unit
from .facets import Edges, Facets, coarsening

CURVE_SAMPLES = 3072
NONE, RIDGE, VALLEY, BORDER = range(4)
SHARP = np.radians(17)  # a gentler crease is part of a smooth surface; no usual number of segments gives this angle
GOLDEN = (np.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Curves:
    points: Floats  # (n, 3); there are none on a surface without creases
    directions: Floats  # (n, 3) of either sign
    normals: Floats  # (n, 3)
    bends: Floats  # radians, coarsened
    widths: Floats  # (n, 2) of the facets on either side, coarsened, the narrower first
    types: Ints


def sample_curves(edges: Edges, facets: Facets) -> Curves:
    prominence = np.where(edges.bends == 0, 0.5, np.sqrt(np.abs(edges.bends) / coarsening(edges.bends)))
    weights = edges.lengths * prominence * facets.visibility_between(edges.facets)
    chosen = spread_evenly(weights, CURVE_SAMPLES) if len(weights) else np.zeros(0, int)
    along = np.arange(len(chosen))[:, None] * GOLDEN % 1
    bends, sides = edges.bends[chosen], edges.facets[chosen]
    return Curves(
        points=edges.starts[chosen] + along * edges.spans[chosen],
        directions=unit(edges.spans[chosen]),
        normals=unit(facets.normals[sides].sum(axis=1)),
        bends=bends * coarsening(bends),
        widths=np.sort(facets.widths[sides], axis=1) * coarsening(bends)[:, None],
        types=np.select([bends > SHARP, bends < -SHARP, bends == 0], [RIDGE, VALLEY, BORDER], NONE),
    )

"""A fixed-length account of a whole mesh: how its edges are turned, bevelled and spaced.

It leaves out the outline and the slopes of the large faces, which tell what an object is for. Angles are in degrees
and lengths in radii of the mesh.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import means, thinned
from ..geometry.vectors import TINY, dot, unit
from .components import Components
from .facets import Creases, Facets, coarsening
from .histograms import linear, logarithmic, root_histogram
from .probes import Probes

# How many numbers each source gives, in the order of the summary.
SECTIONS = {"creases": 760, "facets": 290, "surface": 66, "amounts": 22}
SUMMARY_LENGTH = sum(SECTIONS.values())
MOST_COUNTED = 30_000  # creases or facets; an even choice of this many gives the same histograms
CROWDING = 1.75  # finer tessellation multiplies creases by this power: between a cylinder's one and a sphere's two
SURFACE_WEIGHT = 1.5  # the sampled features are few, and the least swayed by tessellation


def summarise(facets: Facets, creases: Creases, components: Components, probes: Probes) -> Floats:
    blocks = [
        *_crease_blocks(facets, creases, probes),
        *_facet_blocks(facets, creases),
        *(SURFACE_WEIGHT * block for block in _surface_blocks(probes)),
        *_amounts(facets, creases, components),
    ]
    return np.concatenate(blocks).astype(np.float32)


def _crease_blocks(facets: Facets, creases: Creases, probes: Probes) -> Iterator[Floats]:
    if not len(creases.lengths):
        yield np.zeros(SECTIONS["creases"])
        return
    chosen, multiples = thinned(creases.lengths * np.abs(creases.bends), MOST_COUNTED)
    sides, lengths, bends = creases.facets[chosen], creases.lengths[chosen], np.degrees(creases.bends[chosen])
    narrow, wide = np.sort(facets.widths[sides], axis=1).T
    seen, coarse = multiples * facets.visibility_between(sides), coarsening(creases.bends[chosen])
    low, high = probes.points[:, 2].min(), probes.points[:, 2].max() + 1e-3
    # By turning, the long hard edges decide; by number, the small details do.
    by_turning, by_number = seen * lengths * np.minimum(np.abs(bends), 90), seen * lengths**0.25 / coarse**CROWDING
    slenderness, contrast = lengths / narrow, wide / narrow
    bends, narrow = bends * coarse, narrow * coarse
    wide, lengths, sharpness = np.maximum(wide, narrow), np.clip(2 * narrow, lengths, lengths * coarse), np.abs(bends)

    bend, width = linear(bends, -90, 112.5, 10), logarithmic(narrow, 0.002, 0.25, 6)
    for weights in (by_turning, by_number):
        yield root_histogram(weights, bend, width)
        yield root_histogram(weights, bend, logarithmic(slenderness, 1, 100, 5))
        yield root_histogram(weights, bend, logarithmic(contrast, 1, 64, 5))
        yield root_histogram(weights, linear(sharpness, 0, 120, 49))
        yield root_histogram(
            weights, linear(sharpness, 0, 90, 5), logarithmic(facets.sides[sides].max(axis=1), 3, 12, 5)
        )

    weights = np.sqrt(by_turning * by_number)
    usual = np.exp(np.average(np.log(narrow), weights=weights + TINY))
    rise = np.degrees(np.arcsin(np.minimum(np.abs(creases.directions[chosen, 2]), 1)))
    convex = linear(bends, -1, 1, 2)
    yield root_histogram(weights, bend, linear(rise, 0, 90, 5))
    yield root_histogram(weights, linear(bends, -90, 90, 9), linear(creases.middles[chosen, 2], low, high, 4))
    yield root_histogram(weights, logarithmic(lengths, 0.01, 2, 6), width)
    yield root_histogram(weights, logarithmic(wide, 0.004, 0.5, 6), width)
    yield root_histogram(weights, logarithmic(wide / usual, 0.3, 20, 7), logarithmic(narrow / usual, 0.2, 5, 6))
    yield root_histogram(weights, logarithmic(contrast, 1, 30, 6), logarithmic(slenderness, 1, 60, 6))
    yield root_histogram(weights, logarithmic(sharpness, 16, 128, 10), convex)
    yield root_histogram(weights, logarithmic(np.abs(sharpness - 90), 0.1, 30, 8), convex)  # how true to square
    rounding = narrow / np.radians(sharpness + 0.1)  # the radius of the fillet that a gentle crease belongs to
    yield root_histogram(weights * np.clip((75 - sharpness) / 25, 0.01, 1), logarithmic(rounding, 0.003, 3, 10), convex)


def _facet_blocks(facets: Facets, creases: Creases) -> Iterator[Floats]:
    chosen, multiples = thinned(np.sqrt(facets.areas), MOST_COUNTED)
    count, areas, perimeters = len(chosen), facets.areas[chosen], facets.perimeters[chosen]
    numbers = np.full(len(facets.areas), -1, np.int32)
    numbers[chosen] = np.arange(count)
    ends = np.flatnonzero(numbers.take(creases.facets.ravel()) >= 0)
    owners, bounding = numbers[creases.facets.ravel()[ends]], ends // 2
    lengths, bends = creases.lengths[bounding], np.degrees(creases.bends[bounding], dtype=float)
    directions, normals = creases.directions[bounding], facets.normals[chosen]
    across = unit(np.cross(normals, [0.31, 0.57, 0.76]))  # any axis in the facet's plane
    headings = 4 * np.arctan2(dot(directions, across[owners]), dot(directions, np.cross(normals, across)[owners]))
    columns = np.stack([np.abs(bends), bends**2, bends < 0, np.cos(headings), np.sin(headings)], axis=1)
    mean, square, valley, cosine, sine = means(owners, columns, lengths, count).T

    elongation = perimeters**2 / areas / 16  # one for a square
    coarse = coarsening(np.radians(mean))
    sharpness, width = linear(mean * coarse, 0, 90, 7), logarithmic(facets.widths[chosen] * coarse, 0.002, 0.5, 7)
    bordered = 1 - np.bincount(owners, lengths, count) / perimeters
    skew = logarithmic(1 - np.hypot(cosine, sine), 0.001, 1, 7)  # zero for a rectangle
    for power in (0.75, 0.25):
        weights = multiples * facets.visibility[chosen] * areas**power * coarse ** (CROWDING * (power - 1))
        yield root_histogram(weights, width, logarithmic(elongation, 1, 30, 5))
        yield root_histogram(weights, sharpness, linear(valley, 0, 1, 4))
        yield root_histogram(weights, sharpness, linear(np.sqrt(np.abs(square - mean**2)), 0, 40, 5))
        yield root_histogram(weights, skew, logarithmic(elongation, 1, 10, 4))
        yield root_histogram(weights, linear(facets.sides[chosen], 0, 13, 14))
        yield root_histogram(weights, linear(bordered, 0, 1, 5))


def _surface_blocks(probes: Probes) -> Iterator[Floats]:
    even = np.ones(len(probes.points))
    fine, middle, coarse = probes.roughness
    yield root_histogram(even, linear(fine, 0, 0.8, 9))
    yield root_histogram(even, linear(middle, 0, 0.8, 9))
    yield root_histogram(even, linear(fine, 0, 0.7, 6), linear(coarse, 0, 0.7, 6))
    yield root_histogram(even, logarithmic(probes.diameters, 0.008, 4, 12))


def _amounts(facets: Facets, creases: Creases, components: Components) -> Iterator[Floats]:
    """How much detail there is, and how it is divided into components."""
    seen, coarse = facets.visibility_between(creases.facets), coarsening(creases.bends)
    lengths = seen * creases.lengths / np.sqrt(facets.areas @ facets.visibility)
    turning = lengths * np.abs(creases.bends)
    number, extent = seen @ coarse**-CROWDING, lengths @ (1 / coarse)
    totals = [number, extent, turning.sum(), turning @ (creases.bends < 0), components.visibility.sum()]
    yield np.log1p(totals) / 4
    weights = components.visibility * np.sqrt(components.areas)
    yield root_histogram(weights, logarithmic(components.facet_counts, 1, 2048, 10)) / 2
    yield root_histogram(weights, linear(components.fullness, 0, 0.8, 7)) / 2

"""Describes each patch once, in a frame of its own, so that aligning two of them is a change of axes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import sums
from ..geometry.transforms import rotation
from ..geometry.vectors import length
from .curves import NONE, Curves
from .histograms import Axis, linear, logarithmic, proportions, tally
from .probes import Probes
from .saliency import POINT_TRAITS, point_traits
from .segmentation import Segmentation

BINS = 8
CURVATURE_MEASURES = 13
# The histograms of a patch, as (name, bins). They need no alignment.
HISTOGRAMS = (
    *[("curvature", BINS)] * CURVATURE_MEASURES,
    ("diameter", BINS),
    ("shape distribution", BINS),
    ("creases", 35),
    ("creases", 28),
    ("creases", 20),
)
TRAITS = (*POINT_TRAITS, "area", "scale", "crease density")
USUAL_TRAIT = 0.4  # subtracted from each, so that saliency starts on the slope of its sigmoid
POINTS = 20  # kept for each patch, on its surface and again on its curves
GRID = 6  # pixels along a side of a silhouette
STEPS = 40  # of a stored coordinate in one standard deviation; a byte then reaches past three
FLATTEST = 0.04  # of its longest side: a flat patch is not stretched until its noise looks like shape


@dataclass(frozen=True, eq=False)
class Patches:
    """A patch's frame is upright, turned to its walls, and stretched to its standard deviation on each axis."""

    centres: Floats  # (p, 3)
    turns: Floats  # (p,) radians about Z
    sizes: Floats  # (p, 3)
    areas: Floats  # (p,) shares of the visible surface
    traits: Floats  # (p, len(TRAITS))
    histograms: NDArray[np.uint8]  # (p, bins of HISTOGRAMS)
    silhouettes: NDArray[np.uint8]  # (p, 3, GRID, GRID) looking along x, y and z
    points: NDArray[np.int8]  # (p, POINTS, 6) position and normal
    curves: NDArray[np.int8]  # (p, POINTS, 7) position, direction and type
    members: Bools  # (p, cells)
    links: NDArray[np.uint8]  # (l, 2)


def turned(vectors: Floats, angles: Floats) -> Floats:
    """Vectors (..., 3) turned anticlockwise about Z."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    rows = np.moveaxis(rotation(angles), (-2, -1), (0, 1))
    flat = [of_x * x + of_y * y for of_x, of_y in rows]
    return np.stack(np.broadcast_arrays(*flat, z), axis=-1)


def describe_patches(probes: Probes, curves: Curves, segmentation: Segmentation, cells: Ints) -> Patches:
    """`cells` (n,) holds the cell of each probe."""
    count = len(segmentation.members)
    # Each probe and curve sample appears once for every scale.
    owners, probed = np.nonzero(segmentation.members[:, cells])
    curve_owners, traced = np.nonzero(segmentation.members[:, segmentation.cells_at(curves.points, curves.normals)])
    sizes_in_probes = np.bincount(owners, minlength=count)[:, None]

    def mean(values: Floats) -> Floats:
        return sums(owners, values, count) / sizes_in_probes

    centres = mean(probes.points[probed])
    offsets: Floats = probes.points[probed] - centres[owners]
    normals = probes.normals[probed]
    turns = _turns(sums(owners, _headings(offsets, normals), count))
    offsets, normals = turned(offsets, -turns[owners]), turned(normals, -turns[owners])
    sizes = np.sqrt(mean(offsets**2))
    sizes = np.maximum(sizes, FLATTEST * sizes.max(axis=1, keepdims=True) + 1e-3)
    places = offsets / sizes[owners]
    kept = _even_choice(owners, count)

    areas = sizes_in_probes[:, 0] / len(cells)
    density = np.bincount(curve_owners, minlength=count) / max(len(curves.points), 1) / areas
    traits = np.c_[mean(point_traits(probes)[probed]), np.sqrt(areas), segmentation.scales / 2, np.log1p(density) / 2]
    histograms = [
        *(_cumulative(owners, count, axis) for axis in _probe_axes(probes, probed)),
        _shape_distribution(offsets[kept]),
        *_crease_histograms(curves, curve_owners, traced, count),
    ]
    return Patches(
        centres=centres.astype(np.float32),
        turns=turns.astype(np.float32),
        sizes=sizes.astype(np.float32),
        areas=areas.astype(np.float32),
        traits=(traits - USUAL_TRAIT).astype(np.float32),
        histograms=np.round(255 * np.concatenate(histograms, axis=1)).astype(np.uint8),
        silhouettes=np.round(255 * _silhouettes(owners, count, places)).astype(np.uint8),
        points=_quantised(np.concatenate([places[kept], normals[kept]], axis=2)),
        curves=_patch_curves(curves, curve_owners, traced, centres, turns, sizes),
        members=segmentation.members,
        links=segmentation.links.astype(np.uint8),
    )


def _headings(offsets: Floats, normals: Floats) -> Floats:
    """Votes (n, 4) for the patch's axes: walls repeat each quarter turn, and its length each half turn."""
    walls, reach = (normals[:, 0] + 1j * normals[:, 1]) ** 4, (offsets[:, 0] + 1j * offsets[:, 1]) ** 2
    return np.stack([walls.real, walls.imag, reach.real, reach.imag], axis=1)


def _turns(votes: Floats) -> Floats:
    """The walls decide; on a patch with none, such as a table top, its length does."""
    walls, reach = votes[:, 0] + 1j * votes[:, 1], votes[:, 2] + 1j * votes[:, 3]
    return np.angle(walls + 0.5 * np.exp(2j * np.angle(reach))) / 4


def _even_choice(owners: Ints, count: int) -> Ints:
    """(count, POINTS) indices, spread over the run of each patch in the sorted `owners`."""
    starts = np.searchsorted(owners, np.arange(count + 1))
    return starts[:-1, None] + ((np.arange(POINTS) + 0.5) / POINTS * np.diff(starts)[:, None]).astype(int)


def _quantised(values: Floats) -> NDArray[np.int8]:
    return np.clip(np.round(values * STEPS), -127, 127).astype(np.int8)


def _probe_axes(probes: Probes, probed: Ints) -> list[Axis]:
    """The paper's 13 measures of curvature, and the shape diameter."""
    high, low = probes.curvatures[0, probed].T
    swap = np.abs(low) > np.abs(high)
    gaussian = np.sign(high * low) * np.sqrt(np.abs(high * low))
    signed = [high, low, np.where(swap, low, high), np.where(swap, high, low), (high + low) / 2, gaussian]
    unsigned = [*np.abs(signed), (np.abs(high) + np.abs(low)) / 2]
    return [
        *(linear(np.sign(values) * np.sqrt(np.abs(values)), -1, 1, BINS + 1) for values in signed),
        *(linear(np.sqrt(values), 0, 1, BINS + 1) for values in unsigned),
        logarithmic(probes.diameters[probed], 0.008, 4, BINS + 1),
    ]


def _cumulative(owners: Ints, count: int, axis: Axis) -> Floats:
    """The L1 distance between two of these is the earth mover's distance. The last bin, always one, is left off."""
    return np.cumsum(proportions(tally(owners, count, np.ones(len(owners)), axis)), axis=1)[:, :-1]


def _shape_distribution(points: Floats) -> Floats:
    """Osada's D2, from points (p, POINTS, 3)."""
    first, second = np.triu_indices(POINTS, 1)
    spans = length(points[:, first] - points[:, second])
    relative = spans / (spans.mean(axis=1, keepdims=True) + 1e-9)
    return _cumulative(
        np.repeat(np.arange(len(points)), len(first)), len(points), linear(relative.ravel(), 0, 2.4, BINS + 1)
    )


def _crease_histograms(curves: Curves, owners: Ints, traced: Ints, count: int) -> list[Floats]:
    """Not in the paper: the bevels and mouldings that are too fine for any sampled curvature."""
    bends, (narrow, wide) = np.degrees(curves.bends[traced]), curves.widths[traced].T
    bend = linear(bends, -90, 90, 7)
    joint = [
        (bend, logarithmic(narrow, 0.002, 0.25, 5)),
        (bend, logarithmic(wide / narrow, 1, 40, 4)),
        (linear(np.abs(bends), 0, 95, 20),),
    ]
    return [np.sqrt(proportions(tally(owners, count, np.ones(len(owners)), *axes))) for axes in joint]


def _silhouettes(owners: Ints, count: int, places: Floats) -> Floats:
    x, y, z = (linear(column, -2, 2, GRID) for column in places.T)
    views = np.stack([tally(owners, count, np.ones(len(owners)), *axes) for axes in ((y, z), (x, z), (x, y))], axis=1)
    return np.minimum(proportions(views) * GRID**2, 1).reshape(count, 3, GRID, GRID)


def _patch_curves(
    curves: Curves, owners: Ints, traced: Ints, centres: Floats, turns: Floats, sizes: Floats
) -> NDArray[np.int8]:
    sharp = curves.types[traced] != NONE
    owners, traced = owners[sharp], traced[sharp]
    stored = np.zeros((len(centres), POINTS, 7), np.int8)
    lined = np.unique(owners)
    kept = traced[_even_choice(owners, len(centres))[lined]]
    back = -turns[lined, None]
    stored[lined, :, :3] = _quantised(turned(curves.points[kept] - centres[lined, None], back) / sizes[lined, None])
    stored[lined, :, 3:6] = _quantised(turned(curves.directions[kept], back))
    stored[lined, :, 6] = curves.types[kept]
    return stored

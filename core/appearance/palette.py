"""The colours, metal and roughness of what can be seen of an asset. Nothing here is learned."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.indexing import means, spread_evenly, totals
from ..geometry.mesh import Mesh
from ..geometry.vectors import length, squared_distances
from ..style.histograms import linear, root_histogram
from .camera import TURN, Camera
from .colours import to_lab
from .shaded_mesh import ShadedItem
from .shading import COLOUR, KNOWN, METAL, OPACITY, ROUGHNESS

VIEWS, VIEW_SIDE = 4, 64  # from all round, so that undersides and insides do not count
LEAST_KNOWN = 0.5  # of what is seen; the legs of a sofa whose cloth is missing say little about its colour
# Bins are narrow among the greys and browns, where most furniture lies, and wide among strong colours.
MUTED, STRONGEST = 8, 60  # CIELAB units from grey
LIGHTNESS_BINS, HUE_BINS, METAL_BINS, ROUGHNESS_BINS = 6, 7, 2, 8
HISTOGRAM_LENGTH = LIGHTNESS_BINS * HUE_BINS**2 + METAL_BINS * ROUGHNESS_BINS
SHEEN_WEIGHT = 0.5  # of metal and roughness beside colour, in the squared distance
MOST_SWATCHES = 6
SWATCH_REACH = 14  # CIELAB units; colours this near have one name
METAL_APART = 40  # the same, between a metal and a paint of one colour
LEAST_SHARE = 0.02
GLOSSY_BELOW, MATT_FROM = 0.35, 0.65  # roughness
CANDIDATES = 128  # for the middle of a swatch
SWATCH_LENGTH = 6
SHARE = 5  # the column after those that a swatch has in common with shading


@dataclass(frozen=True, eq=False)
class Palette:
    """Where the colour is unknown, the histogram is zero and there are no swatches."""

    histogram: Floats  # (HISTOGRAM_LENGTH,) by which palettes are compared
    swatches: Floats  # (k, SWATCH_LENGTH) colour, metal, roughness and share; the largest first


def palette_of(item: ShadedItem, mesh: Mesh) -> Palette:
    """`mesh` is the item's."""
    cameras = (Camera(mesh, VIEW_SIDE, TURN + 2 * np.pi * view / VIEWS) for view in range(VIEWS))
    seen = [(found.triangles, camera.weights(found)) for camera in cameras for found in [camera.fragments()]]
    shading = item.at(*map(np.concatenate, zip(*seen, strict=True)))[0].astype(float)
    weights = shading[:, OPACITY] * shading[:, KNOWN]
    if weights.sum() <= LEAST_KNOWN * shading[:, OPACITY].sum():
        return Palette(np.zeros(HISTOGRAM_LENGTH), np.empty((0, SWATCH_LENGTH)))
    lab = to_lab(shading[:, COLOUR])
    reach = np.arcsinh(STRONGEST / MUTED)
    hues = (linear(np.arcsinh(axis / MUTED), -reach, reach, HUE_BINS) for axis in lab.T[1:])
    colours = root_histogram(weights, linear(lab[:, 0], 0, 100, LIGHTNESS_BINS), *hues)
    sheen = linear(shading[:, METAL], 0, 1, METAL_BINS), linear(shading[:, ROUGHNESS], 0, 1, ROUGHNESS_BINS)
    histogram = np.r_[colours, SHEEN_WEIGHT**0.5 * root_histogram(weights, *sheen)]
    return Palette(histogram / length(histogram), _swatches(shading, lab, weights))


def in_words(swatches: Floats) -> str:
    """What a strip of their colours does not show."""
    if not len(swatches):
        return "No colour, so only its form counts"
    metal, roughness = swatches[:, SHARE] @ swatches[:, [METAL, ROUGHNESS]]
    sheen = "Glossy" if roughness < GLOSSY_BELOW else "Satin" if roughness < MATT_FROM else "Matt"
    return f"{sheen}, {metal:.0%} metal" if metal >= LEAST_SHARE else f"{sheen}, no metal"


def _swatches(shading: Floats, lab: Floats, weights: Floats) -> Floats:
    """Again and again, the colour that has most of the rest within reach. Then each point joins the nearest."""
    places = np.c_[lab, METAL_APART * shading[:, METAL]]
    apart = squared_distances(places[spread_evenly(weights, CANDIDATES)], places)
    within, left = apart < SWATCH_REACH**2, weights / weights.sum()
    chosen: list[np.intp] = []
    while len(chosen) < MOST_SWATCHES and (not chosen or (within @ left).max() >= LEAST_SHARE):
        chosen.append((within @ left).argmax())
        left = left * ~within[chosen[-1]]
    owners = apart[chosen].argmin(0)
    shares = totals(owners, weights, len(chosen)) / weights.sum()
    return np.c_[means(owners, shading[:, :SHARE], weights, len(chosen)), shares][np.argsort(-shares, kind="stable")]

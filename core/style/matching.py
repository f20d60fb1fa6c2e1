"""Finds, for every patch of two meshes, the likeliest counterparts on the other. Nothing here is learned."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import dot
from .patch_distances import compare
from .patches import HISTOGRAMS, Patches

CANDIDATES = 2  # for each patch; only these are aligned
# Weights of the cheap distance. The 13 curvature measures say much the same, so each counts little.
CHEAP_WEIGHTS = np.concatenate([np.full(bins, 0.25 if name == "curvature" else 0.5) for name, bins in HISTOGRAMS]) / 255
SIZE_WEIGHT = 0.6
REPEAT = 0.35  # of the median cheap distance within a mesh


@dataclass(frozen=True, eq=False)
class Matches:
    """One row for each patch of each mesh, of one pair of meshes or of many."""

    sides: Ints  # (n,) twice the pair's index, plus one on its second mesh
    areas: Floats  # (n,)
    traits: Floats  # (n, len(TRAITS))
    partners: Ints  # (n, CANDIDATES) patches of the other mesh
    elementary: Floats  # (n, CANDIDATES, len(ELEMENTARY))
    links: Ints  # (l, 2) rows whose patches touch
    agreement: Floats  # (l, CANDIDATES, CANDIDATES) how nearly one alignment serves both ends, 0 to 1

    @staticmethod
    def join(pairs: Sequence["Matches"]) -> "Matches":
        joined = {field.name: [getattr(pair, field.name) for pair in pairs] for field in fields(Matches)}
        starts = np.cumsum([0, *(len(pair.sides) for pair in pairs[:-1])])
        joined["sides"] = [pair.sides + 2 * index for index, pair in enumerate(pairs)]
        joined["links"] = [pair.links + start for pair, start in zip(pairs, starts, strict=True)]
        return Matches(**{name: np.concatenate(arrays) for name, arrays in joined.items()})


def match(a: Patches, b: Patches) -> Matches:
    cheap = cdist(_signature(a), _signature(b), "cityblock")
    of_a, of_b = (np.argsort(costs, axis=1, kind="stable")[:, :CANDIDATES] for costs in (cheap, cheap.T))
    count_a, count_b = cheap.shape
    keys = np.r_[np.arange(count_a)[:, None] * count_b + of_a, of_b * count_b + np.arange(count_b)[:, None]]
    pairs, rows = np.unique(keys.ravel(), return_inverse=True)
    rows = rows.reshape(keys.shape)
    elementary, maps = compare(a, b, *np.divmod(pairs, count_b))
    agreement = [
        _agreement(a, b, of_a, maps[rows[:count_a]]),
        _agreement(b, a, of_b, np.linalg.inv(maps)[rows[count_a:]]),
    ]
    return Matches(
        sides=np.repeat([0, 1], cheap.shape),
        areas=np.r_[a.areas, b.areas],
        traits=np.r_[a.traits, b.traits],
        partners=np.r_[of_a, of_b],
        elementary=elementary[rows],
        links=np.r_[a.links.astype(int), b.links.astype(int) + count_a],
        agreement=np.concatenate(agreement).astype(np.float32),
    )


def repeats(patches: Patches) -> Bools:
    """(p, p): which patches of one mesh are the same shape again, as the legs of a table are."""
    signatures = _signature(patches)
    cheap = cdist(signatures, signatures, "cityblock")
    return cheap <= REPEAT * np.median(cheap)


def _signature(patches: Patches) -> Floats:
    """What can be compared without an alignment."""
    sizes = np.c_[np.sort(patches.sizes[:, :2], axis=1), patches.sizes[:, 2]]
    return np.c_[patches.histograms * CHEAP_WEIGHTS, SIZE_WEIGHT * np.log(sizes)]


def _agreement(own: Patches, other: Patches, partners: Ints, maps: Floats) -> Floats:
    """Whether each end's alignment also carries the other end's partner onto it. `maps` go from `other` to `own`."""
    p, q = own.links.T
    step = (own.centres[q] - own.centres[p])[:, None, None]
    partner_steps = other.centres[partners[q]][:, None] - other.centres[partners[p]][:, :, None]
    misses = [
        np.einsum("laij,labj->labi", maps[p], partner_steps) - step,
        np.einsum("lbij,labj->labi", maps[q], partner_steps) - step,
    ]
    reach = (dot(own.sizes[p], own.sizes[p]) + dot(own.sizes[q], own.sizes[q]))[:, None, None]
    return np.exp(-np.minimum(dot(misses[0], misses[0]), dot(misses[1], misses[1])) / reach)

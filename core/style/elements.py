"""Groups matched patches into elements by a min-cut, and adds up what they cost."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from scipy.special import expit

from ..arrays import Bools, Floats, Ints
from ..geometry.indexing import mask_of, totals
from ..geometry.vectors import TINY
from .matching import Matches
from .model import StyleModel

COHESION = 0.15  # of the tolerance: the price of parting two neighbours that one alignment serves
RESOLUTION = 1000  # SciPy's max-flow takes whole numbers: so many stand for the tolerance


@dataclass(frozen=True)
class Grouping:
    """One row for each row of the `Matches`."""

    choices: Ints  # the best candidate
    elementary: Floats  # its elementary distances, each scaled to lie between 0 and 1
    distances: Floats  # their weighted sum
    agreement: Floats  # (l,) on each link, for the chosen candidates
    matched: Bools  # whether the patch is in an element


def group(matches: Matches, model: StyleModel) -> Grouping:
    scaled = np.minimum(matches.elementary / model.scales, np.float32(1))
    costs = scaled @ model.weights.astype(np.float32)
    rows, choices = np.arange(len(costs)), costs.argmin(axis=1)
    agreement = matches.agreement[
        np.arange(len(matches.links)), choices[matches.links[:, 0]], choices[matches.links[:, 1]]
    ]
    distances = costs[rows, choices]
    matched = min_cut(1 - distances / model.tolerance, matches.links, COHESION * agreement)
    return Grouping(choices, scaled[rows, choices], distances, agreement, matched)


def min_cut(gains: Floats, links: Ints, ties: Floats) -> Bools:
    """Choose the nodes that maximise the sum of their `gains`, less the `ties` of the links (l, 2) that are cut."""
    source, sink = len(gains), len(gains) + 1
    nodes, wanted = np.arange(len(gains)), gains > 0
    tails = np.concatenate([np.where(wanted, source, nodes), links[:, 0], links[:, 1]]).astype(np.int32)
    heads = np.concatenate([np.where(wanted, nodes, sink), links[:, 1], links[:, 0]]).astype(np.int32)
    capacities = np.round(RESOLUTION * np.concatenate([np.abs(gains), ties, ties])).astype(np.int32)
    used = capacities > 0
    graph = csr_array((capacities[used], (tails[used], heads[used])), shape=(sink + 1, sink + 1))
    residual = (graph - maximum_flow(graph, source, sink).flow) > 0
    reached = breadth_first_order(residual, source, return_predecessors=False)
    return mask_of(sink + 1, reached)[:source]


def salient_shares(matches: Matches, saliency: Floats) -> Floats:
    """Each patch's area times its saliency, scaled so that each mesh of a pair adds up to a half."""
    salient = matches.areas * (expit(matches.traits @ saliency.astype(np.float32)) + TINY)
    return salient / (2 * np.bincount(matches.sides, salient)[matches.sides])


def element_distances(matches: Matches, grouping: Grouping, model: StyleModel) -> Floats:
    """For each pair: the saliency-weighted distances of its elements, plus the prevalence term for the rest."""
    costs = np.where(grouping.matched, grouping.distances, model.penalty)
    return totals(matches.sides // 2, salient_shares(matches, model.saliency) * costs)

"""Sorts a library into style clusters, and lays it out so that neighbours on the map share a style."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import LikewiseError
from ..steps import Progress, Steps
from .assets import Asset, Pool
from .search import vector_distances

FEWEST_ASSETS = 4
LANDMARKS = 400  # these are embedded and clustered; every other asset follows its nearest ones
ANCHORS = 3
PERPLEXITY, ITERATIONS, EXAGGERATION, MOMENTUM = 20, 300, 4, 0.8  # usual values for t-SNE
MOST_CLUSTERS = 16


@dataclass(frozen=True, eq=False)
class StyleMap:
    assets: Sequence[Asset]
    positions: Floats  # (n, 2) from 0 to 1
    clusters: Ints  # (n,) the largest is 0

    def typical(self, rows: Ints) -> int:
        """The one of these assets that lies nearest to their middle."""
        return int(
            rows[np.linalg.norm(self.positions[rows] - np.median(self.positions[rows], axis=0), axis=1).argmin()]
        )

    def tiles(self, rows: Ints, columns: int, lines: int) -> list[list[Ints]]:
        """Cut these assets into a grid of equally full tiles that keeps their arrangement: lines from the top, then
        tiles from the left. Few assets fill fewer lines."""
        downwards = rows[np.argsort(-self.positions[rows, 1], kind="stable")]
        bands = np.array_split(downwards, min(lines, -(-len(rows) // columns)))
        across = [band[np.argsort(self.positions[band, 0], kind="stable")] for band in bands]
        return [np.array_split(band, min(columns, len(band))) for band in across]

    def __repr__(self) -> str:
        return f"<Style map of {len(self.assets)} assets in {self.clusters.max() + 1} clusters>"


def organise(pool: Pool, clusters: int | None = None) -> Steps[StyleMap]:
    """By default, the number of clusters is that which parts them best."""
    _, unique = np.unique([asset.digest for asset in pool.assets], return_index=True)
    if len(unique) < FEWEST_ASSETS:
        raise LikewiseError(f"A style map needs at least {FEWEST_ASSETS} different meshes. Loosen the filters.")
    landmarks = pool.vectors[unique[:LANDMARKS]]  # digests are as good as random
    if clusters is not None and not 1 <= clusters <= len(landmarks):
        raise LikewiseError(f"These assets make 1 to {len(landmarks)} clusters, not {clusters}.")
    yield Progress("Clustering by style", 0)
    labels = _clusters(landmarks, clusters)
    places = yield from _embedding(landmarks)
    apart = vector_distances(pool.vectors, landmarks)
    anchors = np.argpartition(apart, range(ANCHORS), axis=1)[:, :ANCHORS]
    weights = (np.take_along_axis(apart, anchors, 1).astype(float) + 1e-6) ** -4
    labels = labels[anchors]
    weights *= labels == labels[:, :1]  # or it would land in the gap between two clusters
    positions = (places[anchors] * weights[..., None]).sum(1) / weights.sum(1, keepdims=True)
    positions = (positions - positions.min(0)) / max(np.ptp(positions, axis=0).max(), 1e-12)
    by_size = np.argsort(np.argsort(-np.bincount(labels[:, 0]), kind="stable"))
    return StyleMap(pool.assets, positions, by_size[labels[:, 0]])


def _clusters(vectors: Floats, count: int | None) -> Ints:
    """Ward's clustering, cut where the silhouette is best."""
    from scipy.cluster.hierarchy import cut_tree, ward  # a tenth of a second that Rank need not wait for

    if count:
        return cut_tree(ward(vectors), count)[:, 0]
    # Two or three clusters nearly always score best, and are of no use in a large library.
    most, apart = min(MOST_CLUSTERS, len(vectors) // 2), vector_distances(vectors, vectors)
    cuts = cut_tree(ward(vectors), range(min(max(2, round(np.sqrt(len(vectors)) / 3)), most), most + 1)).T
    return max(cuts, key=lambda labels: _silhouette(apart, labels))


def _silhouette(apart: Floats, labels: Ints) -> float:
    member = labels[:, None] == np.unique(labels)
    others = member.sum(0) - member
    means = apart @ member / np.maximum(others, 1)
    own, rival = means[member], np.where(member, np.inf, means).min(1)
    return float(np.mean((rival - own) / np.maximum(np.maximum(own, rival), 1e-9) * (others[member] > 0)))


def _embedding(vectors: Floats) -> Steps[Floats]:
    """Exact t-SNE from the principal axes. Unlike scikit-learn's, it can pause, and needs no second to import."""
    affinities = _affinities(vector_distances(vectors, vectors) ** 2)
    axes = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, :2]
    places, velocity = axes * np.float32(0.01), np.zeros_like(axes)
    for step in range(ITERATIONS):
        yield Progress("Laying out the map", step / ITERATIONS)
        exaggeration = EXAGGERATION if step < ITERATIONS // 4 else 1
        kernel = 1 / (1 + vector_distances(places, places) ** 2)
        np.fill_diagonal(kernel, 0)
        pulls = (exaggeration * affinities - kernel / kernel.sum()) * kernel
        velocity = MOMENTUM * velocity + len(places) / exaggeration * (pulls @ places - pulls.sum(1)[:, None] * places)
        places = places + velocity
    return places


def _affinities(squares: Floats) -> Floats:
    """Symmetric, summing to 1. Each asset's Gaussian is narrowed by bisection until it spans PERPLEXITY neighbours."""
    entropy = np.log(min(PERPLEXITY, len(squares) / 3))
    np.fill_diagonal(squares, squares.max() + 1)
    squares -= squares.min(1, keepdims=True)
    precision = np.ones((len(squares), 1), np.float32)
    for halving in range(14):
        shares = np.exp(-np.minimum(precision * squares, 50)) * (1 - np.eye(len(squares), dtype=np.float32))
        shares /= shares.sum(1, keepdims=True)
        too_wide = -(shares * np.log(shares + 1e-30)).sum(1, keepdims=True) > entropy
        precision *= np.exp(np.where(too_wide, 5, -5) / 2**halving)
    return (shares + shares.T) / (2 * len(shares))

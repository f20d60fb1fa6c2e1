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
PERPLEXITY, ITERATIONS, EXAGGERATION = 20, 300, 4  # for t-SNE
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
    yield Progress("Laying out the map", 0.5)
    places = _embedding(landmarks)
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
    # A second of imports, which Rank need not wait for.
    from scipy.cluster.hierarchy import cut_tree, ward
    from sklearn.metrics import silhouette_score

    if count:
        return cut_tree(ward(vectors), count)[:, 0]
    # Two or three clusters nearly always score best, and are of no use in a large library.
    most = min(MOST_CLUSTERS, len(vectors) // 2)
    cuts = cut_tree(ward(vectors), range(min(max(2, round(np.sqrt(len(vectors)) / 3)), most), most + 1)).T
    return max(cuts, key=lambda labels: silhouette_score(vectors, labels))


def _embedding(vectors: Floats) -> Floats:
    """(n, 2) places by t-SNE, from the principal axes."""
    from sklearn.manifold import TSNE

    perplexity = min(PERPLEXITY, len(vectors) / 3)
    tsne = TSNE(perplexity=perplexity, early_exaggeration=EXAGGERATION, max_iter=ITERATIONS, random_state=0)
    return tsne.fit_transform(vectors)

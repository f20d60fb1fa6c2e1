"""Connected components."""

import numpy as np

from ..arrays import Ints


def connected(count: int, first: Ints, second: Ints) -> Ints:
    """A label from 0 for each of `count` nodes, equal for those that links connect. The arrays are the links' ends."""
    if not len(first):
        return np.arange(count, dtype=np.int32)
    # SciPy is slow to import, and a plain room has no links.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1]

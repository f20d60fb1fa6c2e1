import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from likewise.core.geometry.graphs import FEW_LINKS, connected


def assert_labelled_as_by_scipy(count, first, second):
    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    labels, expected = connected(count, first, second), connected_components(links, directed=False)[1]
    assert np.array_equal(labels, expected) and labels.dtype == expected.dtype


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs_are_labelled_as_scipy_labels_them(seed):
    random = np.random.default_rng(seed)
    for _ in range(50):
        count = int(random.integers(1, 10 ** random.integers(1, 4)))
        assert_labelled_as_by_scipy(count, *random.integers(count, size=(2, random.integers(2 * count))))


@pytest.mark.parametrize("links", [0, 1, FEW_LINKS, FEW_LINKS + 1])
def test_a_shuffled_chain_among_loose_nodes_is_labelled_as_scipy_labels_it(links):
    chain = np.random.default_rng(links).permutation(links + 20)[: links + 1]
    assert_labelled_as_by_scipy(links + 20, chain[:-1], chain[1:])


def test_components_are_numbered_by_their_lowest_nodes():
    assert connected(5, np.array([4, 3]), np.array([0, 1])).tolist() == [0, 1, 2, 1, 0]

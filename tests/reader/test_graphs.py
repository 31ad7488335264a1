"""Bounded and two-sided searches equal a search between all pairs."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from wikisr.reader.graphs import UndirectedGraph


@pytest.mark.parametrize("seed", range(40))
def test_against_all_pairs(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(1, 500))
    # From scattered pieces, through long chains, to one tangle.
    children = random.integers(size, size=int(size * random.uniform(0, 2.5)))
    parents = (children + random.integers(random.choice([3, size + 1]), size=len(children))) % size
    edges = csr_array((np.ones(len(children)), (children, parents)), (size, size))
    distances = shortest_path(edges, directed=False, unweighted=True)

    graph = UndirectedGraph(edges)
    assert graph.diameter == distances[np.isfinite(distances)].max()
    for starts, goals in random.integers(size, size=(10, 2, 2)).tolist():
        path = graph.shortest_path(starts, goals)
        assert (len(path) - 1 if path else np.inf) == distances[np.ix_(starts, goals)].min()

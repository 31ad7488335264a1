"""Distances in an undirected graph."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse  # whose csgraph loads on first use
from scipy.sparse import csr_array


class UndirectedGraph:
    def __init__(self, edges: csr_array) -> None:
        self.adjacency: csr_array = (edges + edges.T).sorted_indices()
        self.components: NDArray[np.int32] = (
            sparse.csgraph.connected_components(self.adjacency, directed=False)[1]
            if edges.shape[0]
            else np.zeros(0, np.int32)
        )
        # Lists, because a search visits few nodes and Python indexes lists faster than arrays.
        self._offsets: list[int] = self.adjacency.indptr.tolist()
        self._neighbours: list[int] = self.adjacency.indices.tolist()

    def shortest_path(self, starts: Collection[int], goals: Collection[int]) -> list[int] | None:
        """Return the nodes of a shortest path from any start to any goal, searching from both."""
        if not {self.components[n] for n in starts} & {self.components[n] for n in goals}:
            return None
        reached: list[dict[int, int | None]] = [dict.fromkeys(starts), dict.fromkeys(goals)]
        frontiers = [list(starts), list(goals)]
        side = 0
        while (
            meeting := next((n for n in frontiers[side] if n in reached[1 - side]), None)
        ) is None:
            side = min((0, 1), key=lambda side: len(frontiers[side]))
            frontiers[side] = self._expand(frontiers[side], reached[side])
        return _trail(reached[0], meeting)[::-1] + _trail(reached[1], meeting)[1:]

    def distances(self, source: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Return the nodes that `source` reaches, nearest first, and their distances."""
        order, parents = sparse.csgraph.breadth_first_order(self.adjacency, source, directed=True)
        places = np.empty(len(parents), np.int32)
        places[order] = np.arange(len(order))
        # Nodes come level by level, and so do their parents: each level's end gives the next's.
        parent_places = places[parents[order[1:]]]
        ends = [1]
        while ends[-1] < len(order):
            ends.append(1 + int(np.searchsorted(parent_places, np.int32(ends[-1]))))
        return order, np.repeat(np.arange(len(ends), dtype=np.int32), np.diff(ends, prepend=0))

    @cached_property
    def diameter(self) -> int:
        """The longest shortest path, found exactly by bounding eccentricities."""
        lower = np.zeros(len(self.components), np.int64)
        upper = np.bincount(self.components)[self.components] - 1
        degrees = np.diff(self.adjacency.indptr)
        diameter, from_centre = 0, True
        while len(open_nodes := np.flatnonzero(upper > diameter)):
            # Central nodes tighten the upper bounds; peripheral ones raise the diameter.
            ranks = -lower[open_nodes] if from_centre else upper[open_nodes]
            tied = open_nodes[ranks == ranks.max()]
            nodes, distances = self.distances(int(tied[degrees[tied].argmax()]))
            eccentricity = int(distances[-1])
            lower[nodes] = np.maximum(lower[nodes], np.maximum(distances, eccentricity - distances))
            upper[nodes] = np.minimum(upper[nodes], eccentricity + distances)
            diameter, from_centre = max(diameter, eccentricity), not from_centre
        return diameter

    def _expand(self, frontier: list[int], reached: dict[int, int | None]) -> list[int]:
        found = []
        for node in frontier:
            for neighbour in self._neighbours[self._offsets[node] : self._offsets[node + 1]]:
                if neighbour not in reached:
                    reached[neighbour] = node
                    found.append(neighbour)
        return found


def _trail(came_from: dict[int, int | None], node: int) -> list[int]:
    trail = [node]
    while (previous := came_from[trail[-1]]) is not None:
        trail.append(previous)
    return trail

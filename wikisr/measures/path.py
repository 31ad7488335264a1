"""Path (Rada et al. 1989): articles are related if their categories are close."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wikisr.measures.base import Explanation, Scores
from wikisr.measures.senses import ArticleMeasure, ArticlePair
from wikisr.reader import CategoryGraph, Reader
from wikisr.reader.graphs import UndirectedGraph


@dataclass(frozen=True, kw_only=True)
class Path(ArticleMeasure):
    """l_max - l, where l is the fewest edges between any two of the articles' categories.

    l_max is the longest shortest path in the undirected category graph. `maintenance` keeps hidden
    and housekeeping categories.
    """

    name = "path"

    maintenance: bool = False

    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        return np.array([found.score for found in self._explain_all(reader, pairs)], np.float64)

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        return self._explain_all(reader, [(a, b)])[0]

    def _explain_all(self, reader: Reader, pairs: Sequence[ArticlePair]) -> list[Explanation]:
        graph = reader.categories.graph(maintenance=self.maintenance)
        edges = reader.categories.undirected(maintenance=self.maintenance)
        categories = reader.categories.of(chain.from_iterable(pairs), maintenance=self.maintenance)
        return [_connect(graph, edges, categories[a], categories[b]) for a, b in pairs]


def why_unconnectable(graph: CategoryGraph, first: list[str], second: list[str]) -> str | None:
    """Return why the graph says nothing about two articles' categories, if it does not."""

    def has_page(titles: list[str]) -> bool:
        return any(title in graph.index and graph.has_page[graph.index[title]] for title in titles)

    if not first or not second:
        return "An article has no category."
    if not (has_page(first) and has_page(second)) and set(first).isdisjoint(second):
        return "None of an article's categories has a page, so their parents are unknown."
    return None


def _connect(
    graph: CategoryGraph, edges: UndirectedGraph, first: list[str], second: list[str]
) -> Explanation:
    if reason := why_unconnectable(graph, first, second):
        return Explanation(math.nan, reason)
    path = [title for title in first if title in second][:1]
    if not path:
        starts, goals = ([graph.index[t] for t in ts if t in graph.index] for ts in (first, second))
        path = [graph.titles[node] for node in edges.shortest_path(starts, goals) or ()]
    length = len(path) - 1 if path else None
    score = 0.0 if length is None else float(edges.diameter - length)
    return Explanation(score, details={"l": length, "l_max": edges.diameter, "path": path})

"""Which articles are in which categories, and which categories are in which."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.reader.graphs import UndirectedGraph
from wikisr.reader.scope import Scope
from wikisr.reader.taxonomy import CategoryGraph, Taxonomy
from wikisr.store.queries import categories, wiki
from wikisr.wikitext import CATEGORY, Title


@dataclass(frozen=True)
class Memberships:
    """Page `articles[i]` is in `titles[categories[i]]`; sorted by article, then by position."""

    titles: list[str]
    articles: NDArray[np.int32]
    categories: NDArray[np.int32]


class Categories:
    """`maintenance=False` leaves out the categories for which `is_maintenance` holds."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def of(self, page_ids: Iterable[int], *, maintenance: bool = True) -> dict[int, list[str]]:
        """Return each page's categories, in the order of its text."""

        def fetch(new: list[int]) -> dict[int, list[str]]:
            found = categories.of_pages(self._scope.moment, new)
            return {page_id: self._kept(found.get(page_id, ()), maintenance) for page_id in new}

        return self._scope.cached_each(("categories", maintenance), map(int, page_ids), fetch)

    def articles_in(self, titles: Sequence[str]) -> dict[str, list[int]]:
        found = categories.articles_in(self._scope.moment, titles)
        return {title: found.get(title, []) for title in titles}

    def sizes(self, titles: Sequence[str] | None = None) -> dict[str, int]:
        """Return the number of articles in these categories, or in all that have any."""
        return dict.fromkeys(titles or (), 0) | categories.sizes(self._scope.moment, titles)

    def memberships(self, titles: Sequence[str] | None = None) -> Memberships:
        """Return all memberships of the articles in these categories, or of all articles."""
        page_ids = None
        if titles is not None:
            page_ids = sorted(set[int]().union(*self.articles_in(titles).values()))
        found, offsets, articles, positions = categories.memberships(self._scope.moment, page_ids)
        numbers = np.repeat(np.arange(len(found), dtype=np.int32), np.diff(offsets))
        order = np.argsort((articles.astype(np.int64) << 32) + positions)
        return Memberships(found, articles[order], numbers[order])

    def page_id(self, title: str) -> int | None:
        """Return the id of a category's own page, if it has one."""
        return self._pages.get(title, (None, False))[0]

    def is_maintenance(self, title: str) -> bool:
        """Tell whether a category is hidden, named like a housekeeping one, or declared so."""
        chosen = self._overrides.get(("hidden", Title(CATEGORY, title)))
        if chosen is not None:
            return chosen
        is_hidden = self._pages.get(title, (None, False))[1]
        return is_hidden or self._scope.site.language_facts.is_maintenance_category(title)

    def without_page(self) -> list[str]:
        """Return the categories that have articles or subcategories, but no page."""
        used = {*self.sizes(), *self.graph().titles}
        return sorted(used - self._pages.keys())

    def graph(self, *, maintenance: bool = True) -> CategoryGraph:
        return self._scope.cached(("graph", maintenance), lambda: self._graph(maintenance))

    def undirected(self, *, maintenance: bool = True) -> UndirectedGraph:
        """Return the graph without its directions; nodes are numbered as in `graph`."""
        return self._scope.cached(
            ("undirected", maintenance),
            lambda: UndirectedGraph(self.graph(maintenance=maintenance).parents),
        )

    def taxonomy(self, *, maintenance: bool = True) -> Taxonomy:
        """Return the graph as a hierarchy: depths, ancestors, descendants, common subsumers."""
        return self._scope.cached(
            ("taxonomy", maintenance), lambda: Taxonomy(self.graph(maintenance=maintenance))
        )

    def _graph(self, maintenance: bool) -> CategoryGraph:
        edges = categories.parent_links(self._scope.moment)
        titles = self._kept(sorted({*self._pages, *(parent for _, parent in edges)}), maintenance)
        index = {title: number for number, title in enumerate(titles)}
        numbered = [(index[a], index[b]) for a, b in edges if a in index and b in index]
        children, parents = np.array(numbered, np.int32).reshape(-1, 2).T
        matrix = csr_array((np.ones(len(numbered)), (children, parents)), (len(titles),) * 2)
        has_page = np.array([title in self._pages for title in titles], bool)
        return CategoryGraph(titles, index, has_page, matrix)

    def _kept(self, titles: Iterable[str], maintenance: bool) -> list[str]:
        return [title for title in titles if maintenance or not self.is_maintenance(title)]

    @cached_property
    def _pages(self) -> dict[str, tuple[int, bool]]:
        def fetch() -> dict[str, tuple[int, bool]]:
            rows = categories.with_pages(self._scope.moment)
            return {title: (page_id, is_hidden) for title, page_id, is_hidden in rows}

        return self._scope.cached("category pages", fetch)

    @cached_property
    def _overrides(self) -> dict[tuple[str, Title], bool]:
        scope = self._scope
        return scope.cached("overrides", lambda: wiki.overrides(scope.moment), timeless=True)

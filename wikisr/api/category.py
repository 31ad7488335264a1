"""A category as it was at a snapshot's time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from scipy.sparse.csgraph import breadth_first_order

from wikisr.api.page import Page, pages_of
from wikisr.reader import Reader
from wikisr.store.queries import categories, pages
from wikisr.times import format_time
from wikisr.wikitext import CATEGORY, Title

if TYPE_CHECKING:
    from wikisr.api.browsing import Browsing


@dataclass(frozen=True, slots=True)
class Category:
    """Get one from `Snapshot.category`. It exists if it has a page or members.

    Categories form a graph with cycles, but none is listed among its own relatives.
    """

    snapshot: "Browsing" = field(hash=False)
    title: str  # without the prefix

    def __str__(self) -> str:
        return self.title

    def __repr__(self) -> str:
        return f"<Category {self.title!r} at {format_time(self.snapshot.time)}>"

    @property
    def page(self) -> Page | None:
        """The category's own page, if it had one."""
        row = self.snapshot.read(lambda r: pages.by_title(r.moment, Title(CATEGORY, self.title)))
        return None if row is None else Page(self.snapshot, *row)

    @property
    def id(self) -> int | None:
        """The id of that page."""
        return page.id if (page := self.page) else None

    @property
    def is_hidden(self) -> bool:
        return self.snapshot.read(lambda reader: categories.is_hidden(reader.moment, self.title))

    @property
    def is_maintenance(self) -> bool:
        """Whether it is hidden, or named like a category for the wiki's own upkeep."""
        return self.snapshot.read(lambda reader: reader.categories.is_maintenance(self.title))

    @property
    def articles(self) -> list[Page]:
        """The articles directly in the category, by title."""
        return pages_of(self.snapshot, lambda r: r.categories.articles_in([self.title])[self.title])

    @property
    def parents(self) -> list["Category"]:
        """In the order of the text of the category's page."""
        return self._others(self._parent_titles)

    @property
    def children(self) -> list["Category"]:
        return self._others(lambda reader: categories.children(reader.moment, [self.title]))

    @property
    def siblings(self) -> list["Category"]:
        """The other children of its parents."""
        return self._others(lambda r: categories.children(r.moment, self._parent_titles(r)))

    @property
    def descendants(self) -> list["Category"]:
        """The categories below it at any depth, each once, by title."""
        return self._others(lambda reader: self._reached(reader, upwards=False))

    @property
    def ancestors(self) -> list["Category"]:
        """The categories above it at any height, each once, by title."""
        return self._others(lambda reader: self._reached(reader, upwards=True))

    def _parent_titles(self, reader: Reader) -> list[str]:
        page = pages.by_title(reader.moment, Title(CATEGORY, self.title))
        found = reader.categories.of([page.id])[page.id] if page else []
        return [title for title in found if title != self.title]

    def _reached(self, reader: Reader, *, upwards: bool) -> list[str]:
        graph = reader.categories.graph()
        if self.title not in graph.index:
            return []
        edges = graph.parents if upwards else graph.parents.T
        nodes = breadth_first_order(edges, graph.index[self.title], return_predecessors=False)
        return sorted(graph.titles[node] for node in nodes.tolist())

    def _others(self, find_titles: Callable[[Reader], Iterable[str]]) -> list["Category"]:
        found = categories_of(self.snapshot, find_titles)
        return [category for category in found if category.title != self.title]


def categories_of(
    snapshot: "Browsing", find_titles: Callable[[Reader], Iterable[str]]
) -> list[Category]:
    return [Category(snapshot, title) for title in snapshot.read(find_titles)]

"""Pages by id."""

from collections.abc import Iterable, Iterator

from wikisr.portions import portions
from wikisr.reader.scope import Scope
from wikisr.store.queries import pages
from wikisr.store.queries.pages import PageRow
from wikisr.wikitext.plain import plain_texts

_CHARACTERS_AT_ONCE = 500_000


class Pages:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def rows(self, page_ids: Iterable[int]) -> dict[int, PageRow]:
        """Return the pages that exist at this time."""

        def fetch(new: list[int]) -> dict[int, PageRow | None]:
            return dict.fromkeys(new) | pages.by_ids(self._scope.moment, new)

        found = self._scope.cached_each("page", map(int, page_ids), fetch)
        return {page_id: row for page_id, row in found.items() if row}

    def titles(self, page_ids: Iterable[int]) -> dict[int, str]:
        return {page_id: row.title for page_id, row in self.rows(page_ids).items()}

    def texts(self, page_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
        """Yield each existing page's id and wikitext, in no stated order."""
        return pages.texts(self._scope.moment, list(map(int, page_ids)))

    def plain_texts(self, page_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
        """Like `texts`, with what a reader sees in the place of the wikitext."""
        for run in portions(self.texts(page_ids), lambda page: len(page[1]), _CHARACTERS_AT_ONCE):
            found, texts = zip(*run, strict=True)
            yield from zip(found, plain_texts(texts, self._scope.site), strict=True)

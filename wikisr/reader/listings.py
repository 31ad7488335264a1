"""All pages, redirects, links, categories or texts of a snapshot, in pieces of bounded size."""

from collections.abc import Iterator

from wikisr.progress import progress_bar
from wikisr.reader.reader import Reader
from wikisr.store.database import Row
from wikisr.store.queries import listings

_PAGE = {"page_id": int, "namespace": int, "title": str}
COLUMNS: dict[str, dict[str, type]] = {
    "pages": {**_PAGE, "revision_id": int, "is_redirect": bool, "is_disambiguation": bool},
    "redirects": {**_PAGE, "target_namespace": int, "target_title": str, "target_id": int},
    "links": {"page_id": int, "title": str, "target_title": str, "target_id": int},
    "categories": {**_PAGE, "category_title": str, "position": int},
    "text": {"page_id": int, "title": str, "text": str},
}

PAGES_AT_ONCE = 5000
TEXTS_AT_ONCE = 500


def read_listing(reader: Reader, kind: str) -> Iterator[list[Row]]:
    """Yield lists of rows with the columns `COLUMNS[kind]`, in the order of the pages' ids."""
    size = TEXTS_AT_ONCE if kind == "text" else PAGES_AT_ONCE
    with progress_bar("Exporting", unit=" pages") as bar:
        for first, last, count in listings.page_ranges(reader.moment, size):
            if kind == "text":
                rows = _plain_texts(reader, first, last)
            else:
                rows = listings.rows(reader.moment, kind, first, last)
            if rows:
                yield rows
            bar.update(count)


def _plain_texts(reader: Reader, first: int, last: int) -> list[Row]:
    titles = dict[int, str](listings.rows(reader.moment, "articles", first, last))
    return [(id, titles[id], text) for id, text in sorted(reader.pages.plain_texts(titles))]

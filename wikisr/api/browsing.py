"""The pages and categories of a wiki at one time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from numbers import Integral
from typing import TYPE_CHECKING, TypeVar

from wikisr.api.category import Category
from wikisr.api.page import Page
from wikisr.errors import UsageError
from wikisr.reader import Counts, Reader, lookup
from wikisr.reader.suggestions import suggest_titles
from wikisr.store.queries.pages import PageRow
from wikisr.wikitext import Title

if TYPE_CHECKING:
    from wikisr.api.wiki import Wiki

Result = TypeVar("Result")


@dataclass(frozen=True, repr=False)
class Browsing:
    """The part of `Snapshot` that looks things up rather than scoring them."""

    wiki: "Wiki"
    time: datetime

    @property
    def reader(self) -> Reader:
        """The data as it is now, in the form that measures receive."""
        return self.wiki.readers([self.time])[0]

    def read(self, compute: Callable[[Reader], Result]) -> Result:
        """Return `compute(reader)`, from one state of the data."""
        return self.wiki.read(compute, self.time)

    def counts(self) -> Counts:
        return self.read(Reader.counts)

    def page(
        self, title: str | None = None, *, id: int | None = None, follow_redirects: bool = True
    ) -> Page:
        """Return the page with a title, URL or id. An unknown one is a `LookupError`."""

        def find(reader: Reader) -> PageRow:
            if title is not None and id is None:
                row = lookup.find_page(reader, title)
            elif title is None and isinstance(id, Integral):
                row = lookup.page_with_id(reader, int(id))
            else:
                raise UsageError("Give either a title or URL, or id= with a whole number.")
            return lookup.follow_redirect(reader, row) if follow_redirects else row

        return Page(self, *self.read(find))

    def category(self, title: str) -> Category:
        """Return the category with a title, with or without its prefix, or with a URL."""
        return Category(self, self.read(lambda reader: lookup.find_category(reader, title)))

    def suggest(self, title: str, n: int = 5) -> list[str]:
        """Return up to `n` full titles that resemble a mistyped one, the most similar first."""

        def find(reader: Reader) -> list[str]:
            typed = lookup.read_title(reader.site, title)
            found = suggest_titles(reader, typed, max(n, 0))
            return [reader.site.full_title(Title(typed.namespace, text)) for text in found]

        return self.read(find)

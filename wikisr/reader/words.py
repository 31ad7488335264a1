"""Which articles hold a word, and how often."""

from collections.abc import Sequence

from scipy.sparse import csr_array

from wikisr.reader.scope import Scope
from wikisr.store.queries import postings
from wikisr.store.queries.postings import Postings


class Words:
    """Terms are single lower-cased words, as `wikitext.words` gives them."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def stems(self, terms: Sequence[str]) -> list[str]:
        def look_up(new: list[str]) -> dict[str, str]:
            computed = dict(zip(new, self._scope.site.language_facts.stem(new), strict=True))
            return computed | postings.stored_stems(self._scope.moment, new)

        found = self._scope.cached_each("stem", terms, look_up, timeless=True)
        return [found[term] for term in terms]

    def postings(self, terms: Sequence[str], *, stem: bool = True) -> list[Postings]:
        """Return each term's counts at all times; with `stem`, those of all its forms."""
        if stem:
            return self._scope.postings(postings.of_stems, self.stems(terms))
        return self._scope.postings(postings.of_terms, terms)

    def counts(self, terms: Sequence[str], *, stem: bool = True) -> csr_array:
        """Return how often each term (row) occurs in each article (column, by page id)."""
        return self._scope.matrix(self.postings(terms, stem=stem))

    def lengths(self) -> Postings:
        """Return the articles' numbers of words at all times, rounded by `round_length`."""
        return self._scope.postings(postings.of_tallies, ["words"])[0]

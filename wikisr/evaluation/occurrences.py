"""The articles that contain a pair's words, and whether reverted edits distort them."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.evaluation.reverts import find_reverts
from wikisr.measures import Measure
from wikisr.measures.bags import Bag, keywords, merged_by_stemming, spellings_of
from wikisr.measures.base import Scores
from wikisr.measures.lift_vector import closeness
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.vectors import number_pairs, paired_sums
from wikisr.reader import Pair, Reader, Word
from wikisr.reader.uses import Uses
from wikisr.store.queries.postings import WordPostings
from wikisr.times import POSTGRES_EPOCH, to_seconds
from wikisr.wikitext import words

# In a large wiki, some article with a common word is vandalised at any time. So reverted edits
# count only if they move the words' similarity by more than this share.
NOTABLE_CHANGE = 0.01

_Terms = tuple[tuple[str, ...], bool]  # and whether they stand for their stems


class Usage(NamedTuple):
    articles_a: int
    articles_b: int
    shared: int
    reverted: list[int]  # the revisions that distort the pair


def uses_stems(measure: Measure) -> bool:
    return bool(getattr(measure, "stem", True))


class Occurrences:
    """The counts of some pairs' words at all times. A phrase has those of all its words."""

    def __init__(self, reader: Reader, measure: Measure, pairs: Sequence[Pair]) -> None:
        members, self._left, self._right = number_pairs(
            [_pair_terms(reader, a, b, uses_stems(measure)) for a, b in pairs]
        )
        self._reads_sentences = measure.reads_sentences
        self._rows = [
            WordPostings.joined(reader.words.postings(terms, stem=stem)) for terms, stem in members
        ]
        self._all = WordPostings.joined(self._rows)
        times = np.concatenate([self._all.starts, self._all.ends])
        order = np.argsort(times)
        self._times, self._changed_pages = times[order], np.tile(self._all.pages, 2)[order]

    def at(self, reader: Reader, within: timedelta) -> list[Usage]:
        uses = Uses.of(self._rows, reader.moment.second, reader.page_limit)
        articles = np.diff(uses.counts.indptr)
        shared = paired_sums(csr_array.multiply, uses.counts.sign(), self._left, self._right)
        columns = articles[self._left], articles[self._right], shared.astype(int)
        reverted = self._distorting(reader, uses, within)
        return list(map(Usage, *(column.tolist() for column in columns), reverted))

    def _distorting(self, reader: Reader, shown: Uses, within: timedelta) -> list[list[int]]:
        """Return, for each pair, the reverted revisions without which it would look different."""
        now, reach = reader.moment.second, int(within.total_seconds())
        in_flux = np.intersect1d(self._changed(now - reach, now), self._changed(now, now + reach))
        undone = find_reverts(reader, in_flux.tolist(), within)
        if not undone:
            return [[] for _ in self._left]

        # Look at each of these pages as it will be after its revert, and at all others as they are.
        pages, times = self._all.pages, np.full(len(self._all.pages), now)
        for page, revert in undone.items():
            times[pages == page] = to_seconds(revert.time) - POSTGRES_EPOCH
        is_notable = self._differ(shown, Uses.of(self._rows, times, reader.page_limit))
        changes = np.flatnonzero(self._all.holds_at(now) != self._all.holds_at(times))
        ends = np.cumsum([len(row.pages) for row in self._rows])
        touched = [
            set(own.tolist()) for own in np.split(pages[changes], changes.searchsorted(ends))
        ]
        return [
            sorted(undone[page].revision for page in touched[a] | touched[b]) if notable else []
            for a, b, notable in zip(self._left, self._right, is_notable, strict=True)
        ]

    def _changed(self, first: int, last: int) -> NDArray[np.int32]:
        """Return the pages whose words change after `first`, up to `last`."""
        limits = np.iinfo(self._times.dtype)
        borders = np.clip([first, last], limits.min, limits.max - 1).astype(self._times.dtype)
        return self._changed_pages[slice(*self._times.searchsorted(borders, "right"))]

    def _differ(self, shown: Uses, restored: Uses) -> NDArray[np.bool_]:
        appears = (np.diff(shown.counts.indptr) > 0) != (np.diff(restored.counts.indptr) > 0)
        differs: NDArray[np.bool_] = appears[self._left] | appears[self._right]
        for one, other in zip(self._similarities(shown), self._similarities(restored), strict=True):
            differs |= abs(one - other) > NOTABLE_CHANGE * np.maximum(one, other)
        return differs

    def _similarities(self, uses: Uses) -> Iterator[Scores]:
        """Yield cosines of raw and damped counts, between which the measures' weightings lie."""
        left, right = self._left, self._right
        rows = RowPairs.of(uses.counts, uses.sentences)
        raw = rows.overlaps(left, right)
        yield raw.cosines
        yield RowPairs.of(uses.counts.log1p()).overlaps(left, right).cosines
        if self._reads_sentences:
            yield np.sqrt(closeness(raw.matches, rows.sizes[left] * rows.sizes[right]))


def _pair_terms(reader: Reader, a: Word, b: Word, stem: bool) -> tuple[_Terms, _Terms]:
    bags = [Bag(words(word) if isinstance(word, str) else ()) for word in (a, b)]
    if stem and len(merged_by_stemming(spellings_of(reader, bags), *np.c_[[0, 1]])):
        stem = False
    first, second = (tuple(sorted(keywords(reader, bag))) for bag in bags)
    return (first, stem), (second, stem)

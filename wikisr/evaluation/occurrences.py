"""The articles that contain a pair's words, and whether reverted edits distort them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.evaluation.reverts import Revert, find_reverts
from wikisr.measures import Measure
from wikisr.measures.bags import Bag, keywords, merged_by_stemming, spellings_of
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.vectors import number_pairs, paired_sums
from wikisr.reader import Pair, Reader, Word
from wikisr.store.queries.postings import NO_POSTINGS, Postings
from wikisr.times import POSTGRES_EPOCH, to_seconds
from wikisr.wikitext import words

# In a large wiki, some article with a common word is vandalised at any time. So reverted edits
# count only if they move the cosine of the words' counts by more than this share.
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
        self._rows = [_joined(reader.words.postings(terms, stem=stem)) for terms, stem in members]
        # Each interval is two changes of a count: up at its start, and down at its end.
        pages, counts, starts, ends = _joined(self._rows)
        owners = np.repeat(
            np.arange(len(members), dtype=np.int32), [len(r.pages) for r in self._rows]
        )
        times = np.concatenate([starts, ends])
        order = np.argsort(times)
        self._times, self._changes = times[order], np.concatenate([counts, -counts])[order]
        self._pages, self._owners = np.tile(pages, 2)[order], np.tile(owners, 2)[order]

    def at(self, reader: Reader, within: timedelta) -> list[Usage]:
        counts = reader.matrix(self._rows)
        articles = np.diff(counts.indptr)
        shared = paired_sums(csr_array.multiply, counts.sign(), self._left, self._right)
        columns = articles[self._left], articles[self._right], shared.astype(int)
        reverted = self._distorting(reader, counts, within)
        return list(map(Usage, *(column.tolist() for column in columns), reverted))

    def _distorting(self, reader: Reader, counts: csr_array, within: timedelta) -> list[list[int]]:
        """Return, for each pair, the reverted revisions without which it would look different."""
        now, reach = reader.moment.second, int(within.total_seconds())
        before, after = self._between(now - reach, now), self._between(now, now + reach)
        in_flux = np.intersect1d(self._pages[before], self._pages[after])
        undone = find_reverts(reader, in_flux.tolist(), within)
        if not undone:
            return [[] for _ in self._left]
        repair = self._repair(undone, after, counts.shape)
        is_notable = self._differ(counts, counts + repair)
        touched = [row.tolist() for row in np.split(repair.indices, repair.indptr[1:-1])]
        return [
            [undone[page].revision for page in touched[a] + touched[b]] if notable else []
            for a, b, notable in zip(self._left, self._right, is_notable, strict=True)
        ]

    def _between(self, first: int, last: int) -> slice:
        limits = np.iinfo(self._times.dtype)
        borders = np.clip([first, last], limits.min, limits.max - 1).astype(self._times.dtype)
        return slice(*self._times.searchsorted(borders, "right"))

    def _repair(self, undone: dict[int, Revert], after: slice, shape: tuple[int, int]) -> csr_array:
        """Return what the reverts will add to each count."""
        pages, times = self._pages[after], self._times[after]
        is_repair = np.zeros(len(pages), bool)
        for page, revert in undone.items():
            is_repair |= (pages == page) & (times <= to_seconds(revert.time) - POSTGRES_EPOCH)
        places = self._owners[after][is_repair], pages[is_repair]
        repair = csr_array((self._changes[after][is_repair].astype(np.float64), places), shape)
        repair.eliminate_zeros()
        return repair

    def _differ(self, shown: csr_array, restored: csr_array) -> NDArray[np.bool_]:
        """Compare raw and damped counts, between which the measures' weightings lie."""
        restored.eliminate_zeros()
        appears = (np.diff(shown.indptr) > 0) != (np.diff(restored.indptr) > 0)
        differs: NDArray[np.bool_] = appears[self._left] | appears[self._right]
        for versions in (shown, restored), (shown.log1p(), restored.log1p()):
            one, other = (
                RowPairs.of(counts).cosines(self._left, self._right) for counts in versions
            )
            differs |= abs(one - other) > NOTABLE_CHANGE * np.maximum(one, other)
        return differs


def _pair_terms(reader: Reader, a: Word, b: Word, stem: bool) -> tuple[_Terms, _Terms]:
    bags = [Bag(words(word) if isinstance(word, str) else ()) for word in (a, b)]
    if stem and len(merged_by_stemming(spellings_of(reader, bags), *np.c_[[0, 1]])):
        stem = False
    first, second = (tuple(sorted(keywords(reader, bag))) for bag in bags)
    return (first, stem), (second, stem)


def _joined(rows: Sequence[Postings]) -> Postings:
    return Postings(*map(np.concatenate, zip(NO_POSTINGS, *rows, strict=True)))

"""ConceptVector (Gabrilovich and Markovitch 2007): related words occur in the same articles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.measures.bags import merged_by_stemming, spellings_of
from wikisr.measures.base import Scores
from wikisr.measures.vectors import cosines_from
from wikisr.measures.word_vectors import WordVectorMeasure
from wikisr.reader import Pair, Reader
from wikisr.store.queries.postings import Postings

_PAIRS_A_TIME = 10


@dataclass(frozen=True, kw_only=True)
class ConceptVector(WordVectorMeasure):
    """The cosine of two words' tf·idf vectors over all articles.

    A phrase, a text or an article is the tf·idf-weighted sum of its words' vectors.
    """

    name = "concept_vector"

    def weigh(self, reader: Reader, tf: csr_array) -> csr_array:
        return tf  # a single word's idf cancels in the cosine

    def weigh_in_text(self, tf: Scores, idf: Scores) -> Scores:
        # One idf weighs the word within the text, the other belongs to the word's own vector.
        return tf * idf**2

    def score_over_time(self, readers: Sequence[Reader], pairs: Sequence[Pair]) -> Scores:
        """Score single words at all times in one pass over their postings."""
        generations = {reader.moment.generation for reader in readers}
        # With many pairs and few times, a table of vectors for each time is the quicker way.
        if len(generations) != 1 or len(pairs) > _PAIRS_A_TIME * len(readers):
            return super().score_over_time(readers, pairs)
        seconds, rows = np.unique([r.moment.second for r in readers], return_inverse=True)
        postings = self._single_words(readers[0], pairs)
        scores = np.zeros((len(readers), len(pairs)))
        for number, (a, b) in postings.items():
            scores[:, number] = _cosines_over_time(a, b, seconds)[rows]
        if others := [number for number in range(len(pairs)) if number not in postings]:
            scores[:, others] = super().score_over_time(readers, [pairs[n] for n in others])
        return scores

    def _single_words(self, reader: Reader, pairs: Sequence[Pair]) -> dict[int, list[Postings]]:
        """Return both postings of each pair of single words, by the pair's place."""
        # An empty text stands in for an article, whose words change with time.
        bags = self.bags(reader, [w if isinstance(w, str) else "" for pair in pairs for w in pair])
        left = np.arange(0, len(bags), 2)
        merged = set(merged_by_stemming(spellings_of(reader, bags), left, left + 1).tolist())
        terms = {
            number: [*a, *b]
            for number, (a, b) in enumerate(zip(bags[::2], bags[1::2], strict=True))
            if len(a) == len(b) == 1
        }
        reader.words.postings([t for both in terms.values() for t in both], stem=self.stem)
        return {
            number: reader.words.postings(both, stem=self.stem and number not in merged)
            for number, both in terms.items()
        }


def _cosines_over_time(a: Postings, b: Postings, seconds: NDArray[np.int64]) -> Scores:
    """Follow a·b, a·a and b·b through every change of a count. `seconds` are sorted."""
    times = np.searchsorted(seconds, np.concatenate([a.starts, a.ends, b.starts, b.ends]))
    pages = np.concatenate([a.pages, a.pages, b.pages, b.pages]).astype(np.int64)
    steps = np.concatenate([a.counts, -a.counts, b.counts, -b.counts]).astype(np.int64)
    order = np.argsort(pages * (len(seconds) + 1) + times, kind="stable")
    times, steps, is_a = times[order], steps[order], order < 2 * len(a.pages)
    # Every interval ends, so both counts are back at 0 when the next page begins.
    in_a, in_b = np.cumsum(steps * is_a), np.cumsum(steps * ~is_a)

    def total(in_page: NDArray[np.int64]) -> Scores:
        changes = np.bincount(times, np.diff(in_page, prepend=0), len(seconds) + 1)
        return np.cumsum(changes[:-1], dtype=np.float64)

    lengths = np.sqrt(total(in_a**2) * total(in_b**2))
    return np.where(lengths > 0, cosines_from(total(in_a * in_b), lengths), np.nan)

"""Single words at many times, from postings that are fetched once."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from wikisr.measures.bags import bags_of, merged_by_stemming, spellings_of
from wikisr.measures.base import Measure, Scores
from wikisr.measures.word_vectors import WordVectorMeasure
from wikisr.reader import Pair, Reader
from wikisr.store.queries.postings import WordPostings

Seconds = NDArray[np.int64]
# Takes pairs of postings and sorted times, and gives each pair's scores at those times.
Follow = Callable[[Reader, list[list[WordPostings]], Seconds], list[Scores]]

_PAIRS_A_TIME = 10


def follow_single_words(
    measure: WordVectorMeasure, readers: Sequence[Reader], pairs: Sequence[Pair], follow: Follow
) -> Scores:
    """Score pairs of single words with `follow`, and the other pairs one time after another."""
    generations = {reader.moment.generation for reader in readers}
    # With many pairs and few times, a table of vectors for each time is the quicker way.
    if len(generations) != 1 or len(pairs) > _PAIRS_A_TIME * len(readers):
        return Measure.score_over_time(measure, readers, pairs)
    seconds, rows = np.unique([r.moment.second for r in readers], return_inverse=True)
    postings = _single_words(readers[0], pairs, stem=measure.stem)
    scores = np.zeros((len(readers), len(pairs)))
    followed = follow(readers[0], list(postings.values()), seconds)
    for number, column in zip(postings, followed, strict=True):
        scores[:, number] = column[rows]
    if others := [number for number in range(len(pairs)) if number not in postings]:
        scores[:, others] = Measure.score_over_time(measure, readers, [pairs[n] for n in others])
    return scores


def _single_words(
    reader: Reader, pairs: Sequence[Pair], *, stem: bool
) -> dict[int, list[WordPostings]]:
    """Return both postings of each pair of single words, by the pair's place."""
    # An empty text stands in for an article, whose words change with time.
    bags = bags_of(reader, [w if isinstance(w, str) else "" for pair in pairs for w in pair])
    left = np.arange(0, len(bags), 2)
    merged = set(merged_by_stemming(spellings_of(reader, bags), left, left + 1).tolist())
    terms = {
        number: [*a, *b]
        for number, (a, b) in enumerate(zip(bags[::2], bags[1::2], strict=True))
        if len(a) == len(b) == 1
    }
    reader.words.postings([term for both in terms.values() for term in both], stem=stem)
    return {
        number: reader.words.postings(both, stem=stem and number not in merged)
        for number, both in terms.items()
    }

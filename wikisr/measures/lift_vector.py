"""LiftVector, the default: related words stand out in the same articles, more than by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wikisr.measures.bags import Bag, bags_of, keywords
from wikisr.measures.base import Scores, require_whole
from wikisr.measures.over_time import Seconds, follow_single_words
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.vectors import Rows, cosines_from, row_values
from wikisr.measures.word_vectors import WordVectorMeasure
from wikisr.reader import Pair, Reader, Word
from wikisr.store.queries.postings import Postings

# Both were chosen on MEN and MTurk-771.
_TELLING_LIFT = 10  # weights grow in proportion below it, and with the logarithm above
_CHANCE_POWER = 0.75


@dataclass(frozen=True, kw_only=True)
class LiftVector(WordVectorMeasure):
    """c / (c + (1 - c) x^¾), where c is the cosine of vectors weighted ln(1 + lift / 10).

    A word's lift in an article is its share of that article's words over its share of all words.
    x is the cosine that the same weights would have on average in random articles. A text is its
    `keywords` most frequent words.
    """

    name = "lift_vector"

    keywords: int = 100

    def __post_init__(self) -> None:
        require_whole("keywords", self.keywords, 1)

    def bags(self, reader: Reader, members: Sequence[Word]) -> list[Bag]:
        return [keywords(reader, bag, self.keywords) for bag in bags_of(reader, members)]

    def weigh(self, reader: Reader, tf: csr_array) -> csr_array:
        lengths = reader.words.article_lengths()
        share_of_all = row_values(tf.sum(axis=1), tf) / reader.tallies.totals(["words"])[0]
        weights = _weights(tf.data / lengths.words[lengths.places(tf.indices)], share_of_all)
        vectors = csr_array((weights, tf.indices, tf.indptr), tf.shape)
        vectors.data /= row_values(np.sqrt(vectors.power(2).sum(axis=1)), vectors)
        return vectors

    def weigh_in_text(self, tf: Scores, idf: Scores) -> Scores:
        # Never 0, or a word that is in every article would vanish from a small wiki's texts.
        weights: Scores = (1 + np.log(tf)) * (1 + idf)
        return weights

    def similarities(self, reader: Reader, rows: RowPairs, left: Rows, right: Rows) -> Scores:
        scores = rows.cosines(left, right)
        meet = np.flatnonzero(scores)
        c, a, b = scores[meet], left[meet], right[meet]
        lengths = np.sqrt(rows.squares[a] * rows.squares[b])
        x = rows.sums[a] * rows.sums[b] / lengths / reader.article_count
        scores[meet] = _against_chance(c, x)
        return scores

    def score_over_time(self, readers: Sequence[Reader], pairs: Sequence[Pair]) -> Scores:
        """Score single words without reading every article's length at every time."""
        return follow_single_words(self, readers, pairs, _follow)


def _weights(share_of_article: Scores, share_of_all: Scores) -> Scores:
    return np.log1p(share_of_article / share_of_all / _TELLING_LIFT)


def _against_chance(c: Scores, x: Scores) -> Scores:
    scores: Scores = c / (c + (1 - c) * x**_CHANCE_POWER)
    return scores


def _follow(reader: Reader, pairs: list[list[Postings]], seconds: Seconds) -> list[Scores]:
    if not pairs:
        return []
    words, articles = (reader.tallies.over_time(name, seconds) for name in ("words", "articles"))
    needed = np.concatenate([postings.pages for pair in pairs for postings in pair])
    lengths = reader.tallies.of_pages("words", needed)
    return [_follow_pair(pair, lengths, seconds, words, articles) for pair in pairs]


def _follow_pair(
    pair: list[Postings], lengths: Postings, seconds: Seconds, words: Scores, articles: Scores
) -> Scores:
    """Return a score for each time, given the wiki's numbers of words and articles at each."""
    pages = np.union1d(pair[0].pages, pair[1].pages)
    is_needed = np.isin(lengths.pages, pages)
    lengths = Postings(*(column[is_needed] for column in lengths))
    facts = [(each, np.searchsorted(pages, each.pages)) for each in (*pair, lengths)]
    products, sums = np.zeros((len(seconds), 2, 2)), np.zeros((len(seconds), 2))
    for n, second in enumerate(seconds.tolist()):
        now = np.array(
            [np.bincount(at, each.counts * each.holds_at(second), len(pages)) for each, at in facts]
        )
        tf, occurrences = now[:2], now[:2].sum(axis=1, keepdims=True)
        if occurrences.all():
            vectors = _weights(tf / np.maximum(now[2], 1), occurrences / words[n])
            products[n], sums[n] = np.einsum("ik,jk", vectors, vectors), vectors.sum(axis=1)

    scores, covered = np.full(len(seconds), np.nan), np.flatnonzero(sums[:, 0])
    norms = np.sqrt(products[covered, 0, 0] * products[covered, 1, 1])
    x = sums[covered].prod(axis=1) / norms / articles[covered]
    scores[covered] = _against_chance(cosines_from(products[covered, 0, 1], norms), x)
    return scores

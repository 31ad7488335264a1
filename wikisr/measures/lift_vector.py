"""LiftVector, the default: related words stand out in the same articles, more than by chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wikisr.measures.bags import Bag, bags_of, keywords
from wikisr.measures.base import Scores, require_whole
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.vectors import Rows, row_values
from wikisr.measures.word_vectors import WordVectorMeasure
from wikisr.reader import Reader, Word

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
        share_of_all = row_values(tf.sum(axis=1), tf) / lengths.words.sum()
        lift = tf.data / lengths.words[lengths.places(tf.indices)] / share_of_all
        vectors = csr_array((np.log1p(lift / _TELLING_LIFT), tf.indices, tf.indptr), tf.shape)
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
        x = rows.sums[a] * rows.sums[b] / lengths / len(reader.words.article_lengths().pages)
        scores[meet] = c / (c + (1 - c) * x**_CHANCE_POWER)
        return scores

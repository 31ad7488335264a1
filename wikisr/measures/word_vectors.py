"""Measures that give each word a vector with one element an article, and take cosines."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from operator import iadd, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.measures.bags import (
    Bag,
    Spellings,
    are_merged,
    bag_matrix,
    bags_of,
    merged_by_stemming,
    spellings_of,
)
from wikisr.measures.base import Explanation, Measure, Scores, labelled, largest_first
from wikisr.measures.narrow_rows import NarrowRows
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.vectors import Rows, cosine_shares, row_values
from wikisr.reader import Pair, Reader, Word
from wikisr.reader.cache import CACHE, size_of
from wikisr.wikitext import words

_PAIRS_WORTH_A_TABLE = 100
_TERMS_AT_ONCE = 2_000
_SHARE_OF_CACHE = 3  # a table grows up to a third of it


@dataclass(frozen=True)
class _Table:
    """The vectors of the words that were asked for so far. It is replaced, never changed."""

    numbers: dict[Word, bytes]  # joining these is several times faster than converting integers
    vectors: RowPairs
    is_covered: NDArray[np.bool_]
    spellings: Spellings

    def places(self, pairs: Sequence[Pair]) -> Rows:
        numbers = b"".join(itemgetter(*reduce(iadd, pairs, []))(self.numbers))
        return np.frombuffer(numbers, ">i4").reshape(-1, 2).T.astype(np.intp, order="C")


@dataclass(frozen=True, kw_only=True)
class WordVectorMeasure(Measure):
    """A phrase, a text or an article is a weighted sum of its words' vectors.

    With `stem`, a word stands for all forms of its stem, except against another form of that stem.
    """

    sums_phrases = True

    stem: bool = True

    @abstractmethod
    def weigh(self, reader: Reader, tf: csr_array) -> csr_array:
        """Turn the counts of words (rows) in articles (columns, by page id) into their vectors.

        A measure that `reads_sentences` must keep every element, in order.
        """

    @abstractmethod
    def weigh_in_text(self, tf: Scores, idf: Scores) -> Scores:
        """Return the weights of words' vectors in a text that holds them `tf` times."""

    def bags(self, reader: Reader, members: Sequence[Word]) -> list[Bag]:
        return bags_of(reader, members)

    def similarities(self, reader: Reader, rows: RowPairs, left: Rows, right: Rows) -> Scores:
        return rows.overlaps(left, right).cosines

    def details(self, rows: RowPairs) -> dict[str, Any]:
        """Return what an explanation should add about two covered words."""
        return {}

    def why_uncovered(self, word: Word) -> str:
        is_phrase = isinstance(word, str) and len(words(word)) > 1
        return f'{"A word of " if is_phrase else ""}"{word}" occurs in no article.'

    def score(self, reader: Reader, pairs: Sequence[Pair]) -> Scores:
        if not len(pairs):
            return np.zeros(0)
        table, (left, right) = self._table(reader, pairs)
        scores = self.similarities(reader, table.vectors, left, right)
        scores[~(table.is_covered[left] & table.is_covered[right])] = np.nan
        if self.stem and len(merged := merged_by_stemming(table.spellings, left, right)):
            scores[merged] = replace(self, stem=False).score(reader, [pairs[n] for n in merged])
        return scores

    def explain(self, reader: Reader, a: Word, b: Word) -> Explanation:
        bags = self.bags(reader, [a, b])
        if self.stem and are_merged(reader, bags):
            return replace(self, stem=False).explain(reader, a, b)
        vectors, is_covered = self.vectors(reader, bags)
        details = {"articles": vectors.matrix.count_nonzero(axis=1).tolist(), "stemmed": self.stem}
        if not is_covered.all():
            unknown = dict.fromkeys(word for n, word in enumerate((a, b)) if not is_covered[n])
            return Explanation(np.nan, " ".join(map(self.why_uncovered, unknown)), details=details)
        score = float(self.score(reader, [(a, b)])[0])
        details |= self.details(RowPairs(vectors))
        places, shares = cosine_shares(vectors.matrix)
        articles = labelled(reader, vectors.columns[places].tolist())
        scale = score / sum(shares) if shares else 0  # 1, where the score is the cosine itself
        scaled = zip(articles, (share * scale for share in shares), strict=True)
        return Explanation(score, contributions=largest_first(list(scaled)), details=details)

    def vectors(self, reader: Reader, bags: Sequence[Bag]) -> tuple[NarrowRows, NDArray[np.bool_]]:
        """Return each bag's vector, and whether any of its words has one."""
        terms, in_bags = bag_matrix(bags)
        vectors, df = self._term_vectors(reader, terms)
        is_covered = in_bags @ np.diff(vectors.matrix.indptr) > 0
        sizes = np.diff(in_bags.indptr)
        if (sizes == 1).all():
            return vectors.take(in_bags.indices), is_covered

        idf = np.log(max(reader.article_count, 1) / np.maximum(df, 1))
        weights = self.weigh_in_text(in_bags.data, idf[in_bags.indices])
        in_bags.data = np.where(row_values(sizes, in_bags) == 1, 1, weights)
        return vectors.weighted_sums(in_bags), is_covered

    def _term_vectors(self, reader: Reader, terms: list[str]) -> tuple[NarrowRows, Rows]:
        """Return the terms' vectors, and how many articles hold each."""
        parts, df = [], []
        for start in range(0, max(len(terms), 1), _TERMS_AT_ONCE):
            tf, sentences = reader.words.uses(terms[start : start + _TERMS_AT_ONCE], stem=self.stem)
            df.append(np.diff(tf.indptr))
            labels = sentences if self.reads_sentences else None
            parts.append(NarrowRows.of(self.weigh(reader, tf), labels))
        return NarrowRows.stacked(parts), np.concatenate(df)

    def _table(self, reader: Reader, pairs: Sequence[Pair]) -> tuple[_Table, Rows]:
        """Return a table that has all the pairs' words, and their places in it."""
        known: _Table | None = reader.recall(self)
        if known is not None:
            try:
                return known, known.places(pairs)
            except KeyError:
                pass
        # Growing copies the table, which a few pairs would not repay.
        is_kept = len(pairs) >= _PAIRS_WORTH_A_TABLE
        if not is_kept or size_of(known) > CACHE.max_bytes // _SHARE_OF_CACHE:
            known = None
        table = self._extended(reader, known, pairs)
        if is_kept:
            table.vectors.index()
            reader.keep(self, table)
        return table, table.places(pairs)

    def _extended(self, reader: Reader, known: _Table | None, pairs: Sequence[Pair]) -> _Table:
        numbers = {} if known is None else known.numbers
        new = [word for word in dict.fromkeys(chain.from_iterable(pairs)) if word not in numbers]
        numbers = numbers | {word: n.to_bytes(4) for n, word in enumerate(new, len(numbers))}
        bags = self.bags(reader, new)
        vectors, is_covered = self.vectors(reader, bags)
        spellings = spellings_of(reader, bags)
        if known is None:
            return _Table(numbers, RowPairs(vectors), is_covered, spellings)
        return _Table(
            numbers,
            RowPairs(NarrowRows.stacked([known.vectors.rows, vectors])),
            np.concatenate([known.is_covered, is_covered]),
            np.hstack([known.spellings, spellings]),
        )

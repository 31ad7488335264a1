"""Gloss (Lesk 1986): articles are related if they use the same words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wikisr.measures.bags import bag_matrix
from wikisr.measures.base import Explanation, Scores, largest_first
from wikisr.measures.senses import ArticleMeasure, ArticlePair
from wikisr.measures.vectors import number_pairs, paired_sums
from wikisr.reader import Reader
from wikisr.wikitext import first_paragraph, words


@dataclass(frozen=True, kw_only=True)
class Gloss(ArticleMeasure):
    """The size of the multiset intersection of two articles' words.

    `stop_words` counts stop words too, `stem` treats the forms of a stem as one word, and `dice`
    divides by the articles' mean length.
    """

    name = "gloss"

    first_paragraph: bool = False
    stop_words: bool = False
    stem: bool = True
    dice: bool = False

    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        articles, left, right = number_pairs(pairs)
        _, counts = bag_matrix(self._glosses(reader, articles))
        overlaps = paired_sums(csr_array.minimum, counts, left, right)
        if not self.dice:
            return overlaps
        lengths = counts.sum(axis=1)
        dice: Scores = 2 * overlaps / np.maximum(lengths[left] + lengths[right], 1)
        return dice

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        first, second = self._glosses(reader, [a, b])
        score, shared = float(self.compare(reader, [(a, b)])[0]), first & second
        worth = score / max(shared.total(), 1)
        return Explanation(
            score,
            contributions=largest_first([(word, n * worth) for word, n in shared.items()]),
            details={"words": [first.total(), second.total()]},
        )

    def _glosses(self, reader: Reader, articles: Sequence[int]) -> list[Counter[str]]:
        def read(new: list[int]) -> dict[int, Counter[str]]:
            return {page: self._gloss(reader, text) for page, text in self._texts(reader, new)}

        kind = "gloss", self.first_paragraph, self.stop_words, self.stem
        found = reader.cached_each(kind, articles, read)
        return [found[article] for article in articles]

    def _texts(self, reader: Reader, articles: list[int]) -> Iterator[tuple[int, str]]:
        if not self.first_paragraph:
            return reader.pages.plain_texts(articles)
        return ((page, first_paragraph(t, reader.site)) for page, t in reader.pages.texts(articles))

    def _gloss(self, reader: Reader, text: str) -> Counter[str]:
        language = reader.site.language_facts
        found = words(text)
        if not self.stop_words:
            found = [word for word in found if word not in language.stop_words]
        return Counter(language.stem(found) if self.stem else found)

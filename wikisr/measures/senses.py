"""Measures between articles, which score two words by their closest senses."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from wikisr.measures.base import Explanation, Measure, Scores, labelled
from wikisr.reader import Article, Pair, Reader, Word

ArticlePair = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class ArticleMeasure(Measure):
    """`disambiguation_suffix` also takes senses from the page "Word (disambiguation)"."""

    disambiguation_suffix: bool = True

    @abstractmethod
    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        """Return a score for each pair of page ids, nan if it is not covered."""

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        return Explanation(float(self.compare(reader, [(a, b)])[0]))

    def senses(self, reader: Reader, words: Sequence[Word]) -> dict[Word, tuple[int, ...]]:
        return reader.senses.by_title(words, suffix=self.disambiguation_suffix)

    def score(self, reader: Reader, pairs: Sequence[Pair]) -> Scores:
        senses = self.senses(reader, list(chain.from_iterable(pairs)))
        numbers: dict[ArticlePair, int] = {}
        owners, places = [], []
        for owner, (a, b) in enumerate(pairs):
            for articles in product(senses[a], senses[b]):
                owners.append(owner)
                places.append(numbers.setdefault(articles, len(numbers)))
        scores = np.full(len(pairs), np.nan)
        if numbers:
            np.fmax.at(scores, owners, self.compare(reader, list(numbers))[places])
        return scores

    def explain(self, reader: Reader, a: Word, b: Word) -> Explanation:
        senses = self.senses(reader, [a, b])
        both = labelled(reader, senses[a]), labelled(reader, senses[b])
        if unknown := [word for word in dict.fromkeys((a, b)) if not senses[word]]:
            return Explanation(np.nan, " ".join(map(_no_sense, unknown)), both)
        candidates = list(product(*both))
        scores = self.compare(reader, [(first.id, second.id) for first, second in candidates])
        first, second = candidates[np.argmax(np.nan_to_num(scores, nan=-np.inf))]
        found = self.explain_articles(reader, first.id, second.id)
        if np.isnan(found.score):
            reason = found.reason or f"{self.name} covers no pair of their articles."
            return replace(found, senses=both, reason=reason)
        return replace(found, senses=both, best=(first, second))


def _no_sense(word: Word) -> str:
    if isinstance(word, Article):
        return f'"{word}" is no article at this time, or is a disambiguation page.'
    return f'No title, redirect or disambiguation page leads from "{word}" to an article.'

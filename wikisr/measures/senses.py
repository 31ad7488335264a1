"""Measures between articles, which score two words by their closest senses."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from wikisr.measures.base import Explanation, Measure, Scores, labelled
from wikisr.reader import Article, Pair, Reader, Word

ArticlePair = tuple[int, int]
Weights = dict[int, float]  # of a word's senses, by page id

_MOST_ANCHOR_SENSES = 10
_RAREST_ANCHOR_SENSE = 0.01  # relative to the commonest


@dataclass(frozen=True, kw_only=True)
class ArticleMeasure(Measure):
    """`disambiguation_suffix` also takes senses from the page "Word (disambiguation)".

    `anchors` adds the articles that links with the word as their text point to, and weighs every
    sense by how often they do.
    """

    disambiguation_suffix: bool = True
    anchors: bool = False

    @abstractmethod
    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        """Return a score for each pair of page ids, nan if it is not covered."""

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        return Explanation(float(self.compare(reader, [(a, b)])[0]))

    def senses(self, reader: Reader, words: Sequence[Word]) -> dict[Word, Weights]:
        """Return each word's articles with their weights, of which the largest is 1."""
        titled = reader.senses.by_title(words, suffix=self.disambiguation_suffix)
        if not self.anchors:
            return {word: dict.fromkeys(articles, 1.0) for word, articles in titled.items()}
        linked = reader.senses.by_anchor(words)
        return {word: _weigh(articles, linked[word]) for word, articles in titled.items()}

    def score(self, reader: Reader, pairs: Sequence[Pair]) -> Scores:
        senses = self.senses(reader, list(chain.from_iterable(pairs)))
        numbers: dict[ArticlePair, int] = {}
        owners, places, weights = [], [], []
        for owner, (a, b) in enumerate(pairs):
            for first, second in product(senses[a], senses[b]):
                owners.append(owner)
                places.append(numbers.setdefault((first, second), len(numbers)))
                weights.append(senses[a][first] * senses[b][second])
        scores = np.full(len(pairs), np.nan)
        if numbers:
            compared = np.asarray(self.compare(reader, list(numbers)), np.float64)
            np.fmax.at(scores, owners, compared[places] * weights)
        return scores

    def explain(self, reader: Reader, a: Word, b: Word) -> Explanation:
        senses = self.senses(reader, [a, b])
        both = labelled(reader, list(senses[a])), labelled(reader, list(senses[b]))
        if unknown := [word for word in dict.fromkeys((a, b)) if not senses[word]]:
            return Explanation(np.nan, " ".join(map(self._no_sense, unknown)), both)
        pairs = list(product(senses[a], senses[b]))
        weights = np.array([senses[a][first] * senses[b][second] for first, second in pairs])
        best = np.argmax(np.nan_to_num(self.compare(reader, pairs) * weights, nan=-np.inf))
        found = self.explain_articles(reader, *pairs[best])
        if np.isnan(found.score):
            reason = found.reason or f"{self.name} covers no pair of their articles."
            return replace(found, senses=both, reason=reason)
        first, second = labelled(reader, pairs[best])
        found = replace(found, senses=both, best=(first, second))
        return _scaled(found, float(weights[best])) if self.anchors else found

    def _no_sense(self, word: Word) -> str:
        if isinstance(word, Article):
            return f'"{word}" is no article at this time, or is a disambiguation page.'
        ways = "title, link text, redirect" if self.anchors else "title, redirect"
        return f'No {ways} or disambiguation page leads from "{word}" to an article.'


def _weigh(titled: Sequence[int], links: Counter[int]) -> Weights:
    """Weigh senses by the root of their share of the commonest one's links; a title is one link."""
    counts = links + Counter(titled)
    ranked = sorted(counts, key=lambda article: (-counts[article], article))
    shares = {article: counts[article] / counts[ranked[0]] for article in ranked}
    common = {a for a in ranked[:_MOST_ANCHOR_SENSES] if shares[a] >= _RAREST_ANCHOR_SENSE}
    return {a: math.sqrt(share) for a, share in shares.items() if a in common or a in titled}


def _scaled(found: Explanation, weight: float) -> Explanation:
    return replace(
        found,
        score=found.score * weight,
        contributions=[(what, share * weight) for what, share in found.contributions],
        details=found.details | {"sense_weight": weight},
    )

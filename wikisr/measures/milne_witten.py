"""Milne and Witten 2008: articles are related if the same articles link to both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wikisr.measures.base import Explanation, Scores, labelled, largest_first
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.senses import ArticleMeasure, ArticlePair
from wikisr.measures.vectors import number_pairs
from wikisr.reader import Reader


@dataclass(frozen=True, kw_only=True)
class MilneWitten(ArticleMeasure):
    """1 - ln(max(|A|, |B|) / |A ∩ B|) / ln(N / min(|A|, |B|)), but at least 0.

    A and B are the articles that link to each of the two, and N is the number of articles.
    """

    name = "milne_witten"

    anchors: bool = True

    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        articles, left, right = number_pairs(pairs)
        incoming = reader.links.incoming(articles)
        sources = np.concatenate([incoming[article] for article in articles])
        offsets = np.cumsum([0, *(len(incoming[article]) for article in articles)])
        shape = len(articles), reader.page_limit
        rows = RowPairs.of(csr_array((np.ones(len(sources)), sources, offsets), shape))
        shared = rows.overlaps(left, right).dots
        smaller, larger = np.sort([rows.sizes[left], rows.sizes[right]], axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            distances = np.log(larger / shared) / np.log(reader.article_count / smaller)
        return np.where(shared > 0, np.maximum(1 - distances, 0), 0)

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        incoming = reader.links.incoming([a, b])
        shared = labelled(reader, np.intersect1d(incoming[a], incoming[b]).tolist())
        score = float(self.compare(reader, [(a, b)])[0])
        return Explanation(
            score,
            contributions=largest_first([(source, score / len(shared)) for source in shared]),
            details={"backlinks": [len(incoming[a]), len(incoming[b])], "shared": len(shared)},
        )

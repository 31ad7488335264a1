"""LinkVector (Milne 2007): related articles link to the same, rarely linked, articles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import csr_array

from wikisr.measures.base import Explanation, Scores, labelled, largest_first
from wikisr.measures.row_pairs import RowPairs
from wikisr.measures.senses import ArticleMeasure, ArticlePair
from wikisr.measures.vectors import cosine_shares, number_pairs, sparse_rows
from wikisr.reader import Reader


@dataclass(frozen=True, kw_only=True)
class LinkVector(ArticleMeasure):
    """The cosine of two articles' outgoing links, each weighted log(N / |T|).

    N is the number of articles, and T those that link to the target.
    """

    name = "link_vector"

    def compare(self, reader: Reader, pairs: Sequence[ArticlePair]) -> Scores:
        articles, left, right = number_pairs(pairs)
        return RowPairs.of(_vectors(reader, articles)).overlaps(left, right).cosines

    def explain_articles(self, reader: Reader, a: int, b: int) -> Explanation:
        vectors = _vectors(reader, [a, b])
        targets, shares = cosine_shares(vectors)
        return Explanation(
            float(self.compare(reader, [(a, b)])[0]),
            contributions=largest_first(list(zip(labelled(reader, targets), shares, strict=True))),
            details={"links": vectors.count_nonzero(axis=1).tolist()},
        )


def _vectors(reader: Reader, articles: Sequence[int]) -> csr_array:
    def weigh(targets: list[int]) -> dict[int, float]:
        n = reader.article_count
        return {t: math.log(n / len(found)) for t, found in reader.links.incoming(targets).items()}

    outgoing = reader.links.outgoing(articles)
    rows = [outgoing[article] for article in articles]
    targets = [target for row in rows for target in row.tolist()]
    weights = reader.cached_each("link weight", targets, weigh)
    return sparse_rows(rows, map(weights.__getitem__, targets), reader.page_limit)

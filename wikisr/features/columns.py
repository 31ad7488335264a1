"""The features as named columns, for categories, category pairs and word pairs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikisr.features import formulas
from wikisr.features.formulas import CategoryPairs
from wikisr.features.membership import Floats, Integers, Membership, settle
from wikisr.features.options import FEATURES, PAIR_FEATURES, SINGLE_FEATURES, FeatureOptions
from wikisr.features.word_pairs import Sources

Columns = dict[str, NDArray[Any]]


class Calculator:
    """Computes features on one membership. It keeps those of categories, which pairs reuse."""

    def __init__(self, membership: Membership, options: FeatureOptions) -> None:
        self.membership = membership
        self._options = options
        self._known = {name: np.full(len(membership.titles), np.nan) for name in SINGLE_FEATURES}

    def of_categories(self, feature: str, categories: Integers) -> Floats:
        known, mean = self._known[feature], self._options.mean
        new = np.unique(categories[np.isnan(known[categories])])
        if feature == "nr1":
            known[new] = formulas.nr1(self.membership, new)
        elif feature == "similarity":
            known[new] = formulas.similarity(self.membership, new, mean=mean)
        else:
            known[new] = formulas.leftness1(self.membership, new, mean=mean)
        return known[categories]

    def of_pairs(self, feature: str, pairs: CategoryPairs) -> Floats:
        if feature == "nr2":
            return formulas.nr2(self.membership, pairs)
        if feature == "rp":
            return formulas.rp(pairs, mean=self._options.mean)
        return formulas.leftness2(*(self.of_categories("leftness1", side) for side in pairs[:2]))

    def category_columns(self, categories: Integers) -> Columns:
        features = {name: self.of_categories(name, categories) for name in SINGLE_FEATURES}
        return {"articles": self.membership.sizes[categories]} | features

    def pair_columns(self, pairs: CategoryPairs) -> Columns:
        sizes = self.membership.sizes
        return {
            "first": pairs.first,
            "second": pairs.second,
            "first_articles": sizes[pairs.first],
            "second_articles": sizes[pairs.second],
            "shared_articles": pairs.shared,
        } | {name: self.of_pairs(name, pairs) for name in PAIR_FEATURES}

    def all_pairs(self) -> Iterator[CategoryPairs]:
        """Yield, block by block, each pair of categories that share an article, once."""
        for block in self.membership.split(np.arange(len(self.membership.titles))):
            pairs = formulas.neighbours(self.membership, block)
            yield pairs.select(pairs.first < pairs.second)

    def some_pairs(self, first: Integers, second: Integers) -> CategoryPairs:
        """Return these pairs, whether or not they share an article."""
        count = len(self.membership.titles)
        wanted = first.astype(np.int64) * count + second
        shared, distance = np.zeros(len(first), dtype=np.int32), np.zeros(len(first))
        for block in self.membership.split(np.unique(first)):
            found = formulas.neighbours(self.membership, block)
            asked, rows = find(found.first.astype(np.int64) * count + found.second, wanted)
            shared[asked], distance[asked] = found.shared[rows], found.distance[rows]
        return CategoryPairs(first, second, shared, distance)

    def word_pair_columns(self, sources: Sources, features: Sequence[str] = FEATURES) -> Columns:
        """Combine each word pair's sources. A feature without any is 0. Rows are in key order."""
        all_keys = np.concatenate([sources.name_keys, sources.pair_keys])
        keys, rows = np.unique(all_keys, return_inverse=True)
        name_rows, pair_rows = np.split(rows, [len(sources.name_keys)])
        columns: Columns = {
            "key": keys,
            "names": np.bincount(name_rows, minlength=len(keys)),
            "category_pairs": np.bincount(pair_rows, minlength=len(keys)),
        }
        for feature in features:
            rows = name_rows if feature in SINGLE_FEATURES else pair_rows
            columns[feature] = self._combine(self.of_sources(feature, sources), rows, len(keys))
        return columns

    def of_sources(self, feature: str, sources: Sources) -> Floats:
        """Return the feature of each name, or of each category pair, that gave a word pair."""
        if feature in SINGLE_FEATURES:
            return self.of_categories(feature, sources.categories)
        return self.of_pairs(feature, sources.category_pairs)

    def _combine(self, values: Floats, rows: Integers, count: int) -> Floats:
        combined = np.zeros(count)
        if self._options.combine == "max":
            np.maximum.at(combined, rows, values)
            return combined
        np.add.at(combined, rows, values)
        if self._options.combine == "mean":
            combined /= np.maximum(np.bincount(rows, minlength=count), 1)
        return settle(combined)


def find(sorted_keys: Integers, wanted: Integers) -> tuple[Integers, Integers]:
    """Return which of the wanted keys are present, and where they are."""
    places = np.searchsorted(sorted_keys, wanted)
    present = np.flatnonzero(np.append(sorted_keys, -1)[places] == wanted)
    return present, places[present]

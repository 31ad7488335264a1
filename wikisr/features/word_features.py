"""The features of words, as arrays: what measures and query completion are made of."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from wikisr.features.columns import Calculator, Columns, find
from wikisr.features.membership import Floats, Integers
from wikisr.features.options import FEATURES, SINGLE_FEATURES
from wikisr.features.word_pairs import WordIndex

COUNTS = ("names", "category_pairs")


class WordFeatures:
    """Looks words up in the category names, and computes features for just those."""

    def __init__(self, index: WordIndex, calculator: Calculator) -> None:
        self.index = index
        self._calculator = calculator

    def of_pairs(self, pairs: Sequence[tuple[str, str]], names: Sequence[str]) -> dict[str, Floats]:
        """Return features or COUNTS for each pair; nan unless names have both its words.

        A phrase takes the maximum over those of its words that names have.
        """
        known = self.index.known
        asked = [
            (row, min(a, b), max(a, b))
            for row, (first, second) in enumerate(pairs)
            for a, b in product(known(first), known(second))
        ]
        rows, first, second = np.array(asked, dtype=np.int64).reshape(-1, 3).T
        keys = first * len(self.index.words) + second
        scores = {name: np.full(len(pairs), np.nan) for name in names}
        for column in scores.values():
            column[rows] = 0
        for block in self.index.split(np.unique(first)):
            sources = self.index.sources(block, np.unique(second[np.isin(first, block)]))
            sources = sources.select(lambda found: np.isin(found, keys))
            columns = self._calculator.word_pair_columns(
                sources, [n for n in names if n in FEATURES]
            )
            present, places = find(columns["key"], keys)
            for name, column in scores.items():
                np.maximum.at(column, rows[present], columns[name][places])
        return scores

    def partners(self, words: Integers, feature: str) -> Columns:
        """Return the word pairs that have one of these words first."""
        return self._with_words(
            self._calculator.word_pair_columns(self.index.sources(words), [feature])
        )

    def all_pairs(self) -> Iterator[Columns]:
        """Yield, block by block, every word pair once, in alphabetical order."""
        count = len(self.index.words)
        for block in self.index.split(np.arange(count)):
            sources = self.index.sources(block).select(lambda keys: keys // count < keys % count)
            yield self._with_words(self._calculator.word_pair_columns(sources))

    def origins(self, first: str, second: str, feature: str) -> dict[tuple[str, ...], float]:
        """Return the categories, or pairs of them, that give two words a feature, highest first."""
        ours, theirs = (
            np.array(self.index.known(text), dtype=np.int64) for text in (first, second)
        )
        sources = self.index.sources(ours, theirs)
        sides = [sources.categories] if feature in SINGLE_FEATURES else sources.category_pairs[:2]
        titles = self._calculator.membership.titles
        found = zip(self._calculator.of_sources(feature, sources).tolist(), *sides, strict=True)
        named = {tuple(sorted(titles[c] for c in numbers)): value for value, *numbers in found}
        return dict(sorted(named.items(), key=lambda item: (-item[1], item[0])))

    def _with_words(self, columns: Columns) -> Columns:
        first, second = np.divmod(columns.pop("key"), max(len(self.index.words), 1))
        return {"first": first, "second": second} | columns

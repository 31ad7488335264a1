"""Which category names, and which pairs of categories, give each pair of words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wikisr.features.formulas import CategoryPairs, neighbours
from wikisr.features.membership import Integers, Membership, blocks, entry_rows
from wikisr.features.names import NameParser
from wikisr.progress import progress_bar

_WORDS_IN_A_NAME = 4  # roughly; it only sizes the blocks


class Sources(NamedTuple):
    """Where word pairs come from. A word pair's key is first × vocabulary size + second."""

    name_keys: Integers
    categories: Integers  # the category whose name gave each of name_keys
    pair_keys: Integers
    category_pairs: CategoryPairs  # the two categories that gave each of pair_keys

    def select(self, is_wanted: Callable[[Integers], np.ndarray]) -> "Sources":
        """Keep the sources of the keys that pass a test."""
        names, pairs = is_wanted(self.name_keys), is_wanted(self.pair_keys)
        return Sources(
            self.name_keys[names],
            self.categories[names],
            self.pair_keys[pairs],
            self.category_pairs.select(pairs),
        )


class WordIndex:
    """The words of all category names. Words are numbered in alphabetical order."""

    def __init__(self, membership: Membership, parser: NameParser) -> None:
        self._membership = membership
        self._parser = parser
        found = defaultdict(list)
        with progress_bar("Category names", iterable=membership.titles) as titles:
            for category, title in enumerate(titles):
                for word in parser.words(title):
                    found[word].append(category)
        self.words = sorted(found)
        self.numbers = {word: number for number, word in enumerate(self.words)}
        categories = [category for word in self.words for category in found[word]]
        bounds = np.cumsum([0, *(len(found[word]) for word in self.words)])
        self._by_word = sparse.csr_array(
            (np.ones(len(categories), dtype=bool), np.array(categories, dtype=np.int64), bounds),
            shape=(len(self.words), len(membership.titles)),
        )
        self._by_category = sparse.csr_array(self._by_word.T)

    def known(self, text: str) -> list[int]:
        """Return the words of a query that some category's name has."""
        return [self.numbers[word] for word in self._parser.words(text) if word in self.numbers]

    def split(self, words: Integers) -> Iterator[Integers]:
        """Cut a list of words into runs that are small enough to work on at once."""
        work = self._by_word[words] @ self._membership.work
        return (words[block] for block in blocks(_WORDS_IN_A_NAME * work))

    def sources(self, words: Integers, partners: Integers | None = None) -> Sources:
        """Find all that pairs one of `words` with one of `partners`, or with any word."""
        categories = np.unique(self._by_word[words].indices)
        return Sources(
            *self._within_names(categories, words, partners),
            *self._across_names(categories, words, partners),
        )

    def _within_names(
        self, categories: Integers, words: Integers, partners: Integers | None
    ) -> tuple[Integers, Integers]:
        if partners is not None:
            categories = np.intersect1d(categories, self._by_word[partners].indices)
        rows = [
            (self.numbers[a], self.numbers[b], category)
            for category in categories.tolist()
            for pair in self._parser.pairs(self._membership.titles[category])
            for a, b in (pair, pair[::-1])
        ]
        first, second, source = np.array(rows, dtype=np.int64).reshape(-1, 3).T
        wanted = np.isin(first, words) & (True if partners is None else np.isin(second, partners))
        return (first * len(self.words) + second)[wanted], source[wanted]

    def _across_names(
        self, categories: Integers, words: Integers, partners: Integers | None
    ) -> tuple[Integers, CategoryPairs]:
        pairs = neighbours(self._membership, categories)
        rows, second = self._words_of(pairs.second, partners)
        more_rows, first = self._words_of(pairs.first[rows], words)
        pairs, second = pairs.select(rows[more_rows]), second[more_rows]
        # Two names that both have both words give them twice, once from each side.
        repeated = pairs.first > pairs.second
        repeated[repeated] = self._has(pairs.first[repeated], second[repeated])
        repeated[repeated] = self._has(pairs.second[repeated], first[repeated])
        wanted = (first != second) & ~repeated
        return (first * len(self.words) + second)[wanted], pairs.select(wanted)

    def _words_of(self, categories: Integers, among: Integers | None) -> tuple[Integers, Integers]:
        """List the words of each name, each beside the name's place in `categories`."""
        if among is None:
            found = self._by_category[categories]
            return entry_rows(found), found.indices.astype(np.int64)
        found = sparse.csr_array(self._by_word[among].T)[categories]
        return entry_rows(found), among[found.indices].astype(np.int64)

    def _has(self, categories: Integers, words: Integers) -> np.ndarray:
        # SciPy answers an empty selection with a sparse array.
        return self._by_category[categories, words] if len(words) else np.zeros(0, dtype=bool)

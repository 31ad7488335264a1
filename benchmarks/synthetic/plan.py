"""Everything that crosses pages, so that each page's text can then be written on its own."""

import numpy as np

from benchmarks.synthetic.edits import Edit, draw_edits
from benchmarks.synthetic.shape import (
    CATEGORY_GROWTH,
    END,
    REDIRECT_GROWTH,
    Integers,
    Shape,
    births,
    zipf,
)
from benchmarks.synthetic.vocabulary import Vocabulary

NO_PARENT = -1
_SECOND_PARENT_SHARE = 0.4
_CATEGORIES_PER_CYCLE = 100


class Plan:
    """The pages of a wiki: articles, then redirects, then categories, numbered in that order."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.vocabulary = Vocabulary(shape)
        random = shape.random(0)
        self.category_births = births(random, shape.categories, CATEGORY_GROWTH)
        self.parents = self._draw_parents(random)
        self.late_parents = self._draw_cycles(random)
        other_revisions = shape.redirects + shape.categories + len(self.late_parents)
        self.edits = draw_edits(self.vocabulary, shape.revisions - other_revisions, random)
        self.article_births = self.edits.births

        # The last redirects are those that moves leave behind; the others are aliases.
        moves = np.flatnonzero(self.edits.kinds == Edit.MOVE)
        self.aliases = shape.redirects - len(moves)
        self.alias_births, targets = self._draw_aliases(self.edits.articles[moves], random)
        self.redirect_targets = np.concatenate([targets, self.edits.articles[moves]])

        category_counts, category_times = self._category_revisions(random)
        counts = [np.diff(self.edits.starts), np.ones(shape.redirects, np.int64), category_counts]
        self.starts = np.concatenate([[0], np.cumsum(np.concatenate(counts))])
        self.times = np.concatenate(
            [self.edits.times, self.alias_births, self.edits.times[moves], category_times]
        )
        # As in MediaWiki, ids count up through time.
        self.revision_ids = np.empty_like(self.times)
        self.revision_ids[np.argsort(self.times, kind="stable")] = 1 + np.arange(len(self.times))
        self.pages_by_id = np.argsort(self.revision_ids[self.starts[:-1]])

    def revisions_of(self, pages: Integers) -> Integers:
        """Return the positions of these pages' revisions, page after page."""
        counts = self.starts[pages + 1] - self.starts[pages]
        shifts = self.starts[pages] - (np.cumsum(counts) - counts)
        return np.asarray(np.repeat(shifts, counts) + np.arange(counts.sum()))

    def _draw_parents(self, random: np.random.Generator) -> Integers:
        """Give each category but the first an older parent, and some a second one."""
        shape = self.shape
        numbers = np.arange(shape.categories)
        topics = numbers % shape.topics
        # Clearing the lowest bit makes a tree of the topics in which neighbours are close.
        first = np.where(numbers == topics, topics & (topics - 1), self._older(random, topics))
        second = self._older(random, shape.near(random, topics))
        has_second = random.random(shape.categories) < _SECOND_PARENT_SHARE
        second[~has_second | (second >= numbers) | (second == first)] = NO_PARENT
        first[0] = NO_PARENT
        return np.column_stack([first, second])

    def _older(self, random: np.random.Generator, topics: Integers) -> Integers:
        return self.shape.within(random, topics, np.arange(self.shape.categories))

    def _draw_cycles(self, random: np.random.Generator) -> dict[int, int]:
        """Return categories that a later edit puts into one of their own grandchildren."""
        first = self.parents[:, 0]
        wanted = 1 + self.shape.categories // _CATEGORIES_PER_CYCLE
        wanted = min(wanted, self.shape.revisions - self.shape.pages)
        grandchildren = random.permutation(np.flatnonzero(first > 0))[:wanted]
        return {int(first[first[child]]): int(child) for child in grandchildren}

    def _category_revisions(self, random: np.random.Generator) -> tuple[Integers, Integers]:
        counts = np.ones(self.shape.categories, np.int64)
        counts[list(self.late_parents)] = 2
        times = np.repeat(self.category_births, counts)
        ends = np.cumsum(counts)
        for category, parent in self.late_parents.items():
            times[ends[category] - 1] = random.integers(self.category_births[parent], END + 1)
        return counts, times

    def _draw_aliases(
        self, moved: Integers, random: np.random.Generator
    ) -> tuple[Integers, Integers]:
        """Return when each alias is made, and its target: an older article that never moves."""
        fixed = np.setdiff1d(np.arange(self.shape.articles), moved)
        born = self.article_births[fixed]
        times = np.maximum(births(random, self.aliases, REDIRECT_GROWTH), born[0])
        choices = np.searchsorted(born, times, side="right")
        return times, fixed[zipf(random, choices, flatness=self.shape.articles / 50)]

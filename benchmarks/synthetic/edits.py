"""When each article is edited and what each edit does, drawn for the whole wiki at once."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from benchmarks.synthetic.shape import ARTICLE_GROWTH, END, FIRST_MOVES, Integers, Shape, births
from benchmarks.synthetic.vocabulary import Vocabulary


class Edit(IntEnum):
    """What a revision does to its article."""

    CREATE = 0
    APPEND = 1
    REWORD = 2
    FIX_WORD = 3
    RECATEGORISE = 4
    VANDALISE = 5
    REVERT = 6
    MOVE = 7


_SHARES = {
    Edit.APPEND: 0.35,
    Edit.REWORD: 0.2,
    Edit.FIX_WORD: 0.27,
    Edit.RECATEGORISE: 0.11,
    Edit.VANDALISE: 0.07,
}
_MOVED_SHARE = 0.02
_DISAMBIGUATION_SHARE = 0.04
_MEAN_SECONDS_TO_REVERT = 600
# Measured on the output: a sentence's invented words, the rest of it, and the rest of an article.
_INVENTED_WORDS = 8.7
_OTHER_SENTENCE_BYTES = 33
_FRAME_BYTES = 80


@dataclass(frozen=True)
class ArticleEdits:
    """All revisions of articles, by article and time. Articles are numbered oldest first."""

    starts: Integers
    """Article `n` has the revisions from `starts[n]` up to `starts[n + 1]`."""
    is_disambiguation: NDArray[np.bool_]
    articles: Integers
    times: Integers
    kinds: Integers
    added_sentences: Integers

    @property
    def births(self) -> Integers:
        """When each article was created."""
        return self.times[self.starts[:-1]]


def draw_edits(vocabulary: Vocabulary, total: int, random: np.random.Generator) -> ArticleEdits:
    """Share `total` revisions among the articles: most go to few, and more to the old."""
    shape = vocabulary.shape
    born = births(random, shape.articles, ARTICLE_GROWTH)
    is_disambiguation = random.random(shape.articles) < _DISAMBIGUATION_SHARE
    attention = (END - born + 1) * random.lognormal(0, 1.2, shape.articles)
    counts = 1 + random.multinomial(total - shape.articles, attention / attention.sum())
    starts = np.concatenate([[0], np.cumsum(counts)])
    articles = np.repeat(np.arange(shape.articles), counts)

    # The root crowds edits into later years. Sorting the sums sorts within each article.
    ages = np.sqrt(random.random(total))
    ages[starts[:-1]] = 0
    ages = np.sort(articles + ages) - articles
    times = born[articles] + (ages * (END - born[articles])).astype(np.int64)

    kinds = random.choice(list(_SHARES), total, p=list(_SHARES.values()))
    kinds[starts[:-1]] = Edit.CREATE
    _add_reverts(kinds, times, random)
    _add_moves(shape, kinds, times, articles, random)
    wordiness = random.lognormal(0, 0.8, shape.articles) * np.where(is_disambiguation, 0.3, 1)
    added = _added_sentences(vocabulary, kinds, starts, articles, wordiness, random)
    return ArticleEdits(starts, is_disambiguation, articles, times, kinds, added)


def _add_reverts(kinds: Integers, times: Integers, random: np.random.Generator) -> None:
    """Follow vandalism by a quick revert, or drop it where the next revision cannot be one."""
    following = np.append(kinds[1:], Edit.CREATE)
    blocked = np.isin(following, [Edit.CREATE, Edit.VANDALISE])
    kinds[(kinds == Edit.VANDALISE) & blocked] = Edit.FIX_WORD
    vandalised = np.flatnonzero(kinds == Edit.VANDALISE)
    delays = 1 + random.exponential(_MEAN_SECONDS_TO_REVERT, len(vandalised)).astype(np.int64)
    kinds[vandalised + 1] = Edit.REVERT
    times[vandalised + 1] = np.minimum(times[vandalised + 1], times[vandalised] + delays)


def _add_moves(
    shape: Shape, kinds: Integers, times: Integers, articles: Integers, random: np.random.Generator
) -> None:
    """Turn some small edits into moves, at most one an article."""
    candidates = np.flatnonzero((kinds == Edit.FIX_WORD) & (times > FIRST_MOVES))
    candidates = candidates[np.unique(articles[candidates], return_index=True)[1]]
    wanted = min(int(shape.articles * _MOVED_SHARE), shape.redirects // 4)
    kinds[random.permutation(candidates)[:wanted]] = Edit.MOVE


def _added_sentences(
    vocabulary: Vocabulary,
    kinds: Integers,
    starts: Integers,
    articles: Integers,
    wordiness: NDArray[np.float64],
    random: np.random.Generator,
) -> Integers:
    """Draw the sentences that each edit adds, so that revisions have the wanted mean size."""
    shape = vocabulary.shape
    sentence_bytes = _INVENTED_WORDS * vocabulary.mean_word_bytes() + _OTHER_SENTENCE_BYTES
    is_first = kinds == Edit.CREATE
    appended = (kinds == Edit.APPEND) * 2 / np.sqrt(np.diff(starts))[articles]
    weights = wordiness[articles] * (is_first + appended)
    # A sentence counts once for each revision that holds it; every article starts with one.
    lifetimes = starts[articles + 1] - np.arange(len(kinds))
    spare = shape.revision_bytes * shape.revisions - len(kinds) * (_FRAME_BYTES + sentence_bytes)
    scale = max(spare, 0) / sentence_bytes / (weights @ lifetimes)
    return np.asarray(is_first + random.poisson(scale * weights))

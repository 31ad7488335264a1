"""Playing a plan's edits into the texts of pages."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmarks.synthetic.edits import Edit
from benchmarks.synthetic.plan import NO_PARENT, Plan
from benchmarks.synthetic.sentences import write_sentences
from benchmarks.synthetic.shape import Integers

_CATEGORY_NAMESPACE = 14
_MOST_CATEGORIES = 5
_SUMMARIES = {
    Edit.CREATE: b"New page",
    Edit.APPEND: b"/* History */ expand",
    Edit.REWORD: b"",
    Edit.FIX_WORD: b"typo",
    Edit.RECATEGORISE: b"categories",
    Edit.VANDALISE: b"",
    Edit.REVERT: b"Revert vandalism",
}


class Page(NamedTuple):
    """A page under its last title, with the summary and text of each revision."""

    title: bytes
    namespace: int
    redirect: bytes | None
    revisions: list[tuple[bytes, bytes]]


class _Draw(NamedTuple):
    """The random choices for one revision of an article."""

    kind: int
    added_sentences: int
    chance: float
    categories: list[int]


class Writer:
    """Writes the pages of a plan."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.shape = plan.shape
        self.words = plan.vocabulary.words
        self.category_links = [
            b"\n[[%b]]" % self._category_title(number) for number in range(self.shape.categories)
        ]

    def pages(self, numbers: Integers, random: np.random.Generator) -> Iterator[Page]:
        """Yield these pages, drawing for all of them at once."""
        shape = self.shape
        draws, sentences = self._draw(
            self.plan.revisions_of(numbers[numbers < shape.articles]), random
        )
        counts = self.plan.starts[numbers + 1] - self.plan.starts[numbers]
        for number, count in zip(numbers.tolist(), counts.tolist(), strict=True):
            if number < shape.articles:
                yield self._article(number, islice(draws, count), sentences)
            elif number < shape.articles + shape.redirects:
                yield self._redirect(number - shape.articles)
            else:
                yield self._category(number - shape.articles - shape.redirects)

    def _draw(
        self, revisions: Integers, random: np.random.Generator
    ) -> tuple[Iterator[_Draw], Iterator[bytes]]:
        edits = self.plan.edits
        articles, times = edits.articles[revisions], edits.times[revisions]
        added, kinds = edits.added_sentences[revisions], edits.kinds[revisions]
        kinds[(kinds == Edit.APPEND) & (added == 0)] = Edit.REWORD
        needed = added + np.isin(kinds, [Edit.REWORD, Edit.VANDALISE])
        sentences = write_sentences(
            self.plan, np.repeat(articles, needed), np.repeat(times, needed), random
        )
        chances = random.random(len(revisions))
        categories = self._draw_categories(articles, times, random)
        draws = map(_Draw, kinds.tolist(), added.tolist(), chances.tolist(), categories)
        return draws, iter(sentences)

    def _draw_categories(
        self, articles: Integers, times: Integers, random: np.random.Generator
    ) -> list[list[int]]:
        """Return, for each revision, a few categories of its time that would suit the article."""
        shape = self.shape
        existing = np.searchsorted(self.plan.category_births, times, side="right")
        topics = shape.near(random, np.repeat(articles, _MOST_CATEGORIES))
        drawn = shape.within(random, topics, np.repeat(existing, _MOST_CATEGORIES))
        counts = (1 + random.binomial(_MOST_CATEGORIES - 1, 0.3, len(articles))) * (existing > 0)
        rows = drawn.reshape(-1, _MOST_CATEGORIES).tolist()
        return [row[:count] for row, count in zip(rows, counts.tolist(), strict=True)]

    def _article(self, number: int, draws: Iterator[_Draw], fresh: Iterator[bytes]) -> Page:
        title = self._title(number)
        is_disambiguation = self.plan.edits.is_disambiguation[number]
        head, foot = self._frame(number)
        sentences: list[bytes] = []
        categories: list[int] = []
        revisions: list[tuple[bytes, bytes]] = []
        for draw in draws:
            if draw.kind == Edit.MOVE:
                title = self._title_after_move(number)
                revisions.append((self._move_summary(number), revisions[-1][1]))
                continue
            if draw.kind == Edit.VANDALISE:
                text = _vandalise(revisions[-1][1], next(fresh), draw.chance)
            elif draw.kind == Edit.REVERT:
                text = revisions[-2][1]
            else:
                _edit_sentences(sentences, draw, fresh)
                if not is_disambiguation and (draw.kind == Edit.RECATEGORISE or not categories):
                    kept = categories[: int(draw.chance * _MOST_CATEGORIES)]
                    categories = list(dict.fromkeys(kept + draw.categories))
                links = [self.category_links[category] for category in categories]
                text = b"".join([head, *sentences, foot, *links]).rstrip()
            revisions.append((_SUMMARIES[Edit(draw.kind)], text))
        return Page(title, 0, None, revisions)

    def _frame(self, number: int) -> tuple[bytes, bytes]:
        """Return what stands before and after an article's sentences."""
        title = self._title(number)
        if self.plan.edits.is_disambiguation[number]:
            return b"'''%b''' may refer to:\n" % title, b"\n{{disambig}}"
        infobox = b"{{Infobox\n| name = %b\n}}\n" % title if number % 7 == 0 else b""
        return b"%b'''%b''': " % (infobox, title), b"\n"

    def _redirect(self, number: int) -> Page:
        article = int(self.plan.redirect_targets[number])
        if number < self.plan.aliases:
            title, target = self._title(self.shape.articles + number), self._title(article)
            summary = b"Redirected page to [[%b]]" % target
        else:
            title, target = self._title(article), self._title_after_move(article)
            summary = self._move_summary(article)
        return Page(title, 0, target, [(summary, b"#REDIRECT [[%b]]" % target)])

    def _category(self, number: int) -> Page:
        parents = [parent for parent in self.plan.parents[number] if parent != NO_PARENT]
        text = b"Articles on this subject.\n" + b"".join(self.category_links[p] for p in parents)
        revisions = [(_SUMMARIES[Edit.CREATE], text.rstrip())]
        if number in self.plan.late_parents:
            text += self.category_links[self.plan.late_parents[number]]
            revisions.append((_SUMMARIES[Edit.RECATEGORISE], text))
        return Page(self._category_title(number), _CATEGORY_NAMESPACE, None, revisions)

    def _title(self, number: int) -> bytes:
        return str(self.words[number]).capitalize().encode()

    def _title_after_move(self, number: int) -> bytes:
        return b"%b (%b)" % (self._title(number), self.words[number % self.shape.topics].encode())

    def _move_summary(self, number: int) -> bytes:
        return b"moved [[%b]] to [[%b]]" % (self._title(number), self._title_after_move(number))

    def _category_title(self, number: int) -> bytes:
        topic = number % self.shape.topics
        place = b"" if number == topic else b" in " + self._title(topic)
        return b"Category:" + self._title(number) + place


def _edit_sentences(sentences: list[bytes], draw: _Draw, fresh: Iterator[bytes]) -> None:
    place = int(draw.chance * len(sentences))
    if draw.kind == Edit.REWORD:
        sentences[place] = next(fresh)
    elif draw.kind == Edit.FIX_WORD:
        # The second space lies before a sentence's ending, and never inside a link.
        words = sentences[place].split(b" ", 2)
        words[2] = words[2][5:] if words[2].startswith(b"also ") else b"also " + words[2]
        sentences[place] = b" ".join(words)
    else:
        sentences.extend(islice(fresh, draw.added_sentences))


def _vandalise(text: bytes, sentence: bytes, chance: float) -> bytes:
    """Blank the page, replace it, or shout at its top."""
    if chance < 0.1:
        return b""
    return sentence.rstrip() if chance < 0.3 else b"HELLO WORLD!!! " + sentence + text

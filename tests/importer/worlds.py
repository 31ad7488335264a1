"""Random small wikis with everything that makes importing hard."""

import random
from dataclasses import replace
from datetime import timedelta
from itertools import count

from tests.wikis import DumpPage, Edit
from wikisr.times import parse_time

ARTICLES = [f"Page {letter}" for letter in "ABCDEFGHIJKL"]
TITLES = [*ARTICLES, "User:Draft", "Talk:Page A", "Category:One", "Category:Two"]
TITLES += ["Template:Box", "Template:Several"]
WORDS = ["cat", "cats", "dog", "mouse", "tree", "house", "river"]
MARKUP = [
    *(f"[[{title}]]" for title in ARTICLES),
    "[[Page A|the first]]",
    "[[Category:One]]",
    "[[Category:Two]]",
    "{{Box}}",
    "{{Several}}",
    "{{disambig}}",
    "__HIDDENCAT__",
    "\n",
    "\n\n",
]


class World:
    """A history from 2004 to 2009, which can be dumped as it was at any time."""

    def __init__(self, seed, steps=120):
        self.random = random.Random(seed)
        self.edits, self.namings, self.holders, self.texts = {}, {}, {}, {}
        self._ids = count(1)
        time = parse_time("2004-01-01")
        for _ in range(steps):
            time += timedelta(days=self.random.choice([0, 1, 2, 3]) * 1100 // steps)
            self._step(time.isoformat())
        self._import_old_edits()

    def pages(self, time="2010"):
        """Return what a history dump made at `time` holds, with edits in the order of their ids."""
        return [
            DumpPage([title for since, title in self.namings[id] if since <= time][-1], edits, id)
            for id in self.edits
            if (edits := tuple(edit for edit in self.edits[id] if edit.time <= time))
        ]

    def times(self, number=12):
        """Return some of the seconds at which something happened, and the ones before."""
        every = sorted({edit.time for edits in self.edits.values() for edit in edits})
        chosen = map(parse_time, self.random.sample(every, number))
        seconds = [time - timedelta(seconds=lag) for time in chosen for lag in (0, 1)]
        return sorted([*seconds, parse_time("2010-01-01")])

    def scattered(self, pages, file_count):
        """Deal the revisions over files, in any order, some twice and some copies hidden."""
        files = [[] for _ in range(file_count)]
        for page in pages:
            again = self.random.sample(page.edits, len(page.edits) // 4)
            edits = [*page.edits, *again[::2], *(replace(edit, text=None) for edit in again[1::2])]
            self.random.shuffle(edits)
            while edits:
                size = self.random.randint(1, 6)
                self.random.choice(files).append(replace(page, edits=tuple(edits[:size])))
                del edits[:size]
        return [self.random.sample(file, len(file)) for file in files]

    def _step(self, time):
        title = self.random.choice(TITLES)
        if title in self.holders:
            is_hidden = self.random.random() < 0.1
            self._save(self.holders[title], time, self._text(), is_hidden=is_hidden)
        elif self.holders and self.random.random() < 0.5:
            self._move(self.random.choice(list(self.holders)), title, time)
        else:
            self._create(title, time, self._text())

    def _move(self, old, new, time):
        id = self.holders[new] = self.holders.pop(old)
        summary = f"[[{old}]] moved to [[{new}]]"
        self.namings[id].append((time, new))
        self._save(id, time, self.texts[id], summary)
        if self.random.random() < 0.3:
            self._create(old, time, f"#REDIRECT [[{new}]]", summary)

    def _create(self, title, time, text, summary=""):
        id = self.holders[title] = len(self.edits) + 1
        self.edits[id], self.namings[id] = [], [("", title)]
        self._save(id, time, text, summary)

    def _save(self, id, time, text, summary="", is_hidden=False):
        self.texts[id] = text
        self.edits[id].append(Edit(time, None if is_hidden else text, summary, next(self._ids)))

    def _import_old_edits(self):
        for id in self.random.sample(list(self.edits), 3):
            time = f"{self.random.randint(2003, 2008)}-06-01T12:00:00+00:00"
            self._save(id, time, self._text(), f"[[Page A]] moved to [[{self.namings[id][-1][1]}]]")

    def _text(self):
        if self.random.random() < 0.2:
            return self.random.choice(["", f"#REDIRECT [[{self.random.choice(TITLES)}]]"])
        return " ".join(self.random.choices(WORDS + MARKUP, k=self.random.randint(1, 15)))

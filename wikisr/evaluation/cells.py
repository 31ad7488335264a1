"""What a cell says: a number, or the name of a column."""

import math
import re
import unicodedata
from collections.abc import Sequence

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_PAIR_STEMS = ("word", "wort", "w", "string", "term", "", "concept", "entity", "title", "page")
_PAIR_NAMES = (
    ("first", "second"),
    ("firstword", "secondword"),
    ("wordone", "wordtwo"),
    ("source", "target"),
    ("cue", "target"),
    ("target", "candidate"),
    ("query", "candidate"),
)
ANSWER_NAMES = {"answer", "correct", "correctanswer", "solution", "key"}


def number(cell: str) -> float | None:
    """Return the finite number in a cell, with a decimal point or comma, or None."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def name_key(name: str) -> str:
    """Return a column's name without case, spaces and punctuation: "Word 1" is "word1"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def named_pair(header: Sequence[str]) -> tuple[int, int] | None:
    """Return the two columns whose names say that they hold a pair, as `word1` and `word2` do."""
    keys = [name_key(name) for name in header]
    numbered = [(stem + a, stem + b) for stem in _PAIR_STEMS for a, b in ("12", "ab")]
    # Columns called just 1 and 2 are raters.
    for first, second in (*numbered, *_PAIR_NAMES):
        if first != "1" and first in keys and second in keys:
            return keys.index(first), keys.index(second)
    return None

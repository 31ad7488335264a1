"""Words and pairs as users give them."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeAlias

from wikisr.api.page import Page
from wikisr.errors import UsageError
from wikisr.reader import Article, Pair, Word

WordLike: TypeAlias = str | Page | Article

# Twice the longest text that MediaWiki saves.
MAX_TEXT_CHARACTERS = 4_000_000


def as_word(word: WordLike, wiki: str) -> Word:
    if isinstance(word, Page):
        if word.snapshot.wiki.name != wiki:
            raise UsageError(f"{word!r} belongs to another wiki. Look it up in {wiki} instead.")
        return Article(word.id, word.title)
    if isinstance(word, Article):
        return word
    if not isinstance(word, str):
        hint = " Read files with keep_default_na=False." if isinstance(word, float) else ""
        raise UsageError(f"A word is a string or a Page, not {word!r}.{hint}")
    if len(word) > MAX_TEXT_CHARACTERS:
        raise UsageError(f"A text may have up to {MAX_TEXT_CHARACTERS:,} characters.")
    return word


def as_pairs(pairs: Iterable[Any], wiki: str) -> list[Pair]:
    """Return pairs from an iterable of pairs, or an array or DataFrame with two columns."""
    table = pairs.to_numpy() if hasattr(pairs, "to_numpy") else pairs
    rows = table.tolist() if hasattr(table, "tolist") else list(table)
    # A string of two letters would unpack like a pair.
    kinds = set(map(type, rows))
    is_sequence = all(hasattr(kind, "__len__") and not issubclass(kind, str) for kind in kinds)
    if not is_sequence or set(map(len, rows)) - {2}:
        raise UsageError("Give pairs of two words each, or a table with just those two columns.")
    words = list(chain.from_iterable(rows))
    checked = {word: as_word(word, wiki) for word in set(words)}
    if any(word is not given for given, word in checked.items()):
        words = [checked[word] for word in words]
    return list(zip(words[::2], words[1::2], strict=True))

"""Pairs as text, for the measures that know words but no articles."""

import re
from collections.abc import Sequence

from wikisr.reader import Article, Pair, Reader, Word

_QUALIFIER = re.compile(r" \([^()]*\)$")


def as_texts(reader: Reader, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """Put in each page's title at the reader's time, "Jaguar (animal)" as "Jaguar".

    A page that does not exist then becomes the empty text, which nothing covers.
    """
    pinned = [word.id for pair in pairs for word in pair if isinstance(word, Article)]
    titles = reader.pages.titles(pinned) if pinned else {}

    def text(word: Word) -> str:
        return word if isinstance(word, str) else _QUALIFIER.sub("", titles.get(word.id, ""))

    return [(text(first), text(second)) for first, second in pairs]

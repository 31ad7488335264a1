"""Titles that somebody may have meant, found with index probes rather than a pass over all."""

import unicodedata
from difflib import SequenceMatcher

from wikisr.reader.scope import Scope
from wikisr.store.queries import titles
from wikisr.wikitext import Title, fold

_MIN_SIMILARITY = 0.6
_EDITED_LETTERS = 40  # after so many, sorting alone brings a title next to its misspelling
_REACH = 100
_REACH_OF_EDITS = 4


def suggest_titles(scope: Scope, typed: Title, n: int) -> list[str]:
    """Return up to `n` titles of the same namespace, the most similar first.

    The candidates sort next to what was typed, or next to any spelling one edit away from it.
    That finds every single slip, and most titles with further ones or with another ending.
    """
    key = fold(typed.text)
    found = {
        *titles.around(scope.moment, [key], _REACH, typed.namespace),
        *titles.around(scope.moment, _edits(scope, key), _REACH_OF_EDITS, typed.namespace),
    }
    scores = {title: _similarity(key, fold(title)) for title in found}
    similar = [title for title in found if scores[title] >= _MIN_SIMILARITY]
    return sorted(similar, key=lambda title: (-scores[title], title))[:n]


def _edits(scope: Scope, key: str) -> list[str]:
    """Drop, swap, replace or add one letter, trying only letters that some title has there."""
    heads = [key[:length] for length in range(min(len(key), _EDITED_LETTERS) + 1)]
    edits = set()
    for head in heads:
        tail = key[len(head) :]
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
    for head, letter in titles.next_letters(scope.moment, heads):
        tail = key[len(head) :]
        edits |= {head + letter + tail[1:], head + letter + tail}
    return sorted(edits)


def _similarity(typed: str, title: str) -> float:
    """Compare letters. Accents and a qualifier such as "(film)" cost little."""
    if title == typed:
        return 1.0
    bare_title, bare_typed = _without_accents(title), _without_accents(typed)
    if bare_typed in (bare_title, bare_title.partition(" (")[0]):
        return 0.99 if bare_typed == bare_title else 0.98
    matcher = SequenceMatcher(None, bare_title, bare_typed, autojunk=False)
    return 0.97 * matcher.ratio() if matcher.quick_ratio() >= _MIN_SIMILARITY else 0.0


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

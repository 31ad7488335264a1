"""From a category's name to its words, and to the word pairs that it gives alone."""

import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, groupby, product

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from wikisr import wikitext


@cache
def _shipped_lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("word_lists.toml").read_text(encoding="utf-8"))


class NameParser:
    """Reads the names of one language. Without word lists, every name is one noun phrase.

    >>> sorted(NameParser("en").pairs("Films about cats"))
    [('cat', 'film')]
    """

    def __init__(
        self, language: str, prepositions: str | None = None, dropped_words: str | None = None
    ) -> None:
        self.language = language.partition("-")[0]
        lists = _shipped_lists().get(self.language, {})
        self._prepositions, self._dropped = (
            set(wikitext.words(lists.get(name, "") if own is None else own))
            for name, own in (("prepositions", prepositions), ("dropped_words", dropped_words))
        )

    def phrases(self, name: str) -> list[list[str]]:
        """Return the lemmas of each noun phrase between the prepositions."""
        words = (word for word in wikitext.words(name) if word not in self._dropped)
        return [
            [lemma(word, self.language) for word in run]
            for is_preposition, run in groupby(words, self._prepositions.__contains__)
            if not is_preposition
        ]

    def words(self, name: str) -> list[str]:
        """Return the distinct lemmas of a name or of a query."""
        return list(dict.fromkeys(word for phrase in self.phrases(name) for word in phrase))

    def pairs(self, name: str) -> set[tuple[str, str]]:
        """Return the pairs across a name's phrases or, if it has just one, within that."""
        phrases = self.phrases(name)
        if len(phrases) == 1:
            return _unordered(combinations(phrases[0], 2))
        return _unordered(pair for two in combinations(phrases, 2) for pair in product(*two))


def _unordered(pairs: Iterable[tuple[str, ...]]) -> set[tuple[str, str]]:
    return {(min(a, b), max(a, b)) for a, b in pairs if a != b}


@lru_cache(maxsize=2**18)
def lemma(word: str, language: str) -> str:
    """Return the lower-case dictionary form that a word shares with its inflections."""
    if language not in SUPPORTED_LANGUAGES:
        return word
    # The dictionary may lead on ("paintings", "painting", "paint"); all must end at one place.
    seen: list[str] = []
    while word not in seen:
        seen.append(word)
        word = _look_up(word, language)
    return min(seen[seen.index(word) :])


def _look_up(word: str, language: str) -> str:
    if len(word) < 3 or not word.isalpha():
        return word  # "US" is not "we", and "1990s" is not "nineteen-nineties"
    # Case is lost, so try both: "filme" is a form of "filmen", and "Filme" one of "Film".
    forms = [simplemma.lemmatize(form, language).lower() for form in (word, word.capitalize())]
    return min((form for form in forms if form.isalpha()), key=len, default=word)

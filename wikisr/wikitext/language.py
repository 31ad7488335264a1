"""What differs between languages, read from `languages.jsonl`.

The file has one `[code, facts]` line a language, so only the lines in use are decoded.
scripts/build_language_data.py writes it.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import Stemmer

_DATA_FILE = Path(__file__).with_name("languages.jsonl")
_SHARED = "*"


@dataclass(frozen=True)
class Language:
    """One language's conventions, with those of its fallback languages and English."""

    code: str
    _chain: tuple[dict[str, Any], ...] = field(repr=False, compare=False)

    @cached_property
    def disambiguation_templates(self) -> frozenset[str]:
        """Titles of the templates that mark a disambiguation page."""
        return frozenset(self.listed("disambiguation_templates"))

    @cached_property
    def hidden_category_templates(self) -> frozenset[str]:
        """Titles of the templates that mark a hidden category."""
        return frozenset(self.listed("hidden_category_templates"))

    @cached_property
    def disambiguation_suffixes(self) -> tuple[str, ...]:
        """Title endings such as "(disambiguation)", the language's own first."""
        return tuple(self.listed("disambiguation_suffixes"))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The language's function words; empty where there is no list."""
        return frozenset(self._unshared("stop_words").split())

    def is_maintenance_category(self, title: str) -> bool:
        """Tell from its name whether a category is about the wiki's upkeep, not a subject."""
        return self._maintenance.search(title) is not None

    def stem(self, words: list[str]) -> list[str]:
        """Return each word's Snowball stem, or the word where the language has no stemmer."""
        if not self._algorithm:
            return list(words)
        # A stemmer cannot be shared between threads, and without its cache it is free to make.
        stems: list[str] = Stemmer.Stemmer(self._algorithm, 0).stemWords(words)
        return [stem or word for stem, word in zip(stems, words, strict=True)]

    def _unshared(self, fact: str) -> str:
        """Return a fact that `pt-br` may take from `pt`, but no language from a fallback."""
        return str(self._chain[0].get(fact) or facts_of(self.code.partition("-")[0]).get(fact, ""))

    def listed(self, fact: str) -> list[str]:
        """Return a list from the data file, joined over the fallback languages."""
        return list(dict.fromkeys(item for facts in self._chain for item in facts.get(fact, ())))

    @cached_property
    def namespace_names(self) -> dict[int, str]:
        """Each namespace's usual name: a fallback language's only where this one has none."""
        return {
            number: name
            for facts in reversed(self._chain)
            for name, number in facts.get("namespace_names", {}).items()
        }

    @cached_property
    def namespace_numbers(self) -> dict[str, int]:
        """Every lower-cased prefix that means a namespace: aliases, English and usual names."""
        numbers: dict[str, int] = {}
        for facts in reversed(self._chain):
            numbers |= facts.get("namespace_aliases", {})
        numbers |= self._chain[-1]["namespace_names"]
        numbers |= {name: number for number, name in self.namespace_names.items()}
        return {name.lower(): number for name, number in numbers.items()}

    @cached_property
    def link_trail(self) -> re.Pattern[str]:
        """Matches the letters after `]]` that still belong to the link."""
        letters = next(facts["link_trail"] for facts in self._chain if "link_trail" in facts)
        return re.compile(f"[{letters}]+" if letters else "(?!)")

    @cached_property
    def _algorithm(self) -> str:
        return self._unshared("stemmer")

    @cached_property
    def _maintenance(self) -> re.Pattern[str]:
        return re.compile("|".join(self.listed("maintenance_categories")), re.IGNORECASE)


@lru_cache(maxsize=64)
def find_language(code: str) -> Language:
    """Return the facts for a code such as `de` or `pt-BR`.

    An unknown code reads as MediaWiki's default, English, but without stop words and stemming.
    """
    code = code.lower().replace("_", "-")
    candidates = (code, code.partition("-")[0])
    for candidate in (shared_facts()["renamed_codes"].get(name, name) for name in candidates):
        if own := facts_of(candidate):
            fallbacks = [*own.get("fallbacks", ()), "en"]
            return Language(candidate, (own, *map(facts_of, fallbacks)))
    return Language(code, ({}, facts_of("en")))


@cache
def shared_facts() -> dict[str, Any]:
    """Return the facts that hold in every language, such as the interwiki prefixes."""
    return facts_of(_SHARED)


def facts_of(key: str) -> dict[str, Any]:
    """Return one line of the data file, or nothing for an unknown key."""
    data = b"\n" + _DATA_FILE.read_bytes()
    start = data.find(f"\n[{json.dumps(key)},".encode())
    if start < 0:
        return {}
    facts: dict[str, Any] = json.loads(data[start : data.index(b"\n", start + 1)])[1]
    return facts

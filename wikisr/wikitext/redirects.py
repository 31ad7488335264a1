"""Whether a revision is a redirect, and where to."""

import re
from functools import lru_cache

from wikisr.wikitext.language import find_language
from wikisr.wikitext.site import Site
from wikisr.wikitext.titles import Title


def split_redirect(text: bytes, site: Site) -> tuple[Title | None, bytes] | None:
    """Return a redirect's target (None if on another wiki) and the text after its link.

    The result is None for a text that is no redirect.
    """
    match = _redirect_pattern(site.language_facts.code).match(text)
    if match is None:
        return None
    target = site.title_rules.parse_link(match[1].partition(b"|")[0].decode(errors="replace"))
    if target is None or not (target.text or target.interwiki):
        return None
    title = None if target.interwiki else Title(target.namespace, target.text)
    return title, text[match.end() :]


def redirect_opening(site: Site) -> re.Pattern[bytes]:
    """Return a pattern that matches the first line of every redirect, and few others."""
    return _opening_pattern(site.language_facts.code)


@lru_cache(maxsize=64)
def _opening_pattern(code: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*+(?:{_keywords(code)}|\Z)".encode())


@lru_cache(maxsize=64)
def _redirect_pattern(code: str) -> re.Pattern[bytes]:
    return re.compile(rf"\s*+(?:{_keywords(code)})\s*+:?\s*+\[\[(.*?)\]\]".encode())


def _keywords(code: str) -> str:
    return "|".join(map(_in_any_case, find_language(code).listed("redirect")))


def _in_any_case(word: str) -> str:
    """Spell out each letter's cases, because a bytes pattern ignores case in ASCII only."""
    cases = (dict.fromkeys((letter, letter.lower(), letter.upper())) for letter in word)
    return "".join(f"(?:{'|'.join(map(re.escape, forms))})" for forms in cases)

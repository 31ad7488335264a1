"""MediaWiki's rules for turning what somebody typed into the title of a page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from wikisr.wikitext.characters import compose, decode_entities

MEDIA = -2
MAIN = 0
PROJECT = 4
FILE = 6
TEMPLATE = 10
CATEGORY = 14

MAX_TITLE_BYTES = 255
# Room for the longest title with every byte percent-encoded, a prefix and a fragment.
MAX_WRITTEN_LENGTH = 2000

_ODD_SPACES = "_\xa0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_DIRECTION_MARKS = "\u200e\u200f\u202a-\u202e"
_FORBIDDEN = r"<>\[\]{}|\x00-\x1f\x7f\ufffd\ud800-\udfff"
_SPACES = re.compile(f"[ {_ODD_SPACES}]+")
_DIRECTION = re.compile(f"[{_DIRECTION_MARKS}]")
_INVALID = re.compile(
    rf"[{_FORBIDDEN}]|~~~|^:"
    r"|%[0-9A-Fa-f]{2}|&(?:[A-Za-z0-9]|[^\x00-\x7f])+;"  # an escape that is left over
    r"|(?:^|/)\.\.?(?:/|$)"  # a browser would read it as a relative path
)
# Most titles hold nothing that any rule touches, and are too short to be too long.
_ORDINARY = re.compile(rf"[^{_FORBIDDEN}{_ODD_SPACES}{_DIRECTION_MARKS}%&~:#/]{{1,63}}")


class Title(NamedTuple):
    """A page's name: its namespace's number, and its text with spaces and without a prefix."""

    namespace: int
    text: str


class Target(NamedTuple):
    """Where a written title leads."""

    namespace: int
    text: str  # empty for a bare fragment
    has_fragment: bool = False
    interwiki: str = ""  # the other wiki's prefix
    is_forced: bool = False  # a leading colon, or this wiki's own prefix: always an ordinary link


@dataclass(frozen=True, eq=False)
class TitleRules:
    """One wiki's prefixes, all lower-cased, and its way of capitalising."""

    namespaces: Mapping[str, int]
    interwikis: frozenset[str]
    own_prefixes: frozenset[str]
    case_sensitive: frozenset[int]
    has_dotted_capital_i: bool

    def parse(self, written: str, namespace: int = MAIN) -> Target | None:
        """Return where a title leads, or None if it is not a valid title."""
        if len(written) > MAX_WRITTEN_LENGTH:
            return None
        text = compose(decode_entities(written) if "&" in written else written)
        if _ORDINARY.fullmatch(text) and "  " not in text and (text := text.strip(" ")).strip("."):
            return Target(namespace, self._capitalise(text, namespace))
        text = tidy(text)
        is_forced = text.startswith(":")
        if is_forced:
            namespace, text = MAIN, text[1:].lstrip(" ")
        return self._parse_prefixed(text, namespace, is_forced) if text else None

    def parse_link(self, written: str) -> Target | None:
        """Like `parse`, for the target of a link, which may be percent-encoded."""
        return self.parse(unquote(written) if "%" in written else written)

    def _parse_prefixed(self, text: str, namespace: int, is_forced: bool) -> Target | None:
        prefix, rest = split_prefix(text)
        while prefix in self.own_prefixes and prefix not in self.namespaces:
            text, is_forced = rest, True
            prefix, rest = split_prefix(text)
        interwiki = ""
        if prefix in self.namespaces:
            namespace, text = self.namespaces[prefix], rest
        elif prefix in self.interwikis:
            interwiki, text = prefix, rest.removeprefix(":")
        text, _, fragment = text.partition("#")
        text = text.rstrip(" ")
        if _INVALID.search(text) or len(text.encode()) > MAX_TITLE_BYTES:
            return None
        if not text and not interwiki and namespace != MAIN:
            return None
        text = self._capitalise(text, namespace)
        return Target(namespace, text, bool(fragment), interwiki, is_forced)

    def _capitalise(self, text: str, namespace: int) -> str:
        first = text[:1]
        capital = first.upper()
        if capital == first or namespace in self.case_sensitive:
            return text
        if first == "i" and self.has_dotted_capital_i:
            return "İ" + text[1:]
        # Wikipedia leaves alone ß, ligatures and Georgian, whose capitals are for headlines only.
        if len(capital) > 1 or "\u10d0" <= first <= "\u10ff":
            return text
        return compose(capital + text[1:])


def tidy(text: str) -> str:
    """Remove direction marks, and collapse and trim underscores and spaces."""
    return _SPACES.sub(" ", _DIRECTION.sub("", text)).strip(" ")


def split_prefix(text: str) -> tuple[str, str]:
    """Return the lower-cased part before the first colon (empty without one) and the rest."""
    prefix, colon, rest = text.partition(":")
    return (prefix.rstrip(" ").lower(), rest.lstrip(" ")) if colon else ("", text)


def fold(text: str) -> str:
    """Return the key under which titles and anchors that differ only in case are equal.

    >>> fold("New_York  CITY")
    'new york city'
    """
    # Not casefold(), which would merge different words such as Maße and Masse.
    lowered = " ".join(text.replace("_", " ").split()).lower()
    if lowered.isascii():
        return lowered
    return compose(tidy(lowered).replace("i\u0307", "i").replace("ς", "σ"))

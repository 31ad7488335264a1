"""What the names of dump files, and of Wikimedia's databases and hosts, declare."""

import datetime
import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

Kind = Literal["history", "current"]

# dewiki-20260101-pages-meta-history3.xml-p10p99.7z, or dewiki-2026-01-01-p10p99.xml.bz2
_WIKI = re.compile(r"[a-z0-9_]*wik[a-z0-9_]*(?=[-.])")
_DATE = re.compile(r"[-_](20\d\d)(-?)(\d\d)\2(\d\d)(?=[-_. ]|$)")
_KIND = re.compile(
    r"(?:(?P<history>meta-history|content_history|pages_full)"
    r"|(?P<articles>pages-articles)|meta-current|content_current|pages_current)"
    r"(?:-multistream)?(?P<part>\d*)"
)
_ENDING = r"(?: ?\(\d+\))?(?:\.(?:xml|7z|bz2|gz|xz|zst|zip)|$)"
_SUGGESTED_KIND = re.compile(rf"-(?:(?P<history>history)|current){_ENDING}")
_PAGES = re.compile(r"-p(\d+)(?:r\d+)?p(\d+)(?:r\d+)?(?=[-. ]|$)")

_HOST = re.compile(r"//(?:[^/@]*@)?(?:www\.)?([^/:?#]+)")
_FAMILIES = "wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"
_WIKIMEDIA_HOST = re.compile(rf"([a-z-]+)\.(?:wikipedia|wikimedia|({_FAMILIES}))\.org")
_LANGUAGE_EDITION = re.compile(rf"([a-z]{{2,3}}(?:_[a-z]+)*)(?:wiki|{_FAMILIES})")
_DATABASE = re.compile(rf"[a-z][a-z0-9_]*(?:wiki|wikimedia|{_FAMILIES})")
_IRREGULAR_HOSTS = {
    "be-tarask.wikipedia.org": "be_x_oldwiki",
    "mediawiki.org": "mediawikiwiki",
    "wikidata.org": "wikidatawiki",
    "wikisource.org": "sourceswiki",
}


@dataclass(frozen=True)
class DumpName:
    """The facts in a file's name. A name of the user's own may declare none."""

    date: datetime.date | None = None
    kind: Kind | None = None
    is_part: bool = False
    pages: tuple[int, int] | None = None
    wiki: str | None = None
    part_number: int | None = None
    is_whole: bool = False  # named as Wikimedia and Fandom name a dump in one file
    is_articles_only: bool = False  # so without talk and user pages
    suggested_kind: Kind | None = None  # "us-history.xml" may well hold current revisions

    @classmethod
    def parse(cls, filename: str | PurePath) -> "DumpName":
        """Read a name such as `dewiki-20260101-pages-meta-history3.xml-p10p99.7z`."""
        path = PurePath(filename)
        name = path.name.lower()
        # In the newer layout, only a folder tells a history from current revisions.
        export = "/".join(part for part in path.parts if part.startswith("mediawiki_content_"))
        kind = _KIND.search(name) or _KIND.search(export)
        wiki, pages = _WIKI.match(name), _PAGES.search(name)
        number = int(kind["part"]) if kind and kind["part"] else None
        is_part = bool(pages) or number is not None
        return cls(
            date=_date_in(name),
            kind=_kind_of(kind),
            is_part=is_part,
            pages=(int(pages[1]), int(pages[2])) if pages else None,
            wiki=wiki[0] if wiki else None,
            part_number=number,
            is_whole=not is_part and bool(re.search(_KIND.pattern + _ENDING, name)),
            is_articles_only=bool(kind and kind["articles"]),
            suggested_kind=_kind_of(_SUGGESTED_KIND.search(name)),
        )


def _kind_of(match: re.Match[str] | None) -> Kind | None:
    return None if not match else "history" if match["history"] else "current"


def _date_in(name: str) -> datetime.date | None:
    if not (match := _DATE.search(name)):
        return None
    try:
        return datetime.date(int(match[1]), int(match[3]), int(match[4]))
    except ValueError:
        return None


def is_wiki_name(text: str) -> bool:
    """Tell whether this is spelled like a Wikimedia database, such as `simplewiki`."""
    return bool(_DATABASE.fullmatch(text))


def wiki_at(url: str) -> str | None:
    """Return the database name that later schemas state: `enwiki` for en.wikipedia.org."""
    if not (match := _HOST.search(url.lower())):
        return None
    host = match[1]
    if host in _IRREGULAR_HOSTS:
        return _IRREGULAR_HOSTS[host]
    if wikimedia := _WIKIMEDIA_HOST.fullmatch(host):
        return wikimedia[1].replace("-", "_") + (wikimedia[2] or "wiki")
    return re.sub(r"\W", "_", host)


def language_of(wiki: str) -> str | None:
    """Return the language in a database name: `de` for `dewiki`."""
    edition = _LANGUAGE_EDITION.fullmatch(wiki)
    return edition[1].replace("_", "-") if edition else None


def natural_order(name: str | PurePath) -> list[str | int]:
    """Return a sort key that puts part 2 before part 10."""
    pieces = re.split(r"(\d+)", str(name))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

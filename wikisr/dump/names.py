"""What the name of a dump file declares, in either of Wikimedia's layouts."""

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
    r"(?:(?P<history>meta-history|content_history)|pages-articles|meta-current|content_current)"
    r"(?:-multistream)?(?P<part>\d*)"
)
_PAGES = re.compile(r"-p(\d+)(?:r\d+)?p(\d+)(?:r\d+)?(?=[-. ]|$)")


@dataclass(frozen=True)
class DumpName:
    """The facts in a file's name. A name of the user's own may declare none."""

    date: datetime.date | None = None
    kind: Kind | None = None
    is_part: bool = False
    pages: tuple[int, int] | None = None
    wiki: str | None = None

    @classmethod
    def parse(cls, filename: str | PurePath) -> "DumpName":
        """Read a name such as `dewiki-20260101-pages-meta-history3.xml-p10p99.7z`."""
        name = PurePath(filename).name.lower()
        wiki, kind, pages = _WIKI.match(name), _KIND.search(name), _PAGES.search(name)
        return cls(
            date=_date_in(name),
            kind=None if not kind else "history" if kind["history"] else "current",
            is_part=bool(pages or (kind and kind["part"])),
            pages=(int(pages[1]), int(pages[2])) if pages else None,
            wiki=wiki[0] if wiki else None,
        )


def _date_in(name: str) -> datetime.date | None:
    if not (match := _DATE.search(name)):
        return None
    try:
        return datetime.date(int(match[1]), int(match[3]), int(match[4]))
    except ValueError:
        return None


def natural_order(name: str | PurePath) -> list[str | int]:
    """Return a sort key that puts part 2 before part 10."""
    pieces = re.split(r"(\d+)", str(name))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

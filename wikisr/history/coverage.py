"""Which times a set of dump files can answer for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from wikisr.dump.names import DumpName
from wikisr.errors import UsageError
from wikisr.times import format_time
from wikisr.wikitext import Site

LAST_PAGE_ID = 2**31 - 1
_LONGEST_DUMP_RUN = timedelta(days=62)


@dataclass(frozen=True)
class Source:
    """An imported file: what its name or the user declared, and what it turned out to hold."""

    site: Site
    id: int
    file_name: str
    declared_date: datetime | None
    declared_kind: str | None
    declared_pages: Sequence[int] | None  # first and last id
    until: datetime | None
    held_pages: Sequence[int]
    newest_time: datetime
    has_several_revisions: bool  # of one page
    lacks_parents: bool  # with one revision a page, and earlier ones that no file holds

    @cached_property
    def name(self) -> DumpName:
        return DumpName.parse(self.file_name)


class Standing(NamedTuple):
    """What a file says about the wiki, given all the others."""

    source: Source
    is_history: bool
    date: datetime  # of the dump that the file is a part of
    newest_time: datetime  # in that dump
    # The first and last id among which its name promises every page, if it promises any.
    promised_pages: Sequence[int] | None

    @property
    def shown_time(self) -> datetime:
        """A dump takes days to write, and one of current revisions shows even the last edit."""
        return self.date if self.is_history else max(self.date, self.newest_time)

    @property
    def horizon(self) -> datetime:
        return min(self.date, self.source.until or self.date)


class Period(NamedTuple):
    """Times that can be answered, both ends included. No `first` means from the beginning."""

    first: datetime | None
    last: datetime
    shown: datetime | None = None


def assess(sources: Sequence[Source]) -> list[Standing]:
    """Group files into dumps by kind and date, and date each dump; oldest first."""
    any_history = any(_is_history(source, when_unclear=False) for source in sources)
    dumps = defaultdict(list)
    for source in sources:
        # Other files without a date are taken for pieces of one dump.
        own_date = source.declared_date or (source.newest_time if source.name.is_whole else None)
        dumps[_is_history(source, when_unclear=any_history), own_date].append(source)
    standings = []
    for (is_history, declared), parts in dumps.items():
        newest = max(part.newest_time for part in parts)
        date = declared or newest
        if not is_history and newest - date > _LONGEST_DUMP_RUN:
            raise UsageError(
                f"{parts[0].file_name} is dated {format_time(date)}, but its dump holds current "
                f"revisions up to {format_time(newest)} and so cannot show that day. Give its true "
                "date with --as-of, or import a pages-meta-history dump."
            )
        # A dump is dated by the day it began, and may hold edits from later that day.
        date = max(date, min(newest, _midnight(date) + timedelta(days=1, seconds=-1)))
        standings += [
            Standing(part, is_history, date, newest, pages) for part, pages in _promises(parts)
        ]
    return sorted(standings, key=lambda item: (item.date, item.source.newest_time, item.source.id))


def answerable_periods(
    standings: Sequence[Standing], history_horizon: datetime | None, horizon: datetime
) -> list[Period]:
    """Return the periods, given up to when every page's history and every page's state is known."""
    periods = [Period(None, min(history_horizon, horizon))] if history_horizon else []
    for standing in standings:
        if not standing.is_history and standing.date <= horizon:
            periods.append(Period(_midnight(standing.date), standing.date, standing.shown_time))
    return list(dict.fromkeys(periods))


def dumps_of(standings: Sequence[Standing]) -> list[list[Standing]]:
    dumps = defaultdict(list)
    for standing in standings:
        dumps[standing.is_history, standing.date].append(standing)
    return list(dumps.values())


def missing_page_ranges(sources: Sequence[Source]) -> list[tuple[int, int]]:
    """Return the ids that lie before or between a dump's part files."""
    return sorted({gap for dump in dumps_of(assess(sources)) for gap in _gaps(dump)})


def _promises(files: Sequence[Source]) -> Iterator[tuple[Source, Sequence[int] | None]]:
    """Yield each file of a dump with the page ids that it stands for."""
    next_number, next_page = 1, 0
    for file in sorted(files, key=lambda file: (file.name.part_number or 0, *file.held_pages)):
        number = file.name.part_number
        if file.name.is_whole:
            yield file, (0, LAST_PAGE_ID)
        elif number is None:
            yield file, file.declared_pages
        else:
            first, last = file.declared_pages or file.held_pages
            follows_on = number <= next_number
            if follows_on and not file.declared_pages:
                first = min(first, next_page)
            yield file, (first, last)
            if follows_on or last:  # an empty part does not tell where a gap before it ends
                next_number, next_page = number + 1, max(next_page, last + 1)


def _gaps(dump: Sequence[Standing]) -> Iterator[tuple[int, int]]:
    next_page = 1
    for first, last, is_promised in sorted(
        (*(file.promised_pages or file.source.held_pages), bool(file.promised_pages))
        for file in dump
    ):
        if is_promised and first > next_page:
            yield next_page, first - 1
        next_page = max(next_page, last + 1)


def _is_history(source: Source, *, when_unclear: bool) -> bool:
    if source.declared_kind:
        return source.declared_kind == "history"
    suggested = source.name.suggested_kind
    if suggested == "current":
        return False
    if source.has_several_revisions:
        return True
    return (when_unclear or suggested == "history") and not source.lacks_parents


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)

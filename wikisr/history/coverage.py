"""Which times a set of dump files can answer for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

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
    is_part: bool
    declared_pages: Sequence[int] | None  # first and last id
    until: datetime | None
    held_pages: Sequence[int]
    newest_time: datetime
    has_several_revisions: bool  # of one page
    has_parents: bool


class Standing(NamedTuple):
    """What a file says about the wiki, given all the others."""

    source: Source
    is_history: bool
    date: datetime  # of the dump that the file is a part of
    newest_time: datetime  # in that dump

    @property
    def shown_time(self) -> datetime:
        """A dump takes days to write, and one of current revisions shows even the last edit."""
        return self.date if self.is_history else max(self.date, self.newest_time)

    @property
    def horizon(self) -> datetime:
        return min(self.date, self.source.until or self.date)

    @property
    def complete_pages(self) -> Sequence[int] | None:
        """The ids among which a page that this file lacks had been deleted by its date."""
        source = self.source
        if source.declared_date is None:
            return None
        return source.declared_pages or (source.held_pages if source.is_part else (0, LAST_PAGE_ID))


class Period(NamedTuple):
    """Times that can be answered, both ends included. No `first` means from the beginning."""

    first: datetime | None
    last: datetime
    shown: datetime | None = None


def assess(sources: Sequence[Source]) -> list[Standing]:
    """Group files into dumps by kind and declared date, and date each dump; oldest first."""
    any_history = any(_is_history(source, when_unclear=False) for source in sources)
    dumps = defaultdict(list)
    for source in sources:
        dumps[_is_history(source, when_unclear=any_history), source.declared_date].append(source)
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
        standings += [Standing(part, is_history, date, newest) for part in parts]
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


def missing_page_ranges(sources: Sequence[Source]) -> list[tuple[int, int]]:
    """Return the ids that lie before or between the ranges which a dump's part files declare."""
    dumps = defaultdict(list)
    for standing in assess(sources):
        dumps[standing.is_history, standing.date].append(standing.source)
    return sorted({gap for parts in dumps.values() for gap in _gaps(parts)})


def _gaps(parts: Sequence[Source]) -> Iterator[tuple[int, int]]:
    next_page = 1
    for part in sorted(parts, key=lambda part: tuple(part.declared_pages or part.held_pages)):
        first, last = part.declared_pages or part.held_pages
        if part.declared_pages and first > next_page:
            yield next_page, first - 1
        next_page = max(next_page, last + 1)


def _is_history(source: Source, *, when_unclear: bool) -> bool:
    if source.declared_kind:
        return source.declared_kind == "history"
    if source.has_several_revisions:
        return True
    # One revision a page: if any has a parent, then history is missing.
    return when_unclear and not source.has_parents


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)

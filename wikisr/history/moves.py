"""The titles that a page had, recovered from the edit summaries of its moves."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from wikisr.dump.lines import Text
from wikisr.dump.revision import Revision
from wikisr.times import FOREVER
from wikisr.wikitext import Site, Title, parse_move


class Landmark(NamedTuple):
    """What recovering moves needs to know of a revision."""

    time: int
    id: int
    checksum: int | None
    move_summary: str | None


class Naming(NamedTuple):
    """A page's title during `[start, end)`."""

    title: Title
    start: int
    end: int
    is_moved_in: bool


def find_landmarks(revisions: Sequence[Revision], site: Site) -> list[Landmark]:
    """Return the possible moves, the revisions before them, and both ends.

    The ends let a history that came in pieces be joined; `revisions` are in order.
    """
    chosen = {0, len(revisions) - 1}
    for number, (before, after) in enumerate(pairwise(revisions)):
        if _may_be_equal(before.text, after.text) and move_summary(after.comment, site):
            chosen |= {number, number + 1}
    return [
        landmark(revision.time, revision.id, revision.text, revision.comment, site)
        for revision in (revisions[number] for number in sorted(chosen))
    ]


def landmark(time: int, id: int, text: Text | None, comment: str | None, site: Site) -> Landmark:
    checksum = None if text is None else crc32(bytes(text))
    return Landmark(time, id, checksum, move_summary(comment, site))


def move_summary(comment: str | None, site: Site) -> str | None:
    """Return an edit summary if it could be that of a move."""
    return comment if comment and parse_move(comment, site) else None


def recover_titles(
    sightings: Sequence[tuple[int, Title]], landmarks: Iterable[Landmark], site: Site
) -> list[Naming]:
    """Return a page's titles in order, from the beginning of time to its end.

    A sighting is a dump's date and the title in that dump, oldest first. Each one is walked back
    through the moves, as far as the sighting before it.
    """
    moves = [
        (after.time, *move)
        for before, after in pairwise(_merged(landmarks))
        if after.move_summary
        and _may_be_equal(before.checksum, after.checksum)
        and (move := parse_move(after.move_summary, site))
    ]
    borders = [0, *(date + 1 for date, _ in sightings[:-1]), FOREVER]
    namings: list[Naming] = []
    for (start, end), (_, title) in zip(pairwise(borders), sightings, strict=True):
        namings += _walk_back(title, moves, start, end)
    return [naming for naming in namings if naming.start < naming.end]


def _merged(landmarks: Iterable[Landmark]) -> list[Landmark]:
    """Return each revision once and in order, with what any of its copies does not hide."""
    merged: dict[int, Landmark] = {}
    for mark in landmarks:
        known = merged.setdefault(mark.id, mark)
        checksum = known.checksum if mark.checksum is None else mark.checksum
        merged[mark.id] = Landmark(*mark[:2], checksum, mark.move_summary or known.move_summary)
    return sorted(merged.values(), key=lambda mark: mark[:2])


def _walk_back(
    title: Title, moves: Sequence[tuple[int, Title, Title]], start: int, end: int
) -> list[Naming]:
    namings = []
    for time, old, new in reversed(moves):
        if start <= time <= end and new == title:
            namings.append(Naming(title, time, end, is_moved_in=True))
            title, end = old, time
    return [Naming(title, start, end, is_moved_in=False), *reversed(namings)]


def _may_be_equal(first: object, second: object) -> bool:
    return first is None or second is None or first == second

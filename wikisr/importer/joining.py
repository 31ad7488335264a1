"""Deriving pages again from their stored revisions, once all of their pieces are there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wikisr.errors import DumpError
from wikisr.history.coverage import Standing
from wikisr.history.moves import Landmark, Naming, recover_titles
from wikisr.importer import tasks
from wikisr.importer.job import Job
from wikisr.importer.workers import Workers
from wikisr.portions import portions
from wikisr.progress import progress_bar
from wikisr.store.database import Session
from wikisr.store.writing import ledger, pieces
from wikisr.store.writing.outlook import Span
from wikisr.times import to_seconds
from wikisr.wikitext import Title

# A long history repeats itself, so a window of it is cheaper than a batch of as many bytes.
_BATCHES_A_WINDOW = 4
_PAGES_A_CHECK = 10_000


def join_pages(
    session: Session,
    job: Job,
    workers: Workers,
    standings: Sequence[Standing],
    spans: Mapping[int, Span],
) -> None:
    """Append the facts of each page in `spans`, as far as they lie within its span."""
    site = standings[-1].source.site
    windows = pieces.windows(session, list(spans), _BATCHES_A_WINDOW * job.batch_bytes)
    groups = list(portions(windows, lambda window: window.size, job.batch_bytes))
    # Pages of which nothing was kept: their joined pieces may show that something should have been.
    textless = sorted(spans.keys() - {window.page_id for window in windows})
    for page_ids in portions(textless, lambda _: 1, _PAGES_A_CHECK):
        _recover_namings(session, job, standings, page_ids)
    namings: dict[int, list[Naming]] = {}
    with progress_bar("Joining pages", total=len(groups), unit="batch") as bar:
        for number, group in enumerate(groups, ledger.next_repeat_number(session)):
            pages = {window.page_id for window in group}
            # A huge page fills many groups, but its titles are worked out once.
            namings = {page: namings[page] for page in pages & namings.keys()}
            new = list(pages - namings.keys())
            for page_id, found in _recover_namings(session, job, standings, new).items():
                namings[page_id] = _within(found, spans[page_id])
            workers.submit(tasks.derive_again, job, site, number, group, namings, then=bar.update)
        workers.wait()


def _recover_namings(
    session: Session, job: Job, standings: Sequence[Standing], page_ids: Sequence[int]
) -> dict[int, list[Naming]]:
    """Return the titles that each page had in the chosen namespaces."""
    site = standings[-1].source.site
    found = pieces.stored_pieces(session, page_ids)
    by_page: dict[int, list[pieces.StoredPiece]] = defaultdict(list)
    landmarks: dict[int, list[Landmark]] = defaultdict(list)
    for piece in found:
        by_page[piece.page_id].append(piece)
        landmarks[piece.page_id] += piece.landmarks
    for page_id, mark in pieces.stored_landmarks(session, found, site):
        landmarks[page_id].append(mark)
    recovered = {}
    for page_id, own in by_page.items():
        sightings = _sightings(own, standings)
        namings = job.in_scope(recover_titles(sightings, landmarks[page_id], site))
        if _lacks_needed_piece(own, namings, standings, job.until):
            raise DumpError(
                f'The page "{site.full_title(own[-1].title)}" came in several parts and moved '
                "between namespaces, so --namespaces left out a part that is needed. Import these "
                "files into a new wiki, with that page's namespace too."
            )
        recovered[page_id] = namings
    return recovered


def _lacks_needed_piece(
    own: Sequence[pieces.StoredPiece],
    namings: Sequence[Naming],
    standings: Sequence[Standing],
    until: int,
) -> bool:
    """Tell whether the page's newest history has it in scope, yet a piece of that was left out."""
    lost = {piece.source_id for piece in own if piece.is_lost and piece.landmarks[0].time <= until}
    if not (lost and namings):
        return False
    held = {piece.source_id for piece in own}
    dates = {s.source.id: s.date for s in standings if s.is_history and s.source.id in held}
    return any(
        date == max(dates.values()) and namings[0].start <= to_seconds(date)
        for source_id, date in dates.items()
        if source_id in lost
    )


def _sightings(
    own: Sequence[pieces.StoredPiece], standings: Sequence[Standing]
) -> list[tuple[int, Title]]:
    """Return a page's title in each dump, from its newest history on."""
    titles = {piece.source_id: piece.title for piece in own}
    sightings: dict[int, Title] = {}
    for standing in standings:
        if standing.source.id in titles:
            if standing.is_history:  # it knows all the moves that older dumps knew
                sightings.clear()
            sightings[to_seconds(standing.shown_time)] = titles[standing.source.id]
    return sorted(sightings.items())


def _within(namings: Sequence[Naming], span: Span) -> list[Naming]:
    return [
        naming._replace(start=max(naming.start, span.start), end=min(naming.end, span.end))
        for naming in namings
    ]

"""What workers do. Each task appends in one transaction, and may safely run twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from wikisr.dump.batches import Batch
from wikisr.dump.file import DumpFile
from wikisr.dump.pages import Page, read_batch
from wikisr.dump.revision import Revision
from wikisr.history.moves import Naming, find_landmarks, recover_titles
from wikisr.history.portions import derive_in_portions
from wikisr.history.states import PageHistory, edits_of
from wikisr.importer.job import Job
from wikisr.store.database import Session
from wikisr.store.writing import ledger, packing, pieces
from wikisr.store.writing.facts import append_facts
from wikisr.store.writing.revisions import Piece, append_pieces, published_pages
from wikisr.times import FOREVER
from wikisr.wikitext import Site


def import_batch(job: Job, site: Site, source_id: int, batch: Batch) -> None:
    """Store a batch's revisions, and the facts of each page that it alone seems to hold."""
    pages = _join_repeats(read_batch(batch))
    with job.transaction() as session:
        batch_id = ledger.open_batch(session, source_id, batch.number)
        if batch_id is None:
            return
        held_before = published_pages(session, [page.id for page in pages])
        stored, histories = [], []
        for page in pages:
            title = site.page_title(page.title, page.namespace)
            landmarks = find_landmarks(page.revisions, site)
            namings = job.in_scope(recover_titles([(FOREVER, title)], landmarks, site))
            # Another piece of the page may show that it once was in a chosen namespace.
            is_kept = bool(namings) or batch.has_partial_page
            is_derived = not batch.has_partial_page and page.id not in held_before
            kept = [edit for edit in page.revisions if edit.time <= job.until] if is_kept else []
            stored.append(
                Piece(page.id, title, page.revisions, kept, landmarks, is_kept, is_derived)
            )
            if is_derived:
                histories.append(PageHistory(page.id, namings, edits_of(kept)))
        append_pieces(session, batch_id, stored)
        _derive(session, batch_id, histories, site)


def import_file(job: Job, dump: DumpFile, source_id: int) -> None:
    """Read a whole file where the worker is, as on a cluster."""
    with job.transaction() as session:
        finished = ledger.finished_batches(session, source_id)
    for batch in dump.batches(job.batch_bytes):
        if batch.number not in finished:
            import_batch(job, dump.site, source_id, batch)


def derive_again(
    job: Job,
    site: Site,
    number: int,
    windows: Sequence[pieces.Window],
    namings: Mapping[int, Sequence[Naming]],
) -> None:
    """Derive stretches of pages' histories from their stored revisions."""
    with job.transaction() as session:
        batch_id = ledger.open_batch(session, None, number)
        if batch_id is None:
            return
        histories = [
            PageHistory(window.page_id, namings[window.page_id], edits, window.end)
            for window, edits in zip(windows, pieces.stored_edits(session, windows), strict=True)
        ]
        _derive(session, batch_id, histories, site)


def merge(job: Job, task: packing.Merge, site: Site) -> None:
    with job.transaction() as session:
        packing.merge(session, task, site)


def _derive(session: Session, batch_id: int, pages: Sequence[PageHistory], site: Site) -> None:
    derive_in_portions(pages, site, partial(append_facts, session, batch_id))


def _join_repeats(pages: Iterable[Page]) -> list[Page]:
    """Return each page once, with each of its revisions once and in order."""
    latest: dict[int, Page] = {}
    revisions: dict[int, dict[int, Revision]] = defaultdict(dict)
    for page in pages:
        latest[page.id] = page
        known = revisions[page.id]
        for revision in page.revisions:
            if revision.text is not None or revision.id not in known:
                known[revision.id] = revision
    order = attrgetter("time", "id")
    return [
        Page(page.id, page.title, page.namespace, sorted(revisions[page.id].values(), key=order))
        for page in latest.values()
    ]

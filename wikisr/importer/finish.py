"""The end of an import: all that crosses pages, then one commit that readers see."""

from collections.abc import Iterator, Sequence

from wikisr.errors import DumpError
from wikisr.history.coverage import Period, Standing, answerable_periods, assess
from wikisr.importer import tasks
from wikisr.importer.job import Job
from wikisr.importer.workers import Workers
from wikisr.progress import progress_bar
from wikisr.store.database import Session
from wikisr.store.writing import flags, ledger, packing, pieces, publishing


def finish(session: Session, job: Job, workers: Workers) -> None:
    standings = assess(ledger.sources(session))
    site = standings[-1].source.site
    outlook = pieces.outlook(session, standings)
    periods = _periods(standings, outlook)
    unsettled = pieces.unsettled_pages(session, outlook.page_ends)
    _derive_again(session, job, workers, standings, unsettled, outlook.page_ends)

    merges = packing.plan_merges(session)
    with progress_bar("Indexing", total=len(merges) + 1, unit="step") as bar, session.transaction():
        for merge in merges:
            workers.submit(tasks.merge, job, merge, site, then=bar.update)
        publishing.begin(session)
        first_repeat = publishing.first_repeat_batch(session)
        if unsettled:
            publishing.remove_superseded(session, unsettled, first_repeat)
            if job.namespaces:
                publishing.remove_outsiders(session, unsettled, job.namespaces)
            publishing.remove_unused_texts(session)
        publishing.settle_titles(session)
        publishing.follow_redirects(session)
        flags.flag_pages(session, site)
        publishing.record_coverage(session, periods, outlook.page_ends)
        workers.wait()
        if unsettled:
            packing.remove_pages(session, unsettled, first_repeat)
        publishing.publish(session, site, job.namespaces)


def _periods(standings: Sequence[Standing], outlook: pieces.Outlook) -> list[Period]:
    if outlook.horizon is None:
        raise DumpError("These files hold no page. Import the dump's other parts with them.")
    periods = answerable_periods(standings, outlook.history_horizon, outlook.horizon)
    if not periods:
        raise DumpError(
            "This is a current-revision dump, which says nothing true about the time given with "
            "--until. Import a pages-meta-history dump instead."
        )
    return periods


def _derive_again(
    session: Session,
    job: Job,
    workers: Workers,
    standings: Sequence[Standing],
    page_ids: Sequence[int],
    page_ends: dict[int, int],
) -> None:
    # A long history repeats itself, so a window of it is cheaper than a batch of as many bytes.
    windows = pieces.windows(session, page_ids, 4 * job.batch_bytes)
    groups = list(_groups(windows, job.batch_bytes))
    first_number = ledger.next_repeat_number(session)
    with progress_bar("Joining pages", total=len(groups), unit="batch") as bar:
        for number, group in enumerate(groups, first_number):
            ends = {page_id: page_ends[page_id] for page_id, *_ in group if page_id in page_ends}
            workers.submit(tasks.derive_again, job, standings, number, group, ends, then=bar.update)
        workers.wait()


def _groups(windows: Sequence[pieces.Window], size: int) -> Iterator[list[pieces.Window]]:
    group, total = [], 0
    for window in windows:
        group.append(window)
        total += window.size
        if total >= size:
            yield group
            group, total = [], 0
    if group:
        yield group

"""The end of an import: all that crosses pages, then one commit that readers see."""

import logging
from collections.abc import Sequence

from wikisr.errors import DumpError
from wikisr.history.coverage import Period, Source, Standing, answerable_periods, assess
from wikisr.importer import tasks
from wikisr.importer.job import Job
from wikisr.importer.joining import join_pages
from wikisr.importer.workers import Workers
from wikisr.progress import progress_bar
from wikisr.store.database import Session
from wikisr.store.writing import flags, ledger, packing, pieces, publishing
from wikisr.store.writing.category_history import pack_categories
from wikisr.store.writing.outlook import Outlook, Span, changed_spans, record_spans, survey
from wikisr.times import format_time

log = logging.getLogger("wikisr")


def finish(session: Session, job: Job, workers: Workers, sources: Sequence[Source]) -> None:
    standings = assess(sources)
    site = standings[-1].source.site
    outlook = survey(session, standings)
    periods = _periods(standings, outlook)
    respanned = changed_spans(session, outlook.spans)
    spans = {page: outlook.spans.get(page, Span()) for page in pieces.unsettled_pages(session)}
    unsettled = sorted({*spans, *respanned})
    if pieces.has_clashing_revisions(session, unsettled):
        raise DumpError(
            f"The files are from different wikis that both call themselves {site.name!r}: their "
            "revisions have the same ids, but other times. Import each under its own --wiki."
        )
    join_pages(session, job, workers, standings, spans | respanned)

    merges = packing.plan_merges(session)
    with progress_bar("Indexing", total=len(merges) + 1, unit="step") as bar, session.transaction():
        for merge in merges:
            workers.enqueue(tasks.merge, job, merge, site, then=bar.update)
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
        pack_categories(session, site)
        publishing.record_coverage(session, periods)
        record_spans(session, outlook)
        ledger.declare(session, sources)
        workers.wait()
        if unsettled:
            packing.remove_pages(session, unsettled, first_repeat)
        publishing.publish(session, site, job.namespaces)
    _report(standings, periods, len(outlook.deleted & respanned.keys()))


def _periods(standings: Sequence[Standing], outlook: Outlook) -> list[Period]:
    if outlook.horizon is None:
        raise DumpError("These files hold no page. Import the dump's other parts with them.")
    periods = answerable_periods(standings, outlook.history_horizon, outlook.horizon)
    if not periods:
        raise DumpError(
            "This is a current-revision dump, which says nothing true about the time given with "
            "--until. Import a pages-meta-history dump instead."
        )
    return periods


def _report(standings: Sequence[Standing], periods: Sequence[Period], newly_deleted: int) -> None:
    """Say what follows from pages that only some of the dumps hold."""
    if newly_deleted:
        log.warning(
            "Pages that a newer dump lacks count as deleted after the last dump that held them: "
            "%d. If the files are parts of one dump, import them together with one --as-of.",
            newly_deleted,
        )
    last = max(period.last for period in periods)
    if last < max(standing.horizon for standing in standings):
        log.warning(
            "The wiki answers only up to %s, because some of its pages are known no further. "
            "Import the rest of the newest dump. If all the files are parts of one dump, import "
            "them together with one --as-of. To see the newest alone, give it its own --wiki.",
            format_time(last),
        )

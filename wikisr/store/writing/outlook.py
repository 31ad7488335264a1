"""What all of a wiki's dumps together say about when each page is known."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from wikisr.history.coverage import Standing
from wikisr.store.database import Session
from wikisr.times import FOREVER

_OUTLOOK = """
with standing as (
    select * from unnest(%(ids)s::int[], %(is_history)s::bool[], %(dates)s::timestamptz[],
        %(shown)s::timestamptz[], %(horizons)s::timestamptz[], %(firsts)s::int[], %(lasts)s::int[])
    as standing (source_id, is_history, date, shown, horizon, first_page, last_page)
), held as (
    select page_id, min(date) as first_date, max(date) as date, min(newest_time) as edited,
        max(case when is_history then horizon else shown end) as last_seen,
        max(horizon) as horizon, max(horizon) filter (where is_history) as history_horizon
    from piece join batch using (batch_id) join standing using (source_id)
    group by page_id
), aged as (
    select *, case when date < (select max(date) from standing) then exists (
        select from standing s
        where s.date > held.date and page_id between first_page and last_page
    ) else false end as is_gone
    from held
), judged as (
    -- A page without history must not slip into the times that another dump answers for.
    select *, case when history_horizon is null then exists (
        select from (select distinct is_history, date, shown from standing) as s
        where edited <= s.shown and (s.date < first_date or (s.is_history and not is_gone))
    ) else false end as is_late
    from aged
)
select
    array_agg(array[page_id,
        case when is_late then extract(epoch from date_trunc('day', first_date)) else 0 end,
        case when is_gone then floor(extract(epoch from last_seen)) + 1 else %(forever)s end
    ]::bigint[]) filter (where is_late or is_gone),
    coalesce(min(history_horizon) filter (where not is_gone), min(history_horizon)),
    min(horizon) filter (where not is_gone)
from judged
"""


class Span(NamedTuple):
    """The Unix seconds `[start, end)` in which a page may be shown."""

    start: int = 0
    end: int = FOREVER


class Outlook(NamedTuple):
    spans: dict[int, Span]  # of the pages that only some of the dumps hold
    history_horizon: datetime | None  # up to here, every page's history is known
    horizon: datetime | None  # and up to here, its state


def survey(session: Session, standings: Sequence[Standing]) -> Outlook:
    complete = [standing.complete_pages or (None, None) for standing in standings]
    [(spans, history_horizon, horizon)] = session.rows(
        _OUTLOOK,
        ids=[standing.source.id for standing in standings],
        is_history=[standing.is_history for standing in standings],
        dates=[standing.date for standing in standings],
        shown=[standing.shown_time for standing in standings],
        horizons=[standing.horizon for standing in standings],
        firsts=[first for first, _ in complete],
        lasts=[last for _, last in complete],
        forever=FOREVER,
    )
    return Outlook({page: Span(*span) for page, *span in spans or ()}, history_horizon, horizon)


def changed_spans(session: Session, spans: Mapping[int, Span]) -> dict[int, Span]:
    """Return the span of each page for which it is not the published one."""
    rows = session.rows(
        """select page_id, coalesce(extract(epoch from starts_at), 0)::bigint,
            coalesce(extract(epoch from ends_at), %(forever)s)::bigint
        from page_start full join page_end using (page_id)""",
        forever=FOREVER,
    )
    differing = {(page, Span(*span)) for page, *span in rows} ^ set(spans.items())
    return {page: spans.get(page, Span()) for page, _ in differing}


def record_spans(session: Session, spans: Mapping[int, Span]) -> None:
    starts = {page: span.start for page, span in spans.items() if span.start}
    ends = {page: span.end for page, span in spans.items() if span.end < FOREVER}
    for table, seconds in ("page_start", starts), ("page_end", ends):
        session.run(f"delete from {table}")
        session.run(
            f"""insert into {table}
            select unnest(%(pages)s::int[]), to_timestamp(unnest(%(seconds)s::bigint[]))""",
            pages=list(seconds),
            seconds=list(seconds.values()),
        )

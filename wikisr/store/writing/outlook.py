"""What all of a wiki's dumps together say about when each page is known."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from wikisr.history.coverage import LAST_PAGE_ID, Standing, dumps_of
from wikisr.store.database import Session
from wikisr.times import FOREVER

_OUTLOOK = """
with standing as (
    select * from unnest(%(ids)s::int[], %(is_history)s::bool[], %(dates)s::timestamptz[],
        %(shown)s::timestamptz[], %(horizons)s::timestamptz[], %(firsts)s::int[], %(lasts)s::int[],
        %(articles_only)s::bool[])
    as standing (
        source_id, is_history, date, shown, horizon, first_page, last_page, is_articles_only)
), held as (
    select page_id, min(date) as first_date, max(date) as date, min(newest_time) as edited,
        max(case when is_history then horizon else shown end) as last_seen,
        max(horizon) as horizon, max(horizon) filter (where is_history) as history_horizon,
        bool_or(mod(namespace, 2) = 1 or namespace = 2) as is_talk_or_user,
        -- Even past --until, a page is known not to exist before its first revision.
        min(least(
            to_timestamp((landmarks::json -> 0 ->> 0)::bigint - 1),
            (select max(horizon) from standing where is_history)
        )) filter (where is_history and horizon < date) as unborn_until
    from piece join batch using (batch_id) join standing using (source_id)
    group by page_id
), aged as (
    select *, case when date < (select max(date) from standing) then exists (
        select from standing s
        where s.date > held.date and page_id between first_page and last_page
    ) else false end as is_gone
    from held
), restored as (
    -- A page that comes back under a new id brings its revisions, and takes over from the first.
    select gone.page_id, min(old.timestamp) as replaced_at
    from aged gone
    join revision old using (page_id)
    join revision new on new.revision_id = old.revision_id and new.timestamp = old.timestamp
        and new.page_id <> old.page_id
    -- The first condition spares a wiki of one dump any scan of its revisions.
    where (select min(date) < max(date) from standing) and gone.is_gone and exists (
        select from piece p join batch using (batch_id) join standing s using (source_id)
        where p.page_id = new.page_id and s.is_history and s.date > gone.date)
    group by gone.page_id
), judged as (
    -- A page without history must not slip into the times that another dump answers for.
    select *, case when history_horizon is null then exists (
        select from (select distinct is_history, date, shown from standing) as s
        where edited <= s.shown and (s.date < first_date or (s.is_history and not is_gone))
    ) else false end as is_late
    from aged left join restored using (page_id)
)
select
    array_agg(array[page_id,
        case when is_late then extract(epoch from date_trunc('day', first_date)) else 0 end,
        case when is_gone
            then least(floor(extract(epoch from last_seen)) + 1, extract(epoch from replaced_at))
            else %(forever)s end
    ]::bigint[]) filter (where is_late or is_gone),
    array_agg(page_id) filter (where is_gone and replaced_at is null and exists (
        select from standing s
        where s.date > judged.date and page_id between first_page and last_page
            and not (is_articles_only and is_talk_or_user))),
    coalesce(
        min(greatest(history_horizon, unborn_until)) filter (where not is_gone),
        min(history_horizon)),
    min(greatest(horizon, unborn_until)) filter (where not is_gone)
from judged
"""


class Span(NamedTuple):
    """The Unix seconds `[start, end)` in which a page may be shown."""

    start: int = 0
    end: int = FOREVER


class Outlook(NamedTuple):
    spans: dict[int, Span]  # of the pages that only some of the dumps hold
    deleted: set[int]  # those of them that end because they were deleted
    history_horizon: datetime | None  # up to here, every page's history is known
    horizon: datetime | None  # and up to here, its state


def survey(session: Session, standings: Sequence[Standing]) -> Outlook:
    vouched = _vouched_pages(session, standings)
    complete = [vouched.get(standing.source.id) or (None, None) for standing in standings]
    [(spans, deleted, history_horizon, horizon)] = session.rows(
        _OUTLOOK,
        ids=[standing.source.id for standing in standings],
        is_history=[standing.is_history for standing in standings],
        dates=[standing.date for standing in standings],
        shown=[standing.shown_time for standing in standings],
        horizons=[standing.horizon for standing in standings],
        firsts=[first for first, _ in complete],
        lasts=[last for _, last in complete],
        articles_only=[standing.source.name.is_articles_only for standing in standings],
        forever=FOREVER,
    )
    by_page = {page: Span(*span) for page, *span in spans or ()}
    return Outlook(by_page, set(deleted or ()), history_horizon, horizon)


def _vouched_pages(
    session: Session, standings: Sequence[Standing]
) -> dict[int, Sequence[int] | None]:
    """Return for each file the ids among which a page that its dump lacks was gone by then."""
    vouched = {}
    for dump in dumps_of(standings):
        promised = {file.source.id: file.promised_pages for file in dump}
        older = [other.source.id for other in standings if other.date < dump[0].date]
        # Where names promise nothing, only the pages tell a whole dump from an export of a few.
        if older and not any(promised.values()) and _holds_half(session, list(promised), older):
            promised = dict.fromkeys(promised, (0, LAST_PAGE_ID))
        vouched.update(promised)
    return vouched


def _holds_half(session: Session, source_ids: list[int], older_ids: list[int]) -> bool:
    """Tell whether some files hold at least half of the pages that older files do."""
    return bool(
        session.value(
            """select avg(is_held::int) >= 0.5 from (
                select bool_or(source_id = any(%(own)s)) as is_held
                from piece join batch using (batch_id)
                group by page_id having bool_or(source_id = any(%(older)s))
            ) as older""",
            own=source_ids,
            older=older_ids,
        )
    )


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


def record_spans(session: Session, outlook: Outlook) -> None:
    session.run("delete from page_start; delete from page_end")
    session.run(
        """with span as (
            select * from unnest(%(pages)s::int[], %(starts)s::bigint[], %(ends)s::bigint[],
                %(deleted)s::bool[]) as span (page_id, start, stop, is_deleted)
        ), started as (
            insert into page_start select page_id, to_timestamp(start) from span where start > 0)
        insert into page_end
        select page_id, to_timestamp(stop), is_deleted from span where stop < %(forever)s""",
        pages=list(outlook.spans),
        starts=[span.start for span in outlook.spans.values()],
        ends=[span.end for span in outlook.spans.values()],
        deleted=[page in outlook.deleted for page in outlook.spans],
        forever=FOREVER,
    )

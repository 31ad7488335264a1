"""Pages that arrived in several pieces or ended, and so are derived again from stored text."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from wikisr.history.coverage import Standing
from wikisr.history.moves import Landmark
from wikisr.history.states import Edit
from wikisr.store.database import Session
from wikisr.store.texts import PLACE, read_texts
from wikisr.times import FOREVER
from wikisr.wikitext import Title

# A revision costs memory even when it is empty.
_REVISION_OVERHEAD = 500

_STANDING = """unnest(%(ids)s::int[], %(is_history)s::bool[], %(dates)s::timestamptz[],
        %(horizons)s::timestamptz[], %(firsts)s::int[], %(lasts)s::int[])
    as standing (source_id, is_history, date, horizon, first_page, last_page)"""


class Outlook(NamedTuple):
    """What all the dumps together say about how long pages are known."""

    page_ends: dict[int, int]  # Unix seconds, for pages that a newer dump lacks
    history_horizon: datetime | None
    horizon: datetime | None


class Window(NamedTuple):
    """A stretch of one page's history that fits in memory."""

    page_id: int
    start: int
    end: int
    size: int


class StoredPiece(NamedTuple):
    page_id: int
    source_id: int
    title: Title
    landmarks: list[Landmark]
    is_lost: bool  # it was outside the chosen namespaces, and no other piece repeats it


def outlook(session: Session, standings: Sequence[Standing]) -> Outlook:
    complete = [standing.complete_pages or (None, None) for standing in standings]
    [(page_ids, ends, history_horizon, horizon)] = session.rows(
        f"""with standing as (select * from {_STANDING}),
        held as (
            select page_id, max(date) as date, max(horizon) as horizon,
                max(horizon) filter (where is_history) as history_horizon
            from piece join batch using (batch_id) join standing using (source_id)
            group by page_id
        ), judged as (
            select *, case when date < (select max(date) from standing) then exists (
                select from standing s
                where s.date > held.date and page_id between first_page and last_page
            ) else false end as is_gone
            from held
        )
        select array_agg(page_id) filter (where is_gone),
            array_agg(extract(epoch from date)::bigint + 1) filter (where is_gone),
            coalesce(min(history_horizon) filter (where not is_gone), min(history_horizon)),
            min(horizon) filter (where not is_gone)
        from judged""",
        ids=[standing.source.id for standing in standings],
        is_history=[standing.is_history for standing in standings],
        dates=[standing.date for standing in standings],
        horizons=[standing.horizon for standing in standings],
        firsts=[first for first, _ in complete],
        lasts=[last for _, last in complete],
    )
    return Outlook(dict(zip(page_ids or (), ends or (), strict=True)), history_horizon, horizon)


def unsettled_pages(session: Session, page_ends: dict[int, int]) -> list[int]:
    """Return the pages whose stored facts, if any, do not follow from all that is now known."""
    in_pieces = session.column(
        """select page_id from piece, wiki
        group by page_id
        having bool_or(batch_id > published_batch)
            and (count(*) > 1 or bool_or(is_kept and not is_derived))"""
    )
    stored_ends = session.rows("select page_id, extract(epoch from ends_at)::bigint from page_end")
    changed_ends = set(stored_ends) ^ set(page_ends.items())
    return sorted({*in_pieces, *(page_id for page_id, _ in changed_ends)})


def windows(session: Session, page_ids: Sequence[int], size: int) -> list[Window]:
    """Cut the pages' histories into stretches of about `size` bytes."""
    rows = session.rows(
        """select page_id, min(time),
            lead(min(time), 1, %(forever)s) over (partition by page_id order by min(time)),
            sum(bytes)::bigint
        from (
            select page_id, extract(epoch from timestamp)::bigint as time,
                byte_count + %(overhead)s as bytes,
                sum(byte_count + %(overhead)s) over (partition by page_id order by timestamp)
                    / %(size)s as number
            from revision where page_id = any(%(ids)s::int[]) and byte_count is not null
        ) as numbered
        group by page_id, number order by 1, 2""",
        ids=list(page_ids),
        size=size,
        overhead=_REVISION_OVERHEAD,
        forever=FOREVER,
    )
    return list(map(Window._make, rows))


def stored_pieces(session: Session, page_ids: Sequence[int]) -> list[StoredPiece]:
    rows = session.rows(
        """select page_id, source_id, namespace, title, landmarks,
            not is_kept and not exists (
                select from revision r where r.revision_id = p.first_revision_id)
        from piece p join batch using (batch_id)
        where page_id = any(%(ids)s::int[]) order by page_id, source_id, number""",
        ids=list(page_ids),
    )
    return [
        StoredPiece(
            page_id, source_id, Title(*title), list(map(Landmark._make, json.loads(marks))), is_lost
        )
        for page_id, source_id, *title, marks, is_lost in rows
    ]


def stored_edits(session: Session, stretches: Sequence[Window]) -> list[list[Edit]]:
    """Return each window's edits, as `history.states.edits_of` would from its revisions."""
    rows = session.rows(
        f"""select distinct on (n, timestamp) n - 1, extract(epoch from timestamp)::bigint,
            is_wikitext, {PLACE}
        from unnest(%(pages)s::int[], %(starts)s::bigint[], %(ends)s::bigint[])
            with ordinality as w (page_id, start, stop, n)
        join revision r on r.page_id = w.page_id
            and timestamp >= to_timestamp(start) and timestamp < to_timestamp(stop)
        where byte_count is not null
        order by n, timestamp, revision_id desc, batch_id desc""",
        pages=[window.page_id for window in stretches],
        starts=[window.start for window in stretches],
        ends=[window.end for window in stretches],
    )
    edits: list[list[Edit]] = [[] for _ in stretches]
    texts = read_texts(session.rows, [row[3:] for row in rows])
    for (number, time, is_wikitext, *_), text in zip(rows, texts, strict=True):
        edits[number].append(Edit(time, text if is_wikitext else b""))
    return edits

"""Pages that arrived in several pieces or ended, and so are derived again from stored text."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikisr.history.moves import Landmark, landmark, move_summary
from wikisr.history.states import Edit
from wikisr.store.database import Session
from wikisr.store.texts import PLACE, read_texts
from wikisr.times import FOREVER
from wikisr.wikitext import Site, Title

# A revision costs memory even when it is empty.
_REVISION_OVERHEAD = 500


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


def unsettled_pages(session: Session) -> list[int]:
    """Return the pages whose stored facts, if any, do not follow from all of their pieces."""
    # When a title changed depends on the dumps' dates, which any import may correct.
    return session.column(
        """select page_id from piece, wiki
        group by page_id
        having bool_or(batch_id > published_batch)
                and (count(*) > 1 or bool_or(is_kept and not is_derived))
            or min(title) <> max(title) or min(namespace) <> max(namespace)"""
    )


def has_clashing_revisions(session: Session, page_ids: Sequence[int]) -> bool:
    """Tell whether most revisions that came twice differ in time, as those of two wikis do."""
    return bool(
        session.value(
            """select avg(is_clash::int) > 0.5 from (
                select min(timestamp) <> max(timestamp) as is_clash from revision
                where page_id = any(%(ids)s::int[])
                group by page_id, revision_id having count(*) > 1
            ) as repeated""",
            ids=list(page_ids),
        )
    )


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


def stored_landmarks(
    session: Session, found: Sequence[StoredPiece], site: Site
) -> Iterator[tuple[int, Landmark]]:
    """Yield pages' possible moves with the revisions before them, whichever pieces hold those.

    Pieces interleave where edits were imported with their old dates, so their own landmarks may
    lack a move, or its true predecessor.
    """
    rows = session.rows(
        f"""with merged as (
            select distinct on (page_id, revision_id) page_id, timestamp, revision_id, byte_count,
                comment, array[{PLACE}] as place
            from revision r where page_id = any(%(pages)s::int[])
            order by page_id, revision_id, byte_count is null, batch_id desc
        ), paired as (
            select *, lag(timestamp) over w as old_timestamp, lag(revision_id) over w as old_id,
                lag(byte_count) over w as old_byte_count, lag(place) over w as old_place
            from merged window w as (partition by page_id order by timestamp, revision_id)
        )
        select page_id, comment, extract(epoch from timestamp)::bigint, revision_id, place,
            extract(epoch from old_timestamp)::bigint, old_id, old_place
        from paired
        where comment is not null and old_id is not null
            and ((byte_count = old_byte_count) is not false
                or revision_id = any(%(known)s::bigint[]))""",
        pages=list({piece.page_id for piece in found}),
        known=[mark.id for piece in found for mark in piece.landmarks if mark.move_summary],
    )
    revisions = [
        revision
        for page_id, comment, *pair in rows
        if move_summary(comment, site)
        for revision in [(page_id, comment, *pair[:3]), (page_id, None, *pair[3:])]
    ]
    texts = read_texts(session.rows, [place for *_, place in revisions if None not in place])
    for page_id, comment, time, revision_id, place in revisions:
        text = None if None in place else next(texts)
        yield page_id, landmark(time, revision_id, text, comment, site)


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

"""Titles over time, and titles near a given one in the index."""

from collections.abc import Sequence
from datetime import datetime

from wikisr.store.moment import Moment
from wikisr.wikitext import Title


def held_by(moment: Moment, page_id: int) -> list[tuple[Title, datetime, datetime | None]]:
    """Return a page's titles so far, each with its start and, unless it still holds, its end."""
    rows = moment.rows(
        """select namespace, title, lower(span),
            case when upper(span) <= m.instant then upper(span) end
        from moment(%(t)s) m, (
            select namespace, title, unnest(range_agg(tstzrange(valid_from, valid_to))) as span
            from title where page_id = %(id)s group by namespace, title) as held
        where lower(span) <= m.instant order by 3""",
        id=page_id,
    )
    return [(Title(namespace, text), start, end) for namespace, text, start, end in rows]


def next_use(moment: Moment, title: Title) -> datetime | None:
    """Return when a page next took this title."""
    time: datetime | None = moment.column(
        """select min(valid_from) from title
        where title = %(text)s and namespace = %(namespace)s and valid_from > %(t)s""",
        **title._asdict(),
    )[0]
    return time


def next_letters(moment: Moment, prefixes: Sequence[str]) -> list[tuple[str, str]]:
    """Return each prefix with every letter that follows it in some folded title."""
    # Each step jumps over all titles that go on with the same letter: one index probe a result.
    return moment.rows(
        """with recursive step (prefix, letter, passed) as (
            select prefix collate "C", '' collate "C", prefix collate "C"
            from unnest(%(prefixes)s::text[]) as prefix
            union
            select prefix, right(longer, 1), longer || chr(1114111)
            from step, lateral (
                select left(folded_title, length(prefix) + 1) as longer from title
                where folded_title > passed order by folded_title limit 1) as next
            where starts_with(longer, prefix)
        )
        select prefix, letter from step where letter <> ''""",
        prefixes=list(prefixes),
    )


def around(moment: Moment, keys: Sequence[str], reach: int, namespace: int) -> list[str]:
    """Return the present titles among the `reach` index entries on each side of folded keys."""
    # Filtering after the limit bounds the work at a date when few titles existed.
    return moment.column(
        """select distinct title
        from moment(%(t)s) m, unnest(%(keys)s::text[]) as key, lateral (
            (select * from title where folded_title >= key order by folded_title limit %(reach)s)
            union all
            (select * from title where folded_title < key
             order by folded_title desc limit %(reach)s)) as near
        where namespace = %(namespace)s and valid_from <= m.instant and m.instant < valid_to""",
        keys=list(keys),
        reach=reach,
        namespace=namespace,
    )


def was_used(moment: Moment, title: Title) -> bool:
    """Tell whether a title ever had a page other than a redirect, members, or uses."""
    [found] = moment.column(
        """select exists (select from title
                where title = %(text)s and namespace = %(namespace)s and not is_redirect)
            or %(namespace)s = 10 and exists (select from template_use
                where template_title = %(text)s and batch_id <= %(batch)s)
            or %(namespace)s = 14 and exists (select from category_link
                where category_title = %(text)s and batch_id <= %(batch)s)""",
        **title._asdict(),
    )
    return bool(found)

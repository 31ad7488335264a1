"""Pages that meet conditions, and the numbers that conditions can be about."""

import re
from collections.abc import Sequence

from wikisr.store.moment import Moment
from wikisr.store.queries.pages import PAGE_COLUMNS, PageRow

_WILDCARDS = {"*": "%", "?": "_"}

# Each gives (page id, number) for the pages in %(ids)s, and may leave out those with 0.
COUNTS = {
    "redirects": """select target_id, count(*) from destination_at(%(t)s)
        where target_id = any(%(ids)s::int[]) and page_id <> target_id group by 1""",
    "categories": """select page_id, count(*) from category_link_at(%(t)s)
        where page_id = any(%(ids)s::int[]) group by 1""",
    "links": """select page_id, count(distinct target_id) from link_at(%(t)s)
        where page_id = any(%(ids)s::int[]) and target_namespace = 0 and target_id <> page_id
        group by 1""",
    "backlinks": """select target_id, count(distinct page_id)
        from link_at(%(t)s) join page_at(%(t)s) source using (page_id)
        where target_id = any(%(ids)s::int[]) and target_id <> page_id
            and source.namespace = 0 and not source.is_redirect
        group by 1""",
    "bytes": """select page_id, (
            select byte_count from revision r
            where r.revision_id = p.revision_id and r.page_id = p.page_id
                and r.batch_id <= %(batch)s limit 1)
        from page_at(%(t)s) p where page_id = any(%(ids)s::int[])""",
}


def counts(moment: Moment, name: str, page_ids: Sequence[int]) -> dict[int, int]:
    return dict(moment.rows(COUNTS[name], ids=list(page_ids)))


def matching(
    moment: Moment,
    pattern: str | None,
    category: str | None,
    template: str | None,
    limit: int | None,
    **columns: int | bool | None,
) -> list[PageRow]:
    """Return the pages that meet every condition that is not None, by title."""
    conditions = [f"p.{name} = %({name})s" for name in columns if columns[name] is not None]
    if pattern is not None:
        conditions.append("p.title like %(pattern)s")
    if category is not None:
        conditions.append(
            "page_id in (select page_id from category_link_at(%(t)s) where category_title = %(c)s)"
        )
    if template is not None:
        conditions.append(
            "page_id in (select page_id from template_use_at(%(t)s) where template_title = %(u)s)"
        )
    rows = moment.rows(
        f"""select {PAGE_COLUMNS} from page_at(%(t)s) p where {" and ".join(conditions) or "true"}
        order by p.title collate "C", p.namespace limit %(limit)s""",
        pattern=pattern and _as_like(pattern),
        c=category,
        u=template,
        limit=limit,
        **columns,
    )
    return list(map(PageRow._make, rows))


def _as_like(pattern: str) -> str:
    r"""Translate `*` and `?` to SQL's wildcards. A backslash makes the next character literal."""
    return re.sub(r"\\.|[*?%_\\]", lambda m: _WILDCARDS.get(m[0], "\\" + m[0][-1]), pattern)

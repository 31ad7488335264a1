"""Links from pages. Those to a page are packed: see `postings.of_link_targets`."""

from collections.abc import Sequence

from wikisr.store.moment import Moment


def linked_articles(moment: Moment, page_ids: Sequence[int]) -> dict[int, list[int]]:
    """Return the other articles that each page links to, after redirects, by id."""
    rows = moment.rows(
        """select page_id, array_agg(distinct target_id order by target_id) from link_at(%(t)s)
        where page_id = any(%(ids)s::int[]) and target_namespace = 0 and target_id <> page_id
        group by page_id""",
        ids=list(page_ids),
    )
    return dict(rows)

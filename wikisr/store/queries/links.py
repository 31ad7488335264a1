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


def missing_targets(moment: Moment, page_id: int) -> list[str]:
    """Return the titles that a page links to and that lead to no page."""
    return moment.column(
        """select target_title from link_at(%(t)s)
        where page_id = %(id)s and target_id is null order by target_title collate "C" """,
        id=page_id,
    )


def anchors_of(moment: Moment, page_id: int) -> dict[str, int]:
    """Return the texts with which other articles link to a page, the most frequent first."""
    # Titles go in as an array, so that the index finds them before any row is unpacked.
    rows = moment.rows(
        """select anchor, sum(count) from anchor_at(%(t)s)
        where target_title = any(array(
                select title from destination_at(%(t)s) where target_id = %(id)s and namespace = 0))
            and page_id <> %(id)s and anchor <> ''
        group by anchor order by 2 desc, anchor collate "C" """,
        id=page_id,
    )
    return dict(rows)

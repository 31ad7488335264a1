"""The category graph of all times, numbered and packed so that one fetch serves every date."""

from wikisr.store.database import Session
from wikisr.store.queries.categories import TITLE_END
from wikisr.times import FOREVER, POSTGRES_EPOCH
from wikisr.wikitext import Site


def pack_categories(session: Session, site: Site) -> None:
    """Derive the table `category_history` anew from titles, category links and flags."""
    session.run(
        f"""delete from category_history;
        with page as (
            select page_id, title, valid_from, valid_to from title where namespace = 14
        ), edge as (
            select title, category_title, greatest(p.valid_from, c.valid_from) as valid_from,
                least(p.valid_to, c.valid_to) as valid_to
            from page p join category_link c using (page_id)
            where title <> category_title
                and p.valid_from < c.valid_to and c.valid_from < p.valid_to
        ), node as (
            select title, row_number() over (order by title collate "C") - 1 as number
            from (select title from page union select category_title from edge) as titles
        ), hidden as (
            select page_id, lower(span) as valid_from, upper(span) as valid_to
            from page_flag, unnest(during) as span where flag = 'hidden'
        )
        insert into category_history (titles, pages, edges, hidden) values (
            (select coalesce(string_agg(title || '{TITLE_END}', '' order by number), '') from node),
            (select {_packed("number", "page_id")} from page join node using (title)),
            (select {_packed("child.number", "parent.number")}
             from edge join node child using (title)
             join node parent on parent.title = category_title),
            (select {_packed("page_id", "1")} from hidden))"""
    )
    titles = session.value("select titles from category_history").split(TITLE_END)[:-1]
    session.run(
        "update category_history set has_maintenance_name = %(flags)s",
        flags=bytes(map(site.language_facts.is_maintenance_category, titles)),
    )


def _packed(first: str, second: str) -> str:
    times = (
        f"least(extract(epoch from {time}), {FOREVER}) - {POSTGRES_EPOCH}"
        for time in ("valid_from", "valid_to")
    )
    fields = " || ".join(f"int4send(({field})::int)" for field in (first, second, *times))
    return f"coalesce(string_agg({fields}, ''::bytea), '')"

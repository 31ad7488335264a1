"""When pages were disambiguation pages, and categories hidden."""

from collections.abc import Collection

from wikisr.store.database import Session
from wikisr.wikitext import CATEGORY, DISAMBIG, HIDDENCAT, MAIN, Site, Title

FLAGGED_NAMESPACES = {"disambiguation": MAIN, "hidden": CATEGORY}

_FLAG_PAGES = """
with recursive chosen as (
    select namespace, title, value from override where flag = %(flag)s
), step (title, leads_to, during) as (
    select t.title, u.template_title,
        tstzrange(t.valid_from, t.valid_to) * tstzrange(u.valid_from, u.valid_to)
    from title t join template_use u using (page_id)
    where t.namespace = 10 and not t.is_redirect and u.is_passed_on
        and t.valid_from < u.valid_to and u.valid_from < t.valid_to
    union all
    -- A redirect is another name for its target, so either one marks what the other does.
    select name, other_name, tstzrange(valid_from, valid_to)
    from title, lateral (values (title, redirect_title), (redirect_title, title))
        as names (name, other_name)
    where namespace = 10 and redirect_namespace = 10
), marker (title, during) as (
    select title, tstzrange(null, null) from (
        select unnest(%(templates)s::text[])
        union select title from chosen where namespace = 10 and value
        except select title from chosen where namespace = 10 and not value
    ) as known (title)
    union
    select s.title, s.during * m.during
    from marker m join step s on s.leads_to = m.title and s.during && m.during
    where s.title not in (select title from chosen where namespace = 10 and not value)
), candidate as not materialized (
    select page_id, t.title, folded_title, tstzrange(valid_from, valid_to) as during, c.value
    from title t left join chosen c on c.namespace = t.namespace and c.title = t.title
    where t.namespace = %(namespace)s and not is_redirect and c.value is not false
), marked (page_id, during) as (
    select page_id, p.during * m.during * tstzrange(u.valid_from, u.valid_to)
    from marker m
    join template_use u on u.template_title = m.title and not u.is_passed_on
    join candidate p using (page_id)
    union all
    select page_id, during from candidate
    where value or exists (
        select from unnest(%(suffixes)s::text[]) as suffix
        where right(title, 1) = right(suffix, 1) and right(title, length(suffix)) = suffix)
)
insert into page_flag (page_id, flag, during)
select page_id, %(flag)s, range_agg(during) from marked where not isempty(during) group by page_id
"""


def flag_pages(session: Session, site: Site) -> None:
    """Flag pages by the templates that they used at each time, their titles, and overrides."""
    language = site.language_facts
    session.run("delete from page_flag; analyze template_use")
    _flag(
        session,
        "disambiguation",
        [DISAMBIG, *language.disambiguation_templates],
        language.disambiguation_suffixes,
    )
    _flag(session, "hidden", [HIDDENCAT, *language.hidden_category_templates], [])


def set_override(session: Session, flag: str, title: Title, value: bool | None) -> None:
    values = {"flag": flag, "namespace": title.namespace, "title": title.text, "value": value}
    session.run(
        """delete from override
        where (flag, namespace, title) = (%(flag)s, %(namespace)s, %(title)s)""",
        **values,
    )
    if value is not None:
        session.run(
            "insert into override values (%(flag)s, %(namespace)s, %(title)s, %(value)s)", **values
        )


def _flag(session: Session, flag: str, templates: list[str], suffixes: Collection[str]) -> None:
    session.run(
        _FLAG_PAGES,
        flag=flag,
        namespace=FLAGGED_NAMESPACES[flag],
        templates=templates,
        suffixes=list(suffixes),
    )

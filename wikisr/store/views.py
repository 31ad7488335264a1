"""One snapshot under the table and column names of JWPL, as a schema of views."""

import json
from datetime import datetime
from typing import NamedTuple

import psycopg
from psycopg.sql import Literal

from wikisr.errors import DatabaseError, NotFoundError, UsageError
from wikisr.store import schema
from wikisr.store.database import Database, Session, quoted
from wikisr.store.moment import Moment
from wikisr.times import parse_time

# The start of the comment by which a schema of views is recognised.
_MARK = "wikisr views "

# No view groups or removes duplicates as a whole, which would stop a join from using indexes.
_VIEWS = {
    "page (id, pageid, name, text, isdisambiguation)": """
        select page_id, page_id, replace(title, ' ', '_'), revision_text(revision_id),
            is_disambiguation
        from page_at({t}) where namespace = 0 and not is_redirect""",
    "pagemapline (id, name, pageid, stem, lemma)": """
        select p.page_id, replace(p.title, ' ', '_'), d.target_id, null::text, null::text
        from page_at({t}) p join destination_at({t}) d using (namespace, title)
        where namespace = 0 and d.target_namespace = 0""",
    "page_redirects (id, redirects)": """
        select pageid, name from {views}.pagemapline where id <> pageid""",
    "page_outlinks (id, outlinks)": """
        select p.id, l.target_id from {views}.page p, lateral (
            select distinct target_id from link_at({t})
            where page_id = p.id and target_namespace = 0 and target_id <> p.id) as l""",
    "page_inlinks (id, inlinks)": """
        select p.id, l.page_id from {views}.page p, lateral (
            select distinct page_id from link_at({t}) join {views}.page s on s.id = page_id
            where target_id = p.id and page_id <> p.id) as l""",
    "category (id, pageid, name)": """
        select page_id, page_id, replace(title, ' ', '_') from category_at({t})""",
    "category_pages (id, pages)": """
        select c.page_id, p.id
        from category_at({t}) c
        join category_link_at({t}) l on l.category_title = c.title
        join {views}.page p on p.id = l.page_id""",
    "page_categories (id, pages)": "select pages, id from {views}.category_pages",
    "category_outlinks (id, outlinks)": """
        select parent.page_id, child.page_id
        from category_at({t}) parent
        join category_link_at({t}) l on l.category_title = parent.title
        join category_at({t}) child on child.page_id = l.page_id
        where child.page_id <> parent.page_id""",
    "category_inlinks (id, inlinks)": "select outlinks, id from {views}.category_outlinks",
    """metadata (id, language, disambiguationcategory, maincategory, nrofpages, nrofredirects,
        nrofdisambiguationpages, nrofcategories, version)""": """
        select 1, site ->> 'language', null::text, null::text,
            (select count(*) from {views}.page),
            (select count(*) from {views}.page_redirects),
            (select count(*) from {views}.page where isdisambiguation),
            (select count(*) from {views}.category),
            iso_time({t})
        from wiki""",
}
VIEW_NAMES = [heading.split()[0] for heading in _VIEWS]


class ViewSchema(NamedTuple):
    name: str
    wiki: str
    time: datetime


def create_views(moment: Moment, name: str) -> None:
    """Create the schema, or move views that were made for this wiki to the moment's time."""
    schema.check_name(name)
    time = moment.time.isoformat()
    parts = {"t": f"{Literal(time).as_string()}::timestamptz", "views": quoted(name)}
    comment = _MARK + json.dumps({"wiki": moment.wiki, "time": time})
    with moment.database.session(moment.wiki) as session:
        with session.transaction():
            if not schema.schema_exists(session, name):
                session.run(f"create schema {quoted(name)}")
            elif not _is_own(session, moment.wiki, name):
                raise UsageError(
                    f"The database has a schema {name!r} that does not hold views of "
                    f"{moment.wiki}. Choose another name."
                )
            session.run(f"comment on schema {quoted(name)} is {Literal(comment).as_string()}")
            for heading, query in _VIEWS.items():
                view = f"{quoted(name)}.{heading}"
                session.run(f"create or replace view {view} as {query.format(**parts)}")
        _index_names(session)


def list_views(database: Database, wiki: str) -> list[ViewSchema]:
    with database.session() as session:
        return _view_schemas(session, wiki)


def drop_views(database: Database, wiki: str, name: str) -> None:
    """Drop the schema, or nothing at all if anything else lives in it or depends on it."""
    with database.session() as session:
        if not _is_own(session, wiki, name):
            raise NotFoundError(f"{wiki} has no views named {name!r}. `wikisr views` lists them.")
        views = ", ".join(f"{quoted(name)}.{view}" for view in VIEW_NAMES)
        try:
            with session.transaction():
                session.run(f"drop view if exists {views}; drop schema {quoted(name)}")
        except psycopg.errors.DependentObjectsStillExist as error:
            dependents = "; ".join((error.diag.message_detail or "").splitlines())
            raise DatabaseError(
                f"The views {name!r} are still in use: {dependents}. Drop or move those first."
            ) from None


def _is_own(session: Session, wiki: str, name: str) -> bool:
    return any(found.name == name for found in _view_schemas(session, wiki))


def _view_schemas(session: Session, wiki: str) -> list[ViewSchema]:
    rows = session.rows(
        """select nspname::text, comment
        from pg_namespace, obj_description(oid, 'pg_namespace') as comment
        where starts_with(comment, %(start)s) order by 1""",
        start=_MARK + json.dumps({"wiki": wiki}).removesuffix("}"),
    )
    return [
        ViewSchema(name, wiki, parse_time(json.loads(comment.removeprefix(_MARK))["time"]))
        for name, comment in rows
    ]


def _index_names(session: Session) -> None:
    """Index titles with underscores: once for all dates, and only in wikis that have views."""
    if session.value(
        """select pg_has_role(relowner, 'usage') and to_regclass('title_underscored') is null
        from pg_class where oid = 'title'::regclass"""
    ):
        session.run(
            """create index if not exists title_underscored on title (replace(title, ' ', '_'));
            analyze title"""
        )

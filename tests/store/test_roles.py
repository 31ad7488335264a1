"""Passwords stay secret, and a role with only SELECT can ask everything."""

import logging
import traceback

import pytest
from psycopg.conninfo import make_conninfo

import wikisr
from tests.importer.contents import contents
from tests.servers import own_server
from tests.wikis import page, write_dump
from wikisr import Wiki
from wikisr.errors import DatabaseError
from wikisr.measures.registry import MEASURE_NAMES
from wikisr.reader.cache import CACHE
from wikisr.store.database import Database
from wikisr.store.user_sql import psql_command

SECRET = "hunter2"


@pytest.fixture(scope="module")
def reader_url(tmp_path_factory):
    """The address of the sample on a server of its own, for a role with only SELECT."""
    with own_server(tmp_path_factory.mktemp("roles") / "home"):
        wikisr.demo().sql(
            """create role reader login;
            grant usage on schema demo to reader;
            grant select on all tables in schema demo to reader"""
        )
        parameters = Database.at().parameters() | {"user": "reader", "password": SECRET}
        yield make_conninfo("", **parameters)


def everything(wiki):
    snapshot = wiki.at("2008-12-31")
    mouse = snapshot.page("Mice")
    measures = [name for name in MEASURE_NAMES if not name.startswith("wordnet")]
    return [
        [f"{snapshot.relatedness('Mouse', 'Cat', measure):.6f}" for measure in measures],
        snapshot.most_related("Mouse").to_csv(),
        [mouse.text, [page.title for page in [*mouse.links, *mouse.backlinks, *mouse.categories]]],
        wiki.growth(["2006-01-01"]).to_csv(),
        wiki.timeline("Mouse", "Computer", every="365D").to_csv(),
        wiki.sql("select count(*) from page_at(:t)", t="2006-01-01").to_csv(),
        contents(wiki, ["2008-12-31"]),
    ]


@pytest.mark.parametrize("options", ["", "-c default_transaction_read_only=on"])
def test_select_is_enough_for_every_query(reader_url, options):
    CACHE.clear()
    as_reader = everything(Wiki("demo", make_conninfo(reader_url, options=options)))
    CACHE.clear()
    assert as_reader == everything(Wiki("demo"))


def test_a_reader_can_change_nothing_and_is_told_why(reader_url, tmp_path):
    path = write_dump(tmp_path / "tiny.xml", [page("A", "text")])
    with pytest.raises(DatabaseError, match="Ask the database's owner"):
        wikisr.import_dump(path, url=reader_url)
    with pytest.raises(DatabaseError, match="Ask the database's owner"):
        Wiki("demo", reader_url).drop()
    wikisr.import_dump(path, "private")
    assert wikisr.wikis(reader_url).problem["private"] == "no permission"
    with pytest.raises(DatabaseError, match="Ask the database's owner"):
        Wiki("private", reader_url)


def test_no_password_in_what_a_connection_shows(reader_url, caplog, cli):
    caplog.set_level(logging.DEBUG)
    wiki = Wiki("demo", reader_url)
    snapshot = wiki.at()
    arguments, environment = psql_command(wiki.database, wiki.name)
    shown = [wiki, snapshot, snapshot.page("Cat"), snapshot.reader.moment, wiki.database.pinned()]
    shown += [wiki.info(), snapshot.reader.provenance(), arguments, caplog.text]
    shown.append(cli("drop", "demo", "--url", reader_url, input="n\n").output)
    assert SECRET not in repr(shown)
    assert environment["PGPASSWORD"] == SECRET


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://user:{secret}@/name?host={folder}",
        "postgresql+psycopg://user:{secret}@/name?host={folder}",
        "postgresql://user:a@{secret}@/name?host={folder}",
        "postgresql://user:{secret}/a@/name?host={folder}",
        "postgresql://user:1/{secret}@/name?host={folder}",
        "postgresql://user:{secret}%zz@/name?host={folder}",
        "postgresql://user:{secret}%ff@/name?host={folder}",
        "postgresql://user:{secret}?host={folder}",
        "postgresql:///name?host={folder}&password={secret}",
        "mysql://user:{secret}@/name",
        "host={folder} password={secret}",
        "host={folder} password=a {secret}",
    ],
)
def test_no_password_in_an_error(url, tmp_path):
    url = url.format(secret=SECRET, folder=tmp_path)
    with pytest.raises(DatabaseError) as caught:
        Wiki("demo", url)
    assert SECRET not in "".join(traceback.format_exception(caught.value))

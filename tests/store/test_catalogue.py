"""Listing, choosing and dropping wikis, and keeping the sample apart from real ones."""

import pytest

import wikisr
from tests.wikis import page, write_dump
from wikisr import Wiki
from wikisr.errors import DatabaseError, NotFoundError, UsageError
from wikisr.store.database import Database

PAGE = page("Real", "text", ("2006-01-01", "more"))


def run(statement):
    with Database.at().session() as session:
        session.run(statement)


def test_the_default_is_never_the_sample_or_a_guess(empty_database, make_wiki, cli, monkeypatch):
    wikisr.demo()
    with pytest.raises(NotFoundError, match="--wiki demo"):
        Wiki()
    make_wiki(PAGE, wiki="one")
    assert Wiki().name == "one"
    make_wiki(PAGE, wiki="two")
    with pytest.raises(NotFoundError, match="several wikis: one, two"):
        Wiki.at("2006-01-01")

    assert "There is: demo, one, two" in cli("use", "three").stderr
    cli("use", "two")
    lines = cli("wikis").stdout.splitlines()
    assert [line[:6] for line in lines] == ["  demo", "  one ", "* two "]
    assert lines[0].endswith("an invented sample")
    assert lines[1].endswith("en, up to 2006-01-01")
    with monkeypatch.context() as patch:
        patch.setenv("WIKISR_WIKI", "one")
        assert Wiki().name == "one"
    Wiki("two").drop()
    assert Wiki().name == "one"


def test_the_sample_and_real_wikis_stay_apart(empty_database, tmp_path, monkeypatch):
    def use_sample(text):
        path = write_dump(tmp_path / "sample.xml", [page("Sample", text)], name="demo")
        monkeypatch.setattr("wikisr.sample.sample_dump", lambda _: path)
        return wikisr.demo()

    def generation(wiki):
        return wiki.at().reader.moment.generation

    first = generation(use_sample("first"))
    assert generation(use_sample("first")) == first
    assert use_sample("second").sql("select count(*) from source").iloc[0, 0] == 1
    assert Wiki("demo").at().page("Sample").text == "second"

    real = write_dump(tmp_path / "real.xml", [PAGE], name="demo")
    with pytest.raises(UsageError, match="wikisr drop demo"):
        wikisr.import_dump(real)
    Wiki("demo").drop()
    before = generation(wikisr.import_dump(real))
    assert [use_sample("third").name for _ in range(2)] == ["demo_sample"] * 2
    assert (Wiki().name, generation(Wiki())) == ("demo", before)


def test_drop_asks_first(make_wiki, cli):
    name = make_wiki(PAGE).name
    for answer in ("", "\n", "n\n"):
        assert cli("drop", name, input=answer).exit_code == 1
    assert Wiki(name).at().counts().articles == 1
    assert cli("drop", name, input="y\n").exit_code == 0
    run(f"create schema {name}")  # nothing of it is left


def test_another_schema_is_neither_dropped_nor_imported_into(make_wiki, cli, new_name):
    name = new_name()
    run(f"create schema {name}; create table {name}.wiki ()")
    assert "no wiki named" in cli("drop", name, "--yes").stderr
    with pytest.raises(UsageError, match="not wikisr's"):
        make_wiki(PAGE, wiki=name)
    run(f"drop table {name}.wiki; drop schema {name}")


@pytest.mark.parametrize(
    "creation",
    [
        "view {own}.mine as select * from {wiki}.page_at('2006-01-01')",
        "materialized view {own}.mine as select * from {wiki}.link",
        "table {wiki}.mine ()",
    ],
)
def test_drop_refuses_while_a_user_depends_on_the_wiki(make_wiki, new_name, creation):
    wiki, own = make_wiki(PAGE), new_name()
    run(f"create schema {own}; create {creation.format(own=own, wiki=wiki.name)}")
    with pytest.raises(DatabaseError, match=r"still in use.*mine"):
        wiki.drop()
    assert wiki.at().page("Real").text == "more"
    run(f"drop schema {own} cascade; drop table if exists {wiki.name}.mine")
    wiki.drop()


@pytest.mark.parametrize("name", ["Köln-2006.v2", "select"])
def test_names_that_need_quotes(make_wiki, name):
    wiki = make_wiki(PAGE, wiki=name)
    assert wiki.sql("select title from page_at('2006-01-01')").title.tolist() == ["Real"]
    wiki.drop()

import hashlib
import json

import pytest

import wikisr
from tests.wikis import page, write_dump
from wikisr.errors import DatabaseError, NotFoundError, UsageError
from wikisr.store import schema


@pytest.fixture(scope="module")
def wiki(make_wiki):
    return make_wiki(
        page("Bank", "[[River]] {{Choice}}", ("2006-01-01", "[[River]]")),
        page("Set", "{{disambig}}"),
        page("River", "[[Category:Water]]"),
        page("Stream", "#REDIRECT [[River]]"),
        page("Category:Water", ""),
    )


def test_info_reports_sources_and_unknowns(tmp_path, new_name, cli):
    first = [page("A", "[[B]] [[X]] [[Category:C]]", ("2005-02-01", None), id=1)]
    second = [page("B", "[[X]] [[Y]]", id=21)]
    paths = [
        write_dump(tmp_path / f"tinywiki-20060101-pages-meta-history{part}", pages)
        for part, pages in [("1.xml-p1p10", first), ("3.xml-p21p30", second)]
    ]
    wiki = wikisr.import_dump(paths, new_name(), namespaces=[0, 14])
    info = json.loads(cli("info", "--json", "--wiki", wiki.name).stdout)
    assert [(dump["file"], dump["sha256"], dump["wikisr"]) for dump in info["dumps"]] == [
        (path.name, hashlib.sha256(path.read_bytes()).hexdigest(), wikisr.__version__)
        for path in paths
    ]
    assert info["periods"] == [[None, "2006-01-01T00:00:00+00:00"]]
    assert info["gaps"] == [[11, 20]]
    assert {0, 14} <= set(info["namespaces"])
    assert (info["revisions"], info["revisions_with_unknown_text"]) == (3, 1)
    assert (info["red_links"], info["most_wanted"]) == (3, {"X": 2, "Y": 1})
    assert info["categories_without_page"] == ["C"]
    assert "11 to 20" in cli("info", "--wiki", wiki.name).stdout
    assert "11 to 20" in wiki.info()._repr_html_()


def test_a_page_is_overridden_and_restored(wiki, cli):
    snapshot = wiki.at()
    assert snapshot.page("Set").is_disambiguation
    assert cli("override", "disambiguation", "set", "no", "--wiki", wiki.name).exit_code == 0
    assert not snapshot.page("Set").is_disambiguation
    assert wiki.info().overrides == [{"flag": "disambiguation", "title": "Set", "value": False}]
    wiki.override("disambiguation", "Set", None)
    assert snapshot.page("Set").is_disambiguation
    assert wiki.info().overrides == []


def test_a_template_marks_pages_while_they_use_it(wiki):
    wiki.override("disambiguation", "Template:Choice")
    assert wiki.at("2005-06-01").page("Bank").is_disambiguation
    assert not wiki.at("2006-01-01").page("Bank").is_disambiguation
    wiki.override("disambiguation", "Template:Choice", None)


def test_a_category_is_hidden(wiki):
    water = wiki.at().category("Water")
    assert not water.is_maintenance
    wiki.override("hidden", "water")
    assert water.is_hidden
    assert water.is_maintenance
    wiki.override("hidden", "Category:Water", None)
    assert not water.is_hidden


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("stub", "Set"), UsageError),
        (("hidden", "Water", "no"), UsageError),
        (("hidden", "Wter"), NotFoundError),
        (("disambiguation", "Choice"), NotFoundError),
        (("disambiguation", "Stream"), NotFoundError),
        (("disambiguation", "Category:Water"), NotFoundError),
    ],
)
def test_an_override_without_effect_is_refused(wiki, arguments, error):
    with pytest.raises(error):
        wiki.override(*arguments)
    assert wiki.info().overrides == []


def test_an_override_does_not_meet_an_import(wiki):
    with wiki.database.session(wiki.name, private=True) as session:
        schema.lock_wiki(session, wiki.name)
        with pytest.raises(DatabaseError, match="running"):
            wiki.override("hidden", "Water")
        session.run("select pg_advisory_unlock_all()")
        session.run("insert into batch (number) values (99)")
        with pytest.raises(DatabaseError, match="unfinished"):
            wiki.override("hidden", "Water")
        session.run("delete from batch where number = 99")

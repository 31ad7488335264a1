"""Which times a wiki answers for, and what the options of an import change."""

from functools import partial

import pytest

from tests.importer.contents import FUNCTIONS, dump, rows, states, titles
from tests.wikis import page
from wikisr import Wiki, import_dump
from wikisr.errors import DumpError, NotFoundError, TimeError, UsageError

HISTORY = [page("A", "old", ("2006-01-01", "new")), page("Talk:A", "talk"), page("User:B", "me")]
CURRENT = "pages-articles.xml"


@pytest.fixture
def run(new_name):
    return partial(import_dump, wiki=new_name())


def assert_refused(wiki, time, advice):
    with pytest.raises(TimeError, match=advice):
        wiki.at(time)
    for function in FUNCTIONS:
        with pytest.raises(TimeError, match=advice):
            wiki.sql(f"select * from {function}(:t) where page_id = -1", t=time)


def last_day(wiki):
    return wiki.at().time.date().isoformat()


def test_a_history_ends_at_its_date(run, tmp_path):
    wiki = run(dump(tmp_path, HISTORY))
    assert last_day(wiki) == "2010-01-01"
    assert wiki.at("1990-01-01").counts() == (0, 0, 0, 0)
    assert_refused(wiki, "2010-01-01T00:00:01", "newer dump")
    with pytest.raises(TimeError, match="null"):
        wiki.sql("select * from page_at(null)")


def test_as_of_corrects_the_date_without_reading_again(run, tmp_path):
    path = dump(tmp_path, HISTORY, date=None)
    assert last_day(run(path)) == "2006-01-01"
    wiki = run(path, as_of="2008-05-01")
    assert last_day(wiki) == "2008-05-01"
    assert rows(wiki, "select count(*) from batch") == [(1,)]
    with pytest.raises(UsageError, match="still to come"):
        run(path, as_of="2999-01-01")


def test_a_corrected_date_survives_an_interruption(run, tmp_path, monkeypatch):
    path = dump(tmp_path, HISTORY, date=None)
    wiki = run(path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("wikisr.store.writing.publishing.publish", lambda *_: 1 / 0)
        run(path, as_of="2008-05-01")
    assert last_day(wiki) == "2006-01-01"
    assert last_day(run(path, as_of="2008-05-01")) == "2008-05-01"


def test_current_revisions_answer_for_their_day_with_all_pages(run, tmp_path):
    wiki = run(dump(tmp_path, [page("A", "a"), page("Late", ("2010-01-04", "b"))], CURRENT))
    assert wiki.at("2010-01-01").counts().articles == 2
    assert_refused(wiki, "2009-12-31T23:59:59", "pages-meta-history")
    assert_refused(wiki, "2010-01-05", "newer dump")


def test_current_revisions_cannot_be_dated_back_or_cut(run, tmp_path):
    pages = [page("A", ("2009-01-01", "a"))]
    with pytest.raises(UsageError, match="true date"):
        run(dump(tmp_path, pages, CURRENT), as_of="2006-01-01")
    with pytest.raises(UsageError, match="--until needs a history"):
        run(dump(tmp_path, pages, CURRENT), until="2006-01-01")
    with pytest.raises(DumpError, match="current-revision dump"):
        run(dump(tmp_path, pages, "export.xml", date=None), until="2006-01-01")
    with pytest.raises(NotFoundError):
        Wiki(run.keywords["wiki"])


def test_the_kind_comes_from_the_content_unless_it_is_given(run, tmp_path, new_name):
    single = dump(tmp_path, [page("A", "a"), page("B", ("2006-01-01", "b"))], "one.xml", None)
    assert_refused(run(single), "2005-06-01", "current-revision")
    assert run(single, kind="history").at("2005-06-01").counts().articles == 1
    several = dump(tmp_path, HISTORY, "several.xml", None)
    in_pieces = import_dump(several, new_name(), batch_bytes=1)
    assert in_pieces.at("2005-06-01").page("A").text == "old"


def test_two_current_dumps_each_show_their_own_pages(run, tmp_path):
    older = [page("Old name", "a", id=1), page("Deleted", ("2008-01-03", "b"), id=2)]
    newer = [page("New name", "a", id=1), page("Restored", "c", id=3)]
    run(dump(tmp_path, newer, CURRENT))
    wiki = run(dump(tmp_path, older, CURRENT, "20080101"))
    assert titles(wiki, "2008-01-01") == {1: (0, "Old name"), 2: (0, "Deleted")}
    assert titles(wiki, "2010-01-01") == {1: (0, "New name"), 3: (0, "Restored")}
    assert_refused(wiki, "2009-01-01", "current-revision")


def test_current_revisions_do_not_change_a_history(run, tmp_path):
    wiki = run(dump(tmp_path, HISTORY, date="20080101"))
    times = ["2005-01-01", "2008-01-01"]
    before = states(wiki, times)
    run(dump(tmp_path, [page("A", ("2009-01-01", "newest", "", 7)), page("C", "c", id=9)], CURRENT))
    assert states(wiki, times) == before
    assert titles(wiki, "2010-01-01") == {1: (0, "A"), 9: (0, "C")}
    assert_refused(wiki, "2009-06-01", "history up to 2008-01-01 and a current-revision")


def test_a_part_of_a_newer_dump_neither_deletes_pages_nor_extends_time(run, tmp_path, caplog):
    run(dump(tmp_path, HISTORY, date="20080101"))
    wiki = run(dump(tmp_path, HISTORY[:1], "pages-meta-history1.xml-p1p1"))
    assert last_day(wiki) == "2008-01-01"
    assert "answers only up to 2008-01-01" in caplog.text
    run(dump(tmp_path, [page("User:B", "me", id=3)], "pages-meta-history2.xml-p2p9"))
    assert set(titles(wiki, "2010-01-01")) == {1, 3}
    assert "count as deleted after the last dump that held them: 1." in caplog.text


def test_a_gap_is_reported_until_it_is_filled(run, tmp_path, caplog):
    def part(first, last, *pages):
        return dump(tmp_path, pages, f"pages-meta-history1.xml-p{first}p{last}")

    run(dump(tmp_path, [page("A", "a")], date="20080101"))
    run([part(30, 39, page("B", "b", id=30)), part(1, 9, page("A", "a"))])
    assert "page ids 10 to 29 are missing" in caplog.text
    caplog.clear()
    run([part(10, 19), part(20, 29)])  # the same bytes: all of their pages were deleted
    assert not caplog.text


def test_until_ends_the_wiki(run, tmp_path):
    wiki = run(dump(tmp_path, HISTORY), until="2005-06-01")
    assert wiki.at().page("A").text == "old"
    assert_refused(wiki, "2005-06-02", "history up to 2005-06-01")
    with pytest.raises(NotFoundError):
        wiki.revision(1002)


@pytest.mark.parametrize("chosen", [lambda: "0, talk", lambda: 1, lambda: iter(["Talk"])])
def test_namespaces_by_name_or_number(run, tmp_path, chosen):
    wiki = run(dump(tmp_path, HISTORY), namespaces=chosen())
    assert titles(wiki, "2010-01-01") == {1: (0, "A"), 2: (1, "A")}


def test_a_wiki_keeps_its_namespaces(run, tmp_path):
    run(dump(tmp_path, HISTORY, date="20080101"), namespaces="Talk")
    with pytest.raises(UsageError, match="imported with the namespaces"):
        run(dump(tmp_path, HISTORY), namespaces="all")
    assert set(titles(run(dump(tmp_path, HISTORY)), "2010-01-01")) == {1, 2}


def test_a_draft_that_a_newer_dump_has_as_an_article(run, tmp_path):
    draft = page("User:Draft", ("2005-01-01", "since deleted", "", 5), id=2)
    move = "[[User:Draft]] moved to [[Essay]]"
    essay = page("Essay", ("2008-06-01", "text"), ("2009-01-01", "text", move), id=2)
    run(dump(tmp_path, [HISTORY[0], draft], date="20080101"), namespaces=0)
    wiki = run(dump(tmp_path, [HISTORY[0], essay]))
    assert [titles(wiki, day).get(2) for day in ("2008-12-31", "2009-01-01")] == [
        None,
        (0, "Essay"),
    ]


def test_a_piece_that_the_namespaces_left_out_is_not_silently_missing(run, tmp_path):
    move = "[[Junk]] moved to [[User:Junk]]"
    dump(tmp_path, [page("User:Junk", "text")], "pages-meta-history1.xml")
    dump(tmp_path, [page("User:Junk", ("2006-01-01", "text", move, 7))], "pages-meta-history2.xml")
    with pytest.raises(DumpError, match=r"User:Junk.*namespace too"):
        run(tmp_path, namespaces=0)
    assert titles(run(tmp_path, namespaces="User"), "2005-01-01") == {1: (0, "Junk")}


def test_the_command_passes_its_options_on(cli, tmp_path, new_name):
    name, path = new_name(), dump(tmp_path, HISTORY, "export.xml", None)
    options = ["--kind", "history", "--as-of", "2009-01-01", "--until", "2007-01-01"]
    command = ["import", path, "--wiki", name, *options, "--namespaces", "0", "--namespaces", "2"]
    assert "At 2007-01-01 it has" in cli(*command).stdout
    assert set(titles(Wiki(name), "2007-01-01")) == {1, 3}
    assert "holds these files already" in cli(*command).stdout

"""Titles, redirects and flags as they were at each time."""

import pytest

from tests.importer.contents import rows, titles
from tests.wikis import page
from wikisr.store.writing.publishing import MAX_REDIRECTS
from wikisr.times import parse_time


def move(time, old, new, text="text"):
    return time, text, f"[[{old}]] moved to [[{new}]]"


def at(wiki, query, time):
    return rows(wiki, query, t=parse_time(time))


@pytest.fixture(scope="module")
def moved(make_wiki):
    return make_wiki(
        page("C", "text", move("2006-01-01", "A", "B"), move("2007-01-01", "B", "C")),
        page("A", move("2006-01-01", "A", "B", "#REDIRECT [[B]]")),
        page("B", ("2005-03-01", "moved here without a trace")),
        page("Linker", "[[A]]"),
        page("Essay", "text", move("2006-01-01", "User:Draft", "Essay")),
        page("User:Junk", "text", move("2006-01-01", "Junk", "User:Junk")),
        page("Edited", "text", move("2006-01-01", "Other", "Edited", "changed text")),
        page("Stayed", "text", move("2006-01-01", "Stayed", "Elsewhere")),
        page("Hidden", "text", move("2006-01-01", "Open", "Hidden", None)),
        as_of="2010-01-01",
    )


@pytest.mark.parametrize(
    ("time", "title"),
    [("2005-12-31T23:59:59", "A"), ("2006-01-01", "B"), ("2006-12-31", "B"), ("2007-01-01", "C")],
)
def test_a_move_takes_effect_in_its_second(moved, time, title):
    assert titles(moved, time)[1] == (0, title)


def test_links_follow_the_title_of_their_time(moved):
    query = "select target_id from link_at(%(t)s) where page_id = 4"
    found = [at(moved, query, time) for time in ("2005-06-01", "2006-06-01", "2007-06-01")]
    assert found == [[(1,)], [(1,)], [(3,)]]


def test_a_recorded_move_beats_an_assumed_title(moved):
    found = [titles(moved, time)[3][1] for time in ("2005-06-01", "2006-06-01", "2007-06-01")]
    assert found == ["B", "B#3", "B"]


def test_moves_cross_namespaces(moved):
    before, after = titles(moved, "2005-06-01"), titles(moved, "2006-06-01")
    assert (before[5], after[5]) == ((2, "Draft"), (0, "Essay"))
    assert (before[6], after[6]) == ((0, "Junk"), (2, "Junk"))
    query = "select page_id from term_at(%(t)s) where term = 'text' and page_id in (5, 6)"
    assert (at(moved, query, "2005-06-01"), at(moved, query, "2006-06-01")) == ([(6,)], [(5,)])


def test_a_summary_alone_is_no_move_but_hidden_text_does_not_hide_one(moved):
    before = titles(moved, "2005-06-01")
    assert [before[id][1] for id in (7, 8, 9)] == ["Edited", "Stayed", "Open"]


def test_moves_after_until_and_out_of_the_namespaces_still_count(make_wiki):
    junk = page("User:Junk", "text", move("2008-01-01", "Junk", "User:Junk"))
    wiki = make_wiki(junk, page("User:Me", "me"), until="2006-01-01", namespaces=[0])
    assert titles(wiki, "2006-01-01") == {1: (0, "Junk")}
    assert rows(wiki, "select revision_id from revision") == [(1001,)]


def test_chwikis_moves(real_wiki):
    wiki = real_wiki("chwiki")
    moves = rows(
        wiki,
        """select a.title, b.title, b.valid_from from title a join title b using (page_id)
        where a.valid_to = b.valid_from and a.title <> b.title
            and a.namespace = 0 and b.namespace = 0""",
    )
    assert len(moves) == 41
    assert ("Dededo", "Dedidu", parse_time("2008-04-15T00:30:40Z")) in moves
    for name in ("Dededo", "Yigo", "Talofofo"):
        early = wiki.at("2008-04-01").page(name)
        late = wiki.at().page(name)
        assert (early.title, early.id) == (name, late.id)
        assert late.title != name


def test_chains_and_loops_of_redirects(make_wiki):
    chain = [page(f"R{n}", f"#REDIRECT [[R{n + 1}]]") for n in range(MAX_REDIRECTS + 1)]
    wiki = make_wiki(
        page("A", "#REDIRECT [[B]]"),
        page("B", "#REDIRECT [[C]]", ("2007-01-01", "text")),
        page("C", "text", ("2006-01-01", "#redirect [[a#top]]")),
        page("Self", "#REDIRECT [[Self]]"),
        page("Broken", "#REDIRECT [[Nowhere]]"),
        page("Into", "#REDIRECT [[A]]"),
        page(f"R{MAX_REDIRECTS + 1}", "text"),
        *chain,
    )
    query = "select title, target_id from redirect_at(%(t)s) where title !~ '^R[2-9]|^R..'"
    always = {"Self": None, "Broken": None, "R0": None, "R1": 7}
    assert dict(at(wiki, query, "2005-06-01")) == always | {"A": 3, "B": 3, "Into": 3}
    assert dict(at(wiki, query, "2006-06-01")) == always | dict.fromkeys(["A", "B", "C", "Into"])
    assert dict(at(wiki, query, "2007-01-01")) == always | {"A": 2, "C": 2, "Into": 2}


def test_flags_follow_the_templates_of_their_time(make_wiki):
    wiki = make_wiki(
        page("Template:Core", "box", ("2006-01-01", "<includeonly>__DISAMBIG__</includeonly>")),
        page("Template:Wrapper", "{{core}}{{Wrapper}}"),
        page("Template:Short", "#REDIRECT [[Template:Wrapper]]"),
        page("Template:Hatnote", "see also <noinclude>{{Core}}</noinclude>"),
        page("Template:Tracking", "__HIDDENCAT__", ("2007-01-01", "box")),
        page("Through", "{{short}}", ("2007-01-01", "an article")),
        page("Noted", "{{Hatnote}} <!-- {{disambig}} -->"),
        page("Old", "{{msg:disambig}}"),
        page("Mercury (disambiguation)", "a list"),
        page("Venus (disambiguation)", "#REDIRECT [[Old]]"),
        page("Talk:Old", "{{disambig}}"),
        page("Category:Tracked", "{{Tracking}}"),
        page("Category:Plain", "text"),
    )
    query = """select title from page_at(%(t)s) where is_disambiguation
        union all select title from category_at(%(t)s) where is_hidden order by 1"""
    always = ["Mercury (disambiguation)", "Old"]
    for time, more in {2005: ["Tracked"], 2006: ["Through", "Tracked"], 2007: []}.items():
        assert [title for (title,) in at(wiki, query, f"{time}-01-01")] == always + more


def test_a_real_wikis_own_template_is_found(real_wiki):
    wiki = real_wiki("ltgwiki")
    time = wiki.at().time
    flagged = at(wiki, "select page_id from page_at(%(t)s) where is_disambiguation", time)
    query = "select page_id from template_use_at(%(t)s) where template_title = 'Zeimeibu škiršona'"
    assert len(flagged) == 7
    assert set(flagged) == set(at(wiki, query, time))


def test_revisions_out_of_order_hidden_or_in_one_second(make_wiki):
    wiki = make_wiki(
        page(
            "A",
            ("2007-01-01", "[[Later id]]", "", 4),
            ("2007-01-01", "[[Earlier id]]", "", 3),
            ("2006-01-01", None, "", 2),
            ("2005-01-01", "[[Imported]]", "", 9),
            ("2008-01-01", "", "", 5),
        )
    )
    query = "select revision_id, target_title from page_at(%(t)s) left join link_at(%(t)s) on true"
    found = [at(wiki, query, f"{year}-01-01") for year in range(2004, 2009)]
    assert found == [[], [(9, "Imported")], [(9, "Imported")], [(4, "Later id")], [(5, None)]]
    assert [wiki.revision(id).text for id in (3, 2, 5)] == ["[[Earlier id]]", None, ""]

import pickle
from dataclasses import replace

import numpy as np
import pytest

from tests.wikis import page
from wikisr.errors import NotFoundError, UsageError
from wikisr.history.facts import round_length
from wikisr.reader import lookup
from wikisr.times import format_time

CAT = "'''Cats'''{{Box|legs={{Four}}}} eat [[mice]], [[Mouse|prey]], [[Fish]] and [[Cat#Food]]."
LATER = CAT + "\n== ''Life'' [[Mouse|cycle]] ==\nShort.\n=== End ===\n[[Category:Z]][[Category:A]]"
MOVE = "[[Dún Éideann]] moved to [[Edinburgh]]"


@pytest.fixture(scope="module")
def wiki(make_wiki):
    return make_wiki(
        page("Cat", CAT, ("2006-01-01", LATER, "", None, "Other"), ("2007-01-01", None)),
        page("Mouse", "Small. [[Kitten]]"),
        page("Mice", "#REDIRECT [[Mouse]]"),
        page("Kitten", "#REDIRECT [[Kitty]]"),
        page("Kitty", "#REDIRECT [[Cat]]"),
        page("Loop", "#REDIRECT [[Loop]]"),
        page("Talk:Cat", "About [[Cat]]."),
        page("AC/DC?", "<script>alert(1)</script> &lt;b&gt; [[Category:<i>]]"),
        page("Edinburgh", "A city.", ("2006-06-01", "A city.", MOVE)),
        page("100% C++", ""),
        page("Twin", "Older.", ("2006-01-01", "Older.")),
        page("Sister", "Moved.", ("2006-01-01", "Moved.", "[[Twin]] moved to [[Sister]]")),
    )


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        (" cat\n", "Cat"),
        ("Cat#Food", "Cat"),
        ("Cat#12", "Cat"),
        ("Kitten", "Cat"),
        ("talk: cat", "Talk:Cat"),
        ("100%_C++", "100% C++"),
        ("Du\u0301n_Éideann", "Dún Éideann"),
        ("D%C3%BAn_%C3%89ideann", "Dún Éideann"),
        ("https://tiny.example/wiki/AC/DC%3F#top", "AC/DC?"),
        ("tiny.example/wiki/100%25_C++?action=history", "100% C++"),
        ("https://tiny.example/ru/wiki/Cat", "Cat"),
        ("https://tiny.example/index.php/Cat", "Cat"),
        ("http://tiny.example/w/index.php?title=Talk%3ACat&action=edit", "Talk:Cat"),
        ("https://tiny.example/?curid=2", "Mouse"),
        ("https://tiny.example/w/index.php?title=Edinburgh&oldid=9002", "Dún Éideann"),
    ],
)
def test_a_page_is_found_as_people_name_it(wiki, typed, title):
    assert wiki.at("2005-06-01").page(typed).full_title == title


def test_a_url_of_another_wikipedia_is_refused(wiki):
    site = replace(wiki.at().reader.site, base_url="https://en.wikipedia.org/wiki/Main_Page")
    assert lookup.read_title(site, "https://en.m.wikipedia.org/wiki/Gift").text == "Gift"
    with pytest.raises(NotFoundError, match=r"de\.wikipedia\.org"):
        lookup.read_title(site, "https://de.wikipedia.org/wiki/Gift")


def test_redirects(wiki):
    snapshot = wiki.at()
    kitten = snapshot.page("Kitten", follow_redirects=False)
    assert (kitten.is_redirect, kitten.redirect_title) == (True, "Kitty")
    assert snapshot.page(id=np.int32(kitten.id)).redirects == ["Kitten", "Kitty"]
    with pytest.raises(LookupError, match=r"redirect to 'Loop'.*follow_redirects=False"):
        snapshot.page("Loop")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Muose", "Did you mean 'Mouse'"),
        ("MOUSE", "Did you mean 'Mouse'"),
        ("Dun Eideann", "Did you mean 'Dún Éideann'"),
        ("Talk:Cats", "Did you mean 'Talk:Cat'"),
        ("Edinburgh", "has that title from 2006-06-01.$"),
        ("", "no title"),
        ("a\0b", "no title"),
        ("\ud800", "no title"),
        ("fr:Chat", "no title"),
        pytest.param("x" * 1_000_000, "no title", id="huge"),
    ],
)
def test_an_unknown_title_says_why(wiki, typed, message):
    with pytest.raises(NotFoundError, match=message):
        wiki.at("2005-06-01").page(typed)


def test_bad_arguments(wiki):
    snapshot = wiki.at()
    for arguments in [{}, {"title": 1}, {"id": "1"}, {"title": "Cat", "id": 1}]:
        with pytest.raises(UsageError):
            snapshot.page(**arguments)
    for page_id in (-1, 99, 10**30):
        with pytest.raises(NotFoundError):
            snapshot.page(id=page_id)
    for filters in [{"min_degree": 1}, {"min_links": "1"}, {"limit": -1}, {"namespace": "Talk"}]:
        with pytest.raises(UsageError):
            snapshot.pages(**filters)


def test_links_count_articles_once_and_not_the_page_itself(wiki):
    cat, mouse = wiki.at().page("Cat"), wiki.at().page("Mouse")
    assert (cat.links, cat.backlinks, cat.red_links) == ([mouse], [mouse], ["Fish"])
    assert mouse.anchors == {"mice": 1, "prey": 1, "cycle": 1}
    assert [category.title for category in cat.categories] == ["Z", "A"]


def test_structure(wiki):
    cat = wiki.at().page("Cat")
    assert [(s.title, s.level) for s in cat.sections] == [("", 0), ("Life cycle", 2), ("End", 3)]
    assert [str(template.name) for template in cat.templates] == ["Box", "Four"]
    assert cat.templates[0].get("legs").value == "{{Four}}"
    assert cat.template_titles == ["Box", "Four"]
    assert cat.first_paragraph == "Cats eat mice, prey, Fish and Cat#Food."
    empty = wiki.at().page("100% C++")
    assert (empty.text, empty.plain_text, empty.templates) == ("", "", [])


def test_history_holds_nothing_from_later(wiki):
    assert wiki.at("2005-12-31").page("Cat").contributors == {"Editor": 1}
    cat = wiki.at().page("Cat")
    assert cat.contributors == {"Editor": 2, "Other": 1}
    assert [edit.text for edit in cat.history] == [CAT, LATER, None]
    assert (cat.revision, cat.text) == (cat.history[1], LATER)

    def titles(time):
        found = wiki.at(time).page(id=9).titles
        return [
            (title, format_time(start), end and format_time(end)) for title, start, end in found
        ]

    assert titles("2006-01-01") == [("Dún Éideann", "2005-01-01", None)]
    assert titles("2006-06-01") == [
        ("Dún Éideann", "2005-01-01", "2006-06-01"),
        ("Edinburgh", "2006-06-01", None),
    ]


def test_a_page_with_an_unknown_title_is_found_by_its_stand_in(wiki):
    snapshot = wiki.at("2005-06-01")
    assert [snapshot.page(title).text for title in ("Twin", "Twin#11")] == ["Moved.", "Older."]
    assert wiki.info().pages_with_unknown_title == [11]


def test_pages_are_values(wiki):
    pages = {wiki.at().page("Cat"), wiki.at().page("Kitten"), wiki.at("2005-06-01").page("Cat")}
    assert len(pages) == 2
    assert pickle.loads(pickle.dumps(pages)) == pages


def test_notebooks_show_text_as_text(wiki):
    html = wiki.at().page("AC/DC?")._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<script" not in html
    assert "Mouse" in wiki.at().page("Mice", follow_redirects=False)._repr_html_()


@pytest.mark.parametrize(
    ("filters", "titles"),
    [
        ({"title": "*%*"}, ["100% C++"]),
        ({"title": "100%_*"}, ["100% C++"]),
        ({"title": "C_t"}, []),
        ({"title": "*\\?"}, ["AC/DC?"]),
        ({"title": "*\\"}, []),
        ({"title": "'; drop table title; --"}, []),
        ({"title": "Kit*", "is_redirect": True}, ["Kitten", "Kitty"]),
        ({"namespace": 1, "min_words": 2, "min_links": 1}, ["Cat"]),
        ({"template": "template:box"}, ["Cat"]),
        ({"category": "z"}, ["Cat"]),
        ({"max_bytes": 0}, ["100% C++"]),
        ({"min_links": 1, "limit": 1}, ["Cat"]),
        ({"limit": 2}, ["100% C++", "AC/DC?"]),
    ],
)
def test_filters(wiki, filters, titles):
    assert [found.title for found in wiki.at().pages(**filters)] == titles


def test_a_rounded_length_rounds_to_itself():
    # The filter on words relies on this to decide from stored lengths.
    rounded = round_length(np.arange(2_000_000))
    assert (round_length(rounded) == rounded).all()

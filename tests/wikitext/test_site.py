"""Titles, moves and language facts."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wikitext.samples import ENGLISH, soup
from wikisr import wikitext
from wikisr.wikitext import CATEGORY, MAIN, TEMPLATE, Site, Title, fold, parse_move, scan, words

GERMAN = Site("de", "dewiki", ((0, ""), (4, "Wikipedia"), (14, "Kategorie"), (100, "Portal")))
WIKTIONARY = Site("en", "enwiktionary", case_sensitive=frozenset({MAIN, TEMPLATE}))
SIMPLE = Site("en", base_url="https://simple.wikipedia.org/wiki/Main_Page")
FANDOM = Site("ru", "ruwcs", base_url="https://omega.fandom.com/ru/wiki/")


@pytest.mark.parametrize(
    ("site", "text", "title"),
    [
        (ENGLISH, " new__york\xa0City\u200e#History\n", (MAIN, "New york City")),
        (ENGLISH, "e\u0301cole &amp; a%20b", None),
        (ENGLISH, "e\u0301cole &amp; co", (MAIN, "École & co")),
        (ENGLISH, ":category _: cats", (CATEGORY, "Cats")),
        (ENGLISH, "WP:a", (4, "A")),
        (ENGLISH, "ßa", (MAIN, "ßa")),
        (ENGLISH, "ﬁn", (MAIN, "ﬁn")),
        (ENGLISH, "é" * 127, (MAIN, "É" + "é" * 126)),
        *[(ENGLISH, bad, None) for bad in ("", "_", "#a", "a|b", "a\tb", "..", "é" * 128, "Talk:")],
        (ENGLISH, "de:a", None),
        (Site("ka"), "კატა", (MAIN, "კატა")),
        (Site("tr"), "izmir", (MAIN, "İzmir")),
        (GERMAN, "Bild:a", (6, "A")),
        (GERMAN, "Benutzerin:a", (2, "A")),
        (GERMAN, "P:a", (100, "A")),
        (Site("ltg"), "Kategorija:a", (MAIN, "Kategorija:a")),
        (WIKTIONARY, "cat", (MAIN, "cat")),
        (WIKTIONARY, "Category:cat", (CATEGORY, "Cat")),
        (WIKTIONARY, "wikt:cat", (MAIN, "cat")),
        (WIKTIONARY, "w:cat", None),
        (SIMPLE, "simple:a", (MAIN, "A")),
        (SIMPLE, "en:a", None),
        (FANDOM, "w:c:a", None),
        (FANDOM, "Категория:а", (CATEGORY, "А")),
        (Site(""), "Category:a", (CATEGORY, "A")),
        (Site("", "dewiki"), "Kategorie:a", (CATEGORY, "A")),
    ],
)
def test_parse_title(site, text, title):
    assert site.parse_title(text) == title


def test_default_namespace():
    assert ENGLISH.parse_title("a", CATEGORY) == Title(CATEGORY, "A")
    assert ENGLISH.parse_title("Template:a", CATEGORY) == Title(TEMPLATE, "A")


@pytest.mark.parametrize(
    ("written", "namespace", "title"),
    [
        ("Kategorie:A: b", 14, (CATEGORY, "A: b")),
        ("Kategorie:A", None, (CATEGORY, "A")),
        ("Portal:A", 0, (MAIN, "Portal:A")),
        ("P:A", None, (MAIN, "P:A")),
        ("Unlisted:A", 3000, (3000, "A")),
        ("a<b", None, (MAIN, "a<b")),
    ],
)
def test_page_title_trusts_the_dump(written, namespace, title):
    assert GERMAN.page_title(written, namespace) == title


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text() | soup | st.text("aßıİ :_#./%&;2\u0301\u200e", max_size=12))
def test_a_normalised_title_stays_as_it_is(text):
    ENGLISH.page_title(text, None)
    if title := ENGLISH.parse_title(text):
        assert ENGLISH.parse_title(ENGLISH.full_title(title)) == title
        assert ENGLISH.page_title(ENGLISH.full_title(title), title.namespace) == title
        # A fragment takes the title past the short cut for ordinary ones.
        assert ENGLISH.parse_title(text.strip() + "#a") == title


def test_a_site_survives_json_and_pickling():
    assert GERMAN.full_title(Title(TEMPLATE, "A")) == "Vorlage:A"
    for site in (GERMAN, WIKTIONARY):
        copies = (
            Site.from_json(json.loads(json.dumps(site.to_json()))),
            pickle.loads(pickle.dumps(site)),
        )
        assert {site, *copies} == {site}
        assert copies[1].parse_title("a") == site.parse_title("a")


def test_fold():
    assert fold("ÉCOLE_ Normale") == fold("e\u0301cole normale")
    assert fold("İzmir") == fold("izmir")
    assert fold("ΟΔΟΣ") == fold("οδοσ")
    assert fold("Maße") != fold("Masse")


@pytest.mark.parametrize(
    ("comment", "is_move"),
    [
        ("[[Old]] moved to [[New]]", True),
        ("Old moved to New", True),
        ("X moved page [[Old]] to [[New]] over redirect: see [[Help:Moving]]", True),
        ("hat „[[Old]]“ nach „[[New]]“ verschoben", True),
        ("X ने [[New]] से पुनर्निर्देश हटाकर [[Old]] को उसपर स्थानांतरित किया", True),
        ("Reverted edits by [[Special:Contributions/A|A]] to [[User:B|B]]", False),
        ("robot Adding: [[de:Old]], [[fr:New]]", False),
        ("[[Old]] moved to [[Ne", False),
        ("", False),
    ],
)
def test_parse_move(comment, is_move):
    expected = (Title(MAIN, "Old"), Title(MAIN, "New")) if is_move else None
    assert parse_move(comment, ENGLISH) == expected


def test_a_move_can_cross_namespaces_under_their_english_names():
    move = parse_move("[[User:A/b]] moved to [[b]]", GERMAN)
    assert move == (Title(2, "A/b"), Title(MAIN, "B"))


@pytest.mark.parametrize(
    ("language", "maintenance", "subjects"),
    [
        (
            "en",
            [
                "Physics stubs",
                "All articles lacking sources",
                "Disambiguation pages",
                "Use dmy dates",
            ],
            ["Articles of Confederation", "Ticket stubs", "Word-sense disambiguation", "Wikipedia"],
        ),
        ("de", ["Wikipedia:Lückenhaft", "Begriffsklärung", "Stubs"], ["Artikel", "Vorlage"]),
        ("fr", ["Wikipédia:ébauche chat", "Article à wikifier"], ["Article de presse"]),
        ("ru", ["Незавершённые статьи о кошках"], ["Статьи Ленина"]),
        ("ja", ["物理学関連のスタブ項目"], ["物理学"]),
    ],
)
def test_maintenance_categories(language, maintenance, subjects):
    facts = Site(language).language_facts
    assert list(filter(facts.is_maintenance_category, maintenance + subjects)) == maintenance


def test_conventions_are_inherited_but_stop_words_and_stems_are_not():
    colognian = Site("ksh").language_facts
    assert {"Begriffsklärung", "Disambig"} <= colognian.disambiguation_templates
    assert "Hidden category" in colognian.hidden_category_templates
    assert "(disambiguation)" in colognian.disambiguation_suffixes
    assert not colognian.stop_words
    assert colognian.stem(["katzen"]) == ["katzen"]
    for code in ("de", "de-AT", "de-x-formal"):
        assert Site(code).language_facts.stem(["katzen", "häuser"]) == ["katz", "haus"]
        assert "und" in Site(code).language_facts.stop_words
    assert "og" in Site("no").language_facts.stop_words
    assert not Site("unknown").language_facts.stop_words


def test_every_language_in_the_data_file_works():
    lines = Path(wikitext.__file__).with_name("languages.jsonl").read_text("utf-8").split("\n")
    codes = [code for code, _ in map(json.loads, filter(None, lines)) if code[0] != "*"]
    codes = [code for code in codes if "." not in code]
    assert len(codes) > 400
    for code in codes:
        site = Site(code)
        facts = site.language_facts
        category = site.full_title(Title(CATEGORY, "B"))
        content = scan(f"#REDIRECT [[A]] [[{category}]] [[File:c|thumb|D]] {{{{E}}}}", site)
        assert (content.categories, content.words) == (["B"], {"d": 1}), code
        assert all(words(word) == [word] for word in facts.stop_words), code
        assert len(facts.stem(["a"])) == 1
        assert not facts.is_maintenance_category("Physics")
        for name in facts.disambiguation_templates | facts.hidden_category_templates:
            assert site.parse_title(name, TEMPLATE) == Title(TEMPLATE, name)


def test_importing_loads_no_heavy_library():
    heavy = "{'pyarrow', 'scipy', 'pandas', 'mwparserfromhell'}"
    check = f"import sys, wikisr.wikitext; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"

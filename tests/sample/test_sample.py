"""The demo's sample holds what the demo and the docs rely on."""

import re
from xml.etree import ElementTree

import pytest

from wikisr.sample import DEMO_DATES, DEMO_PAIRS, sample_dump
from wikisr.sample.edits import sample_pages


@pytest.fixture(scope="module")
def pages():
    return sample_pages()


def test_the_export_holds_every_revision_and_says_that_it_is_invented(pages, tmp_path):
    root = ElementTree.parse(sample_dump(tmp_path / "new")).getroot()
    assert root.findtext(".//{*}dbname") == "demo"
    assert "Invented" in root.findtext(".//{*}sitename")
    exported = {
        page.findtext("{*}title"): [text.text for text in page.findall(".//{*}text")]
        for page in root.findall("{*}page")
    }
    assert exported == {title: [each.text for each in pages[title]] for title in pages}
    revisions = root.findall(".//{*}revision")
    times = {int(each.findtext("{*}id")): each.findtext("{*}timestamp") for each in revisions}
    assert [times[number + 1] for number in range(len(revisions))] == sorted(times.values())
    assert max(times.values()).startswith(DEMO_DATES[-1])


def test_every_demo_word_has_an_article_at_the_first_date(pages):
    moved = {"Jaguar": "Jaguar (animal)"}
    for word in {word for pair in DEMO_PAIRS for word in pair}:
        assert pages[moved.get(word, word)][0].timestamp < DEMO_DATES[0]


def test_every_link_and_category_has_a_page_in_the_end(pages):
    texts = " ".join(revisions[-1].text for revisions in pages.values())
    targets = {target[0].upper() + target[1:] for target in re.findall(r"\[\[([^|\]]+)", texts)}
    assert targets - set(pages) == set()


def test_every_visible_category_leads_to_the_top(pages):
    def top(name):
        parents = pages[f"Category:{name}"][-1].categories
        return top(parents[0]) if parents else name

    visible = [
        title.removeprefix("Category:")
        for title, revisions in pages.items()
        if title.startswith("Category:") and "__HIDDENCAT__" not in revisions[-1].text
    ]
    assert set(map(top, visible)) == {"Contents"}


def test_a_move_keeps_the_text_and_leaves_a_redirect(pages):
    before, move = pages["Apple Inc."][:2]
    (redirect,) = pages["Apple Computer"]
    assert move.text == before.text
    assert move.summary == redirect.summary == "moved [[Apple Computer]] to [[Apple Inc.]]"
    assert redirect.text == "#REDIRECT [[Apple Inc.]]"


def test_the_vandal_edit_is_reverted(pages):
    before, vandalised, reverted = pages["Cat"][2:5]
    assert before.text == reverted.text != vandalised.text

"""The growth paper's four measures on a wiki small enough to work out on paper."""

from math import hypot, isnan, log, sqrt

import pytest

from tests.wikis import page
from wikisr.measures import ConceptVector, Gloss, LinkVector, Path

BEFORE, AFTER = "2005-06-01", "2006-06-01"

# The categories form the line Pets - Animals - Life - Food - Drinks, so l_max is 4.
PAGES = [
    page("Cat", "cats hunt the [[mouse]] and drink [[milk]] milk\n\npurr [[Category:Pets]]"),
    page(
        "Dog",
        "dogs hunt the [[cat]] [[Category:Pets]] [[Category:Upkeep]]",
        ("2006-01-01", "dogs hunt the [[kitten|cat]], [[mouse]], [[moon]] [[Category:Animals]]"),
    ),
    page("Mouse", "fears the [[cat]] cat, animal [[Mouse#Tail|tail]] [[Category:Animals]]"),
    page("Milk", "white milk, animation [[Category:Drinks]] [[Category:Upkeep]]"),
    page("Stone", "grey [[Category:Rocks]]"),
    page("Pebble", "small [[Category:Rocks]]"),
    page("Star", "bright [[Category:Sky]]"),
    page("Air", "thin"),
    page("Kitten", "#REDIRECT [[Cat]]"),
    page("Pet", "[[Kitten|one]] [[Dog|two]] {{disambig}}"),
    page("Air (disambiguation)", "[[Milk|three]]"),
    page("Category:Pets", "[[Category:Animals]]"),
    page("Category:Animals", "[[Category:Life]]"),
    page("Category:Food", "[[Category:Life]]"),
    page("Category:Drinks", "[[Category:Food]]"),
    page("Category:Sky", "Alone."),
    page("Category:Upkeep", "__HIDDENCAT__"),
    page("Talk:Cat", "milk hunt milk hunt [[Milk]]"),
]
ARTICLES = 10


@pytest.fixture(scope="module")
def wiki(make_wiki):
    return make_wiki(*PAGES, as_of="2007-01-01")


@pytest.mark.parametrize(
    ("time", "a", "b", "expected"),
    [
        (BEFORE, "Cat", "Dog", 4),  # both in Pets
        (AFTER, "Cat", "Dog", 3),
        (BEFORE, "Cat", "Mouse", 3),
        (BEFORE, "Mouse", "Milk", 1),  # through Life, which has no page
        (BEFORE, "Dog", "Milk", 0),  # the hidden category that they share does not count
        (BEFORE, "Cat", "Star", 0),  # no path
        (BEFORE, "Stone", "Pebble", 4),  # a shared category needs no page
        (AFTER, "Pet", "Mouse", 4),  # the better of Cat and Dog
    ],
)
def test_path(wiki, time, a, b, expected):
    assert wiki.at(time).relatedness(a, b, "path") == expected


def test_path_options_and_coverage(wiki):
    snapshot = wiki.at(BEFORE)
    assert snapshot.relatedness("Dog", "Milk", Path(maintenance=True)) == 4
    assert isnan(snapshot.relatedness("Cat", "Stone", "path"))  # the parents of Rocks are unknown
    assert isnan(snapshot.relatedness("Cat", "Air", Path(disambiguation_suffix=False)))
    assert snapshot.relatedness("Mouse", "Air", "path") == 1  # Milk, from "Air (disambiguation)"


def test_gloss(wiki):
    before, after = wiki.at(BEFORE), wiki.at(AFTER)
    # Cat has cat hunt mouse drink milk milk purr; Dog has dog hunt cat, and later mouse moon.
    assert before.relatedness("Cat", "Dog", "gloss") == 2
    assert after.relatedness("Cat", "Dog", "gloss") == 3
    assert before.relatedness("Cat", "Milk", "gloss") == 1  # milk twice, against once
    assert before.relatedness("Cat", "Dog", Gloss(stem=False)) == 1
    assert before.relatedness("Cat", "Dog", Gloss(stop_words=True)) == 3
    assert before.relatedness("Cat", "Dog", Gloss(dice=True)) == pytest.approx(2 * 2 / (7 + 3))
    assert before.relatedness("Cat", "Cat", Gloss(first_paragraph=True)) == 6
    assert before.relatedness("Stone", "Star", "gloss") == 0


def test_concept_vector(wiki):
    score = wiki.at(BEFORE).relatedness
    # Over Cat, Dog, Mouse and Milk: cat (1, 1, 2, 0), hunt (1, 1, 0, 0), milk (2, 0, 0, 1).
    assert score("cat", "hunt", "concept_vector") == pytest.approx(2 / sqrt(6 * 2))
    assert score("Milk", "hunting", "concept_vector") == pytest.approx(2 / sqrt(5 * 2))
    assert score("cat", "hunt", ConceptVector(stem=False)) == pytest.approx(1 / sqrt(5 * 2))
    assert score("animal", "animation", "concept_vector") == 0  # one stem, different articles
    assert score("grey", "bright", "concept_vector") == 0
    assert isnan(score("moon", "dog", "concept_vector"))
    assert wiki.at(AFTER).relatedness("moon", "dog", "concept_vector") == 1


def test_concept_vector_of_a_phrase(wiki):
    hunt, white = log(ARTICLES / 2) ** 2, log(ARTICLES / 1) ** 2
    expected = (2 * hunt + white) / (hypot(hunt, hunt, white) * sqrt(5))
    found = wiki.at(BEFORE).relatedness("white hunt", "milk", "concept_vector")
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["concept_vector", "lift_vector"])
def test_a_phrase_needs_all_its_words_but_a_text_does_not(wiki, measure):
    snapshot = wiki.at(BEFORE)
    for phrase in ("cat moon", "cat-moon", "the moon"):
        assert isnan(snapshot.relatedness(phrase, "cat", measure))
    assert "A word of" in snapshot.explain("cat moon", "cat", measure).reason
    assert snapshot.relatedness("a cat", "cat", measure) == pytest.approx(1)
    assert snapshot.relatedness("cat " * 8 + "moon", "cat", measure) == pytest.approx(1)
    over_time = wiki.timeline("cat moon", "cat", dates=[BEFORE, AFTER], measure=measure)
    assert over_time.isna().tolist() == [True, False]


def test_link_vector(wiki):
    before, after = wiki.at(BEFORE), wiki.at(AFTER)
    assert before.relatedness("Dog", "Mouse", "link_vector") == 1  # both link to Cat alone
    assert before.relatedness("Cat", "Dog", "link_vector") == 0
    # Later Dog, Mouse and Pet link to Cat; Cat and Dog to Mouse; Cat and a list to Milk.
    cat, mouse, milk = log(ARTICLES / 3), log(ARTICLES / 2), log(ARTICLES / 2)
    expected = mouse * mouse / (hypot(mouse, milk) * hypot(cat, mouse))
    assert after.relatedness("Cat", "Dog", LinkVector()) == pytest.approx(expected)
    assert after.relatedness("Stone", "Cat", "link_vector") == 0  # covered, though without links


@pytest.mark.parametrize("measure", ["path", "gloss", "link_vector"])
def test_words_reach_articles(wiki, measure):
    score = wiki.at(AFTER).relatedness
    expected = score("Cat", "Dog", measure)
    for word in ("Kitten", "cat", " cat_", "CAT", "kITTEN"):
        assert score(word, "Dog", measure) == expected
    for word in ("Moon", "Talk:Cat", "", "[[Cat]]", "Cat#", "a\x00b"):
        assert isnan(score(word, "Dog", measure))


@pytest.mark.parametrize("measure", ["path", "gloss", "concept_vector", "link_vector"])
def test_the_wiki_is_empty_before_its_first_edit(wiki, measure):
    assert isnan(wiki.at("2004-12-31T23:59:59").relatedness("Cat", "Dog", measure))
    assert not isnan(wiki.at("2005-01-01").relatedness("Cat", "Dog", measure))

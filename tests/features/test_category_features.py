"""The features read from a database: tables, measures, the transformer and the command."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from tests.features import brute_force
from tests.wikis import page
from wikisr import CategoryFeatureTransformer
from wikisr.errors import NotFoundError, UsageError
from wikisr.features import FEATURES
from wikisr.features.names import NameParser
from wikisr.measures import get_measure


def test_categories_count_only_articles_and_skip_maintenance_in_positions(pets):
    table = pets.at().category_features().categories()
    assert table.loc["Pet mammals"].tolist() == pytest.approx([3, 3 / 7, 3 / 2, 8 / 3])
    assert table.loc["Felines"].tolist() == pytest.approx([2, 2 / 8, 1 / 4, 4 / 3])


def test_filters_are_options_and_list_what_they_drop(pets):
    small = pets.at().category_features(max_articles=2)
    assert small.dropped().reset_index().to_numpy().tolist() == [
        ["Pet mammals", 3, "too large"],
        ["Articles lacking sources", 1, "maintenance"],
        ["Hidden", 1, "maintenance"],
    ]
    assert small.categories("Domesticated animals")["leftness1"].item() == 2
    everything = pets.at().category_features(max_articles=None, keep_maintenance=True)
    assert everything.dropped().empty
    assert everything.categories().loc["Hidden", "leftness1"] == 1


def test_titles_may_be_typed_loosely_and_pairs_need_share_nothing(pets):
    asked = [("category:pet_mammals", "Domesticated animals"), ("Big cats", "Pet mammals")]
    table = pets.at().category_features().category_pairs(asked)
    assert table["first"].tolist() == ["Pet mammals", "Big cats"]
    np.testing.assert_allclose(table[["nr2", "rp", "leftness2"]], [[0.4, 5 / 6, 1.5], [0, 0, 0.5]])


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda f: f().categories("Zebras"), NotFoundError, "No article is in"),
        (lambda f: f().categories("Hidden"), NotFoundError, "keep_maintenance=True"),
        (lambda f: f(max_articles=1).categories("Felines"), NotFoundError, "max_articles"),
        (lambda f: f().category_pairs([("Felines", "felines")]), UsageError, "itself"),
        (lambda f: f().word_pairs(("ox", "ax")), UsageError, "not two texts"),
        (lambda f: f(max_article=1), UsageError, "no option"),
        (lambda f: f(max_articles=0), UsageError, "whole number"),
        (lambda f: f(combine="min"), UsageError, "max, sum, mean"),
        (lambda f: f(mean="no"), UsageError, "True or False"),
    ],
)
def test_bad_requests_name_their_cause(pets, ask, error, message):
    with pytest.raises(error, match=message):
        ask(pets.at().category_features)


def test_an_empty_wiki_has_empty_tables_and_covers_nothing(pets):
    snapshot = pets.at("2001-01-01")
    features = snapshot.category_features()
    tables = features.categories(), features.category_pairs(), features.word_pairs()
    assert all(table.empty for table in tables)
    assert set(FEATURES) <= set(tables[2].columns)
    assert np.isnan([snapshot.relatedness("cat", "art", name) for name in FEATURES]).all()


def test_the_papers_examples_hold_at_their_dates(pets):
    before, after = pets.at("2006-01-01"), pets.at("2007-01-01")
    assert before.relatedness("guinea", "pig", "nr1") == 1
    assert before.relatedness("cats", "art", "leftness1") == 1
    assert before.relatedness("art", "films", "nr2") == 0
    assert after.relatedness("art", "films", "nr2") == pytest.approx(1 / 3)
    assert after.relatedness("cats", "art", "leftness1:mean=true") == 0.75


def test_a_page_stands_for_its_title(pets):
    snapshot = pets.at()
    score = snapshot.relatedness(snapshot.page("Art (visual)"), snapshot.page("Film"), "nr2")
    assert score == pytest.approx(1 / 3)


def test_explanations_name_the_categories_or_the_missing_word(pets):
    measure, reader = get_measure("nr2"), pets.at().reader
    found = measure.explain(reader, "animal", "pet")
    assert found.contributions == [("Domesticated animals + Pet mammals", found.score)]
    assert "'zebra'" in measure.explain(reader, "pet", "zebra").reason


def test_a_german_wiki_is_read_in_german(make_wiki):
    wiki = make_wiki(page("A", "[[Category:Deutsche Filme über Katzen]]"), language="de")
    table = wiki.at().category_features().word_pairs()
    assert table[["first", "second"]].to_numpy().tolist() == [
        ["deutsch", "katze"],
        ["film", "katze"],
    ]


@pytest.mark.parametrize(("name", "time"), [("electowiki", "2012-01-01"), ("chwiki", "2018-01-01")])
def test_real_snapshots_equal_brute_force(real_wiki, name, time):
    wiki = real_wiki(name)
    features = wiki.at(time).category_features(max_articles=40)
    rows = wiki.sql(
        """select page_id, category_title from category_link_at(:t) join page_at(:t) using (page_id)
           where namespace = 0 and not is_redirect order by page_id, position""",
        t=time,
    )
    rows = rows[~rows["category_title"].isin(features.dropped().index)]
    articles = rows.groupby("page_id")["category_title"].agg(list).tolist()
    singles = brute_force.categories(articles)
    pairs = brute_force.category_pairs(articles, singles)
    words = brute_force.word_pairs(singles, pairs, NameParser(features.reader.site.language))
    assert min(len(singles), len(pairs)) >= 10

    for table, slow in (
        (features.categories, singles),
        (features.category_pairs, pairs),
        (features.word_pairs, words),
    ):
        keys = sorted(slow)
        expected = pd.DataFrame([slow[key] for key in keys])
        np.testing.assert_allclose(table()[expected.columns], expected, atol=1e-9)
        np.testing.assert_allclose(table(keys[::7])[expected.columns], expected[::7], atol=1e-9)


def test_the_transformer_can_be_cloned_and_sent_to_another_process(pets):
    transformer = clone(CategoryFeatureTransformer(pets.name, "2006-01-01", mean=True))
    pairs = pd.DataFrame([("pet", "mammal"), ("pet", "zebra")], index=[7, 3])
    fitted = pickle.loads(pickle.dumps(transformer.set_output(transform="pandas").fit(pairs)))
    table = fitted.transform(pairs)
    assert tuple(table.columns) == FEATURES
    assert table.loc[7].tolist() == pytest.approx([3 / 7, 1 / 2, 8 / 9, 0, 0, 0])
    assert table.loc[3].isna().all()


def test_the_command_prints_and_writes_tables(pets, cli, tmp_path):
    printed = cli("features", "categories", "Guinea pigs", "--wiki", pets.name).stdout
    assert printed == "title,articles,nr1,similarity,leftness1\nGuinea pigs,1,1.0,0.0,1.0\n"

    cli("features", "word-pairs", "--mean", "--out", tmp_path / "pairs.csv", "--wiki", pets.name)
    expected = pets.at().category_features(mean=True).word_pairs()
    written = pd.read_csv(tmp_path / "pairs.csv")
    assert written["first"].tolist() == expected["first"].tolist()
    np.testing.assert_allclose(written[list(FEATURES)], expected[list(FEATURES)])
    manifest = json.loads((tmp_path / "pairs.csv.manifest.json").read_text())
    assert manifest["settings"]["mean"] is True

    assert "two names" in cli("features", "category-pairs", "Felines", "--wiki", pets.name).stderr

"""Evaluating a measure on a wiki, from Python and from the command line."""

import json
import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from wikisr.errors import UsageError
from wikisr.evaluation import compare
from wikisr.measures import Measure

WORDS = ["cat", "dog", "lion", "mouse", "apple", "car", "bus", "computer", "zzz"]
RATED = [(a, b, float(len(a + b) % 5)) for a, b in combinations(WORDS, 2)]


class Lookup(Measure):
    """Knows a few pairs, and nothing else."""

    def __init__(self, scores):
        self.scores = scores

    def score(self, reader, pairs):
        return np.array([self.scores.get(pair, math.nan) for pair in pairs])


@pytest.fixture
def pairs_file(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("".join(f"{a};{b};{rating}\n" for a, b, rating in RATED))
    return path


@pytest.mark.parametrize("measure", ["path", "gloss", "concept_vector", "link_vector"])
def test_results_are_scipys_on_single_answers(demo, measure):
    snapshot = demo.at("2009-01-01")
    scores = [snapshot.relatedness(a, b, measure) for a, b, _ in RATED]
    result = snapshot.evaluate(RATED, measure)
    assert (result.pairs, result.covered) == (36, 28)
    expected = stats.spearmanr(scores, [rating for *_, rating in RATED], nan_policy="omit")
    assert result.spearman == pytest.approx(expected.statistic)
    assert f"{measure} on data at 2009-01-01: pairs=36, covered=28" in repr(result)
    assert "0.7778" in result._repr_html_()
    frame = result.to_frame()
    np.testing.assert_allclose(frame["score"], scores)
    assert frame.attrs["manifest"]["measures"][0]["name"] == measure


def test_a_phrase_is_tried_whole_and_then_by_its_words(demo):
    problems = [
        ("beret", "round cap", "the helmet", "flat cap", "of the", 1),
        ("woolly hat", "cap", "round cap", "helmet", "shoe", 1),
    ]
    known = {
        ("beret", "round cap"): 2,
        ("beret", "cap"): 5,
        ("beret", "flat"): 1,
        ("beret", "the"): 9,
        ("beret", "helmet"): 3,
        ("hat", "cap"): 4,
        ("woolly hat", "round"): 1,
    }
    result = demo.at().evaluate(problems, Lookup(known))
    np.testing.assert_array_equal(result.scores, [[2, 3, 5, np.nan], [4, 1, np.nan, np.nan]])
    assert (result.accuracy, result.coverage) == (0.5, 1)
    assert result.to_frame()["credit"].tolist() == [0, 1]


def test_concept_vector_takes_the_best_word_of_a_phrase(demo):
    snapshot = demo.at()
    result = snapshot.evaluate([("cat", "a dog on the bus", "zzz", "car", "road", 1)])
    best = max(snapshot.relatedness("cat", word) for word in ("dog", "bus"))
    assert result.scores[0, 0] == pytest.approx(best)


def test_comparison_uses_the_pairs_that_both_cover(demo):
    perfect = {(a, b): rating for a, b, rating in RATED[:30]}
    reverse = {(a, b): -rating for a, b, rating in RATED[5:]}
    test = demo.at().compare(RATED, Lookup(perfect), other_measure=Lookup(reverse))
    assert test.shared == 25
    assert (test.first, test.second, test.difference) == pytest.approx((1, -1, -2))
    with pytest.raises(UsageError, match="one dataset"):
        compare(demo.at().evaluate(RATED), demo.at().evaluate(RATED[1:]))


def test_command_json(cli, demo, pairs_file, tmp_path):
    out = tmp_path / "scores.csv"
    arguments = "evaluate", pairs_file, "--wiki", demo.name, "--json", "--measure", "gloss"
    values = json.loads(cli(*arguments, "--at", "2009-01-01", "--out", out).stdout)
    result = demo.at("2009-01-01").evaluate(RATED, "gloss")
    for name in ("pairs", "coverage", "spearman", "pearson"):
        assert values[name] == getattr(result, name)
    np.testing.assert_array_equal(pd.read_csv(out)["score"], result.scores)

    empty = json.loads(cli(*arguments, "--at", "2001-01-01").stdout)
    assert (empty["coverage"], empty["spearman"], empty["pearson"]) == (0, None, None)
    assert "overwrite" in cli(*arguments, "--out", pairs_file).stderr


def test_command_text_with_a_test(cli, demo, pairs_file):
    text = cli("evaluate", pairs_file, "--wiki", demo.name, "--versus-measure", "gloss").stdout
    test = demo.at().compare(RATED, other_measure="gloss")
    assert "77.8% (28 of 36 pairs)" in text
    assert f"{test.difference:.3f} [" in text
    assert f"p = {test.p_value:.3f}" in text


def test_command_on_word_choice(cli, demo, tmp_path):
    (path := tmp_path / "choice.txt").write_text("cat:zzz:dog:yyy:xxx:2\nzzz:cat:dog:car:bus:1\n")
    values = json.loads(cli("evaluate", path, "--wiki", demo.name, "--json").stdout)
    assert [values[name] for name in ("problems", "accuracy", "coverage", "h")] == [
        2,
        1,
        0.5,
        2 / 3,
    ]


def test_datasets_command(cli, tmp_path):
    assert "Miller and Charles 1991" in cli("datasets").stdout
    (path := tmp_path / "two.csv").write_text("=cat,dog,1,2\n")
    assert "--score" in cli("datasets", path).stderr
    assert cli("datasets", path, "--score", 4).stdout == "word1,word2,rating\n'=cat,dog,2.0\n"

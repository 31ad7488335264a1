"""What holds for every command that has an option."""

import io
import json
from itertools import combinations

import pandas as pd
import pytest

from wikisr.measures import MEASURE_NAMES

TOPICS = {"cat": 0, "dog": 0, "pet": 0, "film": 1, "art": 1, "car": 2, "road": 2}
RATINGS = [(a, b, float(TOPICS[a] == TOPICS[b])) for a, b in combinations(TOPICS, 2)]


@pytest.fixture(autouse=True)
def on_the_demo(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKISR_WIKI", demo.name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "growth --every 2Y",
        "timeline cat dog --every 2Y",
        "features word-pairs",
        "complete cat",
        "related cat",
    ],
)
def test_a_table_has_the_same_rows_in_every_form(cli, tmp_path, command):
    words = command.split()
    printed = pd.read_csv(io.StringIO(cli(*words).stdout))
    cli(*words, "-o", "rows.tsv")
    cli(*words, "--out", "rows.json")
    pd.testing.assert_frame_equal(pd.read_csv("rows.tsv", sep="\t"), printed)

    as_json = json.loads(cli(*words, "--json").stdout)
    assert as_json == json.loads((tmp_path / "rows.json").read_bytes())
    assert pd.DataFrame(as_json["rows"]).shape == printed.shape
    assert as_json["manifest"] == json.loads((tmp_path / "rows.tsv.manifest.json").read_bytes())

    assert ".csv" in cli(*words, "--out", "rows.xlsx").stderr
    assert not (tmp_path / "rows.xlsx").exists()


@pytest.mark.parametrize(
    "command", ["evaluate", "datasets", "timeline --pairs", "complete --rankings"]
)
def test_a_result_never_replaces_its_input(cli, tmp_path, command):
    (tmp_path / "mine.csv").write_text("cat,dog,1\n")
    result = cli(*command.split(), "mine.csv", "--out", tmp_path / "mine.csv")
    assert "would overwrite" in result.stderr
    assert (tmp_path / "mine.csv").read_text() == "cat,dog,1\n"


def test_a_saved_regression_is_a_measure(cli, demo):
    model = demo.at().fit_regression(RATINGS, "concept_vector")
    assert [measure.name for measure in model.measures] == ["concept_vector"]
    model.save("model.json")
    expected = demo.at().relatedness("cat", "art", model)

    assert float(cli("relatedness", "cat", "art", "--measure", "model.json").stdout) == expected
    when = "--dates", demo.at().time.isoformat()
    rows = json.loads(cli("timeline", "cat", "art", *when, "--measure=model.json", "--json").stdout)
    assert rows["rows"][0]["score"] == expected
    assert "Cannot read a model" in cli("explain", "cat", "art", "--measure", "none.json").stderr


def test_the_measures_are_listed_with_their_options(cli):
    listed = {line.split()[0] for line in cli("measures").stdout.splitlines() if line}
    assert set(MEASURE_NAMES) <= listed
    assert "dice=false" in cli("measures", "gloss").stdout


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "Did you mean 'relatedness'?" in cli("relatednes", "a", "b").stderr


def test_info_takes_a_name_like_use_and_drop(cli, demo, monkeypatch):
    monkeypatch.setenv("WIKISR_WIKI", "another")
    assert cli("info", demo.name).stdout == f"{demo.info()}\n"
    assert "not both" in cli("info", demo.name, "--wiki", "another").stderr


def test_at_also_gives_a_timelines_dates(cli):
    assert cli("growth", "--at", "2006-12-31").stdout.splitlines()[1].startswith("2006-12-31,34,")


def test_sql_and_wikis_print_json(cli, demo):
    printed = cli("sql", "select 1 as n, null as m, date '2006-05-28' as d", "--json").stdout
    assert json.loads(printed)["rows"] == [{"n": 1, "m": None, "d": "2006-05-28"}]
    assert "different name" in cli("sql", "select 1 as n, 2 as n", "--json").stderr
    assert "need a QUERY" in cli("sql", "--json").stderr
    listed = json.loads(cli("wikis", "--json").stdout)
    assert listed["default"] == demo.name
    assert demo.name in [wiki["name"] for wiki in listed["wikis"] if wiki["is_sample"]]

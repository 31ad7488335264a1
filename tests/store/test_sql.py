"""The SQL functions, users' own queries, and psql."""

import json
import subprocess
import sys
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from tests.importer.contents import FUNCTIONS, rows
from tests.wikis import page
from wikisr.errors import DatabaseError, UsageError
from wikisr.store.user_sql import psql_command


@pytest.fixture(scope="module")
def wiki(make_wiki):
    return make_wiki(page("Köln", "[[Bonn]]"), page("Bonn", ("2006-01-01", "text")))


def value(wiki, query, **parameters):
    return wiki.sql(query, **parameters).iloc[0, 0]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_functions_inline(wiki, function):
    [(plan,)] = rows(wiki, f"explain (format json) select * from {function}('2006-01-01')")
    assert f'"Function Name": "{function}"' not in json.dumps(plan)
    assert '"Relation Name"' in json.dumps(plan)


@pytest.mark.parametrize(
    ("function", "column"),
    [
        ("page_at", "title"),
        ("destination_at", "title"),
        ("link_at", "target_title"),
        ("category_link_at", "category_title"),
        ("template_use_at", "template_title"),
        ("term_at", "term"),
        ("term_at", "stem"),
        ("anchor_at", "target_title"),
    ],
)
def test_a_condition_on_text_reaches_its_index(wiki, function, column):
    query = f"select {column} from {function}('2006-01-01') where {column} = 'x'"
    plan = wiki.sql(f"set enable_seqscan = off; explain {query}").iloc[:, 0]
    assert plan.str.contains(rf"Index Cond: \({column} = 'x'").any()


def test_functions_ignore_the_search_path_and_time_zone(wiki, demo):
    for call in [*(f"{name}('2006-01-01 00:00Z')" for name in FUNCTIONS), "revision_text(1001)"]:
        query = f"select f::text from {wiki.name}.{call} f order by 1"
        elsewhere = f"set search_path = {demo.name}; set timezone = 'Asia/Tokyo'; {query}"
        assert wiki.sql(elsewhere).equals(wiki.sql(query))


def test_a_wiki_named_like_the_role_does_not_answer_for_another(empty_database, make_wiki):
    wiki = make_wiki(page("Mine", "text"))
    make_wiki(page("Other", "text"), wiki=value(wiki, "select current_user"))
    assert value(wiki, "select title from page_at('2005-01-01')") == "Mine"


@pytest.mark.parametrize(
    "time",
    [
        "2005-12-31",
        date(2005, 12, 31),
        datetime.fromisoformat("2005-12-31T23:59:59"),
        pd.Timestamp("2006-01-01T00:30+01:00"),
        np.datetime64("2005-12-31T23:00:00.000000000"),
    ],
)
def test_a_time_as_a_parameter(wiki, time):
    assert wiki.sql("select title from page_at(:t)", t=time).title.tolist() == ["Köln"]


@pytest.mark.parametrize("ids", [[2], (2,), {2}, np.array([2]), pd.Series([2]), [np.int64(2)]])
def test_a_collection_as_a_parameter(wiki, ids):
    assert value(wiki, "select title from title where page_id = any(:ids)", ids=ids) == "Bonn"


def test_values_stay_values_and_text_stays_text(wiki):
    hostile = "'); */ drop table link; -- \\' %s :a $$"
    query = r"""select :a::text || ':a 5%' || $x$:a$x$ || E'''\' :a' as ":a" /* /* */ :a */ -- :b"""
    assert value(wiki, query, a=hostile) == f"{hostile}:a 5%:a'' :a"
    assert value(wiki, "select 1-:n", n=-1) == 2
    with pytest.raises(UsageError, match=":missing"):
        wiki.sql("select :missing")


def test_several_statements_with_parameters(wiki):
    query = "create temp view v as select * from page_at(:t); select count(*) from v"
    assert value(wiki, query, t="2006-01-01") == 2


def test_open_intervals_can_be_read(wiki):
    assert value(wiki, "select valid_to from link") > datetime(9999, 1, 1, tzinfo=UTC)
    assert value(wiki, "select first_time from coverage") < datetime(2, 1, 1, tzinfo=UTC)


def test_a_users_settings_and_errors_do_not_reach_other_queries(wiki):
    with pytest.raises(DatabaseError, match="division by zero"):
        wiki.sql("set search_path = public; commit; begin; select 1 / 0")
    assert wiki.at().page("Bonn").text == "text"


def test_the_command_prints_csv(wiki, cli):
    query = "select target_title, target_id, page_id from link_at('2005-06-01')"
    lines = cli("sql", query, "--wiki", wiki.name).stdout.splitlines()
    assert lines == ["target_title,target_id,page_id", "Bonn,,1"]


def test_the_command_opens_psql(wiki):
    result = subprocess.run(
        [sys.executable, "-m", "wikisr", "sql", "--wiki", wiki.name],
        input="select 'found ' || count(*) from page_at('2006-01-01');",
        capture_output=True,
        text=True,
    )
    assert "found 2" in result.stdout, result.stderr
    assert "password" not in " ".join(psql_command(wiki.database, wiki.name)[0])

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from psycopg.conninfo import make_conninfo

from tests.wikis import page
from wikisr import Wiki
from wikisr.reader.cache import CACHE
from wikisr.store import preparations
from wikisr.store.queries import postings


@pytest.fixture
def wiki(make_wiki):
    return make_wiki(page("A", "cat", ("2006-01-01", "cat dog")))


class Work:
    """Counts how often it had to compute its 400 kB."""

    def __init__(self):
        self.runs = 0

    def __call__(self):
        self.runs += 1
        time.sleep(0.01)
        return {"numbers": np.arange(50_000)}

    def ask(self, snapshot, version=1):
        """Ask as a new process would, with nothing in memory."""
        CACHE.clear()
        found = snapshot.reader.prepared({"version": version}, self)
        np.testing.assert_array_equal(found["numbers"], np.arange(50_000))
        return self.runs


def change(wiki, statement):
    with wiki.database.session(wiki.name) as session:
        session.run(statement)


def stored_keys(wiki):
    return len(wiki.sql("select distinct key from preparation"))


def test_it_is_kept_in_the_database_by_data_time_and_description(wiki):
    work = Work()
    assert [work.ask(wiki.at()), work.ask(wiki.at())] == [1, 1]
    assert work.ask(wiki.at(), version=2) == 2
    assert work.ask(wiki.at("2005-06-01")) == 3
    assert work.ask(wiki.at()) == 3
    change(wiki, "update wiki set generation = gen_random_uuid()")
    assert work.ask(wiki.at()) == 4


@pytest.mark.parametrize(
    "damage",
    [
        *(f"delete from preparation where part = {part}" for part in (0, 2, 4)),
        "update preparation set data = overlay(data placing 'x' from 999) where part = 1",
    ],
)
def test_a_damaged_one_is_made_again(wiki, monkeypatch, damage):
    monkeypatch.setattr(preparations, "_PART_BYTES", 100_000)
    work = Work()
    work.ask(wiki.at())
    change(wiki, damage)
    assert [work.ask(wiki.at()), work.ask(wiki.at())] == [2, 2]


def test_the_oldest_go_when_the_cap_is_reached(wiki, monkeypatch):
    monkeypatch.setenv("WIKISR_PREPARATIONS_MB", "1")
    work = Work()
    assert [work.ask(wiki.at(), version) for version in (1, 2, 3, 2, 3, 1)] == [1, 2, 3, 3, 3, 4]
    assert stored_keys(wiki) == 2


def test_a_connection_that_may_not_write_keeps_it_in_memory(wiki):
    parameters = wiki.database.parameters() | {"options": "-c default_transaction_read_only=on"}
    snapshot, work = Wiki(wiki.name, make_conninfo("", **parameters)).at(), Work()
    work.ask(snapshot)
    snapshot.reader.prepared({"version": 1}, work)
    assert (work.runs, stored_keys(wiki)) == (1, 0)


def test_threads_share_one_computation_and_writers_never_mix(wiki, monkeypatch):
    monkeypatch.setattr(preparations, "_PART_BYTES", 10)
    work, reader = Work(), wiki.at().reader

    def write_and_read(letter):
        preparations.save(reader.moment, "key", bytes([letter]) * 100, 10**6)
        return preparations.load(reader.moment, "key")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: reader.prepared({}, work), range(4)))
        seen = list(pool.map(write_and_read, range(12)))
    assert work.runs == 1
    assert all(data == data[:1] * 100 and data for data in seen)


def test_a_pass_over_the_index_in_small_parts_equals_the_sql_function(real_wiki, monkeypatch):
    monkeypatch.setattr(postings, "_STORED_BYTES_A_RANGE", 20_000)
    wiki = real_wiki("chwiki")
    snapshot = wiki.at("2010-01-01")
    pages, parts = (
        snapshot.reader.words.article_lengths().pages,
        list(snapshot.reader.words.index()),
    )
    found = [
        (part.terms[row], pages[column], count)
        for part in parts
        for (row, column), count in part.counts.todok().items()
    ]
    expected = wiki.sql("select term, page_id, count from term_at(:t)", t=snapshot.time)
    assert len(parts) > 3
    assert sorted(found) == sorted(expected.itertuples(index=False, name=None))

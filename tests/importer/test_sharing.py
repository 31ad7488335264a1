"""Readers, other importers, threads and forks beside an import."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.importer.contents import contents, dump, rows
from tests.importer.midway import BATCH_BYTES, blocked, old_and_new
from tests.servers import own_server, wait_until
from tests.wikis import page
from wikisr import import_dump
from wikisr.errors import DatabaseError, NotFoundError, WikiChangedError
from wikisr.reader.cache import CACHE, Cache
from wikisr.store import embedded
from wikisr.store.writing import publishing

FIRST = [page("Cat", "cat pet"), page("Dog", "dog pet"), page("Car", "car")]
MORE = [page("Farm", "cat dog", id=9)]


def part(folder, number, pages):
    return dump(folder, pages, f"pages-meta-history{number}.xml")


def answers(snapshot):
    return snapshot.counts().articles, snapshot.relatedness("cat", "dog", "concept_vector") > 0


def test_readers_see_the_last_complete_state(tmp_path, new_name, monkeypatch):
    older, newer = old_and_new(tmp_path)
    wiki, times = import_dump(older, new_name()), ["2005-01-01", "2007-01-01"]
    before, seen, publish = contents(wiki, times), [], publishing.publish

    def look_before_the_commit(*arguments):
        publish(*arguments)
        CACHE.clear()
        seen.append(contents(wiki, times))

    monkeypatch.setattr(publishing, "publish", look_before_the_commit)
    with ThreadPoolExecutor(1) as thread:
        with blocked(wiki, 2) as wait_for_worker:
            importing = thread.submit(import_dump, newer, wiki.name, batch_bytes=BATCH_BYTES)
            wait_for_worker()
            seen.append(contents(wiki, times))
            with pytest.raises(DatabaseError, match="is running"):
                wiki.drop()
        importing.result()
    assert seen == [before, before]
    assert contents(wiki, times) != before


def test_a_second_import_waits_for_the_first(tmp_path, new_name, caplog):
    files = [part(tmp_path, n, [page(f"P{n}", f"[[P{n + 1}]]", id=n)]) for n in (1, 2, 3)]
    wiki = import_dump(files[0], new_name())
    with ThreadPoolExecutor(2) as threads:
        with blocked(wiki, 0) as wait_for_worker:
            first = threads.submit(import_dump, files[1], wiki.name)
            wait_for_worker()
            second = threads.submit(import_dump, files[2], wiki.name)
            wait_until(lambda: "Waiting for another import" in caplog.text)
        assert first.result() == second.result()
    assert contents(wiki) == contents(import_dump(files, new_name()))


def test_threads_create_wikis_at_once(tmp_path, new_name):
    path, shared = dump(tmp_path, FIRST), new_name()
    with ThreadPoolExecutor(4) as threads:
        names = [shared, shared, new_name(), new_name()]
        made = list(threads.map(lambda name: import_dump(path, name), names))
    assert [answers(wiki.at()) for wiki in made] == [(3, False)] * 4


def test_an_open_notebook_follows_imports_drops_and_restarts(tmp_path):
    with own_server(tmp_path / "home"):
        wiki = import_dump(part(tmp_path, 1, FIRST))
        snapshot = wiki.at("2006-01-01")
        reader = snapshot.reader
        assert answers(snapshot) == (3, False)
        import_dump(part(tmp_path, 2, MORE))
        assert answers(snapshot) == (4, True)
        with pytest.raises(WikiChangedError):
            reader.moment.rows("select 1")
        embedded.stop()
        assert snapshot.page("Farm").text == "cat dog"
        wiki.drop()
        with pytest.raises(NotFoundError, match="no wiki named"):
            answers(snapshot)
        import_dump(part(tmp_path, 1, FIRST))
        assert answers(snapshot) == (3, False)


def scores(wiki, year):
    CACHE.clear()
    snapshot = wiki.at(f"{year}-12-31")
    return [snapshot.relatedness("Mouse", "Cat", name) for name in ("gloss", "concept_vector")]


def test_threads_share_a_wiki(demo):
    years = [*range(2005, 2010)] * 3
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(lambda year: scores(demo, year), years))
    assert found == [scores(demo, year) for year in years]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forks_use_connections_of_their_own(demo):
    expected, context = scores(demo, 2008), multiprocessing.get_context("fork")
    own = rows(demo, "select pg_backend_pid()")
    queue = context.SimpleQueue()
    child = context.Process(
        target=lambda: queue.put((scores(demo, 2008), rows(demo, "select pg_backend_pid()")))
    )
    child.start()
    child.join()
    assert child.exitcode == 0
    found, its = queue.get()
    assert its != own
    assert found == expected == scores(demo, 2008)


def test_a_small_cache_forgets_but_changes_no_answer(demo, monkeypatch):
    expected, small = [scores(demo, year) for year in range(2005, 2010)], Cache(20_000)
    small.put_many("early", {"key": "value"})
    monkeypatch.setattr("wikisr.reader.scope.CACHE", small)
    assert [scores(demo, year) for year in range(2005, 2010)] == expected
    assert not small.get_many("early", ["key"])


def test_connections_do_not_grow_with_the_number_of_wikis(empty_database, make_wiki):
    for wiki in [make_wiki(*FIRST) for _ in range(6)]:
        answers(wiki.at())
    query = """select count(*) from pg_stat_activity
        where datname = current_database() and application_name = 'wikisr'"""
    wait_until(lambda: rows(wiki, query)[0][0] <= 4, seconds=10)

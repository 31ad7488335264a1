"""Importing on a real Dask scheduler with two workers."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from tests.importer.contents import contents, dump
from tests.importer.midway import BATCH_BYTES, blocked
from tests.importer.worlds import World
from tests.servers import wait_until
from wikisr import import_dump
from wikisr.errors import DumpError

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_bad_file_is_named(client, tmp_path, new_name):
    pages = World(0).pages()
    long = replace(pages[0], edits=(replace(pages[0].edits[0], text="word " * 200_000),))
    path = dump(tmp_path, [*pages[1:], long, long, long])
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(DumpError, match=f"{path.name} is truncated"):
        import_dump(path, new_name(), scheduler=client.scheduler.address, batch_bytes=1 << 20)


def test_the_result_is_the_local_one_though_a_worker_is_killed(client, tmp_path, new_name):
    world = World(4)
    for number, pages in enumerate(world.scattered(world.pages(), 3), 1):
        dump(tmp_path, pages, f"pages-meta-history{number}.xml")
    options = {"scheduler": client.scheduler.address, "batch_bytes": BATCH_BYTES}
    first = min(tmp_path.iterdir())
    wiki = import_dump(first, new_name(), **options)
    with ThreadPoolExecutor(1) as thread:
        with blocked(wiki, 2) as wait_for_worker:
            importing = thread.submit(import_dump, tmp_path, wiki.name, **options)
            wait_for_worker()
            wait_until(lambda: sum(map(len, client.processing().values())) == 1)
            [victim] = [address for address, tasks in client.processing().items() if tasks]
            psutil.Process(client.run(os.getpid)[victim]).kill()
        importing.result()
    assert contents(wiki) == contents(import_dump(tmp_path, new_name()))

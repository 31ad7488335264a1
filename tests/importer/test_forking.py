"""Tasks reach forked workers whole, through shared memory or past it."""

import multiprocessing
import sys
from zlib import crc32

import pytest

from wikisr.importer import forking


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_tasks_of_any_size_and_number(monkeypatch):
    monkeypatch.setattr(forking, "_SLOT_BYTES", 200_000)
    before = multiprocessing.active_children()
    contents = [bytes([n]) * size for n in range(20) for size in (150_000, 0, 300_000, 10)]
    with forking.ForkedPool(2, slot_count=3, prepare=int) as pool:
        assert [pool.submit(crc32, data).result() for data in contents] == list(
            map(crc32, contents)
        )
        assert list(pool.map(crc32, contents)) == list(map(crc32, contents))
    assert multiprocessing.active_children() == before

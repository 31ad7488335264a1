"""Hostile text stops no import and no query, and stays within a worker's memory."""

import os
import sys
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import md5
from pathlib import Path

import psutil
import pytest

from tests.importer.contents import dump, rows
from tests.servers import IS_LARGE, large
from tests.shared_data import shared
from tests.wikis import page
from wikisr import import_dump
from wikisr.errors import DumpError
from wikisr.measures import PAPER_MEASURES

MEGABYTE = 1 << 20
UNITS = ["{{a|", "[[a|", "<ref>", "<a ", "<!--", "x", "\n", "{|\n", "[[a]]", "[[Category:a]]", "猫"]
# Too long for an index entry even when compressed.
NOISE = "".join(md5(str(n).encode()).hexdigest() for n in range(400))
ODDITIES = [
    f"{NOISE} [[Cat|{NOISE}]] [[{NOISE}]] [[Category:{NOISE}]] {{{{{NOISE}}}}}",
    f"#REDIRECT [[{NOISE}]]",
    "a&#0;b &#xD800; [[a&#0;]] [[Cat|&#0;&#xD800;]] [[a%00]] [[%ff]] {{a&#0;}} [[Category:&#0;]]",
]
SHAPES = {
    "newlines": lambda n: "\n" * 2 * MEGABYTE + str(n),
    "one link": lambda n: "[[a]]" * 400_000 + str(n),
    "new links": lambda n: "".join(f"[[{n}x{link:x}]]" for link in range(180_000)),
    "short sentences": lambda n: "a." * MEGABYTE + str(n),
    "new sentences": lambda n: "".join(f"a b c {n}x{word:x}." for word in range(150_000)),
    "new words": lambda n: " ".join(f"{n}x{word:x}" for word in range(250_000)),
}


def edits(texts):
    return [
        (datetime.fromtimestamp(1_200_000_000 + n, UTC).isoformat(), text)
        for n, text in enumerate(texts)
    ]


def test_vandalised_pages_import_and_answer(make_wiki):
    size = 2 * MEGABYTE if IS_LARGE else 100_000
    texts = [unit * (size // len(unit.encode())) for unit in UNITS] + ODDITIES
    vandalised = edits([*texts, "cat dog [[Dog]]"])
    wiki = make_wiki(page("Cat", *vandalised), page("Dog", "dog [[Cat]]"), page("Car", "car"))
    for number, (time, text) in enumerate(vandalised):
        snapshot = wiki.at(time)
        assert snapshot.counts().articles + snapshot.counts().redirects == 3
        assert wiki.revision(1001 + number).text == text
        assert rows(wiki, "select revision_text(%(id)s)", id=1001 + number) == [(text,)]
        for measure in PAPER_MEASURES:
            assert not snapshot.relatedness("Cat", "Dog", measure) < 0
    assert snapshot.relatedness("cat", "dog", "concept_vector") > 0


def test_an_endless_title_is_refused(tmp_path, new_name):
    with pytest.raises(DumpError, match="the title is over"):
        import_dump(dump(tmp_path, [page(NOISE, "text")]), new_name())


@contextmanager
def memory_limit(limit=1 << 30):
    """Check the peak resident memory of every worker process."""
    peaks, done = [], threading.Event()

    def watch():
        while not done.wait(0.1):
            for child in psutil.Process().children():
                with suppress(OSError, IndexError):
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peaks.append(int(status.split("VmHWM:")[1].split()[0]) << 10)

    if sys.platform != "linux":
        pytest.skip("reads /proc")
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
    print(f"{os.environ['PYTEST_CURRENT_TEST']}: {max(peaks) >> 20} MB")
    assert 50 * MEGABYTE < max(peaks) <= limit


@large
@pytest.mark.parametrize("shape", [*SHAPES, "tiny revisions"])
def test_memory_on_a_hostile_page(shape, make_wiki):
    texts = map(SHAPES[shape], range(15)) if shape in SHAPES else map(str, range(400_000))
    with memory_limit():
        make_wiki(page("A", *edits(texts)), workers=1).drop()


@large
def test_memory_on_a_gigabyte_of_one_page(new_name):
    with memory_limit():
        wiki = import_dump(shared("history/enwiki-anarchism-2001-2010.xml.7z"), new_name())
    assert rows(wiki, "select count(*) from revision") == [(15_180,)]

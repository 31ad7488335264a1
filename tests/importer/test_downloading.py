"""`wikisr import simplewiki`, against a server that imitates Wikimedia's."""

import bz2

import pytest

from tests.dump.mirror import Mirror
from tests.importer.contents import contents, dump
from tests.wikis import page
from wikisr import Wiki, import_dump
from wikisr.errors import NotFoundError, UnfinishedImportError
from wikisr.home import home


@pytest.fixture
def mirror(tmp_path):
    parts = {}
    for n in (1, 2, 3):
        pages = [page(f"P{n}", f"old [[P{n + 1}]]", ("2009-01-01", "new"), id=n)]
        ending = f"pages-meta-history{n}.xml-p{n}p{n}"
        path = dump(tmp_path, pages, ending, name="simplewiki")
        parts[f"{ending}.bz2"] = bz2.compress(path.read_bytes())
    with Mirror() as mirror:
        mirror.add_legacy("simplewiki", "20100101", parts)
        yield mirror


@pytest.fixture
def name(new_name):
    return new_name()


@pytest.fixture
def run(cli, mirror, name):
    options = ["--mirror", mirror.url, "--until", "2008-01-01", "--discard-downloads"]
    return lambda: cli("import", "simplewiki", "--wiki", name, *options)


def fetches(mirror):
    return [len(mirror.ranges(f"p{n}p{n}.bz2")) for n in (1, 2, 3)]


def test_it_resumes_without_fetching_finished_parts(run, mirror, name, tmp_path, new_name, caplog):
    mirror.fail("p1p1.bz2", "drop")
    mirror.fail("p3p3.bz2", "corrupt", "corrupt")
    assert "published checksum" in run().stderr
    assert "more once imported" in caplog.text
    with pytest.raises(UnfinishedImportError):
        Wiki(name).at()

    mirror.requests.clear()
    assert "At 2008-01-01 it has 3 articles" in run().stdout
    assert fetches(mirror) == [0, 0, 1]
    assert not list((home() / "downloads").glob("simplewiki-20100101*"))
    local, times = import_dump(tmp_path, new_name(), until="2008-01-01"), ["2008-01-01"]
    assert contents(Wiki(name), times) == contents(local, times)

    assert "holds these files already" in run().stdout
    assert fetches(mirror) == [0, 0, 1]


def test_a_download_that_gains_nothing_leaves_no_wiki(run, mirror, name):
    mirror.fail("p1p1.bz2", "404")
    assert run().exit_code == 1
    with pytest.raises(NotFoundError):
        Wiki(name)
    assert run().exit_code == 0

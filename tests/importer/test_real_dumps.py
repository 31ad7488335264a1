"""Every real dump at hand imports whole, or is refused with the cause."""

import csv
from datetime import timedelta
from hashlib import md5

import pytest

from tests.importer.contents import contents, rows, states
from tests.servers import IS_LARGE, large
from tests.shared_data import DATA, shared
from wikisr import Wiki, import_dump
from wikisr.dump.file import DumpFile
from wikisr.errors import DumpError, NotFoundError, TimeError

REFUSED = {
    "current/jawiki-wp2txt-0.10.xml.bz2": "truncated.*last good page",
    "formats/jawiki-0.3.xml.bz2": "truncated.*last good page",
    "formats/simplewiki-0.6-pages-logging.xml": "log dump.*pages-meta-history",
    "formats/testwiki-0.11-stub-history.xml.gz": "stub dump.*pages-meta-history",
    "formats/vecwiki-0.4-stub-history.xml.bz2": "stub dump.*pages-meta-history",
    "formats/wikidatawiki-0.8.xml.bz2": "no wikitext.*pages-meta-history",
}
MOST_BYTES = 100_000_000 if IS_LARGE else 700_000
AAWIKI = "history/aawiki-20260101-pages-meta-history.xml.7z"


def listed():
    sources = DATA / "SOURCES.tsv"
    lines = sources.read_text(encoding="utf-8").splitlines() if sources.exists() else []
    return [
        pytest.param(row, id=row["file"])
        for row in csv.DictReader(lines, delimiter="\t")
        if row["file"] not in REFUSED and int(row["uncompressed_bytes"]) <= MOST_BYTES
    ]


@pytest.mark.parametrize("row", listed())
def test_it_imports_whole(row, new_name, monkeypatch):
    monkeypatch.setattr("wikisr.importer.run._SMALL_IMPORT_BYTES", 10**6)
    path = shared(row["file"])
    wiki = import_dump(path, new_name())
    texts = dict(rows(wiki, "select revision_id, md5(revision_text(revision_id)) from revision"))
    assert len(texts) == int(row["revisions"])
    assert texts == {
        revision.id: None if revision.text is None else md5(revision.text).hexdigest()
        for page in DumpFile.open(path).pages()
        for revision in page.revisions
    }
    latest = wiki.at()
    assert len(states(wiki, [latest.time])["page_at"]) == int(row["pages"])
    assert latest.counts().categories == int(row["category_pages"])
    day_before = latest.time - timedelta(days=1)
    if row["kind"] == "current":
        with pytest.raises(TimeError):
            wiki.at(day_before)
    else:
        assert wiki.at(day_before).time == day_before
    wiki.drop()


@pytest.mark.parametrize(("file", "cause"), REFUSED.items())
def test_it_is_refused(file, cause, new_name):
    name = new_name()
    with pytest.raises(DumpError, match=cause):
        import_dump(shared(file), name)
    with pytest.raises(NotFoundError):
        Wiki(name)


def test_a_history_ends_as_the_current_dump_of_its_day(new_name):
    history = import_dump(shared(AAWIKI), new_name())
    current = import_dump(shared("current/aawiki-20260101-pages-meta-current.xml.bz2"), new_name())
    assert states(history, ["2026-01-01"]) == states(current, ["2026-01-01"])


@large
def test_chwiki_in_small_pieces_and_twice(real_wiki, new_name):
    path, name = shared("history/chwiki-pages-meta-history.xml.7z"), new_name()
    times = [f"{year}-04-16" for year in range(2004, 2019, 2)]
    import_dump(path, name, until="2009-01-01")
    wiki = import_dump(path, name, batch_bytes=100_000)
    assert contents(wiki, times) == contents(real_wiki("chwiki"), times)

import bz2
import csv
import gzip
import lzma
import os

import py7zr
import pytest

from tests.dump.samples import read, read_slowly
from tests.shared_data import DATA, shared
from wikisr.dump.file import DumpFile
from wikisr.errors import DumpError

REFUSED = {
    "current/jawiki-wp2txt-0.10.xml.bz2": 'truncated.*last good page is "唐沢なをき"',
    "formats/jawiki-0.3.xml.bz2": 'truncated.*last good page is "音楽"',
    "formats/simplewiki-0.6-pages-logging.xml": "log dump.*pages-meta-history",
    "formats/testwiki-0.11-stub-history.xml.gz": "stub dump.*pages-meta-history",
    "formats/vecwiki-0.4-stub-history.xml.bz2": "stub dump.*pages-meta-history",
    "formats/wikidatawiki-0.8.xml.bz2": "no wikitext.*pages-meta-history",
}
# The slow reader needs minutes for the few dumps above this size.
LARGEST = float("inf") if os.environ.get("WIKISR_TEST_LARGE") else 20e6


def readable_dumps():
    if not (DATA / "SOURCES.tsv").exists():
        return []
    with (DATA / "SOURCES.tsv").open(encoding="utf-8") as file:
        return [
            pytest.param(row, id=row["file"])
            for row in csv.DictReader(file, delimiter="\t")
            if row["file"] not in REFUSED and int(row["uncompressed_bytes"]) < LARGEST
        ]


def open_plainly(path, folder):
    if path.suffix == ".7z":
        with py7zr.SevenZipFile(path) as archive:
            archive.extractall(folder)
        [path] = folder.iterdir()
    return {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)(path, "rb")


@pytest.mark.parametrize("source", readable_dumps())
def test_every_field_equals_the_slow_reader(source, tmp_path):
    path = shared(source["file"])
    pages = read(path, size=100_000)
    assert len(pages) == int(source["pages"])
    assert sum(len(page.revisions) for page in pages) == int(source["revisions"])
    with open_plainly(path, tmp_path) as file:
        for page, expected in zip(pages, read_slowly(file), strict=True):
            assert page == expected


@pytest.mark.parametrize(("name", "message"), REFUSED.items())
def test_unusable_dumps_are_refused(name, message):
    with pytest.raises(DumpError, match=message):
        read(shared(name))


@pytest.mark.parametrize(
    ("name", "wiki", "language"),
    [
        ("formats/enwiki-0.3-pear-history.xml", "enwiki", "en"),
        ("formats/enwiki-0.10-pair-history.xml", "enwiki", "en"),
        ("formats/enwiktionary-0.7.xml", "enwiktionary", "en"),
        ("formats/furwiki-0.6-history-excerpt.xml", "furwiki", "fur"),
        ("formats/bgwiki-0.10-utf16.xml.bz2", "bgwiki", "bg"),
        ("formats/fandom-ru-omega-portal-0.11-history.xml", "ruwcs", "ru"),
    ],
)
def test_a_wiki_has_one_name_in_every_schema(name, wiki, language):
    site = DumpFile.open(shared(name)).site
    assert (site.name, site.language) == (wiki, language)


def test_wiktionary_is_case_sensitive_except_for_users():
    site = DumpFile.open(shared("formats/enwiktionary-0.10-case-sensitive.xml.bz2")).site
    assert {0, 10, 14} <= site.case_sensitive
    assert 2 not in site.case_sensitive
    assert dict(site.namespaces)[14] == "Category"

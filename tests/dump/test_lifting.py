"""Lifting revisions out of the XML gives what the parser alone gives, errors included."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dump.samples import page
from tests.shared_data import shared
from wikisr.dump.batches import Batch
from wikisr.dump.file import DumpFile
from wikisr.dump.lifting import lift_revisions
from wikisr.dump.lines import Lines
from wikisr.dump.pages import parse_batch, read_batch
from wikisr.errors import DumpError

ORDINARY = """<revision>
  <id>7</id>
  <parentid>6</parentid>
  <timestamp>2006-05-28T23:59:59Z</timestamp>
  <contributor><username>A &amp; B</username><id>8</id></contributor>
  <minor />
  <comment>Größe</comment>
  <origin>7</origin><model>wikitext</model><format>text/x-wiki</format>
  <text bytes="9" sha1="a1" xml:space="preserve">one &quot;\n\none "\n&lt;b&gt;</text>
  <sha1>a1</sha1>
</revision>
"""
PAGES = (page(1, ORDINARY, ORDINARY.replace("one", "two")) + page(2, ORDINARY)).encode()
SLIPS = [
    *[b"", b"\n", b"\r", b"\r\n", b" ", b"\t", b"\x0c", b"\x00", b"0", b"9", b"9" * 20, b"-"],
    *[b"<", b">", b'"', b"/", b"&", b"&#10;", b"&#13;", b"&#0;", b"&x;", b"]]>", b"\xff", b"\xc3"],
    *[b"<!--", b"-->", b"<![CDATA[", b"<?a ", b"?>", b"<a>", b"</a>", b"<a/>", b"\xef\xbf\xbf"],
    b'<lifted-revisions start="0" end="1"/>',
]


def outcome(read, xml):
    try:
        return read(Batch(0, xml, 0, False, Path("dump.xml"), None))
    except DumpError as error:
        return str(error)


def test_ordinary_revisions_are_lifted():
    skeleton, lifted = lift_revisions(PAGES)
    assert b"<revision" not in skeleton
    assert lifted == [edit for each in outcome(parse_batch, PAGES) for edit in each.revisions]
    assert lifted[0].text.table == [b'one "', b"", b"<b>", b'two "']


@pytest.mark.parametrize("slip", SLIPS)
def test_one_slip_anywhere(slip):
    xml = page(1, ORDINARY).encode()
    for place in range(len(xml)):
        for removed in (0, 1):
            changed = xml[:place] + slip + xml[place + removed :]
            assert outcome(read_batch, changed) == outcome(parse_batch, changed), changed


@pytest.mark.parametrize(
    "around",
    ["<!--%s-->", "<![CDATA[%s]]>", "<?a %s?>", "<a>%s</a>", "<title>%s</title>"],
)
def test_a_revision_out_of_place(around):
    xml = page(1, ORDINARY, around % ORDINARY.replace("one", "two"), ORDINARY).encode()
    assert outcome(read_batch, xml) == outcome(parse_batch, xml)


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, len(PAGES)), st.sampled_from(SLIPS)), max_size=3))
def test_several_slips(slips):
    xml = PAGES
    for place, slip in slips:
        xml = xml[:place] + slip + xml[place:]
    assert outcome(read_batch, xml) == outcome(parse_batch, xml)


@pytest.mark.parametrize(
    "name", ["rebuilt/gdwiki-history.xml.7z", "current/enwiki-topic-export-232.xml.bz2"]
)
def test_real_revisions_are_lifted(name):
    batch = next(DumpFile.open(shared(name)).batches(2_000_000))
    pages = parse_batch(batch)
    assert read_batch(batch) == pages
    assert len(lift_revisions(batch.xml)[1]) > 0.9 * sum(len(each.revisions) for each in pages)


texts = st.lists(st.lists(st.sampled_from([b"a", b"b", b"\n"])).map(b"".join), min_size=1)


@given(texts, texts, texts, st.randoms())
def test_texts_of_any_origin_can_be_gathered(first, second, plain, random):
    mixed = [*Lines.split(first).texts(), *Lines.split(second).texts(), *plain]
    both = list(zip(mixed, first + second + plain, strict=True))
    random.shuffle(both)
    gathered = Lines.of([text for text, _ in both]).without_unused().texts()
    assert [(bytes(text), len(text)) for text in gathered] == [(b, len(b)) for _, b in both]
    assert all((a == b) == (x == y) for a, x in both for b, y in both)


@pytest.mark.parametrize(
    "time", ["2006-02-30T23:59:59", "2006-13-01T00:00:00", "2006-05-28T23:59:60"]
)
def test_an_impossible_time_among_many(time):
    # Casting over 500 strings to times, rather than constructing those, can crash numpy.
    xml = page(1, ORDINARY * 1000, ORDINARY.replace("2006-05-28T23:59:59", time)).encode()
    assert f"a timestamp is '{time}Z'" in outcome(read_batch, xml)

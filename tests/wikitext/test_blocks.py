"""Blocks read the same alone as in place, whatever the text."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wikitext.samples import ENGLISH, soup
from wikisr.wikitext import CLOSED, State, advance, affects_blocks, scan_blocks, split_blocks
from wikisr.wikitext.plain import plain_text, plain_texts

thorough = settings(derandomize=True, max_examples=250, deadline=None, database=None)
KINDS = ("words", "links", "categories", "templates")


def in_order(mentions, block=None):
    pairs = zip(mentions.blocks, mentions.indexes, strict=True)
    return [mentions.keys[index] for owner, index in pairs if block in (None, owner)]


@pytest.mark.parametrize(
    "blocks",
    [
        [""],
        ["a", "", "b", ""],
        ["{{a\n|b={{c\n}}\n}} d", "e"],
        ["[[File:a.jpg|thumb|b\n[[c]]\n]]", "d"],
        ["<!-- {{\n-->", "a"],
        ["<nowiki>{{</nowiki>", "<math>\n{{\n</MATH >", "<nowiki/>", "a"],
        ["<gallery>\na.jpg|[[b\n</gallery>", "c"],
        ["{|", "| a", "|}", "<div>", "<ref>", "</ref>"],
        ["}} ]] -->", "a"],
        ["a", "{{never closed\nb\nc"],
    ],
)
def test_a_block_ends_where_nothing_is_open(blocks):
    blocks = list(map(str.encode, blocks))
    assert split_blocks(b"\n".join(blocks)) == blocks


def test_ordinary_lines_do_not_affect_blocks():
    ordinary = [b"", b"[[a]] {{b|{{c}}}}", b"<ref>a</ref>", b"[[File:a|[[b]]]]", b"[a] {b}"]
    assert not affects_blocks(ordinary).any()
    assert affects_blocks([b"{{", b"]]", b"}} {{", b"-->", b"<!-- a -->", b"</nowiki>"]).all()
    assert len(affects_blocks([])) == 0


@thorough
@given(soup.map(str.encode))
def test_other_lines_change_no_state(text):
    states = [CLOSED, State(b"", 2, 1), State(b"!--", 1, 0), State(b"nowiki"), State(b"gallery")]
    lines = text.split(b"\n")
    for line, affects in zip(lines, affects_blocks(lines), strict=True):
        assert affects or [advance(state, line) for state in states] == states


@thorough
@given(soup.map(str.encode))
def test_blocks_give_the_same_mentions_as_the_whole_text(text):
    blocks = split_blocks(text)
    assert b"\n".join(blocks) == text
    apart, whole = scan_blocks(blocks, ENGLISH), scan_blocks([text], ENGLISH)
    for kind in KINDS:
        assert in_order(getattr(apart, kind)) == in_order(getattr(whole, kind))


@settings(thorough, max_examples=150)
@given(st.lists(soup.map(str.encode), max_size=4))
def test_no_block_influences_its_neighbours(blocks):
    together = scan_blocks(blocks, ENGLISH)
    for number, block in enumerate(blocks):
        alone = scan_blocks([block], ENGLISH)
        for kind in KINDS:
            assert in_order(getattr(together, kind), number) == in_order(getattr(alone, kind))
    for mentions in (getattr(together, kind) for kind in KINDS):
        assert mentions.blocks.dtype == mentions.indexes.dtype == "int32"
        assert list(mentions.blocks) == sorted(mentions.blocks)
        assert Counter(mentions.keys) == Counter(set(in_order(mentions)))


@settings(thorough, max_examples=150)
@given(st.lists(soup, max_size=4))
def test_plain_texts_are_the_same_together_as_alone(texts):
    assert list(plain_texts(texts, ENGLISH)) == [plain_text(text, ENGLISH) for text in texts]

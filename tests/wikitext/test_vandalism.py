"""Endless repetitions of unclosed markup.

Nothing is timed: at this size a quadratic step takes minutes, which stalls the test run.
"""

import pytest

from tests.wikitext.samples import ENGLISH
from wikisr.wikitext import fold, parse_move, plain_text, scan, split_blocks, transcluded

SIZE = 400_000


@pytest.mark.parametrize(
    "unit",
    [
        *["{{a|", "[[a|", "<ref>", "<a ", "{{\n", "a", "é", "\u0301\u0323", "[[File:a|[[b]]"],
        *["<nowiki>", "<gallery ", "[http://a ", "-{", "&#1", "( ", "en:", "<onlyinclude>"],
    ],
)
def test_the_rest_of_a_vandalised_page_is_still_read(unit):
    text = f"[[Before]] {unit * (SIZE // len(unit))}\n[[Category:After]]"
    content = scan(text, ENGLISH)
    assert (next(iter(content.links)).target, content.categories) == ("Before", ["After"])
    assert max(map(len, content.words)) <= 64
    assert b"\n".join(split_blocks(text.encode())).decode() == transcluded(text) == text
    assert plain_text(text, ENGLISH).startswith("Before")
    assert fold(text).startswith("[[before]]")
    assert ENGLISH.parse_title(text) is None
    assert parse_move(f"[[a]] moved to [[{text}", ENGLISH) is None


def test_an_unclosed_comment_hides_the_rest():
    assert scan("a" + "<!--" * SIZE + "[[b]]", ENGLISH).words == {"a": 1}

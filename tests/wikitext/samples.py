"""A site and a source of tangled wikitext, for the tests of this folder."""

from hypothesis import strategies as st

from wikisr.wikitext import Site

ENGLISH = Site("en", "enwiki")

FRAGMENTS = [
    *["\n"] * 8,
    *["[[", "]]", "{{", "}}", "|"] * 3,
    *"[]{}<>!:#=_ ;*(),/-&%'\t\r\x00",
    *["a", "Bc", "é", "\u0301", "北京", "Σ", "İ", "ก", "\u200e", "\xad", "\xa0"],
    *["[[a]]", "[[b|c]]", "[[d|", "[[File:e|thumb|", "[[Category:f]]", "[[Category:g|", "[[de:h]]"],
    *["{{i}}", "{{j|", "link=k", "alt=", "__NOTOC__", "__HIDDENCAT__", "#REDIRECT", "-{", "}-"],
    *["<!--", "-->", "<nowiki>", "</nowiki>", "<nowiki/>", "<math>", "</math>", "<pre ", "</pre>"],
    *["<gallery>", "</gallery>", "<imagemap>", "</imagemap>", "<includeonly>", "</includeonly>"],
    *["<noinclude>", "<noinclude ", "<ref>", "</ref>", "<ref/>", "<b>", "<br ", "''", "=="],
    *["{|", "|}", "|-", "||", "http://l", "[http://m ", "&amp;", "&#10;", "&#x301;", "%41"],
    *["<ref", "<ref name=", '"n">', "<table>", "</table>", '<gallery caption="', '">', "[[Media:o"],
]
soup = st.lists(st.sampled_from(FRAGMENTS), min_size=8, max_size=60).map("".join)

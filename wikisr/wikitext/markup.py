"""The formatting that is left once links and templates are read.

Nothing here reaches across the end of a line, so none of it can hold a block open.
"""

import re

from wikisr.wikitext.buffer import ASIDE_END, ASIDE_START, COMMENT, TAG
from wikisr.wikitext.characters import decode_utf8_entities
from wikisr.wikitext.tags import ATTRIBUTES

# White space that tells the plain text's layout where tables are.
CELL = b"\t"
TABLE_START = b"\v"
TABLE_END = b"\f"

URL_START = (
    rb"(?i:(?:(?:https?|s?ftp|ftps|ircs?|git|gopher|mms|nntp|redis|ssh|svn|telnet|worldwind):)?//"
    rb"|(?:bitcoin|geo|magnet|mailto|matrix|news|sips?|sms|tel|urn|xmpp):)"
)
_URL_REST = rb"""[^\s\[\]<>"\xfb-\xff]++"""
_EXTERNAL_LINK = re.compile(rb"\[%b%b *+([^\[\]\n]*+)\]" % (URL_START, _URL_REST))
# One pattern each, because a search for a fixed start is several times faster.
_BARE_URLS = [re.compile(start + _URL_REST) for start in (rb"https?://", rb"ftp://")]

_TABLE_LINE = re.compile(rb"\n[ \t:]*+(?:\{\||\|-|[|!]).*")
_TABLE_FRAME = re.compile(rb"\n[ \t:]*+(?:\{\||\|-)")
_CELL_START = re.compile(rb"^\n[ \t:]*+(?:\|[+}]?|!)|\|\||!!")
_LANGUAGE_VARIANTS = re.compile(rb"-\{(?:([A-Za-z-])\|)?([^{}\n]*+)\}-")
_FIRST_VARIANT = re.compile(rb" *[a-z]{2,3}(?:-[A-Za-z]{2,4})? *:([^;]*)")
_QUOTES = re.compile(rb"''+")

_INLINE_TAGS = (
    b"abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q rb ruby s samp small span"
    b" strike strong sub sup time tt u var wbr"
)
_SEPARATING_TAGS = (
    b"blockquote br caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr includeonly indicator li ol p"
    b" poem references rp rt rtc section tabber tbody td templatestyles th thead tr ul"
)
_TAG_TEXT = dict.fromkeys(_INLINE_TAGS.split(), b"") | dict.fromkeys(_SEPARATING_TAGS.split(), b" ")
_HTML_TAG = re.compile(rb"<(/?)([A-Za-z][A-Za-z0-9]*+)%b>" % ATTRIBUTES)

# A tag broken over two lines, whose halves can be told without each other.
_ATTRIBUTE = rb""" ++[\w-]++(?: *+=(?: *+(?:"[^"<>\n]*+"|\w++))?)?"""
_TAG_HEAD = re.compile(rb"<(?:ref|div|span|font|table|t[dhr])(?:%b)* *+(?=\n)" % _ATTRIBUTE)
_TAG_TAIL = re.compile(rb"""\n(?: *+(?:[\w-]++ *+= *+)?"[^"<>\n]*+"| *+[\w-]++=\w++)+ *+/?>""")


def strip_markup(text: bytes) -> bytes:
    """Remove tables' syntax, HTML tags, URLs and emphasis, and decode entities."""
    text = _LANGUAGE_VARIANTS.sub(_first_variant, text.replace(COMMENT, b""))
    text = _TABLE_LINE.sub(_cells, text)
    text = b"".join(_EXTERNAL_LINK.split(text))
    for url in _BARE_URLS:
        text = url.sub(b"", text)
    text = _TAG_TAIL.sub(b"\n", _TAG_HEAD.sub(rb"\g<0>>", text))
    text = _HTML_TAG.sub(_tag_text, text)
    return decode_utf8_entities(_QUOTES.sub(b"", text).replace(TAG, b""))


def _cells(line: re.Match[bytes]) -> bytes:
    """Return a table line's cells without the attributes that come before a single pipe."""
    if frame := _TABLE_FRAME.match(line[0]):
        return b"\n" + (TABLE_START if frame[0].endswith(b"{|") else CELL)
    end = TABLE_END if line[0].lstrip().startswith(b"|}") else b""
    cells = _CELL_START.split(line[0])[1:]
    return b"\n" + b"".join([CELL + cell.split(b"|", 1)[-1] for cell in cells]) + end


def _tag_text(tag: re.Match[bytes]) -> bytes:
    is_closing, name = tag[1], tag[2].lower()
    if name == b"table":
        return TABLE_END if is_closing else TABLE_START
    if name != b"ref":
        return _TAG_TEXT.get(name, tag[0])  # MediaWiki shows a tag that it does not know
    if is_closing:
        return ASIDE_END
    return ASIDE_START + ASIDE_END if tag[0].endswith(b"/>") else ASIDE_START


def _first_variant(rule: re.Match[bytes]) -> bytes:
    """Read `-{zh-hans:A;zh-hant:B}-` as A. Some flags make a rule that shows nothing."""
    if rule[1] in (b"H", b"T", b"-"):
        return b""
    variant = _FIRST_VARIANT.match(rule[2])
    return variant[1] if variant else rule[2]

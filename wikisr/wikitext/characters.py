"""The different ways to write one character: HTML references and combining marks."""

import re
import unicodedata
from html.entities import html5

# MediaWiki accepts a reference only with its semicolon.
_REFERENCE = r"&(?:#[0-9]{1,8}|#[xX][0-9A-Fa-f]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});"
_IN_TEXT = re.compile(_REFERENCE)
_IN_UTF8 = re.compile(_REFERENCE.encode())

_MAX_MARKS = 256
_PILE_OF_MARKS = re.compile(rf"[^\w\s]{{{_MAX_MARKS},}}")


def compose(text: str) -> str:
    """Return the text in Unicode's form C, as MediaWiki stores it."""
    if len(text) > _MAX_MARKS:
        # Sorting the marks on one letter takes quadratic time, and vandals pile up thousands.
        text = _PILE_OF_MARKS.sub(lambda pile: pile[0][:_MAX_MARKS], text)
    return unicodedata.normalize("NFC", text)


def decode_entities(text: str) -> str:
    """Replace each reference by its character, once: `&amp;lt;` becomes `&lt;`."""
    return _IN_TEXT.sub(lambda match: _character(match[0]), text)


def decode_utf8_entities(text: bytes) -> bytes:
    """Do the same in encoded text."""
    return _IN_UTF8.sub(lambda match: _character(match[0].decode()).encode(), text)


def _character(reference: str) -> str:
    if reference[1] != "#":
        return html5.get(reference[1:], reference)
    code = int(reference[3:-1], 16) if reference[2] in "xX" else int(reference[2:-1])
    is_allowed = code in (9, 10) or 0x20 <= code < 0x7F or 0xA0 <= code < 0xD800
    return chr(code) if is_allowed or 0xE000 <= code <= 0x10FFFF else "\ufffd"

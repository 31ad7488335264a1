"""HTML character references, which MediaWiki accepts only with their semicolon."""

import html
import re
from html.entities import html5

_REFERENCE = r"&(?:#[0-9]{1,8}|#[xX][0-9A-Fa-f]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});"
_IN_TEXT = re.compile(_REFERENCE)
_IN_UTF8 = re.compile(_REFERENCE.encode())


def decode_entities(text: str) -> str:
    """Replace each reference by its character, once: `&amp;lt;` becomes `&lt;`."""
    return _IN_TEXT.sub(lambda match: _character(match[0]), text)


def decode_utf8_entities(text: bytes) -> bytes:
    """Do the same in encoded text."""
    return _IN_UTF8.sub(lambda match: _character(match[0].decode()).encode(), text)


def _character(reference: str) -> str:
    if reference[1] == "#":
        return html.unescape(reference) or "\ufffd"
    # html.unescape would also read the `&not` in `&notation;`.
    return html5.get(reference[1:], reference)

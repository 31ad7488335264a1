"""How deep one line leaves the nesting of `{{…}}` and `[[…]]`."""

import re

BRACES = b"{}"
SQUARE = b"[]"
_DOUBLED = {BRACES: re.compile(rb"\{\{|\}\}"), SQUARE: re.compile(rb"\[\[|\]\]")}


def depth_after(text: bytes, pair: bytes, depth: int = 0) -> int:
    """Return the depth at the end of the text. A bracket that closes nothing is plain text."""
    for bracket in _DOUBLED[pair].findall(text):
        if bracket[0] == pair[0]:
            depth += 1
        elif depth:
            depth -= 1
    return depth


def is_balanced(text: bytes) -> bool:
    """Tell whether the text leaves every depth as it found it."""
    return all(
        text.count(pair[:1] * 2) == text.count(pair[1:] * 2) and not depth_after(text, pair)
        for pair in _DOUBLED
    )

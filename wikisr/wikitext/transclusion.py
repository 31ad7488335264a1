"""What a template passes on to the pages that use it."""

import re

_ONLY_INCLUDED = re.compile(r"<onlyinclude>(.*?)(?:</onlyinclude>|\Z)", re.DOTALL)
_NOT_INCLUDED = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|noinclude\s*+(?:/>|>.*?(?:</noinclude\s*+>|\Z))|/?includeonly\s*+/?>)"
    r"|(<nowiki>[^<]*+(?:<(?!/?nowiki>)[^<]*+)*</nowiki>)",
    re.DOTALL | re.IGNORECASE,
)


def transcluded(text: str) -> str:
    """Return a template page's text as the pages that use it receive it.

    >>> transcluded("a<noinclude>b</noinclude><includeonly>c</includeonly>")
    'ac'
    """
    if "<onlyinclude>" in text and "</onlyinclude>" in text:
        text = "".join(_ONLY_INCLUDED.findall(text))
    return _NOT_INCLUDED.sub(r"\1", text)

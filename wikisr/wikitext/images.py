"""The inside of `[[File:…]]`: which part is the caption, and where the picture links to."""

import re
from typing import NamedTuple

from wikisr.wikitext.language import Language

# Up to the next doubled square bracket. Python before 3.11.5 gets `(?:…)*+` wrong, hence `(?>…)`.
LABEL = rb"(?>(?:[^\[\]\xff]++|\[(?!\[)|\](?!\]))*)"
# Unlike a link's label, a caption may hold links.
_IMAGE = re.compile(rb"\[\[(%b(?>(?:\[\[%b\]\]%b)*))\]\]" % (LABEL, LABEL, LABEL))
_PIPE_OR_BRACKET = re.compile(rb"\||\[\[|\]\]|\{\{|\}\}")


class Image(NamedTuple):
    """Positions in the scanned text. The caption is empty where a reader sees none."""

    start: int
    caption_start: int
    caption_end: int
    end: int
    link: str


class ImageReader:
    """Reads images with one language's option words."""

    def __init__(self, language: Language) -> None:
        self._frame = _options(language.listed("image_frame"))
        self._link = _options(language.listed("image_link"))
        self._other = _options(language.listed("image_other"))
        self._width = _options(language.listed("image_width"), value=r"[0-9x]*+(?:px)? *+")

    def read(self, text: bytes, start: int) -> Image | None:
        """Read the image whose `[[` is at `start`; None if it is never closed."""
        match = _IMAGE.match(text, start)
        if match is None:
            return None
        inside_end = match.end(1)
        if text.startswith(b"]", match.end()) and match[1].count(b"[") > match[1].count(b"]"):
            inside_end += 1  # the caption ends with an external link
        caption = no_caption = (inside_end, inside_end)
        is_framed, link = False, ""
        for part in _parts(text, match.start(1), inside_end)[1:]:
            option = text[slice(*part)].decode(errors="ignore").strip()
            if self._frame.fullmatch(option):
                is_framed = True
            elif linked := self._link.fullmatch(option):
                link = linked[linked.lastindex or 0]
            elif not (self._width.fullmatch(option) or self._other.fullmatch(option)):
                caption = part
        # Without a frame the caption is only a tooltip.
        return Image(start, *(caption if is_framed else no_caption), inside_end + 2, link)


def _options(words: list[str], value: str = "(.*)") -> re.Pattern[str]:
    """Match any of MediaWiki's option words, in which `$1` stands for a value."""
    patterns = (re.escape(word).replace(r"\$1", value) for word in words)
    return re.compile("|".join(patterns), re.DOTALL)


def _parts(text: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """Cut at each pipe that is not inside a link or a template."""
    parts = []
    depth = 0
    for match in _PIPE_OR_BRACKET.finditer(text, start, end):
        if match[0] != b"|":
            depth = depth + 1 if match[0] in (b"[[", b"{{") else max(depth - 1, 0)
        elif not depth:
            parts.append((start, match.start()))
            start = match.end()
    return [*parts, (start, end)]

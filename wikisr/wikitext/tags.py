"""The first step: comments, and the tags whose content is not ordinary wikitext."""

import re

from wikisr.wikitext.brackets import is_balanced
from wikisr.wikitext.buffer import BOUNDARY, COMMENT, TAG

_COMMENT = b"!--"
_INCLUDEONLY = b"includeonly"
_LITERAL = (b"nowiki", b"pre", b"source", b"syntaxhighlight")
_PICTURES = (b"gallery", b"imagemap")
_WORDLESS = (
    *(b"categorytree", b"ce", b"charinsert", b"chem", b"dpl", b"dynamicpagelist", b"graph"),
    *(b"hiero", b"inputbox", b"mapframe", b"maplink", b"math", b"rss", b"score"),
    *(b"templatedata", b"timeline", b"youtube"),
)
_NAMES = (_INCLUDEONLY, *_LITERAL, *_PICTURES, *_WORDLESS)
_ANY_NAME = b"|".join(_NAMES)

ATTRIBUTES = rb"(?:[ \t][^<>\n\xff]*+|/)?"
_OPENING = re.compile(rb"<(?:!--|(%b)%b>)" % (_ANY_NAME, ATTRIBUTES), re.IGNORECASE)
_CLOSING = {name: re.compile(rb"</%b[ \t]*+>" % name, re.IGNORECASE) for name in _NAMES}
_CLOSING[_COMMENT] = re.compile(rb"-->")
# Whatever opens or closes one of these matches one of these.
EDGES = (re.compile(rb"<(?:!--|/?(?:%b)\b)" % _ANY_NAME, re.IGNORECASE), _CLOSING[_COMMENT])

_SECTION_TAG = re.compile(rb"</?(?:noinclude|onlyinclude)%b>" % ATTRIBUTES, re.IGNORECASE)
# A footnote is parsed by itself, so a comment left open in it ends with it.
_OPEN_COMMENT_IN_FOOTNOTE = re.compile(
    rb"(<ref%b(?<!/)>[^<\n]*+)<!--[^<>\n]*+(?=</ref>)" % ATTRIBUTES
)
_GALLERY_CAPTION = re.compile(rb'\bcaption *= *"([^"]*+)"')
_MARKUP_CHARACTER = re.compile(rb"[\[\]{}<>|'_!]")
_PICTURE_LINE = re.compile(rb"^[^\[\]{}<>|\n]++(\|.*)?$", re.MULTILINE)
_SIMPLE_LINK = re.compile(rb"\[\[[^\[\]{}]++\]\]")
_LINK_OR_BRACKET = re.compile(rb"(%b)|[\[\]{}]" % _SIMPLE_LINK.pattern)


def resolve_tags(text: bytes) -> bytes:
    """Replace each comment and extension tag by harmless wikitext that reads the same."""
    text = _OPEN_COMMENT_IN_FOOTNOTE.sub(rb"\1", text)
    pieces = []
    done = position = 0
    block_end = -1
    unclosed: set[bytes] = set()  # spares a search to the block's end for each repetition
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if position > block_end:
            boundary = text.find(BOUNDARY, position)
            block_end = len(text) if boundary < 0 else boundary - 1
            unclosed.clear()
        name = _name(opening)
        if opening[0].endswith(b"/>"):
            content = b""
        elif name not in unclosed and (closing := _CLOSING[name].search(text, position, block_end)):
            content, position = text[position : closing.start()], closing.end()
        elif name in (_COMMENT, _INCLUDEONLY):
            content, position = b"", block_end
        else:
            unclosed.add(name)
            continue
        pieces += [text[done : opening.start()], _replacement(opening, content)]
        done = position
    pieces.append(text[done:])
    return _SECTION_TAG.sub(COMMENT, b"".join(pieces))


def outside_tags(line: bytes, open_tag: bytes) -> tuple[bytes, bytes]:
    """Return the part of a line that is ordinary wikitext, and the tag open at its end."""
    line = _OPEN_COMMENT_IN_FOOTNOTE.sub(rb"\1", line)
    pieces = []
    position = 0
    while True:
        if open_tag:
            closing = _CLOSING[open_tag].search(line, position)
            if closing is None:
                break
            position, open_tag = closing.end(), b""
        opening = _OPENING.search(line, position)
        if opening is None:
            pieces.append(line[position:])
            break
        pieces.append(line[position : opening.start()])
        position = opening.end()
        if not opening[0].endswith(b"/>"):
            open_tag = _name(opening)
    return _SECTION_TAG.sub(COMMENT, TAG.join(pieces)), open_tag


def _name(opening: re.Match[bytes]) -> bytes:
    return (opening[1] or _COMMENT).lower()


def _replacement(opening: re.Match[bytes], content: bytes) -> bytes:
    name = _name(opening)
    if name in (_COMMENT, _INCLUDEONLY):
        return COMMENT
    if name in _LITERAL:
        edge = TAG if name == b"nowiki" else TAG + b" "
        return edge + _MARKUP_CHARACTER.sub(lambda match: b"&#%d;" % ord(match[0]), content) + edge
    if name == b"gallery":
        captions = b"".join(b"-|%b\n" % caption for caption in _GALLERY_CAPTION.findall(opening[0]))
        return TAG + _as_images(captions + resolve_tags(content)) + TAG
    if name == b"imagemap":
        image, _, areas = resolve_tags(content).strip().partition(b"\n")
        # As the arguments of a nameless template, the areas' links count but show no words.
        return TAG + _as_images(image) + b"{{|%b}}" % b"".join(_SIMPLE_LINK.findall(areas)) + TAG
    return TAG + b" "


def _as_images(lines: bytes) -> bytes:
    """Rewrite `name|caption` lines as images, whose brackets cannot pair with any outside."""
    return b" ".join(
        b"[[File:-|thumb%b ]]" % _balanced(options) for options in _PICTURE_LINE.findall(lines)
    )


def _balanced(text: bytes) -> bytes:
    return text if is_balanced(text) else _LINK_OR_BRACKET.sub(rb"\1", text)

"""The one definition of a text's links, categories, templates and visible words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wikisr.wikitext.buffer import ASIDE_END, ASIDE_START, BOUNDARY, TAG, Buffer, join
from wikisr.wikitext.links import Link, LinkReader, WrittenLinks
from wikisr.wikitext.markup import strip_markup
from wikisr.wikitext.mentions import Mentions, collect
from wikisr.wikitext.redirects import split_redirect
from wikisr.wikitext.site import Site
from wikisr.wikitext.tags import resolve_tags
from wikisr.wikitext.templates import TemplateReader
from wikisr.wikitext.titles import Title
from wikisr.wikitext.tokens import WordMentions, find_words

MAX_ANCHOR_LENGTH = 255
_FOOTNOTE = re.compile(b"%b[^%b]*+%b?" % (ASIDE_START, ASIDE_END + BOUNDARY, ASIDE_END))


@dataclass(frozen=True, eq=False)
class Scanned:
    """What each of many blocks holds."""

    words: WordMentions
    links: Mentions[Link]
    categories: Mentions[str]
    templates: Mentions[str]


@dataclass(frozen=True)
class Content:
    """What one whole text holds. A redirect's target is not among its links."""

    redirect: Title | None
    links: Counter[Link]
    categories: list[str]
    templates: Counter[str]
    words: Counter[str]


def scan_blocks(blocks: list[bytes], site: Site) -> Scanned:
    """Scan many blocks at once. Each is read as if it stood alone."""
    link_reader, template_reader = _readers(site)
    buffer = _prepare(blocks, link_reader)
    links, categories = link_reader.read(buffer)
    templates = template_reader.read(buffer)
    words = find_words(strip_markup(buffer.remainder()))
    return Scanned(words, _with_anchors(links, buffer, template_reader), categories, templates)


def scan(text: str, site: Site) -> Content:
    """Scan one revision's whole text.

    >>> scan("[[cat]]s purr. [[Category:Pets]]", Site("en")).links
    Counter({Link(target='Cat', anchor='cats', has_fragment=False): 1})
    """
    redirect, body = _redirect_and_body(text, site)
    scanned = scan_blocks([body], site)
    return Content(
        redirect=redirect,
        links=scanned.links.counts(),
        categories=list(scanned.categories.counts()),
        templates=scanned.templates.counts(),
        words=scanned.words.counts(),
    )


def visible_texts(texts: Sequence[str], site: Site) -> list[bytes]:
    """Return the texts that `scan` takes its words from, with the asides still marked."""
    link_reader, template_reader = _readers(site)
    buffer = _prepare((_redirect_and_body(text, site)[1] for text in texts), link_reader)
    link_reader.read(buffer)
    template_reader.read(buffer)
    return strip_markup(buffer.remainder()).split(BOUNDARY)


def _prepare(blocks: Iterable[bytes], link_reader: LinkReader) -> Buffer:
    return Buffer(link_reader.merge_language_links(resolve_tags(join(blocks))))


def _redirect_and_body(text: str, site: Site) -> tuple[Title | None, bytes]:
    encoded = text.encode()
    return split_redirect(encoded, site) or (None, encoded)


@lru_cache(maxsize=8)
def _readers(site: Site) -> tuple[LinkReader, TemplateReader]:
    return LinkReader(site), TemplateReader(site)


def _with_anchors(links: WrittenLinks, buffer: Buffer, templates: TemplateReader) -> Mentions[Link]:
    """Turn the labels of links to articles into plain text, by scanning them as blocks."""
    # The mark keeps a label that starts with `!` from reading as a table's line.
    written = zip(links.labels, links.targets, strict=True)
    labels = Buffer(join([TAG + label for label, target in written if target.article]))
    templates.read(labels)
    visible = _FOOTNOTE.sub(b"", strip_markup(labels.remainder()))
    anchors = (
        " ".join(label.decode(errors="ignore").split())[:MAX_ANCHOR_LENGTH]
        for label in visible.split(BOUNDARY)
    )
    meanings = [
        Link(target.article, next(anchors), target.has_fragment) if target.article else None
        for target in links.targets
    ]
    order = np.argsort(links.positions, kind="stable")
    spellings = links.spellings[order].astype(np.int32)
    return collect(meanings, buffer.blocks_at(links.positions[order]), spellings)

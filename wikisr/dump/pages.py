"""A batch's XML to pages and revisions. This is the part that runs in the workers."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from lxml import etree

from wikisr.dump.batches import Batch, damaged, last_title
from wikisr.errors import DumpError

Element = etree._Element

_WIKITEXT_MODELS = frozenset({None, "wikitext", "proofread-page", "proofread-index"})
_INT32 = 2**31
_INT64 = 2**63
_END_OF_TIME = datetime(2068, 1, 1, tzinfo=UTC).timestamp()


class Revision(NamedTuple):
    """One saved state of a page. `text` is UTF-8: None when unknown, empty when blanked."""

    id: int
    parent_id: int | None
    time: int
    contributor: str | None
    contributor_id: int | None
    comment: str | None
    minor: bool
    is_wikitext: bool
    text: bytes | None


@dataclass
class Page:
    """A page under its title in the dump, with its revisions in the file's order."""

    id: int
    title: str
    namespace: int | None
    revisions: list[Revision]


def parse_xml(xml: bytes) -> Element:
    """Parse UTF-8 XML without entities of its own, a DTD or the network."""
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    return etree.fromstring(xml, parser)


def read_batch(batch: Batch) -> list[Page]:
    """Return the pages of a batch that have revisions."""
    # Outside the dump's root element, tags have no XML namespace, so all schemas read alike.
    xml = b"".join((b"<pages>", batch.xml, b"</pages>"))
    try:
        root = parse_xml(xml)
    except etree.XMLSyntaxError as error:
        raise _malformed(batch, error) from error
    pages: list[Page] = []
    for element in root.iter("{*}page"):
        try:
            page = _read_page(element)
        except ValueError as error:
            cause = f'in the page "{element.findtext("title", "")[:255]}", {error}'
            title = pages[-1].title if pages else batch.previous_title
            raise damaged(batch.path, cause, title) from error
        if page.revisions:
            pages.append(page)
    return pages


def _malformed(batch: Batch, error: etree.XMLSyntaxError) -> DumpError:
    if b"<mediawiki" in batch.xml:
        return DumpError(
            f"{batch.path} holds several dumps joined together. Import the separate files instead."
        )
    line, column = error.position
    *before, rest = batch.xml.split(b"\n", max(line - 1, 0))
    title = last_title(b"\n".join([*before, rest[:column]])) or batch.previous_title
    # The parser's line numbers count from the batch's start, so they would mislead.
    cause = error.msg.split(", line ")[0].split(" line ")[0].splitlines()[0]
    return damaged(batch.path, f"its XML is malformed ({cause})", title)


def _read_page(page: Element) -> Page:
    if page.tag != "page":  # a tool that copied the page gave it a namespace of its own
        for element in page.iter():
            element.tag = etree.QName(element).localname
    title = namespace = page_id = None
    revisions = []
    for child in page:
        tag = child.tag
        if tag == "revision":
            revisions.append(_read_revision(child))
        elif tag == "title":
            title = child.text
        elif tag == "ns":
            namespace = _number(child.text, "the namespace", -_INT32, _INT32)
        elif tag == "id":
            page_id = child.text
    if not title or title.isspace():
        raise ValueError("the title is missing")
    return Page(_number(page_id, "the page id", 1, _INT32), title, namespace, revisions)


def _read_revision(revision: Element) -> Revision:
    revision_id = parent_id = timestamp = contributor = contributor_id = comment = text = None
    minor, is_wikitext = False, True
    for child in revision:
        tag = child.tag
        if tag == "id":
            revision_id = child.text
        elif tag == "timestamp":
            timestamp = child.text
        elif tag == "contributor":
            contributor, contributor_id = _read_contributor(child)
        elif tag == "text":
            text = _read_text(child)
        elif tag == "parentid":
            parent_id = child.text
        elif tag == "model":
            is_wikitext = child.text in _WIKITEXT_MODELS
        elif tag == "comment":
            comment = child.text
        elif tag == "minor":
            minor = True
    return Revision(
        _number(revision_id, "a revision id", 1, _INT64),
        _number(parent_id, "a parent id", 0, _INT64) if parent_id else None,
        _seconds(timestamp),
        contributor,
        contributor_id,
        comment,
        minor,
        is_wikitext,
        text,
    )


def _read_contributor(contributor: Element) -> tuple[str | None, int | None]:
    name = user_id = None
    for child in contributor:
        tag = child.tag
        if tag == "username" or tag == "ip":
            name = child.text
        elif tag == "id":
            user_id = child.text
    return name, _number(user_id, "a contributor id", -_INT64, _INT64) if user_id else None


def _read_text(element: Element) -> bytes | None:
    if len(element):
        raise ValueError("a revision's text has markup that is not escaped")
    if text := element.text:
        return text.encode()
    # Empty text is a blanked page, unless it is hidden, failed to load or is stored elsewhere.
    size = element.get("bytes")
    is_blank = size == "0" or (not size and element.get("id") is None)
    return b"" if is_blank and element.get("deleted") is None else None


def _number(text: str | None, what: str, least: int, limit: int) -> int:
    if text is None:
        raise ValueError(f"{what} is missing")
    try:
        if least <= (number := int(text)) < limit:
            return number
    except ValueError:
        pass
    raise ValueError(f"{what} is {text[:40]!r}, not a number from {least} to {limit - 1}")


def _seconds(text: str | None) -> int:
    if text is None:
        raise ValueError("a timestamp is missing")
    try:
        time = datetime.fromisoformat(text.strip())
        seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
        if 0 <= seconds < _END_OF_TIME:
            return int(seconds)
    except ValueError:
        pass
    raise ValueError(f"a timestamp is {text[:40]!r}, not an ISO time from 1970 to 2067")

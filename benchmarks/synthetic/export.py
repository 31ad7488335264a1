"""Pages as MediaWiki's export XML."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.synthetic.pages import Writer
from benchmarks.synthetic.shape import zipf

WIKI = "synthwiki"
HEADER = f"""\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10" xml:lang="en">
  <siteinfo>
    <sitename>Synthetic wiki</sitename>
    <dbname>{WIKI}</dbname>
    <base>https://synthetic.invalid/wiki/Main_Page</base>
    <generator>wikisr's benchmarks.generate; not a MediaWiki export</generator>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
""".encode()
FOOTER = b"</mediawiki>\n"

_PAGE = b"""\
  <page>
    <title>%b</title>
    <ns>%d</ns>
    <id>%d</id>%b
"""
_REVISION = b"""\
    <revision>
      <id>%d</id>%b
      <timestamp>%bZ</timestamp>
      <contributor>
        <username>Editor %d</username>
        <id>%d</id>
      </contributor>%b
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve" bytes="%d">%b</text>
      <sha1 />
    </revision>
"""
_REVISIONS_PER_EDITOR = 20


def page_elements(writer: Writer, page_ids: range) -> Iterator[bytes]:
    """Yield the XML of each page. Titles and summaries hold nothing that needs escaping."""
    plan = writer.plan
    random = plan.shape.random(2, page_ids.start)
    numbers = plan.pages_by_id[page_ids.start - 1 : page_ids.stop - 1]
    revisions = plan.revisions_of(numbers)
    editors = np.full(len(revisions), 1 + plan.shape.revisions // _REVISIONS_PER_EDITOR)
    facts = zip(
        plan.revision_ids[revisions].tolist(),
        plan.times[revisions].astype("datetime64[s]").astype("S19").tolist(),
        (1 + zipf(random, editors)).tolist(),
        strict=True,
    )
    for page_id, page in zip(page_ids, writer.pages(numbers, random), strict=True):
        redirect = b'\n    <redirect title="%b" />' % page.redirect if page.redirect else b""
        pieces = [_PAGE % (page.title, page.namespace, page_id, redirect)]
        parent = b""
        for (summary, text), (revision_id, time, editor) in zip(
            page.revisions, islice(facts, len(page.revisions)), strict=True
        ):
            comment = summary and b"\n      <comment>%b</comment>" % summary
            escaped = text.replace(b"<", b"&lt;").replace(b">", b"&gt;")
            pieces.append(
                _REVISION % (revision_id, parent, time, editor, editor, comment, len(text), escaped)
            )
            parent = b"\n      <parentid>%d</parentid>" % revision_id
        yield b"".join([*pieces, b"  </page>\n"])

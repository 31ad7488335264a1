"""Dump files to a stream of pages and revisions. Downloads are in `wikisr.dump.download`."""

from wikisr.dump.batches import BATCH_BYTES, Batch
from wikisr.dump.file import DumpFile
from wikisr.dump.find import find_dumps
from wikisr.dump.names import DumpName, is_wiki_name
from wikisr.dump.pages import Page, Revision, read_batch

__all__ = [
    "BATCH_BYTES",
    "Batch",
    "DumpFile",
    "DumpName",
    "Page",
    "Revision",
    "find_dumps",
    "is_wiki_name",
    "read_batch",
]

"""A window that slides over a dump's XML, as UTF-8 whatever the file's encoding."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain

from wikisr.dump.unpack import Chunk, DamageError

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_LONGEST_MATCH = 64


class Window:
    """Unread XML. No result depends on how the bytes happened to arrive."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self.data = bytearray()
        self.position = 0
        self._chunks = _as_utf8(chunks)

    def fill(self, length: int) -> bool:
        """Read on until the window holds `length` bytes; return False if the XML ends first."""
        while len(self.data) < length:
            if (chunk := next(self._chunks, None)) is None:
                return False
            self.data += chunk[0]
            self.position = chunk[1]
        return True

    def search(self, pattern: re.Pattern[bytes], start: int, stop: int) -> re.Match[bytes] | None:
        """Return the first match of a short pattern between two offsets, reading on as needed."""
        while not (match := pattern.search(self.data, start, stop)):
            searched = len(self.data)
            if searched >= stop or not self.fill(searched + 1):
                break
            start = max(start, searched - _LONGEST_MATCH)
        return match

    def take(self, length: int, before: bytes = b"", after: bytes = b"") -> bytes:
        """Remove the first `length` bytes and return them between two others, copying once."""
        with memoryview(self.data) as view:
            taken = b"".join((before, view[:length], after))
        del self.data[:length]
        return taken


def _as_utf8(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    start, position = next((chunk for chunk in chunks if chunk[0]), (b"", 0))
    chunks = chain([(start, position)], chunks)
    declared = _DECLARED_ENCODING.match(start)
    # XML, like JSON, starts with ASCII or a byte order mark, which tells UTF-8, 16 and 32 apart.
    encoding = declared[1].decode() if declared else json.detect_encoding(start)
    if encoding == "utf-8" or b"<" not in start[:32]:  # the latter is no XML at all
        yield from chunks
        return
    try:
        b"<".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zlib
        decoder = codecs.getincrementaldecoder(encoding)()
        for data, position in chunks:
            yield decoder.decode(data).encode(), position
        decoder.decode(b"", final=True)
    except (LookupError, UnicodeError) as error:
        raise DamageError(f"it cannot be read as {encoding} text") from error

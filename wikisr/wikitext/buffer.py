"""Many blocks as one UTF-8 string, so that each step of the scanner runs once for all of them.

The marks are bytes that UTF-8 never uses, so no text can imitate them, and decoding with
`errors="ignore"` drops them.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BOUNDARY = b"\xff"  # between blocks; no pattern may match across it
COMMENT = b"\xfe"  # where a comment was: the title or word around it goes on
TAG = b"\xfd"  # where an extension tag was: no title can hold it
ASIDE_START = b"\xfc"  # around footnotes and captions, which stand outside the running text
ASIDE_END = b"\xfb"

# Every block starts a line and ends one, as it did in its page.
_SEPARATOR = b"\n" + BOUNDARY + b"\n"

Integers = NDArray[np.int64]


def join(blocks: Iterable[bytes]) -> bytes:
    return b"\n" + _SEPARATOR.join(blocks) + b"\n"


class Spans(NamedTuple):
    """Byte ranges, which may overlap and come in any order."""

    starts: Integers
    ends: Integers


class Buffer:
    """Joined blocks in which brackets are looked up, and from which markup is then cut."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._bytes = np.frombuffer(text, np.uint8).copy()
        self._boundaries = np.flatnonzero(self._bytes == ord(BOUNDARY))
        self._hidden: list[Spans] = []

    def blocks_at(self, positions: Integers) -> NDArray[np.int32]:
        return np.searchsorted(self._boundaries, positions).astype(np.int32)

    def brackets(self, pair: bytes) -> tuple[Integers, NDArray[np.bool_]]:
        """Return the positions of doubled brackets such as `{{` and `}}`, and which ones open."""
        opening, closing = self._doubled(pair[0]), self._doubled(pair[1])
        positions = np.concatenate([opening, closing])
        order = np.argsort(positions, kind="stable")
        return positions[order], order < len(opening)

    def hide(self, starts: Integers, ends: Integers) -> None:
        self._hidden.append(Spans(starts, ends))

    def overwrite(self, positions: Integers, mark: bytes) -> None:
        self._bytes[positions] = ord(mark)

    def remainder(self) -> bytes:
        """Return the text without everything hidden."""
        starts, ends = map(np.concatenate, zip(*self._hidden, strict=True))
        order = np.argsort(starts, kind="stable")
        # The running maximum swallows every span that lies inside an earlier one.
        edges = np.maximum.accumulate(np.column_stack([starts[order], ends[order]]).ravel())
        lengths = np.diff(edges, prepend=0, append=len(self._bytes))
        is_shown = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
        return bytes(self._bytes[is_shown])

    def _doubled(self, byte: int) -> Integers:
        """Find a doubled byte from left to right, so that three in a row are one pair."""
        singles = np.flatnonzero(self._bytes == byte)
        pairs = singles[:-1][np.diff(singles) == 1]
        run_starts = np.maximum.accumulate(np.where(np.diff(pairs, prepend=-2) > 1, pairs, 0))
        doubled: Integers = pairs[(pairs - run_starts) % 2 == 0]
        return doubled

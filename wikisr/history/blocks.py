"""Many texts as blocks, so that each distinct block is scanned once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from wikisr.history.arrays import Ints
from wikisr.history.lines import Lines
from wikisr.wikitext import CLOSED, advance, affects_blocks


@dataclass(frozen=True)
class Blocks:
    """Text `i` is the blocks `distinct[codes[offsets[i]:offsets[i + 1]]]`.

    They are those of `wikitext.split_blocks`, found without a visit to every line.
    """

    distinct: list[str]
    codes: Ints
    offsets: Ints

    @classmethod
    def of(cls, texts: Sequence[bytes]) -> "Blocks":
        lines = Lines.of(texts)
        candidates = lines.strings()
        codes = lines.codes.copy()
        starts_block = np.ones(len(codes), bool)
        long_blocks: dict[bytes, int] = {}
        for start, end in _open_stretches(lines, candidates):
            stretch = lines.codes[start:end]
            code = long_blocks.setdefault(stretch.tobytes(), len(candidates))
            if code == len(candidates):
                candidates.append("\n".join([candidates[line] for line in stretch.tolist()]))
            codes[start] = code
            starts_block[start + 1 : end] = False

        starts = np.flatnonzero(starts_block)
        codes = codes[starts]
        # Lines that occur only inside longer blocks need no scan of their own.
        is_used = np.zeros(len(candidates), bool)
        is_used[codes] = True
        return cls(
            [candidates[code] for code in np.flatnonzero(is_used).tolist()],
            (np.cumsum(is_used, dtype=np.int32) - 1)[codes],
            np.searchsorted(starts, lines.offsets).astype(np.int32),
        )

    def counts(self) -> csr_array:
        """Return how often each text (row) has each block (column)."""
        shape = (len(self.offsets) - 1, len(self.distinct))
        return csr_array((np.ones(len(self.codes), np.int32), self.codes, self.offsets), shape)


def _open_stretches(lines: Lines, distinct: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of lines that open markup holds together."""
    places = np.flatnonzero(affects_blocks(distinct)[lines.codes])
    text_ends = lines.offsets[np.searchsorted(lines.offsets, places, side="right")]
    step = cache(advance)
    state, start, end = CLOSED, 0, 0
    for place, code, text_end in zip(
        places.tolist(), lines.codes[places].tolist(), text_ends.tolist(), strict=True
    ):
        if state != CLOSED and place >= end:
            yield start, end
            state = CLOSED
        if state == CLOSED:
            start, end = place, text_end
        state = step(state, distinct[code])
        if state == CLOSED and place > start:
            yield start, place + 1
    if state != CLOSED:
        yield start, end

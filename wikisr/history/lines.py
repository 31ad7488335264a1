"""Many texts as lines, of which few are distinct."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wikisr.history.arrays import (
    Ints,
    binary_slices,
    byte_lengths,
    bytes_of,
    factorize,
    offsets_of,
    owners_of,
    take,
    to_arrow,
)


@dataclass(frozen=True)
class Lines:
    """Text `i` is the lines `distinct[codes[offsets[i]:offsets[i + 1]]]`.

    Every line ends in a newline, a text's last one too, so an empty text has one line.
    """

    distinct: pa.Array
    codes: Ints
    offsets: Ints

    @classmethod
    def of(cls, texts: Sequence[bytes]) -> "Lines":
        joined = b"\n".join([*texts, b""])
        ends = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord("\n")) + 1
        borders = np.insert(ends, 0, 0)
        text_borders = offsets_of([len(text) + 1 for text in texts])
        offsets = np.searchsorted(borders, text_borders)
        return cls(*factorize(binary_slices(joined, borders)), offsets)

    def strings(self) -> list[str]:
        """Return the distinct lines without their newlines."""
        return str(bytes_of(self.distinct), "utf-8").split("\n")[:-1]


@dataclass(frozen=True)
class PooledTexts:
    """Text `i` joins `stream[start:end]` for each of `ranges[offsets[i]:offsets[i + 1]]`."""

    stream: memoryview
    ranges: Ints
    offsets: Ints


def pool_texts(texts: Sequence[bytes], page_numbers: Ints) -> PooledTexts:
    """Keep each page's distinct lines once. `page_numbers` says whose each text is."""
    lines = Lines.of(texts)
    line_count = len(lines.distinct)
    # A blank line counts as part of the line before it; sharing it would cut every range in two.
    is_blank = (byte_lengths(lines.distinct) == 1)[lines.codes]
    identities = np.where(is_blank, line_count + np.roll(lines.codes, 1), lines.codes)
    pages = page_numbers.astype(np.int64)[owners_of(lines.offsets)]
    distinct, places = factorize(to_arrow(pages * 2 * line_count + identities))

    pooled_codes = np.zeros(len(distinct), np.int32)
    pooled_codes[places] = lines.codes
    pool = take(lines.distinct, pooled_codes)
    byte_offsets = offsets_of(byte_lengths(pool))

    starts_range = np.diff(places, prepend=0) != 1
    starts_range[lines.offsets[:-1]] = True
    first_lines = np.flatnonzero(starts_range)
    last_lines = np.append(first_lines[1:], len(places)) - 1
    ranges = np.column_stack(
        [byte_offsets[places[first_lines]], byte_offsets[places[last_lines] + 1]]
    )
    offsets = np.searchsorted(first_lines, lines.offsets)
    ranges[offsets[1:] - 1, 1] -= 1  # no newline follows a text's last line
    return PooledTexts(bytes_of(pool), ranges, offsets)

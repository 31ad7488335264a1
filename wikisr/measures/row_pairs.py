"""Products of many pairs of sparse rows, at a cost that follows each pair's shorter row."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.indexing import is_first, spread
from wikisr.measures.base import Scores
from wikisr.measures.narrow_rows import Labels, NarrowRows
from wikisr.measures.vectors import Rows, cosines_from, row_values
from wikisr.portions import bounded_slices

_LONG_ROW = 400  # from here on, a Python step for each pair costs less than it saves
_MOST_BITS = 1 << 30
_ELEMENTS_IN_CACHE = 50_000
_WIPING_SPEED = 16  # zeroing a whole row, against zeroing single elements


class Overlaps(NamedTuple):
    """What each pair of rows has in common."""

    dots: Scores
    cosines: Scores  # 0 where one of the rows is all zeros
    matches: Scores  # the number of columns in which both have the same label


class RowPairs:
    """A pair's overlap is the same, to the last bit, whatever else is asked."""

    def __init__(self, rows: NarrowRows) -> None:
        self.rows, matrix = rows, rows.matrix
        self.sizes: Rows = np.diff(matrix.indptr).astype(np.intp)
        self.sums: Scores = _row_sums(matrix.data, self.sizes)
        self.squares: Scores = _row_sums(matrix.data**2, self.sizes)
        # Rows of one size are told apart by their values, never by their places.
        self._ranks = self.sizes + 1 / (2 + self.squares)
        self._cells: _SortedCells | _Bitmap = _SortedCells(matrix)

    @classmethod
    def of(cls, matrix: csr_array) -> "RowPairs":
        """Take the rows of a matrix with sorted columns, which may be page ids."""
        return cls(NarrowRows.of(matrix))

    def index(self) -> None:
        """Spend time and memory, if little enough, to speed up later products with short rows."""
        height, width = self.rows.matrix.shape
        if isinstance(self._cells, _SortedCells) and height * width <= _MOST_BITS:
            self._cells = _Bitmap(self._cells.numbers, height * width)

    def overlaps(self, left: Rows, right: Rows) -> Overlaps:
        longer = np.where(self._ranks[left] < self._ranks[right], right, left)
        shorter = left + right - longer
        sizes = self.sizes[shorter]
        long, short = np.flatnonzero(sizes >= _LONG_ROW), np.flatnonzero(sizes < _LONG_ROW)
        dots, matches = np.zeros((2, len(left)))
        if len(long):
            long = long[np.argsort(longer[long])]  # so that each longer row is visited once
            pairs = longer[long], shorter[long]
            dots[long] = self._scatter_and_gather(*pairs, self.rows.matrix.data, np.ndarray.dot)
            if self.rows.labels is not None:
                matches[long] = self._scatter_and_gather(*pairs, self.rows.labels, _count_equal)
        for part in bounded_slices(sizes[short], _ELEMENTS_IN_CACHE):
            chosen = short[part]
            dots[chosen], matches[chosen] = self._look_up(longer[chosen], shorter[chosen])

        lengths = np.sqrt(self.squares[left] * self.squares[right])
        cosines = cosines_from(dots, lengths)
        cosines[(left == right) & (lengths > 0)] = 1  # not a rounding error less
        return Overlaps(dots, cosines, matches)

    def _scatter_and_gather(
        self, longer: Rows, shorter: Rows, values: NDArray[Any], total: Callable[..., Any]
    ) -> list[float]:
        """Spread each longer row out once, and read it at the columns of all its partners."""
        matrix = self.rows.matrix
        offsets, columns = matrix.indptr, matrix.indices
        partners = list(map(slice, offsets[shorter].tolist(), offsets[shorter + 1].tolist()))
        firsts = np.flatnonzero(is_first(longer))
        rows = map(slice, offsets[longer[firsts]].tolist(), offsets[longer[firsts] + 1].tolist())
        dense, totals = np.zeros(matrix.shape[1], values.dtype), []
        for row, (first, last) in zip(rows, pairwise([*firsts.tolist(), len(longer)]), strict=True):
            dense[columns[row]] = values[row]
            totals += [total(dense[columns[own]], values[own]) for own in partners[first:last]]
            if row.stop - row.start > len(dense) // _WIPING_SPEED:
                dense.fill(0)
            else:
                dense[columns[row]] = 0
        return totals

    def _look_up(self, longer: Rows, shorter: Rows) -> tuple[Scores, Rows | int]:
        """Look each element of the shorter rows up in its partner."""
        (matrix, _, labels), sizes = self.rows, self.sizes[shorter]
        places = spread(matrix.indptr[shorter], sizes)
        cells = np.repeat(longer * matrix.shape[1], sizes)
        cells += matrix.indices.take(places)
        hits, partners = self._cells.find(cells)
        places, ends = places.take(hits), np.cumsum(sizes)
        products = matrix.data.take(places) * matrix.data.take(partners)
        dots = _row_sums(products, np.diff(hits.searchsorted(ends), prepend=0))
        if labels is None:
            return dots, 0
        matches = hits[labels.take(places) == labels.take(partners)]
        return dots, np.bincount(ends.searchsorted(matches, "right"), minlength=len(ends))


class _SortedCells:
    """The numbers of a matrix's filled cells, counted row by row."""

    def __init__(self, matrix: csr_array) -> None:
        height, width = matrix.shape
        self.numbers = row_values(np.arange(height) * width, matrix) + matrix.indices

    def find(self, cells: Rows) -> tuple[Rows, NDArray[np.integer]]:
        """Return which of these cells hold a value, and where in the matrix's data each is."""
        places = self.numbers.searchsorted(cells)
        hits = np.flatnonzero(self.numbers.take(places, mode="clip") == cells)
        return hits, places.take(hits)


class _Bitmap:
    """The same as one bit for each cell. Counting bits finds a cell's value."""

    def __init__(self, cells: Rows, size: int) -> None:
        self._words = np.zeros(size // 64 + 1, "<u8")
        np.add.at(self._words, cells >> 6, np.uint64(1) << (cells & 63).astype(np.uint64))
        self._ends = np.cumsum(np.bitwise_count(self._words), dtype=np.int32)

    def find(self, cells: Rows) -> tuple[Rows, NDArray[np.integer]]:
        # Most cells are empty, and single bytes are the quickest to test.
        octets = self._words.view(np.uint8).take(cells >> 3)
        hits = np.flatnonzero(((octets >> (cells.astype(np.uint8) & 7)) & 1).view(bool))
        filled = cells.take(hits)
        words = filled >> 6
        from_here_on = self._words.take(words) >> (filled & 63).astype(np.uint64)
        return hits, self._ends.take(words) - np.bitwise_count(from_here_on)


def _count_equal(one: Labels, other: Labels) -> np.intp:
    return np.count_nonzero(one == other)


def _row_sums(values: Scores, sizes: Rows) -> Scores:
    sums, filled = np.zeros(len(sizes)), np.flatnonzero(sizes)
    sums[filled] = np.add.reduceat(values, (np.cumsum(sizes) - sizes)[filled])
    return sums

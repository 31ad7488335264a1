"""Dot products of many pairs of sparse rows, at a cost that follows each pair's shorter row."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from wikisr.measures.base import Scores
from wikisr.measures.vectors import Rows, cosines_from, paired_sums, row_values
from wikisr.portions import bounded_slices
from wikisr.reader.ids import distinct

_LONG_ROW = 400  # from here on, a Python step for each pair costs less than it saves
_MOST_BITS = 1 << 30
_ELEMENTS_IN_CACHE = 50_000
_WIPING_SPEED = 16  # zeroing a whole row, against zeroing single elements


class RowPairs:
    """Rows with sorted columns. A product is the same, to the last bit, whatever else is asked.

    Column `i` stands for `columns[i]`, because page ids are too sparse to index a dense row.
    """

    def __init__(self, matrix: csr_array, columns: NDArray[np.integer]) -> None:
        self.matrix, self.columns = matrix, columns
        self.sizes: Rows = np.diff(matrix.indptr).astype(np.intp)
        self.sums: Scores = _row_sums(matrix.data, self.sizes)
        self.squares: Scores = _row_sums(matrix.data**2, self.sizes)
        # Rows of one size are told apart by their values, never by their places.
        self._ranks = self.sizes + 1 / (2 + self.squares)
        self._bitmap: _Bitmap | None = None

    @classmethod
    def of(cls, *matrices: csr_array) -> "RowPairs":
        """Take the rows of these matrices, whose columns may be page ids."""
        matrix = vstack(matrices, format="csr") if len(matrices) > 1 else matrices[0]
        columns = distinct(matrix.indices)
        places = np.searchsorted(columns, matrix.indices)
        shape = matrix.shape[0], len(columns) + 1
        return cls(csr_array((matrix.data, places, matrix.indptr), shape), columns)

    def original(self, width: int) -> csr_array:
        """Return the rows with the columns that they were given with."""
        matrix = self.matrix
        data = matrix.data, self.columns[matrix.indices], matrix.indptr
        return csr_array(data, (matrix.shape[0], width))

    def index(self) -> None:
        """Spend time and memory, if little enough, to speed up later products with short rows."""
        if self.matrix.shape[0] * self.matrix.shape[1] <= _MOST_BITS:
            self._bitmap = _Bitmap(self.matrix)

    def cosines(self, left: Rows, right: Rows) -> Scores:
        """Return the cosine of each pair of rows; 0 where one of them is all zeros."""
        lengths = np.sqrt(self.squares[left] * self.squares[right])
        cosines = cosines_from(self.dots(left, right), lengths)
        cosines[(left == right) & (lengths > 0)] = 1  # not a rounding error less
        return cosines

    def dots(self, left: Rows, right: Rows) -> Scores:
        longer = np.where(self._ranks[left] < self._ranks[right], right, left)
        shorter = left + right - longer
        sizes = self.sizes[shorter]
        long, short = np.flatnonzero(sizes >= _LONG_ROW), np.flatnonzero(sizes < _LONG_ROW)
        dots = np.zeros(len(left))
        if len(long):
            long = long[np.argsort(longer[long])]  # so that each longer row is visited once
            dots[long] = self._scatter_and_gather(longer[long], shorter[long])
        for part in bounded_slices(sizes[short], _ELEMENTS_IN_CACHE):
            chosen = short[part]
            dots[chosen] = self._look_up(longer[chosen], shorter[chosen])
        return dots

    def _scatter_and_gather(self, longer: Rows, shorter: Rows) -> Sequence[float]:
        """Spread each longer row out once, and read it at the columns of all its partners."""
        offsets, columns, values = self.matrix.indptr, self.matrix.indices, self.matrix.data
        partners = list(map(slice, offsets[shorter].tolist(), offsets[shorter + 1].tolist()))
        firsts = np.flatnonzero(np.diff(longer, prepend=-1))
        rows = map(slice, offsets[longer[firsts]].tolist(), offsets[longer[firsts] + 1].tolist())
        dense, dots = np.zeros(self.matrix.shape[1]), []
        for row, (first, last) in zip(rows, pairwise([*firsts.tolist(), len(longer)]), strict=True):
            dense[columns[row]] = values[row]
            dots += [dense[columns[other]].dot(values[other]) for other in partners[first:last]]
            if row.stop - row.start > len(dense) // _WIPING_SPEED:
                dense.fill(0)
            else:
                dense[columns[row]] = 0
        return dots

    def _look_up(self, longer: Rows, shorter: Rows) -> Scores:
        """Look each element of the shorter rows up in its partner."""
        matrix, sizes = self.matrix, self.sizes[shorter]
        if self._bitmap is None:
            return paired_sums(csr_array.multiply, matrix, longer, shorter)
        ends = np.cumsum(sizes)
        places = np.repeat(matrix.indptr[shorter] - ends + sizes, sizes)
        places += np.arange(len(places))
        cells = np.repeat(longer * matrix.shape[1], sizes)
        cells += matrix.indices.take(places)
        hits, partners = self._bitmap.find(cells)
        products = matrix.data.take(places.take(hits)) * matrix.data.take(partners)
        return _row_sums(products, np.diff(np.searchsorted(hits, ends), prepend=0))


class _Bitmap:
    """One bit for each cell of a matrix, row by row. Counting bits finds a cell's value."""

    def __init__(self, matrix: csr_array) -> None:
        height, width = matrix.shape
        cells = row_values(np.arange(height) * width, matrix) + matrix.indices
        self._words = np.zeros(height * width // 64 + 1, "<u8")
        np.add.at(self._words, cells >> 6, np.uint64(1) << (cells & 63).astype(np.uint64))
        self._ends = np.cumsum(np.bitwise_count(self._words), dtype=np.int32)

    def find(self, cells: Rows) -> tuple[Rows, NDArray[np.int32]]:
        """Return which of these cells hold a value, and where in the matrix's data each is."""
        # Most cells are empty, and single bytes are the quickest to test.
        octets = self._words.view(np.uint8).take(cells >> 3)
        hits = np.flatnonzero(((octets >> (cells.astype(np.uint8) & 7)) & 1).view(bool))
        filled = cells.take(hits)
        words = filled >> 6
        from_here_on = self._words.take(words) >> (filled & 63).astype(np.uint64)
        return hits, self._ends.take(words) - np.bitwise_count(from_here_on)


def _row_sums(values: Scores, sizes: Rows) -> Scores:
    sums, filled = np.zeros(len(sizes)), np.flatnonzero(sizes)
    sums[filled] = np.add.reduceat(values, (np.cumsum(sizes) - sizes)[filled])
    return sums

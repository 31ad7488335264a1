"""Dot products of many pairs of sparse rows, at a cost that follows each pair's shorter row."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from wikisr.measures.base import Scores
from wikisr.measures.vectors import Rows, bounded_slices, cosines_from, paired_sums

_LONG_ROW = 200  # from here on, a Python step for each pair costs less than it saves
_MOST_BITS = 1 << 29
_ELEMENTS_IN_CACHE = 30_000
_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)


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
        self._bitmaps: _Bitmaps | None = None

    @classmethod
    def of(cls, *matrices: csr_array) -> "RowPairs":
        """Take the rows of these matrices, whose columns may be page ids."""
        matrix = vstack(matrices, format="csr") if len(matrices) > 1 else matrices[0]
        columns = np.unique(matrix.indices)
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
            self._bitmaps = _Bitmaps(self.matrix)

    def cosines(self, left: Rows, right: Rows) -> Scores:
        """Return the cosine of each pair of rows; 0 where one of them is all zeros."""
        lengths = np.sqrt(self.squares[left] * self.squares[right])
        cosines = cosines_from(self.dots(left, right), lengths)
        cosines[(left == right) & (lengths > 0)] = 1  # not a rounding error less
        return cosines

    def dots(self, left: Rows, right: Rows) -> Scores:
        is_swapped = self._ranks[left] < self._ranks[right]
        longer, shorter = np.where(is_swapped, right, left), np.where(is_swapped, left, right)
        sizes = self.sizes[shorter]
        dots = np.zeros(len(left))
        if len(long := np.flatnonzero(sizes >= _LONG_ROW)):
            long = long[np.argsort(longer[long])]
            dots[long] = self._scatter_and_gather(longer[long], shorter[long])
        short = np.flatnonzero(sizes < _LONG_ROW)
        if self._bitmaps is None:
            dots[short] = paired_sums(
                csr_array.multiply, self.matrix, longer[short], shorter[short]
            )
        else:
            for part in bounded_slices(sizes[short], _ELEMENTS_IN_CACHE):
                chosen = short[part]
                dots[chosen] = self._look_up(self._bitmaps, longer[chosen], shorter[chosen])
        return dots

    def _scatter_and_gather(self, longer: Rows, shorter: Rows) -> Sequence[float]:
        """Spread each longer row out once, and read it at the columns of all its partners."""
        offsets, columns, values = self.matrix.indptr, self.matrix.indices, self.matrix.data
        starts, ends = offsets[shorter].tolist(), offsets[shorter + 1].tolist()
        firsts = np.flatnonzero(np.diff(longer, prepend=-1)).tolist()
        dense, dots = np.zeros(self.matrix.shape[1]), []
        for first, last in pairwise([*firsts, len(longer)]):
            row = slice(offsets[longer[first]], offsets[longer[first] + 1])
            dense[columns[row]] = values[row]
            for start, end in zip(starts[first:last], ends[first:last], strict=True):
                dots.append(dense[columns[start:end]].dot(values[start:end]))
            dense[columns[row]] = 0
        return dots

    def _look_up(self, bitmaps: "_Bitmaps", longer: Rows, shorter: Rows) -> Scores:
        """Look each element of the shorter rows up in its partner's bitmap."""
        matrix, sizes = self.matrix, self.sizes[shorter]
        ends = np.cumsum(sizes)
        owners = np.repeat(np.arange(len(sizes)), sizes)
        places = (matrix.indptr[shorter] - ends + sizes)[owners] + np.arange(ends[-1])
        hits, partners = bitmaps.find(longer[owners], matrix.indices[places])
        products = matrix.data[places[hits]] * matrix.data[partners]
        return _row_sums(products, np.bincount(owners[hits], minlength=len(sizes)))


class _Bitmaps:
    """One bit for each cell of a matrix. Counting the bits before a cell finds its value."""

    def __init__(self, matrix: csr_array) -> None:
        self._width = matrix.shape[1] // 64 + 1
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        self._words = np.zeros(matrix.shape[0] * self._width, np.uint64)
        np.add.at(self._words, self._word(rows, matrix.indices), _BITS[matrix.indices & 63])
        self._ends = np.cumsum(np.bitwise_count(self._words), dtype=np.int32)

    def find(self, rows: Rows, columns: Rows) -> tuple[Rows, Rows]:
        """Return which of these cells hold a value, and where in the matrix's data each is."""
        places = self._word(rows, columns)
        from_here_on = self._words[places] >> (columns & 63).astype(np.uint64)
        hits = np.flatnonzero((from_here_on & _BITS[0]).astype(bool))
        ends = self._ends[places[hits]].astype(np.intp)
        return hits, ends - np.bitwise_count(from_here_on[hits])

    def _word(self, rows: Rows, columns: Rows) -> Rows:
        places: Rows = rows * self._width + (columns >> 6)
        return places


def _row_sums(values: Scores, sizes: Rows) -> Scores:
    sums, filled = np.zeros(len(sizes)), np.flatnonzero(sizes)
    sums[filled] = np.add.reduceat(values, (np.cumsum(sizes) - sizes)[filled])
    return sums

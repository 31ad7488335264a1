"""Sparse rows without their empty columns, and weighted sums of them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.indexing import distinct, spread
from wikisr.measures.vectors import Rows

Labels = NDArray[np.int32]


class NarrowRows(NamedTuple):
    """Column `i` stands for `columns[i]`, because page ids are too sparse to index a dense row.

    A last, empty column keeps the width above 0. Each row's columns are sorted. Its elements may
    have `labels`: positive numbers that line up with `matrix.data`, which must then be positive.
    """

    matrix: csr_array
    columns: NDArray[np.integer]
    labels: Labels | None

    @classmethod
    def of(cls, matrix: csr_array, labels: Labels | None = None) -> "NarrowRows":
        columns = distinct(matrix.indices)
        cells = matrix.data, np.searchsorted(columns, matrix.indices), matrix.indptr
        return cls(csr_array(cells, (matrix.shape[0], len(columns) + 1)), columns, labels)

    @classmethod
    def stacked(cls, parts: list["NarrowRows"]) -> "NarrowRows":
        if len(parts) == 1:
            return parts[0]
        columns = distinct(np.concatenate([part.columns for part in parts]))
        sizes = np.concatenate([[0], *(np.diff(part.matrix.indptr) for part in parts)])
        cells = (
            np.concatenate([part.matrix.data for part in parts]),
            np.concatenate([columns.searchsorted(p.columns)[p.matrix.indices] for p in parts]),
            np.cumsum(sizes),
        )
        labels = [part.labels for part in parts if part.labels is not None]
        matrix = csr_array(cells, (len(sizes) - 1, len(columns) + 1))
        return cls(matrix, columns, np.concatenate(labels) if labels else None)

    def take(self, rows: Rows) -> "NarrowRows":
        labels = None if self.labels is None else self.labels[self._places(rows)]
        return NarrowRows(self.matrix[rows], self.columns, labels)

    def weighted_sums(self, weights: csr_array) -> "NarrowRows":
        """Return `weights @ matrix`. An element has the label of its largest summand."""
        sums = (weights @ self.matrix).sorted_indices()
        if self.labels is None:
            return NarrowRows(sums, self.columns, None)
        sizes, labels = np.diff(self.matrix.indptr), np.zeros(sums.nnz, np.int32)
        slots = np.zeros(sums.shape[1], np.intp)  # where in the current sum each column is
        for summed, own in zip(_slices(weights), _slices(sums), strict=True):
            rows = weights.indices[summed]
            places = self._places(rows)
            summands = self.matrix.data[places] * weights.data[summed].repeat(sizes[rows])
            slots[sums.indices[own]] = np.arange(own.stop - own.start)
            targets, largest = slots[self.matrix.indices[places]], np.zeros(own.stop - own.start)
            np.maximum.at(largest, targets, summands)
            winners = np.flatnonzero(summands == largest[targets])
            np.maximum.at(labels[own], targets[winners], self.labels[places[winners]])
        return NarrowRows(sums, self.columns, labels)

    def _places(self, rows: Rows) -> Rows:
        offsets = self.matrix.indptr
        return spread(offsets[rows], offsets[rows + 1] - offsets[rows])


def _slices(matrix: csr_array) -> list[slice]:
    return [slice(start, end) for start, end in pairwise(matrix.indptr.tolist())]

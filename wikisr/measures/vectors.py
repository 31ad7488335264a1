"""Arithmetic on pairs of rows of a sparse matrix."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wikisr.measures.base import Scores
from wikisr.portions import bounded_slices
from wikisr.wikitext.mentions import number

Key = TypeVar("Key", bound=Hashable)
Rows = NDArray[np.intp]

_ELEMENTS_AT_ONCE = 2_000_000


def number_pairs(pairs: Sequence[tuple[Key, Key]]) -> tuple[list[Key], Rows, Rows]:
    """Return the distinct members of the pairs, and each pair's two places among them."""
    members, numbers = number(chain.from_iterable(pairs))
    places = numbers.astype(np.intp)
    return members, places[::2], places[1::2]


def sparse_rows(columns: Sequence[NDArray[Any]], values: Iterable[float], width: int) -> csr_array:
    """Return the matrix whose row `i` has the next values in the columns `columns[i]`."""
    offsets = np.cumsum([0, *map(len, columns)])
    data = np.fromiter(values, np.float64, offsets[-1])
    return csr_array((data, np.concatenate(columns), offsets), (len(columns), width))


def paired_sums(
    combine: Callable[[csr_array, csr_array], csr_array], matrix: csr_array, left: Rows, right: Rows
) -> Scores:
    """Return the sum of `combine(row left[i], row right[i])` for each i, in bounded memory."""
    sizes = np.diff(matrix.indptr)
    sums = np.zeros(len(left))
    for part in bounded_slices(sizes[left] + sizes[right], _ELEMENTS_AT_ONCE):
        sums[part] = combine(matrix[left[part]], matrix[right[part]]).sum(axis=1)
    return sums


def row_values(values: NDArray[Any], matrix: csr_array) -> NDArray[Any]:
    """Repeat one value a row, so that it lines up with `matrix.data`."""
    return np.repeat(values, np.diff(matrix.indptr))


def cosines_from(dots: Scores, lengths: Scores) -> Scores:
    """Divide dot products by products of lengths, giving 0 where a vector is all zeros."""
    found: Scores = np.divide(dots, lengths, out=np.zeros(dots.shape), where=lengths > 0)
    return np.minimum(found, 1)


def cosine_shares(two_rows: csr_array) -> tuple[list[int], list[float]]:
    """Return the columns that add to the cosine of two rows, and how much each adds."""
    products = two_rows[[0]].multiply(two_rows[[-1]]).tocsr()
    products.eliminate_zeros()
    squares = two_rows.power(2).sum(axis=1)
    return products.indices.tolist(), (products.data / np.sqrt(squares[0] * squares[-1])).tolist()

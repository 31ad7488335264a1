"""Arithmetic on sparse rows, against dense matrices."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from wikisr.measures.narrow_rows import NarrowRows
from wikisr.measures.row_pairs import RowPairs

GENERATOR = np.random.default_rng(0)
DENSITIES = np.array([0, 0.001, 0.01, 0.1, 0.3, 0.7, 1, 1] * 4)[:, None]
VALUES = GENERATOR.random((32, 2001)) * (GENERATOR.random((32, 2001)) < DENSITIES)
LABELS = GENERATOR.integers(1, 4, VALUES.shape, np.int32) * (VALUES > 0)
STEP = 10**6  # between columns, as between page ids


def narrow(chosen=slice(None)):
    compact, labels = csr_array(VALUES[chosen]), LABELS[chosen]
    cells = compact.data, compact.indices * STEP, compact.indptr
    return NarrowRows.of(csr_array(cells, (len(labels), 2**31 - 1)), labels[labels > 0])


def dense(rows):
    cells = rows.columns[rows.matrix.indices] // STEP, rows.matrix.indptr
    shape = rows.matrix.shape[0], VALUES.shape[1]
    return [csr_array((data, *cells), shape).toarray() for data in (rows.matrix.data, rows.labels)]


def test_every_way_to_multiply_rows_gives_the_same_bits():
    left, right = np.indices((32, 32)).reshape(2, -1)
    rows = RowPairs(narrow())
    plain = rows.overlaps(left, right)
    assert plain.dots == pytest.approx((VALUES @ VALUES.T).ravel(), rel=1e-12)
    matches = ((LABELS[left] == LABELS[right]) & (LABELS[left] > 0)).sum(axis=1)
    np.testing.assert_array_equal(plain.matches, matches)
    rows.index()
    np.testing.assert_array_equal(rows.overlaps(left, right), plain)
    np.testing.assert_array_equal(rows.overlaps(right, left), plain)


def test_rows_keep_their_labels_when_stacked_and_taken():
    parts = [narrow(slice(0, 1)), narrow(slice(1, 3)), narrow(slice(3, 32))]
    chosen = np.array([5, 0, 2, 2, 1, 31])
    found = dense(NarrowRows.stacked(parts).take(chosen))
    np.testing.assert_array_equal(found, [VALUES[chosen], LABELS[chosen]])


def test_a_sum_has_the_label_of_its_largest_summand():
    generator = np.random.default_rng(1)
    weights = generator.random((10, 32)) * (
        generator.random((10, 32)) < np.arange(10)[:, None] / 20
    )
    sums, labels = dense(narrow().weighted_sums(csr_array(weights)))
    assert sums == pytest.approx(weights @ VALUES)
    largest = (weights[:, :, None] * VALUES).argmax(axis=1)
    np.testing.assert_array_equal(labels, np.take_along_axis(LABELS, largest, 0) * (sums > 0))


def test_equal_summands_give_the_higher_label_in_any_order():
    for labels in [3, 7], [7, 3]:
        rows = NarrowRows.of(csr_array(np.ones((2, 1))), np.array(labels, np.int32))
        assert rows.weighted_sums(csr_array(np.ones((1, 2)))).labels.tolist() == [7]

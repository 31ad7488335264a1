import numpy as np

from wikisr.history.intervals import join_adjacent


def test_only_an_interval_that_continues_another_is_joined():
    first_key = [[1, 5, 20, 30], [1, 5, 0, 10], [1, 5, 10, 20], [1, 6, 30, 40], [1, 6, 45, 50]]
    second_key = [[1, 6, 50, 60], [2, 6, 60, 70]]
    joined, offsets = join_adjacent(np.array(first_key + second_key), np.array([0, 5, 7]))
    assert joined.tolist() == [[1, 5, 0, 30], [1, 6, 30, 40], [1, 6, 45, 50], *second_key]
    assert offsets.tolist() == [0, 3, 5]


def test_an_interval_with_another_sentence_is_not_joined():
    intervals = np.array([[1, 5, 0, 10, 7], [1, 5, 10, 20, 7], [1, 5, 20, 30, 8]])
    joined, _ = join_adjacent(intervals, np.array([0, 3]))
    assert joined.tolist() == [[1, 5, 0, 20, 7], [1, 5, 20, 30, 8]]

"""Parallel maps keep the order, read little ahead, and pass every error on."""

from functools import partial
from itertools import count, islice

import pytest

from wikisr.parallel import in_processes, one_ahead

MAPS = [one_ahead, *(partial(in_processes, is_worthwhile=flag) for flag in (False, True))]


@pytest.mark.parametrize("mapped", MAPS)
def test_an_endless_stream_is_read_as_needed(mapped):
    numbers = count()
    results = mapped(str, numbers)
    assert list(islice(results, 50)) == list(map(str, range(50)))
    results.close()
    assert next(numbers) <= 50 + 16


@pytest.mark.parametrize("mapped", MAPS)
def test_errors_of_the_work_and_of_the_stream(mapped):
    with pytest.raises(ValueError, match="'x'"):
        list(mapped(int, ["1"] * 40 + ["x"]))
    with pytest.raises(ZeroDivisionError):
        list(mapped(str, (1 / n for n in range(40, -1, -1))))

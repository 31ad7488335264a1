"""Reading stored integers straight into numpy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_INTERVAL = ("pages", "counts", "starts", "ends")
# What each packed table knows of an interval. Each is a 32-bit integer.
FIELDS = {"word": (*_INTERVAL, "sentences"), "anchor": _INTERVAL, "tally": _INTERVAL}


def read_intervals(data: bytes | memoryview, table: str) -> NDArray[np.int32]:
    """Return a row for each packed interval, with the table's `FIELDS`."""
    return np.frombuffer(data, "<i4").reshape(-1, len(FIELDS[table]))


def elements_of(array: str) -> str:
    """Return the SQL that fetches an `integer[]` for `read_elements`."""
    return f"substring(array_send({array}) from 21)"


def read_elements(arrays: Sequence[bytes]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Return the elements of all the arrays, and where each array starts and the last ends."""
    values = np.frombuffer(b"".join(arrays), ">i4")[1::2].astype(np.int32)
    return values, np.cumsum([0, *map(len, arrays)]) // 8

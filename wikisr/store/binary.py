"""Reading integer arrays in PostgreSQL's binary format straight into numpy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def elements_of(array: str) -> str:
    """Return the SQL that fetches an `integer[]` for `read_elements`."""
    return f"substring(array_send({array}) from 21)"


def read_elements(arrays: Sequence[bytes]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Return the elements of all the arrays, and where each array starts and the last ends."""
    values = np.frombuffer(b"".join(arrays), ">i4")[1::2].astype(np.int32)
    return values, np.cumsum([0, *map(len, arrays)]) // 8

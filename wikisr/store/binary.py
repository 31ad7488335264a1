"""numpy arrays to and from PostgreSQL's binary format."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wikisr.store.database import Session
from wikisr.times import FOREVER, POSTGRES_EPOCH

# A binary COPY carries no types, so a timestamp can travel as the int8 that it is, and a text or
# an array as its bytes.
Column = tuple[str, Iterable[Any]]

_INT4_OID = 23
_INFINITY = 2**63 - 1


def copy(session: Session, table: str, columns: Mapping[str, Column]) -> None:
    """Append rows, given each column's type and values. The shortest column ends them."""
    statement = f"copy {table} ({', '.join(columns)}) from stdin (format binary)"
    with session.driver.cursor() as cursor, cursor.copy(statement) as stream:
        stream.set_types([kind for kind, _ in columns.values()])
        write = stream.write_row
        for row in zip(*(values for _, values in columns.values()), strict=False):
            write(row)


def timestamps(unix_seconds: ArrayLike) -> Column:
    seconds = np.asarray(unix_seconds, np.int64)
    microseconds = np.where(seconds == FOREVER, _INFINITY, (seconds - POSTGRES_EPOCH) * 1_000_000)
    return "int8", microseconds.tolist()


def integer_arrays(values: NDArray[Any], offsets: NDArray[Any]) -> Column:
    """Return an `integer[]` column whose row `i` is `values[offsets[i]:offsets[i + 1]]`."""
    elements = np.empty((len(values), 2), ">i4")
    elements[:, 0], elements[:, 1] = 4, values  # each element follows its length
    data = elements.tobytes()
    return "bytea", (
        _array_header(end - start) + data[8 * start : 8 * end]
        for start, end in pairwise(offsets.tolist())
    )


def elements_of(array: str) -> str:
    """Return the SQL that fetches an `integer[]` for `read_elements`."""
    return f"substring(array_send({array}) from 21)"


def read_elements(arrays: Sequence[bytes]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Return the elements of all the arrays, and where each array starts and the last ends."""
    values = np.frombuffer(b"".join(arrays), ">i4")[1::2].astype(np.int32)
    return values, np.cumsum([0, *map(len, arrays)]) // 8


@lru_cache(maxsize=1024)
def _array_header(length: int) -> bytes:
    dimensions, has_nulls, lower_bound = 1, 0, 1
    return struct.pack(">5i", dimensions, has_nulls, _INT4_OID, length, lower_bound)

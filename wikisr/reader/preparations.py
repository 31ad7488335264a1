"""Arrays that take long to compute: looked for in memory, then in the database, then computed."""

import io
import json
import logging
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias
from weakref import WeakValueDictionary
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from wikisr.errors import DatabaseError
from wikisr.reader.cache import configured_bytes
from wikisr.reader.scope import Scope
from wikisr.store import preparations

Arrays: TypeAlias = dict[str, NDArray[Any]]

_log = logging.getLogger(__name__)
_locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
_locks_lock = threading.Lock()


def prepared(scope: Scope, description: Mapping[str, Any], compute: Callable[[], Arrays]) -> Arrays:
    moment = scope.moment
    key = json.dumps([moment.second, description], sort_keys=True, default=int)

    def load_or_compute() -> Arrays:
        max_bytes = configured_bytes("WIKISR_PREPARATIONS_MB")
        if (arrays := _decode(preparations.load(moment, key))) is None:
            arrays = compute()
            try:
                preparations.save(moment, key, _encode(arrays), max_bytes)
            except DatabaseError as error:  # a role that may only read, a standby, a full disk
                _log.info("A preparation is kept in memory only. %s", error)
        return arrays

    with _locks_lock:
        lock = _locks.setdefault((moment.generation, key), threading.Lock())
    with lock:  # other threads wait for the result, rather than compute it too
        return scope.cached(key, load_or_compute)


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    """Return words without whitespace as an array that needs no pickle and no padding."""
    return np.frombuffer(" ".join(words).encode(), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split()


def _encode(arrays: Arrays) -> bytes:
    stream = io.BytesIO()
    np.savez(stream, **arrays)  # type: ignore[arg-type]
    return stream.getvalue()


def _decode(data: bytes) -> Arrays | None:
    """Return None unless the data is whole, which the archive's checksums tell."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            return dict(archive)
    except (EOFError, ValueError, BadZipFile):
        return None

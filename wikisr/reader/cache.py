"""The one cache of a process: bounded in bytes, and safe across threads."""

import os
import sys
import threading
from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from cachetools import LRUCache

from wikisr.errors import UsageError

DEFAULT_MEGABYTES = 1024
_ENTRY_BYTES = 400  # a key, and the cache's own bookkeeping
_SAMPLE_SIZE = 20


class Cache:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, lambda e: e[1])
        self._lock = threading.Lock()

    def get_many(self, prefix: Hashable, keys: Iterable[Hashable]) -> dict[Any, Any]:
        entries = self._entries
        with self._lock:
            return {key: entries[prefix, key][0] for key in keys if (prefix, key) in entries}

    def put_many(self, prefix: Hashable, values: Mapping[Any, Any]) -> None:
        for key, value in values.items():
            size = _ENTRY_BYTES + size_of(value)
            if size <= self.max_bytes:
                with self._lock:
                    self._entries[prefix, key] = value, size

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def size_of(value: object, depth: int = 5) -> int:
    """Estimate the bytes that a value keeps alive, judging a large collection by a sample."""
    if isinstance(value, np.ndarray):
        return 112 + value.nbytes
    size = sys.getsizeof(value)
    if depth == 0:
        return size
    if isinstance(value, dict | list | tuple | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        sample = [size_of(item, depth - 1) for item in islice(items, _SAMPLE_SIZE)]
        return size + sum(sample) * len(value) // max(len(sample), 1)
    return size + sum(size_of(item, depth - 1) for item in getattr(value, "__dict__", {}).values())


def configured_bytes(variable: str) -> int:
    """Read a limit in megabytes from the environment."""
    megabytes = os.environ.get(variable, str(DEFAULT_MEGABYTES))
    if not megabytes.isdecimal():
        raise UsageError(f"{variable} must be a whole number, not {megabytes!r}.")
    return int(megabytes) << 20


CACHE = Cache(configured_bytes("WIKISR_CACHE_MB"))

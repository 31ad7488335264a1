"""Settings for a process that handles batch after batch, and frees tens of megabytes after each."""

import ctypes
import gc
import platform

import pyarrow as pa

# A batch makes many small objects and next to no cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def keep_freed_memory() -> None:
    """Reuse memory, rather than hand it back to the system and fault it in again."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 128 << 20)

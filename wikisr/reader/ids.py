"""Arrays of page ids."""

import numpy as np
from numpy.typing import NDArray

PageIds = NDArray[np.int32]


def distinct(page_ids: PageIds) -> PageIds:
    """Like `np.unique`, whose hashing is several times slower for nearly sorted ids."""
    ordered = np.sort(page_ids)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]

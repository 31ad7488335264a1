"""The scanner's result for one kind of thing: which block mentions which."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Mentions(Generic[K]):
    """One entry per occurrence: block `blocks[i]` mentions `keys[indexes[i]]`.

    The keys are distinct, and the entries are in the order of the text.
    """

    keys: list[K]
    blocks: NDArray[np.int32]
    indexes: NDArray[np.int32]

    def counts(self) -> Counter[K]:
        """Return the totals over all blocks, in the order of first mention."""
        return Counter(map(self.keys.__getitem__, self.indexes.tolist()))


def number(items: Iterable[K]) -> tuple[list[K], NDArray[np.int32]]:
    """Return the distinct items in order of appearance, and each item's index among them."""
    numbers: defaultdict[K, int] = defaultdict(count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, items), np.int32)
    return list(numbers), indexes


def collect(
    meanings: list[K | None], blocks: NDArray[np.int32], spellings: NDArray[np.int32]
) -> Mentions[K]:
    """Build mentions from occurrences of spellings, of which several may mean the same key.

    Occurrence `i` means `meanings[spellings[i]]`, and is dropped if that is None.
    """
    keys, renumbered = number([None, *meanings])
    indexes = renumbered[1:][spellings] - 1
    is_kept = indexes >= 0
    return Mentions([key for key in keys if key is not None], blocks[is_kept], indexes[is_kept])

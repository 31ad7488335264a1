"""Packed facts: for a word, a link target or a tally, its pages at all times."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikisr.store.binary import elements_of, read_elements
from wikisr.store.moment import Moment

_ARRAYS = ", ".join(map(elements_of, ["pages", "counts", "starts", "ends"]))


class Postings(NamedTuple):
    """`pages[i]` has `counts[i]` from `starts[i]` up to `ends[i]`, in `Moment.second`'s units.

    A page may have several intervals at once, one for each form of a word or text of a link.
    """

    pages: NDArray[np.int32]
    counts: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    def holds_at(self, second: int) -> NDArray[np.bool_]:
        return (self.starts <= second) & (second < self.ends)


NO_POSTINGS = Postings(*np.zeros((4, 0), np.int32))


def of_stems(moment: Moment, stems: Sequence[str]) -> dict[str, Postings]:
    return fetch(moment, "word", "stem", stems)


def of_terms(moment: Moment, terms: Sequence[str]) -> dict[str, Postings]:
    return fetch(moment, "word", "term", terms)


def of_link_targets(moment: Moment, titles: Sequence[str]) -> dict[str, Postings]:
    return fetch(moment, "anchor", "target_title", titles)


def of_tallies(moment: Moment, names: Sequence[str]) -> dict[str, Postings]:
    return fetch(moment, "tally", "name", names)


def stored_stems(moment: Moment, terms: Sequence[str]) -> dict[str, str]:
    """Return the stems that the import gave, which a later Snowball release might not."""
    rows = moment.rows(
        """select wanted, stem from unnest(%(terms)s::text[]) as wanted,
        lateral (select stem from word where term = wanted and batch_id <= %(batch)s limit 1) w""",
        terms=list(terms),
    )
    return dict(rows)


def fetch(moment: Moment, table: str, column: str, keys: Sequence[str]) -> dict[str, Postings]:
    rows = moment.rows(
        f"""select {column}, {_ARRAYS} from {table}
        where {column} = any(%(keys)s::text[]) and batch_id <= %(batch)s""",
        keys=list(keys),
    )
    found = dict.fromkeys(keys, NO_POSTINGS)
    if not rows:
        return found
    rows.sort(key=lambda row: row[0])
    row_keys, *columns = zip(*rows, strict=True)
    arrays, all_offsets = zip(*map(read_elements, columns), strict=True)
    offsets, first = all_offsets[0].tolist(), 0
    for key, group in groupby(row_keys):
        last = first + len(list(group))
        # Copies, so that a cached entry does not keep the whole result alive.
        found[key] = Postings(*(array[offsets[first] : offsets[last]].copy() for array in arrays))
        first = last
    return found

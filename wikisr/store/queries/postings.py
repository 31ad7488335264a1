"""Packed facts: for a word or a link target, its pages at all times."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikisr.store.binary import elements_of, read_elements
from wikisr.store.database import Row
from wikisr.store.moment import Moment

_COLUMNS = [elements_of(name) for name in ("pages", "counts", "starts", "ends")]
_ARRAYS = ", ".join(_COLUMNS)
_STORED_BYTES_A_RANGE = 2_000_000  # of the column `pages`: about a million intervals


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


def of_anchors(moment: Moment, folded: Sequence[str]) -> dict[str, list[tuple[str, Postings]]]:
    """Return for each link text the titles that it ever pointed to, with the linking pages."""
    rows = moment.rows(
        f"""select folded_anchor, target_title, {_ARRAYS} from anchor
        where folded_anchor = any(%(keys)s::text[]) and batch_id <= %(batch)s""",
        keys=list(folded),
    )
    found = defaultdict(list)
    for (anchor, title), packed in _unpack([(row[:2], *row[2:]) for row in rows]).items():
        found[anchor].append((title, packed))
    return {anchor: found[anchor] for anchor in folded}


def stem_ranges(moment: Moment) -> list[tuple[str, str]]:
    """Cut the word index into ranges of bounded size, each with its first and last stem."""
    return moment.rows(
        """select min(stem), max(stem) from (
            select stem, sum(sum(pg_column_size(pages))::bigint) over (order by stem) as bytes
            from word where batch_id <= %(batch)s group by stem
        ) as running group by div(bytes, %(limit)s) order by 1""",
        limit=_STORED_BYTES_A_RANGE,
    )


def in_stem_range(
    moment: Moment, first: str, last: str
) -> tuple[list[str], list[str], list[int], Postings]:
    """Return the stored rows' terms, stems and numbers of intervals, and all the intervals."""
    joined = ", ".join(f"string_agg({column}, '')" for column in _COLUMNS)
    [(terms, stems, sizes, *arrays)] = moment.rows(
        f"""select array_agg(term), array_agg(stem), array_agg(cardinality(pages)), {joined}
        from word where stem between %(first)s and %(last)s and batch_id <= %(batch)s""",
        first=first,
        last=last,
    )
    return terms, stems, sizes, Postings(*(read_elements([data])[0] for data in arrays))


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
    return dict.fromkeys(keys, NO_POSTINGS) | _unpack(rows)


def _unpack(rows: list[Row]) -> dict[Any, Postings]:
    """Join the rows, each a key and the four arrays, that have the same key."""
    if not rows:
        return {}
    rows.sort(key=lambda row: row[0])
    keys, *columns = zip(*rows, strict=True)
    arrays, all_offsets = zip(*map(read_elements, columns), strict=True)
    sizes = {key: len(list(group)) for key, group in groupby(keys)}
    borders = all_offsets[0][np.cumsum([0, *sizes.values()])].tolist()
    # Copies, so that a cached entry does not keep the whole result alive.
    return {
        key: Postings(*(array[start:end].copy() for array in arrays))
        for key, (start, end) in zip(sizes, pairwise(borders), strict=True)
    }

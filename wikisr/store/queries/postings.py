"""Packed facts: for a word or a link target, its pages at all times."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import groupby, pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wikisr.store.binary import elements_of, read_elements
from wikisr.store.database import Row
from wikisr.store.moment import Moment

_STORED_BYTES_A_RANGE = 2_000_000  # of the column `pages`: about a million intervals


@dataclass(frozen=True, eq=False)
class Postings:
    """`pages[i]` has `counts[i]` from `starts[i]` up to `ends[i]`, in `Moment.second`'s units.

    A page may have several intervals at once, one for each form of a word or text of a link.
    """

    pages: NDArray[np.int32]
    counts: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        none = np.zeros((len(fields(cls)), 0), np.int32)
        columns = zip(none, *(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def select(self, chosen: NDArray[Any]) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def holds_at(self, second: int | NDArray[Any]) -> NDArray[np.bool_]:
        return (self.starts <= second) & (second < self.ends)


@dataclass(frozen=True, eq=False)
class WordPostings(Postings):
    """`sentences[i]` stands for the page's longest sentence with the word; longer is higher."""

    sentences: NDArray[np.int32]


Packed = TypeVar("Packed", bound=Postings)


def of_stems(moment: Moment, stems: Sequence[str]) -> dict[str, WordPostings]:
    return _fetch(moment, WordPostings, "word", "stem", stems)


def of_terms(moment: Moment, terms: Sequence[str]) -> dict[str, WordPostings]:
    return _fetch(moment, WordPostings, "word", "term", terms)


def of_link_targets(moment: Moment, titles: Sequence[str]) -> dict[str, Postings]:
    return _fetch(moment, Postings, "anchor", "target_title", titles)


def of_anchors(moment: Moment, folded: Sequence[str]) -> dict[str, list[tuple[str, Postings]]]:
    """Return for each link text the titles that it ever pointed to, with the linking pages."""
    rows = moment.rows(
        f"""select folded_anchor, target_title, {", ".join(_arrays(Postings))} from anchor
        where folded_anchor = any(%(keys)s::text[]) and batch_id <= %(batch)s""",
        keys=list(folded),
    )
    found = defaultdict(list)
    for (anchor, title), packed in _unpack(Postings, [(row[:2], *row[2:]) for row in rows]).items():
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
    joined = ", ".join(f"string_agg({column}, '')" for column in _arrays(Postings))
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


def _fetch(
    moment: Moment, kind: type[Packed], table: str, column: str, keys: Sequence[str]
) -> dict[str, Packed]:
    rows = moment.rows(
        f"""select {column}, {", ".join(_arrays(kind))} from {table}
        where {column} = any(%(keys)s::text[]) and batch_id <= %(batch)s""",
        keys=list(keys),
    )
    return dict.fromkeys(keys, kind.joined([])) | _unpack(kind, rows)


def _arrays(kind: type[Postings]) -> list[str]:
    return [elements_of(field.name) for field in fields(kind)]


def _unpack(kind: type[Packed], rows: list[Row]) -> dict[Any, Packed]:
    """Join the rows, each a key and its arrays, that have the same key."""
    if not rows:
        return {}
    rows.sort(key=lambda row: row[0])
    keys, *columns = zip(*rows, strict=True)
    arrays, all_offsets = zip(*map(read_elements, columns), strict=True)
    sizes = {key: len(list(group)) for key, group in groupby(keys)}
    borders = all_offsets[0][np.cumsum([0, *sizes.values()])].tolist()
    # Copies, so that a cached entry does not keep the whole result alive.
    return {
        key: kind(*(array[start:end].copy() for array in arrays))
        for key, (start, end) in zip(sizes, pairwise(borders), strict=True)
    }

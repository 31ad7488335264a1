"""Appending pages' pieces, their revisions and their texts."""

import json
from collections.abc import Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from wikisr.dump import Revision
from wikisr.history.arrays import Ints, offsets_of, owners_of
from wikisr.history.lines import pool_texts
from wikisr.history.moves import Landmark
from wikisr.store.binary import Column, copy, integer_arrays, timestamps
from wikisr.store.database import Session
from wikisr.store.texts import CHUNK_BYTES
from wikisr.wikitext import Title

_RANGES_A_ROW = 1024


class Piece(NamedTuple):
    """A page as one batch holds it."""

    page_id: int
    title: Title
    revisions: Sequence[Revision]  # all of them, in order
    kept: Sequence[Revision]  # those within the import's namespaces and time
    landmarks: Sequence[Landmark]
    is_kept: bool  # as far as namespaces go
    is_derived: bool


def published_pages(session: Session, page_ids: Sequence[int]) -> set[int]:
    return set(
        session.column(
            """select page_id from piece, wiki
            where page_id = any(%(ids)s) and batch_id <= published_batch""",
            ids=list(page_ids),
        )
    )


def append_pieces(session: Session, batch_id: int, pieces: Sequence[Piece]) -> None:
    has_parent = [piece.revisions[0].parent_id not in (None, 0) for piece in pieces]
    columns: dict[str, Column] = {
        "page_id": ("int4", [piece.page_id for piece in pieces]),
        "batch_id": ("int4", repeat(batch_id)),
        "namespace": ("int4", [piece.title.namespace for piece in pieces]),
        "title": ("text", [piece.title.text for piece in pieces]),
        "revision_count": ("int4", [len(piece.revisions) for piece in pieces]),
        "first_revision_id": ("int8", [piece.revisions[0].id for piece in pieces]),
        "newest_time": timestamps([piece.revisions[-1].time for piece in pieces]),
        "has_parent": ("bool", has_parent),
        "is_kept": ("bool", [piece.is_kept for piece in pieces]),
        "is_derived": ("bool", [piece.is_derived for piece in pieces]),
        "landmarks": ("text", [json.dumps(piece.landmarks) for piece in pieces]),
    }
    copy(session, "piece", columns)

    page_ids = np.repeat([piece.page_id for piece in pieces], [len(piece.kept) for piece in pieces])
    revisions = [revision for piece in pieces for revision in piece.kept]
    is_known = np.array([revision.text is not None for revision in revisions], bool)
    if is_known.any():
        known = [revision for revision in revisions if revision.text is not None]
        places = _append_texts(session, batch_id, known, page_ids[is_known])
        _append_revisions(session, batch_id, known, page_ids[is_known], places)
    if not is_known.all():
        unknown = [revision for revision in revisions if revision.text is None]
        _append_revisions(session, batch_id, unknown, page_ids[~is_known], {})


def _append_revisions(
    session: Session,
    batch_id: int,
    revisions: Sequence[Revision],
    page_ids: Ints,
    places: dict[str, Column],
) -> None:
    field = dict(zip(Revision._fields, zip(*revisions, strict=True), strict=True))
    columns: dict[str, Column] = {
        "revision_id": ("int8", field["id"]),
        "page_id": ("int4", page_ids.tolist()),
        "batch_id": ("int4", repeat(batch_id)),
        "timestamp": timestamps(field["time"]),
        "contributor": ("text", field["contributor"]),
        "contributor_id": ("int8", field["contributor_id"]),
        "comment": ("text", field["comment"]),
        "is_minor": ("bool", field["minor"]),
        "is_wikitext": ("bool", field["is_wikitext"]),
    }
    copy(session, "revision", columns | places)


def _append_texts(
    session: Session, batch_id: int, revisions: Sequence[Revision], page_ids: Ints
) -> dict[str, Column]:
    """Store the texts, and return the columns of `revision` that lead to them."""
    texts = [revision.text or b"" for revision in revisions]
    pooled = pool_texts(texts, page_ids)
    stream = pooled.stream
    numbering: dict[str, Column] = {"batch_id": ("int4", repeat(batch_id))}
    chunks = (stream[start : start + CHUNK_BYTES] for start in range(0, len(stream), CHUNK_BYTES))
    copy(
        session, "text_chunk", numbering | {"number": ("int4", count()), "data": ("bytea", chunks)}
    )

    # A row holds whole revisions: those whose ranges start in the same stretch.
    _, sizes = np.unique(pooled.offsets[:-1] // _RANGES_A_ROW, return_counts=True)
    row_of_text = owners_of(offsets_of(sizes))
    borders = 2 * pooled.offsets
    row_borders = borders[offsets_of(sizes)]
    ranges = integer_arrays(pooled.ranges.ravel(), row_borders)
    copy(session, "range_chunk", numbering | {"number": ("int4", count()), "ranges": ranges})
    return {
        "byte_count": ("int4", map(len, texts)),
        "range_chunk": ("int4", row_of_text.tolist()),
        "first_range": ("int4", (borders[:-1] - row_borders[row_of_text] + 1).tolist()),
        "last_range": ("int4", (borders[1:] - row_borders[row_of_text]).tolist()),
    }

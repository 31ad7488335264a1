"""Packed facts: staged by each batch, then merged into one row a key and group of batches."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from psycopg.types.json import Jsonb

from wikisr.dump import arrays
from wikisr.history.facts import Intervals
from wikisr.history.intervals import join_adjacent
from wikisr.store.database import Session
from wikisr.store.writing.copying import Column, byte_strings, copy, integer_arrays, integers, texts
from wikisr.store.writing.ledger import PACKED_TABLES
from wikisr.times import POSTGRES_EPOCH
from wikisr.wikitext import Site, fold

# The keys are dealt into parts that are merged apart: in parallel, and in less memory.
_PARTS = {"word": 8, "anchor": 4, "tally": 1}
# A merge holds a few copies of each interval and key, and most anchors have a key to themselves.
# Larger merges would give fewer rows a word, but need more memory than reading a batch.
_INTERVALS_A_MERGE = {"word": 1_500_000, "anchor": 500_000, "tally": 1_500_000}
_KEYS_A_COPY = 50_000  # as Python strings, keys take ten times the room
_ARRAYS = ("pages", "counts", "starts", "ends")
_INTERVAL_BYTES = 4 * len(_ARRAYS)


class Merge(NamedTuple):
    """One part of the staged batches from `first_batch` to `last_batch`."""

    table: str
    part: int
    first_batch: int
    last_batch: int
    is_repeat: bool  # its pages were derived again, window by window


def stage(session: Session, batch_id: int, tables: Mapping[str, Intervals]) -> None:
    rows = [
        (table, part, *_serialize(packed))
        for table, intervals in tables.items()
        for part, packed in _pack(intervals, _PARTS[table])
    ]
    columns = {
        "table_name": texts([row[0] for row in rows]),
        "part": integers([row[1] for row in rows]),
        "interval_count": integers([row[2] for row in rows]),
        "data": byte_strings(arrays.binary_array([row[3] for row in rows])),
    }
    copy(session, "staged", batch_id, columns)


def plan_merges(session: Session) -> list[Merge]:
    """Group the staged batches. Those that derive pages again stay apart from the others."""
    rows = session.rows(
        """select table_name, part, min(batch_id), max(batch_id), is_repeat
        from (
            select table_name, part, batch_id, interval_count, source_id is null as is_repeat,
                sum(interval_count) over (partition by table_name, part order by batch_id)
                    / (%(limits)s ->> table_name)::int as number
            from staged join batch using (batch_id)
        ) as numbered
        group by table_name, part, is_repeat, number
        order by sum(interval_count) desc""",
        limits=Jsonb(_INTERVALS_A_MERGE),
    )
    return list(map(Merge._make, rows))


def merge(session: Session, task: Merge, site: Site) -> None:
    blobs = session.column(
        """update staged set is_merged = true
        where table_name = %(table)s and part = %(part)s and not is_merged
            and batch_id between %(first_batch)s and %(last_batch)s
        returning data""",
        **task._asdict(),
    )
    if not blobs:  # a cluster may run a task twice
        return
    staged = pa.concat_batches([pa.ipc.open_stream(blob).read_next_batch() for blob in blobs])
    distinct, codes = arrays.factorize(staged["key"])
    # Sorted keys fill the index in order, and keep a stem's forms on the same disk blocks.
    key_order = arrays.to_numpy(pc.sort_indices(distinct)).astype(np.int64)
    ranks = np.argsort(key_order)[codes]
    packed = arrays.take(staged["intervals"], np.argsort(ranks, kind="stable"))
    sizes = np.bincount(ranks, arrays.byte_lengths(staged["intervals"]) // _INTERVAL_BYTES)
    offsets: arrays.Ints = arrays.offsets_of(sizes.astype(np.int64))
    intervals = np.frombuffer(packed.buffers()[2], "<i4", offsets[-1] * 4).reshape(-1, 4)
    if task.is_repeat:
        intervals, offsets = join_adjacent(intervals, offsets)

    for first in range(0, len(key_order), _KEYS_A_COPY):
        keys = arrays.take(distinct, key_order[first : first + _KEYS_A_COPY])
        borders = offsets[first : first + _KEYS_A_COPY + 1]
        held = intervals[borders[0] : borders[-1]]
        columns = _key_columns(task.table, keys, site)
        for number, name in enumerate(_ARRAYS):
            columns[name] = integer_arrays(held[:, number], borders - borders[0])
        copy(session, task.table, task.last_batch, columns)


def remove_pages(session: Session, page_ids: Sequence[int], before_batch: int) -> None:
    """Take pages out of the packed rows of earlier batches."""
    is_removed = "page_id = any(%(ids)s::int[])"
    is_affected = f"""batch_id < %(before)s
        and exists (select from (select unnest(pages)) as i (page_id) where {is_removed})"""
    values = {"ids": list(page_ids), "before": before_batch}
    # Every page with packed facts has a tally, and that table is small.
    if not session.value(f"select exists (select from tally where {is_affected})", **values):
        return
    for table in PACKED_TABLES:
        session.run(
            f"""delete from {table} where batch_id < %(before)s and not exists (
                select from (select unnest(pages)) as i (page_id) where not {is_removed})""",
            **values,
        )
        session.run(
            f"""update {table} set (pages, counts, starts, ends) = (
                select array_agg(page_id), array_agg(count), array_agg(start), array_agg(stop)
                from (select unnest(pages), unnest(counts), unnest(starts), unnest(ends))
                    as i (page_id, count, start, stop)
                where not {is_removed})
            where {is_affected}""",
            **values,
        )


def _pack(intervals: Intervals, part_count: int) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield for each part its keys, each with its intervals as bytes."""
    firsts = np.flatnonzero(np.diff(intervals.indexes, prepend=-1))
    keys = arrays.take(arrays.text_array(intervals.keys), intervals.indexes[firsts])
    times = intervals.starts - POSTGRES_EPOCH, intervals.ends - POSTGRES_EPOCH
    numbers = np.column_stack([intervals.pages, intervals.counts, *times]).astype("<i4")
    borders = np.append(firsts, len(numbers)) * _INTERVAL_BYTES
    packed = pa.record_batch([keys, arrays.binary_slices(numbers, borders)], ["key", "intervals"])
    parts = arrays.byte_lengths(keys) % part_count
    for part in np.unique(parts).tolist():
        yield part, packed.take(arrays.to_arrow(np.flatnonzero(parts == part)))


def _serialize(packed: pa.RecordBatch) -> tuple[int, bytes]:
    """Return the number of intervals, and the compressed table."""
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_stream(sink, packed.schema, options=options) as writer:
        writer.write_batch(packed)
    interval_count = int(arrays.byte_lengths(packed["intervals"]).sum()) // _INTERVAL_BYTES
    return interval_count, sink.getvalue().to_pybytes()


def _key_columns(table: str, keys: pa.Array, site: Site) -> dict[str, Column]:
    if table == "word":
        stems = site.language_facts.stem(arrays.to_strings(keys))
        return {"term": byte_strings(keys), "stem": byte_strings(arrays.text_array(stems))}
    if table == "anchor":
        targets, _, anchors = zip(
            *(key.partition("|") for key in arrays.to_strings(keys)), strict=True
        )
        return {
            "target_title": texts(targets),
            "anchor": texts(anchors),
            "folded_anchor": texts(list(map(fold, anchors))),
        }
    return {"name": byte_strings(keys)}

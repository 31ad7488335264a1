"""Cutting work into portions, because a byte of hostile text can cost a hundred in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from wikisr.history.states import PageHistory
from wikisr.portions import portions

PORTION_BYTES = 8 << 20

Item = TypeVar("Item")


def text_portions(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    return portions(items, size_of, PORTION_BYTES)


def history_portions(pages: Sequence[PageHistory]) -> Iterator[list[PageHistory]]:
    """Yield portions of pages. One that is too long for a portion is cut in time."""
    return text_portions((stretch for page in pages for stretch in _stretches(page)), _text_bytes)


def _stretches(page: PageHistory) -> list[PageHistory]:
    if _text_bytes(page) <= PORTION_BYTES:
        return [page]
    runs = list(text_portions(page.edits, lambda edit: len(edit.text)))
    ends = [run[0].time for run in runs[1:]] + [page.end]
    return [page._replace(edits=run, end=end) for run, end in zip(runs, ends, strict=True)]


def _text_bytes(page: PageHistory) -> int:
    return sum([len(edit.text) for edit in page.edits])

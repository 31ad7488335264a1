"""Cutting a text into blocks that read the same alone as in place.

Only comments, extension tags, templates and links reach across a line's end; the scanner reads
everything else, tables included, line by line. A block ends wherever none of the four is open.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wikisr.wikitext.brackets import BRACES, SQUARE, depth_after
from wikisr.wikitext.buffer import Buffer, join
from wikisr.wikitext.tags import EDGES, outside_tags


class State(NamedTuple):
    """What is open at the end of a line."""

    tag: bytes = b""
    templates: int = 0
    links: int = 0


CLOSED = State()


def advance(state: State, line: bytes) -> State:
    """Return the state after one more line; `CLOSED` itself if the block ends there."""
    text, tag = outside_tags(line, state.tag)
    after = State(
        tag, depth_after(text, BRACES, state.templates), depth_after(text, SQUARE, state.links)
    )
    return CLOSED if after == CLOSED else after


def affects_blocks(lines: list[bytes]) -> NDArray[np.bool_]:
    """Tell which lines can change a state. For all others `advance` need not be called."""
    buffer = Buffer(join(lines))
    affects = np.zeros(len(lines), np.bool_)
    for edge in EDGES:
        starts = np.fromiter((match.start() for match in edge.finditer(buffer.text)), np.int64)
        affects[buffer.blocks_at(starts)] = True
    for pair in (BRACES, SQUARE):
        positions, opens = buffer.brackets(pair)
        owners = buffer.blocks_at(positions)
        steps = np.where(opens, 1, -1)
        change = np.bincount(owners, steps, len(lines))
        depth_in_line = np.cumsum(steps) - (np.cumsum(change) - change)[owners]
        affects[owners[depth_in_line < 0]] = True
        affects |= change != 0
    return affects


def split_blocks(text: bytes) -> list[bytes]:
    """Return a text's blocks, which joined by newlines are the text again."""
    lines = text.split(b"\n")
    blocks = []
    start, state = 0, CLOSED
    for end, (line, affects) in enumerate(zip(lines, affects_blocks(lines), strict=True), 1):
        if affects:
            state = advance(state, line)
        if state == CLOSED or end == len(lines):
            blocks.append(b"\n".join(lines[start:end]))
            start = end
    return blocks

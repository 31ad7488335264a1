"""Each word's count through a page's history, with the longest sentence that holds it.

Keeping every sentence would triple the index. The longest is the likeliest to hold another word
too, and most edits leave it alone.
"""

from zlib import crc32

import numpy as np
from scipy.sparse import csc_array, csr_array

from wikisr.dump.arrays import Ints
from wikisr.history.intervals import Runs, pooled, runs_of
from wikisr.indexing import is_first
from wikisr.wikitext import WordMentions

# A sentence's code is its length in words, then a hash of them. The stored format fixes both.
_MOST_WORDS = 255
_HASH_BITS = 23


def word_runs(words: WordMentions, block_changes: csr_array) -> tuple[Runs, Ints]:
    """Return the runs of each word's count, and the code of its longest sentence during each."""
    starts = np.flatnonzero(is_first(words.sentences))
    lengths = np.diff(starts, append=len(words.sentences))
    codes = _codes(words, starts, lengths)

    # Sorting plain numbers is several times faster than sorting the mentions by two keys.
    by_code = np.argsort(codes)
    mentions = np.sort(words.indexes.astype(np.int64) << 32 | np.argsort(by_code).repeat(lengths))
    terms, ranks = (mentions >> 32).astype(np.int32), mentions.astype(np.int32)
    codes, blocks = codes[by_code][ranks], words.blocks[starts[by_code]][ranks]

    # There is a column for each word in each distinct sentence.
    firsts = np.flatnonzero(is_first(terms) | is_first(codes))
    cells = np.ones(len(blocks), np.int32), blocks, np.append(firsts, len(blocks)).astype(np.int32)
    runs = runs_of(block_changes @ csc_array(cells, (block_changes.shape[1], len(firsts))))
    return pooled(runs, terms[firsts], codes[firsts])


def _codes(words: WordMentions, starts: Ints, lengths: Ints) -> Ints:
    hashes = np.fromiter(map(crc32, map(str.encode, words.keys)), np.uint32)
    sums = np.add.reduceat(hashes[words.indexes], starts, dtype=np.uint32) % (1 << _HASH_BITS)
    codes: Ints = np.minimum(lengths, _MOST_WORDS) << _HASH_BITS | sums
    return codes.astype(np.int32)

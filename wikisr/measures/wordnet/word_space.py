"""Co-occurrence vectors of words, counted over all of WordNet's glosses."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wikisr.measures.wordnet.data import wordnet
from wikisr.measures.wordnet.lexicon import all_glosses

# Prepositions, determiners, pronouns and conjunctions. Auxiliary verbs count as words.
_STOP_WORDS = frozenset(
    """
    aboard about above across after against along alongside amid among amongst around as at before
    behind below beneath beside besides between beyond by despite down during except for from in
    inside into like near of off on onto out outside over past per since than through throughout
    till to toward towards under underneath until unto up upon via with within without
    a an the all another any both each either every few many more most much neither no other
    several some such this that these those
    i me my mine myself you your yours yourself he him his himself she her hers herself it its
    itself we us our ours ourselves they them their theirs themselves who whom whose which what
    whatever whoever whichever anybody anyone anything everybody everyone everything nobody none
    nothing somebody someone something one oneself
    and or but nor so yet although because if though unless when where whereas whether while
    """.split()  # noqa: SIM905
)


class WordSpace:
    """Each word's vector counts the words that it shares a gloss with."""

    def __init__(self) -> None:
        self._compounds = {name for name in wordnet().all_lemma_names() if "_" in name}
        self._beginnings = {
            beginning
            for name in self._compounds
            for beginning in accumulate(name.split("_")[:-1], "{}_{}".format)
        }
        self._numbers: dict[str, int] = {}
        glosses = all_glosses()
        rows, columns = [], []
        for row, gloss in enumerate(glosses):
            for word in filter(None, map(_base_form, self._words(gloss))):
                rows.append(row)
                columns.append(self._numbers.setdefault(word, len(self._numbers)))
        counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)))
        self._vectors = sparse.csr_array(counts.T @ counts)
        self._counts = counts.sum(axis=0)

    def vector(self, texts: Iterable[str], max_count: int | None) -> NDArray[np.float64]:
        """Sum the vectors of the texts' distinct words, and scale the sum to length 1.

        A word that the glosses use over `max_count` times is neither summed nor a dimension.
        """
        words = {word for text in texts for word in self._words(text)}
        rows = sorted(self._numbers[word] for word in words if word in self._numbers)
        is_kept = self._counts <= (np.inf if max_count is None else max_count)
        kept_rows = [row for row in rows if is_kept[row]]
        total: NDArray[np.float64] = self._vectors[kept_rows].sum(axis=0) * is_kept
        return total / (np.linalg.norm(total) or 1)

    def _words(self, text: str) -> Iterator[str]:
        """Yield the words, joining the longest runs that WordNet lists as one: "motor_vehicle"."""
        words = re.findall("[a-z0-9]+", text.lower().replace("'", ""))
        start = 0
        while start < len(words):
            longest = run = words[start]
            end = start = start + 1
            while run in self._beginnings and end < len(words):
                run, end = f"{run}_{words[end]}", end + 1
                if run in self._compounds:
                    longest, start = run, end
            yield longest


@cache
def _base_form(word: str) -> str | None:
    """Return the word's noun form, else its only base form, else itself; None for a stop word."""
    forms = [wordnet().morphy(word, pos) for pos in "nvar"]
    found = [form for form in forms if form]
    base: str = found[0] if forms[0] or len(found) == 1 else word
    is_stop_word = any(_STOP_WORDS.issuperset(form.split("_")) for form in (word, base))
    return None if is_stop_word else base


word_space = cache(WordSpace)

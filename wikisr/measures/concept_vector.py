"""ConceptVector (Gabrilovich and Markovitch 2007): related words occur in the same articles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from wikisr.measures.base import Explanation, Measure, Scores, labelled, largest_first
from wikisr.measures.vectors import Rows, cosine_shares, cosines, number_pairs, sparse_rows
from wikisr.reader import Article, Pair, Reader, Word
from wikisr.wikitext import plain_text, words

Bag = Counter[str]


@dataclass(frozen=True, kw_only=True)
class ConceptVector(Measure):
    """The cosine of two words' tf·idf vectors over all articles.

    A phrase, a text or an article is the tf·idf-weighted sum of its words' vectors. With `stem`, a
    word stands for all forms of its stem, except against another form of that same stem.
    """

    name = "concept_vector"

    stem: bool = True

    def score(self, reader: Reader, pairs: Sequence[Pair]) -> Scores:
        members, left, right = number_pairs(pairs)
        bags = _bags(reader, members)
        is_stemmed = self._is_stemmed(reader, bags, left, right)
        scores = np.full(len(pairs), np.nan)
        for stem in set(is_stemmed.tolist()):
            chosen = is_stemmed == stem
            used, places = np.unique([left[chosen], right[chosen]], return_inverse=True)
            vectors, is_covered = _vectors(reader, [bags[number] for number in used], stem)
            first, second = places.reshape(2, -1)
            found = cosines(vectors, first, second)
            scores[chosen] = np.where(is_covered[first] & is_covered[second], found, np.nan)
        return scores

    def explain(self, reader: Reader, a: Word, b: Word) -> Explanation:
        bags = _bags(reader, [a, b])
        stem = bool(self._is_stemmed(reader, bags, np.array([0]), np.array([1]))[0])
        vectors, is_covered = _vectors(reader, bags, stem)
        details = {"articles": vectors.count_nonzero(axis=1).tolist(), "stemmed": stem}
        if not is_covered.all():
            unknown = dict.fromkeys(word for n, word in enumerate((a, b)) if not is_covered[n])
            reason = " ".join(f'"{word}" occurs in no article.' for word in unknown)
            return Explanation(np.nan, reason, details=details)
        articles, shares = cosine_shares(vectors)
        return Explanation(
            float(self.score(reader, [(a, b)])[0]),
            contributions=largest_first(list(zip(labelled(reader, articles), shares, strict=True))),
            details=details,
        )

    def _is_stemmed(self, reader: Reader, bags: list[Bag], left: Rows, right: Rows) -> np.ndarray:
        """Say for each pair whether to stem: not if that would make different words the same."""
        if not self.stem:
            return np.zeros(len(left), bool)
        terms = list(dict.fromkeys(chain.from_iterable(bags)))
        stem_of = dict(zip(terms, reader.words.stems(terms), strict=True))
        forms = _classes([frozenset(bag) for bag in bags])
        stems = _classes([frozenset(map(stem_of.__getitem__, bag)) for bag in bags])
        is_stemmed: np.ndarray = (stems[left] != stems[right]) | (forms[left] == forms[right])
        return is_stemmed


def _classes(values: Sequence[frozenset[str]]) -> Rows:
    numbers: dict[frozenset[str], int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)


def _bags(reader: Reader, members: Sequence[Word]) -> list[Bag]:
    """Return the words of each member; an article's are those of its text at this time."""
    rows = reader.pages.rows(word.id for word in members if isinstance(word, Article))
    articles = [row.id for row in rows.values() if row.is_article]
    texts = dict(reader.pages.texts(articles)) if articles else {}
    return [
        Counter(words(w if isinstance(w, str) else plain_text(texts.get(w.id, ""), reader.site)))
        for w in members
    ]


def _vectors(reader: Reader, bags: Sequence[Bag], stem: bool) -> tuple[csr_array, np.ndarray]:
    """Return each bag's vector, and whether any of its words occurs."""
    terms = {term: number for number, term in enumerate(sorted(set(chain.from_iterable(bags))))}
    tf = reader.words.counts(list(terms), stem=stem)
    df = np.diff(tf.indptr)
    rows = [np.fromiter(map(terms.__getitem__, bag), np.int32) for bag in bags]
    if all(len(row) == 1 for row in rows):  # idf cancels for single words
        return tf[np.concatenate(rows)], df[np.concatenate(rows)] > 0

    weights = sparse_rows(rows, chain.from_iterable(bag.values() for bag in bags), len(terms))
    weights.sort_indices()
    is_covered = weights @ df > 0
    idf = np.log(max(reader.article_count, 1) / np.maximum(df, 1))
    sizes = np.diff(weights.indptr)
    # One idf weighs the word within the text, the other belongs to the word's own vector.
    weights.data = np.where(
        np.repeat(sizes == 1, sizes), 1, weights.data * idf[weights.indices] ** 2
    )
    # A product needs memory for every column, and page ids may be huge.
    pages, columns = np.unique(tf.indices, return_inverse=True)
    sums = (
        weights @ csr_array((tf.data, columns, tf.indptr), (len(terms), len(pages)))
    ).sorted_indices()
    return csr_array(
        (sums.data, pages[sums.indices], sums.indptr), (len(bags), tf.shape[1])
    ), is_covered

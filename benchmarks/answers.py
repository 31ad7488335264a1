"""How long answers take on an imported wiki. Words and dates are drawn with a fixed seed."""

import random
import statistics
from datetime import datetime
from functools import cache, partial

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from benchmarks.timing import median_seconds, run_python, run_wikisr, seconds_of
from wikisr import Wiki
from wikisr.reader.cache import CACHE

PAIR_COUNT = 10_000


@cache
def questions(wiki: Wiki, count: int = 15) -> list[tuple[datetime, str, str]]:
    """Return times in the last quarter of the wiki's life, each with two linked articles' titles.

    A title is drawn as often as it is linked to, so well-known articles come up most.
    """
    first, last = wiki.lifespan
    start = last - (last - first) / 4
    choices = random.Random(0)
    titles = wiki.sql(
        """select title from link_at(:t) l join page_at(:t) p on p.page_id = l.target_id
        where namespace = 0 and title !~ '[^[:alpha:]]' and l.page_id in (
            select page_id from page_at(:t) order by md5(page_id::text) limit 300)
        order by title""",
        t=start,
    )["title"].tolist()
    times = [start + (last - start) * choices.random() for _ in range(count)]
    return [(time, choices.choice(titles), choices.choice(titles)) for time in times]


def first_answer(wiki: Wiki, measure: str) -> float:
    """Return the median time of an answer at a new date, with nothing in wikisr's cache."""

    def answer(time: datetime, a: str, b: str) -> float:
        CACHE.clear()
        return seconds_of(lambda: wiki.at(time).relatedness(a, b, measure))

    return statistics.median(answer(*question) for question in questions(wiki))


def timeline(wiki: Wiki) -> float:
    first, last = wiki.lifespan
    dates = [first + (last - first) * step / 200 for step in range(200)]

    def follow(a: str, b: str) -> float:
        CACHE.clear()
        return seconds_of(lambda: wiki.timeline(a, b, dates=dates, measure="concept_vector"))

    return statistics.median(follow(a, b) for _, a, b in questions(wiki))


def warm_pairs(wiki: Wiki, measure: str) -> dict[str, tuple[float, float]]:
    """Return our time and scipy's for two mixes of words, once both hold the words in memory."""
    snapshot = wiki.at()
    found = wiki.sql(
        "select term, count(*) as articles from term_at(:t) group by 1 order by 2 desc, 1",
        t=snapshot.time,
    )
    mixes = {
        "the 2,000 commonest words": found["term"][:2000].tolist(),
        "words in 5+ articles": found["term"][found["articles"] >= 5].tolist(),
    }
    times = {}
    for mix, words in mixes.items():
        choices = random.Random(0)
        counts = snapshot.reader.words.counts(words)
        matrix = normalize(TfidfTransformer().fit_transform(counts.T).T).tocsr()
        rows = {word: row for row, word in enumerate(words)}

        def with_scipy(pairs: list[tuple[str, str]], matrix=matrix, rows=rows) -> np.ndarray:
            left, right = ([rows[word] for word in side] for side in zip(*pairs, strict=True))
            return matrix[left].multiply(matrix[right]).sum(axis=1)

        snapshot.relatedness_many([(word, word) for word in words], measure)
        # New pairs for each repeat, so that no cache of scores could help.
        draws = [
            [(choices.choice(words), choices.choice(words)) for _ in range(PAIR_COUNT)]
            for _ in range(7)
        ]
        times[mix] = tuple(
            statistics.median(seconds_of(partial(score, pairs)) for pairs in draws)
            for score in (partial(snapshot.relatedness_many, measure=measure), with_scipy)
        )
    return times


def whole_process(wiki: Wiki) -> tuple[float, float]:
    """Return the time of `wikisr relatedness`, and of only importing its main libraries."""
    time, a, b = questions(wiki)[0]
    arguments = "relatedness", a, b, "--at", time.isoformat(), "--wiki", wiki.name
    baseline = "import sqlalchemy, psycopg, numpy, scipy.sparse"
    return (
        median_seconds(lambda: run_wikisr(*arguments)),
        median_seconds(lambda: run_python("-c", baseline)),
    )

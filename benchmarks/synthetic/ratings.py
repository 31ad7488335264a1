"""Word pairs rated by the distance of their topics, in place of people's judgments."""

import numpy as np

from benchmarks.synthetic.plan import Plan

_DRAWS = 350
_FARTHEST = 6


def rated_pairs(plan: Plan) -> list[tuple[str, str, float]]:
    """Return distinct pairs of articles' titles, old and young, with ratings from 0 to 10."""
    shape, words = plan.shape, plan.vocabulary.words
    random = shape.random(3)
    topics = random.integers(shape.topics, size=_DRAWS)
    distances = random.integers(min(_FARTHEST, shape.topics // 2) + 1, size=_DRAWS)
    firsts = shape.within(random, topics, shape.articles)
    seconds = shape.within(random, (topics + distances) % shape.topics, shape.articles)
    ratings = np.clip(9 * np.exp(-distances / 2.5) + random.normal(0, 0.6, _DRAWS), 0, 10)
    is_disambiguation = plan.edits.is_disambiguation
    pairs = {
        frozenset([a, b]): (words[a], words[b], round(float(rating), 2))
        for a, b, rating in zip(firsts, seconds, ratings, strict=True)
        if a != b and not (is_disambiguation[a] or is_disambiguation[b])
    }
    return list(pairs.values())

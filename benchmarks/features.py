"""The six category features: against brute force, and on a wiki of the paper's size.

Run `python -m benchmarks.features`. The memberships are generated, so no database takes part.
"""

import argparse
import resource
import sys
import time

import numpy as np
import pandas as pd

from tests.features import brute_force
from wikisr.features import CategoryFeatures
from wikisr.reader import Memberships

PAPER_ARTICLES = 4_260_000
LARGEST_CATEGORY = 5000
CATEGORIES_IN_A_TOPIC = 200


def generate(articles: int, seed: int = 0) -> Memberships:
    """Return memberships with skewed sizes and categories that go together.

    Sizes follow a Pareto law up to the default limit. An article has 5 categories on average and
    up to 100, and takes most of them from one topic, so that many pairs share several.
    """
    random = np.random.default_rng(seed)
    topics = max(articles // 5 // CATEGORIES_IN_A_TOPIC, 1)
    weights = np.minimum(3.5 * (1 + random.pareto(1.0, topics * CATEGORIES_IN_A_TOPIC)), 8000)
    edges = np.cumsum(weights)
    topic_edges = np.append(0, edges[CATEGORIES_IN_A_TOPIC - 1 :: CATEGORIES_IN_A_TOPIC])

    lengths = np.clip(random.lognormal(1.5, 0.8, articles).astype(np.int64), 1, 100)
    owners = np.repeat(np.arange(articles), lengths)
    topic = (np.searchsorted(topic_edges, random.uniform(0, edges[-1], articles)) - 1)[owners]
    at_home = random.random(len(owners)) < 0.7
    low = np.where(at_home, topic_edges[topic], 0)
    high = np.where(at_home, topic_edges[topic + 1], edges[-1])
    categories = np.searchsorted(edges, random.uniform(low, high))

    once = np.sort(np.unique(owners * len(weights) + categories, return_index=True)[1])
    kept = once[(np.bincount(categories[once]) <= LARGEST_CATEGORY)[categories[once]]]
    return Memberships(
        titles=[f"Category {number:07d}" for number in range(len(weights))],
        articles=owners[kept].astype(np.int32),
        categories=categories[kept].astype(np.int32),
    )


class GeneratedReader:
    """Stands in for the database: the little of a Reader that the features use."""

    def __init__(self, articles: int) -> None:
        self.generated = generate(articles)
        self.categories = self

    def memberships(self, titles: None = None) -> Memberships:
        return self.generated

    def is_maintenance(self, title: str) -> bool:
        return False

    def cached(self, key, compute):
        return compute()


def all_six(reader: GeneratedReader) -> tuple[pd.DataFrame, pd.DataFrame, float]:
    """Return the whole tables of categories and of pairs, and the CPU seconds that they took."""
    start = time.process_time()
    features = CategoryFeatures(reader)
    return features.categories(), features.category_pairs(), time.process_time() - start


def against_brute_force(articles: int) -> None:
    reader = GeneratedReader(articles)
    singles, pairs, fast = all_six(reader)

    found = reader.generated
    titles = np.array(found.titles)[found.categories]
    lists = [
        part.tolist() for part in np.split(titles, np.flatnonzero(np.diff(found.articles)) + 1)
    ]
    start = time.process_time()
    slow_singles = brute_force.categories(lists)
    slow_pairs = brute_force.category_pairs(lists, slow_singles)
    slow = time.process_time() - start

    for table, rows in ((singles, slow_singles), (pairs, slow_pairs)):
        expected = pd.DataFrame([rows[key] for key in sorted(rows)])
        np.testing.assert_allclose(table[expected.columns], expected, atol=1e-9)
    print(f"{articles:,} articles: {fast:.2f} s of CPU, brute force {slow:.1f} s, the same values")
    print(f"  {slow / fast:.0f} times faster")


def at_scale(articles: int) -> None:
    singles, pairs, seconds = all_six(GeneratedReader(articles))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    sizes = singles["articles"]
    print(f"{articles:,} articles: {seconds:.0f} s of CPU, peak memory {peak / 1e9:.1f} GB")
    print(f"  {sizes.sum():,} memberships, {len(pairs):,} category pairs")
    print(f"  {len(sizes):,} categories: median size {sizes.median():.0f}, largest {sizes.max()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=30_000, help="articles for brute force")
    parser.add_argument("--large", type=int, default=PAPER_ARTICLES, help="articles at scale")
    arguments = parser.parse_args()
    if arguments.large:
        at_scale(arguments.large)  # first, so that the peak memory is its own
    if arguments.small:
        against_brute_force(arguments.small)


if __name__ == "__main__":
    main()

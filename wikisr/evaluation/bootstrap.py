"""Whether two sets of scores really differ: a paired bootstrap on the items that both cover."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wikisr.errors import UsageError
from wikisr.evaluation.statistics import (
    CONFIDENCE,
    PAPER_THRESHOLDS,
    Floats,
    Thresholds,
    correlate,
)

RESAMPLES = 2000
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Comparison:
    """Two results on the `shared` items, and `second - first` with a 95% interval and p-value.

    `withheld` says why the numbers are `nan`, if they are.
    """

    statistic: str
    shared: int
    first: float = math.nan
    second: float = math.nan
    difference: float = math.nan
    difference_low: float = math.nan
    difference_high: float = math.nan
    p_value: float = math.nan
    withheld: str | None = None


def compare_correlations(
    first: ArrayLike,
    second: ArrayLike,
    ratings: ArrayLike,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
    thresholds: Thresholds = PAPER_THRESHOLDS,
) -> Comparison:
    """Test the difference between two Spearman correlations with the same ratings."""
    scores = np.array([first, second], dtype=float)
    both = ~np.isnan(scores).any(axis=0)
    a, b = (correlate(np.where(both, row, np.nan), ratings, thresholds) for row in scores)
    if objection := a.withheld or b.withheld:
        return Comparison("spearman", a.covered, withheld=objection)
    rho = resampled_spearman(scores[:, both], np.asarray(ratings, float)[both], seed, resamples)
    return summarise("spearman", a.covered, a.spearman, b.spearman, rho[1] - rho[0])


def compare_accuracies(
    first: ArrayLike,
    second: ArrayLike,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
    thresholds: Thresholds = PAPER_THRESHOLDS,
) -> Comparison:
    """Test the difference between two accuracies, given each problem's credit."""
    credits = np.array([first, second], dtype=float)
    a, b = credits[:, ~np.isnan(credits).any(axis=0)]
    if len(a) < (needed := max(thresholds.min_pairs, 2)):
        return Comparison("accuracy", len(a), withheld=f"both attempt fewer than {needed} problems")
    sums = np.concatenate([times @ (b - a) for times in draws(len(a), seed, resamples)])
    return summarise("accuracy", len(a), float(a.mean()), float(b.mean()), sums / len(a))


def summarise(
    statistic: str, shared: int, first: float, second: float, differences: Floats
) -> Comparison:
    """Turn resampled differences into a percentile interval and a two-sided p-value."""
    # A resample in which all scores are equal has no correlation; rounding must not break a tie.
    differences = differences[~np.isnan(differences)].round(12)
    if not len(differences):
        return Comparison(statistic, shared, withheld="no resample has a correlation")
    low, high = np.quantile(differences, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    against = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    p_value = min(1.0, 2 * (against + 1) / (len(differences) + 1))
    return Comparison(statistic, shared, first, second, second - first, low, high, p_value)


def draws(items: int, seed: int, resamples: int) -> Iterator[Floats]:
    """Yield blocks of resamples, each row saying how many times each item was drawn."""
    if resamples < 1 or seed < 0:
        raise UsageError("A bootstrap needs at least one resample and a seed of 0 or more.")
    random = np.random.default_rng(seed)
    block = max(1, _CELLS_AT_ONCE // items)
    for done in range(0, resamples, block):
        rows = min(block, resamples - done)
        drawn = random.integers(items, size=(rows, items)) + items * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * items).reshape(rows, items).astype(float)


def resampled_spearman(
    scores: Floats, ratings: Floats, seed: int, resamples: int = RESAMPLES
) -> Floats:
    """Return ρ for each row of scores (rows) in each of the same resamples (columns)."""
    people, measures = _Ranker(ratings), [_Ranker(row) for row in scores]
    blocks = []
    for times in draws(len(ratings), seed, resamples):
        y, y_length = people.centred_ranks(times)
        y *= times
        with np.errstate(invalid="ignore"):
            blocks.append(
                [
                    np.einsum("ij,ij->i", x, y) / (x_length * y_length)
                    for x, x_length in (measure.centred_ranks(times) for measure in measures)
                ]
            )
    return np.concatenate(blocks, axis=1)


class _Ranker:
    """Ranks within resamples. Drawing keeps the order of values, so one sort serves them all."""

    def __init__(self, values: Floats) -> None:
        self.order = np.argsort(values)
        _, self.group, sizes = np.unique(values, return_inverse=True, return_counts=True)
        self.group_ends = np.cumsum(sizes) - 1

    def centred_ranks(self, times: Floats) -> tuple[Floats, Floats]:
        """Return each item's rank less the mean rank, and each resample's length of those."""
        up_to = times[:, self.order].cumsum(axis=1)[:, self.group_ends]
        sizes = np.diff(up_to, axis=1, prepend=0)
        centred = up_to - (sizes + len(self.order)) / 2
        return centred[:, self.group], np.sqrt(np.einsum("ij,ij,ij->i", sizes, centred, centred))

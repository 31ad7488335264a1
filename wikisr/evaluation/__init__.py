"""Datasets, statistics and the studies built on them."""

from wikisr.evaluation.datasets import (
    WordChoice,
    WordPairs,
    load_dataset,
    load_word_list,
    load_word_pairs,
    read_pairs,
)
from wikisr.evaluation.table import read_table

__all__ = [
    "WordChoice",
    "WordPairs",
    "load_dataset",
    "load_word_list",
    "load_word_pairs",
    "read_pairs",
    "read_table",
]

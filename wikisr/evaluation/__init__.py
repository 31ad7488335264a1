"""Datasets, statistics and the studies built on them."""

from wikisr.evaluation.bootstrap import Comparison
from wikisr.evaluation.datasets import (
    WordChoice,
    WordPairs,
    load_dataset,
    load_word_list,
    load_word_pairs,
    read_pairs,
)
from wikisr.evaluation.scoring import ChoiceEvaluation, PairEvaluation, compare, evaluate
from wikisr.evaluation.table import read_table

__all__ = [
    "ChoiceEvaluation",
    "Comparison",
    "PairEvaluation",
    "WordChoice",
    "WordPairs",
    "compare",
    "evaluate",
    "load_dataset",
    "load_word_list",
    "load_word_pairs",
    "read_pairs",
    "read_table",
]

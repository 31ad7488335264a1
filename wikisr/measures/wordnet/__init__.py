"""The nine WordNet measures that the category-name paper compares its features with."""

from wikisr.measures.wordnet.base import WordNetMeasure
from wikisr.measures.wordnet.gloss_overlap import ExtendedGlossOverlap
from wikisr.measures.wordnet.gloss_vector import GlossVector, PairwiseGlossVector
from wikisr.measures.wordnet.hirst_st_onge import HirstStOnge
from wikisr.measures.wordnet.taxonomy import (
    WordNetJiangConrath,
    WordNetLeacockChodorow,
    WordNetLin,
    WordNetResnik,
    WordNetWuPalmer,
)

__all__ = [
    "ExtendedGlossOverlap",
    "GlossVector",
    "HirstStOnge",
    "PairwiseGlossVector",
    "WordNetJiangConrath",
    "WordNetLeacockChodorow",
    "WordNetLin",
    "WordNetMeasure",
    "WordNetResnik",
    "WordNetWuPalmer",
]

"""A sense's extended gloss: its own texts, and the definitions of the synsets around it."""

import re

from wikisr.measures.wordnet.data import Sense
from wikisr.measures.wordnet.lexicon import entry, related

NEIGHBOURS = (
    "also",
    "attribute",
    "holonym",
    "hypernym",
    "hyponym",
    "meronym",
    "pertainym",
    "similar",
)


def extended_gloss(sense: Sense) -> dict[str, list[str]]:
    """Return the texts under "definition", "examples", "synonyms" and each of NEIGHBOURS."""
    synset = entry(sense.key)
    return {
        "definition": [_definition(sense.key)],
        "examples": re.findall(r'"([^"]*)"', synset.gloss.lower()),
        "synonyms": sorted(set(synset.words)),
    } | {
        relation: [_definition(key) for key in related(sense.key, relation, sense.word)]
        for relation in NEIGHBOURS
    }


def _definition(key: str) -> str:
    return entry(key).gloss.partition('"')[0].lower()

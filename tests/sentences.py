"""A text's sentences, and each word's longest, found in the slow and obvious way."""

import re
from zlib import crc32

from wikisr.wikitext import words
from wikisr.wikitext.scanner import visible_texts

STOP = "[.!?\n\u3002\uff01\uff1f\u0964\u061f\u06d4\u0589\u1362\u104b\u17d4]"


def sentences_of(text, site):
    [visible] = visible_texts([text], site)
    shown = re.sub(rb"[\xfb\xfc]", b".", visible).decode(errors="ignore")
    return [found for part in re.split(STOP, shown) if (found := words(part))]


def code_of(sentence):
    hashes = [crc32(word.encode()) * 0x9E3779B1 % 2**32 for word in sentence]
    return min(len(sentence), 255) * 2**23 + sum(each ^ each >> 15 for each in hashes) % 2**23


def longest_sentences(text, site):
    found = sorted((code_of(sentence), sentence) for sentence in sentences_of(text, site))
    return {word: code for code, sentence in found for word in sentence}

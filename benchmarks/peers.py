"""The same jobs done with the libraries that people use today, each in a process of its own.

python -m benchmarks.peers read DUMP.xml
python -m benchmarks.peers snapshots DUMP.xml DATE...
python -m benchmarks.peers corpus DUMP.xml.bz2
"""

import sys
from datetime import datetime
from functools import cache
from pathlib import Path


def read(path: str) -> None:
    """Only read every revision, with mwxml."""
    import mwxml

    with Path(path).open("rb") as file:
        print(sum(1 for page in mwxml.Dump.from_file(file) for _ in page))


def snapshots(path: str, *dates: str) -> None:
    """Build links and a tf-idf matrix for each date, in one pass, parsing each revision once."""
    import mwparserfromhell
    import mwxml
    from gensim.corpora import Dictionary
    from gensim.matutils import corpus2csc
    from gensim.models import TfidfModel
    from gensim.utils import tokenize

    @cache
    def parse(text: str) -> tuple[list[str], list[str]]:
        code = mwparserfromhell.parse(text)
        links = [str(link.title) for link in code.filter_wikilinks()]
        return list(tokenize(code.strip_code(), lower=True)), links

    limits = [datetime.fromisoformat(f"{date}T00:00Z").timestamp() for date in dates]
    articles: list[list[tuple[list[str], list[str]]]] = [[] for _ in dates]
    with Path(path).open("rb") as file:
        for page in mwxml.Dump.from_file(file):
            if page.namespace != 0:
                continue
            history = [(revision.timestamp.unix(), revision.text or "") for revision in page]
            for limit, found in zip(limits, articles, strict=True):
                texts = [text for time, text in history if time <= limit]
                if texts and not texts[-1].lstrip().upper().startswith("#REDIRECT"):
                    found.append(parse(texts[-1]))
            parse.cache_clear()
    for found in filter(None, articles):
        dictionary = Dictionary()
        bags = [dictionary.doc2bow(words, allow_update=True) for words, _ in found]
        print(corpus2csc(TfidfModel(dictionary=dictionary)[bags]).shape)


def corpus(path: str) -> None:
    """Turn a dump of current articles into a tf-idf matrix, with gensim on two cores."""
    from gensim.corpora import Dictionary, WikiCorpus
    from gensim.matutils import corpus2csc
    from gensim.models import TfidfModel

    # Left to itself, WikiCorpus reads the dump twice. This reads it once.
    dictionary = Dictionary()
    texts = WikiCorpus(path, processes=2, dictionary=dictionary).get_texts()
    bags = [dictionary.doc2bow(words, allow_update=True) for words in texts]
    print(corpus2csc(TfidfModel(dictionary=dictionary)[bags]).shape)


if __name__ == "__main__":
    {"read": read, "snapshots": snapshots, "corpus": corpus}[sys.argv[1]](*sys.argv[2:])

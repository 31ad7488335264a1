"""The features as the paper states them, in loops. `articles` is a list of lists of titles."""

from collections import defaultdict
from itertools import combinations, product
from statistics import fmean


def members(articles):
    found = defaultdict(list)
    for article in articles:
        for category in article:
            found[category].append(article)
    return found


def categories(articles, mean=False):
    """Return {title: {feature: value}}."""
    found = members(articles)
    total = (lambda values: fmean(values or [0])) if mean else sum
    features = {}
    for category, own in found.items():
        neighbours = {other for article in own for other in article}
        sets = [set(article) for article in own]
        features[category] = {
            "nr1": len(own) / sum(len(found[other]) for other in neighbours),
            "similarity": total([len(a & b) / len(a | b) for a, b in combinations(sets, 2)]),
            "leftness1": total([(len(a) - a.index(category)) / len(a) for a in own]),
        }
    return features


def category_pairs(articles, singles, mean=False):
    """Return {(title, later title): {feature: value}} for the categories that share an article."""
    found = members(articles)
    distances = defaultdict(list)
    for article in articles:
        for a, b in combinations(sorted(article), 2):
            distances[a, b].append(abs(article.index(a) - article.index(b)) / len(article))
    return {
        (a, b): {
            "nr2": len(shared) / (len(found[a]) + len(found[b])),
            "rp": fmean(shared) if mean else sum(shared),
            "leftness2": min(singles[a]["leftness1"], singles[b]["leftness1"]),
        }
        for (a, b), shared in distances.items()
    }


def word_pairs(singles, pairs, parser, combine="max"):
    """Return {(word, later word): {feature: value}}."""
    given = defaultdict(lambda: defaultdict(list))
    sources = [(parser.pairs(title), features) for title, features in singles.items()]
    for (a, b), features in pairs.items():
        across = product(parser.words(a), parser.words(b))
        sources.append(({(min(x, y), max(x, y)) for x, y in across if x != y}, features))
    for words, features in sources:
        for pair, (name, value) in product(words, features.items()):
            given[pair][name].append(value)
    how = {"max": max, "sum": sum, "mean": fmean}[combine]
    names = ("nr1", "similarity", "leftness1", "nr2", "rp", "leftness2")
    return {pair: {n: how(found[n] or [0]) for n in names} for pair, found in given.items()}

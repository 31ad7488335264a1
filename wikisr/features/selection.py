"""Reading memberships from the database, without the categories that the options drop."""

from collections.abc import Sequence

import numpy as np

from wikisr.features.membership import Membership
from wikisr.features.options import FeatureOptions
from wikisr.reader import Reader


def drop_reason(reader: Reader, options: FeatureOptions, title: str, size: int) -> str | None:
    """Say why a category takes no part, or return None."""
    if not options.keep_maintenance and reader.categories.is_maintenance(title):
        return "maintenance"
    if options.max_articles is not None and size > options.max_articles:
        return "too large"
    return None


def read_membership(
    reader: Reader, options: FeatureOptions, around: Sequence[str] | None = None
) -> Membership:
    """Read all articles, or only those in the categories `around`. Columns are in title order."""
    found = reader.categories.memberships(around)
    if around is None:
        sizes = np.bincount(found.categories, minlength=len(found.titles))
    else:
        by_title = reader.categories.sizes(found.titles)
        sizes = np.array([by_title[title] for title in found.titles], dtype=np.int64)
    kept = [
        number
        for number, (title, size) in enumerate(zip(found.titles, sizes.tolist(), strict=True))
        if size and not drop_reason(reader, options, title, size)
    ]
    kept.sort(key=found.titles.__getitem__)
    columns = np.full(len(found.titles), -1, dtype=np.int32)
    columns[kept] = np.arange(len(kept))
    categories = columns[found.categories]
    stays = categories >= 0
    titles = [found.titles[number] for number in kept]
    return Membership(titles, found.articles[stays], categories[stays], sizes[kept])

"""All that a wiki answers, in a form that can be compared."""

from tests.wikis import numbered, write_dump
from wikisr.times import parse_time

FUNCTIONS = (
    "page_at",
    "destination_at",
    "redirect_at",
    "link_at",
    "category_link_at",
    "category_at",
    "template_use_at",
    "term_at",
    "anchor_at",
)
SENTENCES = """
    select t::text, term, page_id, sentence
    from unnest(%(times)s::timestamptz[]) t, moment(t) m, word,
        unnest(pages, starts, ends, sentences) as i (page_id, start, stop, sentence)
    where batch_id <= m.batch and start <= m.second and m.second < stop order by 1, 2, 3"""
YEARS = [parse_time(f"{year}-01-01") for year in range(2003, 2011)]


def rows(wiki, query, **parameters):
    with wiki.database.session(wiki.name) as session:
        return session.rows(query, **parameters)


def states(wiki, times=None):
    """Return the rows of every SQL function, sentences and counts, at each time or each year."""
    last = None if times else wiki.at().time
    times = [*map(parse_time, times)] if times else [*(t for t in YEARS if t < last), last]
    query = "select t::text, f::text from unnest(%(times)s::timestamptz[]) t, {}(t) f order by 1, 2"
    found = {name: rows(wiki, query.format(name), times=times) for name in FUNCTIONS}
    found["sentences"] = rows(wiki, SENTENCES, times=times)
    return found | {"counts": [reader.counts() for reader in wiki.readers(times)]}


def contents(wiki, times=None):
    """Return the states, and every revision with its text."""
    revisions = rows(
        wiki,
        """select revision_id, page_id, timestamp, comment, md5(revision_text(revision_id))
        from revision where batch_id <= published_batch() order by 1""",
    )
    return states(wiki, times) | {"revisions": revisions}


def titles(wiki, time):
    """Return each page's namespace and title by its id."""
    found = rows(wiki, "select page_id, namespace, title from page_at(%(t)s)", t=parse_time(time))
    return {page_id: (namespace, title) for page_id, namespace, title in found}


def dump(folder, pages, ending="pages-meta-history.xml", date="20100101", **header):
    """Write a dump that is named as Wikimedia's are."""
    folder.mkdir(parents=True, exist_ok=True)
    name = "-".join(filter(None, ["tinywiki", date, ending]))
    return write_dump(folder / name, numbered(pages), **header)

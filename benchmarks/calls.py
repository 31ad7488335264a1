"""Time each public call, SQL function and command once on imported wikis, from a cold cache.

python -m benchmarks.calls WIKI... [--only PATTERN] [--limit SECONDS]
"""

import re
import signal
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.answers import questions
from benchmarks.timing import duration, print_head, print_row, run_wikisr, seconds_of
from wikisr import Wiki
from wikisr.measures import MEASURE_NAMES
from wikisr.reader.cache import CACHE

Calls = dict[str, Callable[[], object]]

PAGE_ATTRIBUTES = "text plain_text sections links backlinks categories redirects history titles"
CATEGORY_ATTRIBUTES = "articles parents children siblings descendants depth"


def calls_on(wiki: Wiki, folder: Path) -> Calls:
    time, a, b = questions(wiki)[0]
    pairs = list(dict.fromkeys((x, y) for _, x, y in questions(wiki, 50)))
    rated = folder / "rated.tsv"
    rated.write_text("".join(f"{x}\t{y}\t{len(x + y) / 2}\n" for x, y in pairs), encoding="utf-8")
    snapshot = wiki.at(time)
    page = snapshot.page(a)
    category = next(c.title for _, x, _ in questions(wiki) for c in snapshot.page(x).categories)

    calls: Calls = {
        "at, counts": lambda: wiki.at(time).counts(),
        "revision": lambda: wiki.revision(page.revision.id).text,
        "suggest": lambda: snapshot.suggest(a + "x"),
        "pages, by title": lambda: snapshot.pages(a[:3] + "*"),
        "pages, by links": lambda: snapshot.pages(min_links=100),
        "category_statistics": snapshot.category_statistics,
        "category_graph": snapshot.category_graph,
        "link_graph": snapshot.link_graph,
        "create_views, drop_views": lambda: (
            snapshot.create_views("timed"),
            snapshot.drop_views("timed"),
        ),
        "info": wiki.info,
    }
    for name in PAGE_ATTRIBUTES.split():
        calls[f"page.{name}"] = lambda name=name: getattr(snapshot.page(a), name)
    for name in CATEGORY_ATTRIBUTES.split():
        calls[f"category.{name}"] = lambda name=name: getattr(snapshot.category(category), name)
    for name in MEASURE_NAMES:
        if not name.startswith("wordnet"):  # they do not read the wiki
            calls[f"relatedness, {name}"] = partial(snapshot.relatedness, a, b, name)
    calls |= {
        "relatedness, two pages": partial(snapshot.relatedness, page, snapshot.page(b)),
        "explain": partial(snapshot.explain, a, b),
        "most_related": partial(snapshot.most_related, a),
        "evaluate, 50 pairs": partial(snapshot.evaluate, rated),
        "growth": wiki.growth,
        "timeline": partial(wiki.timeline, a, b),
        "timelines, 50 pairs, yearly": partial(wiki.timelines, pairs, "yearly"),
        "timeline, percentiles, yearly": partial(wiki.timeline, a, b, "yearly", percentile=True),
        "category_features, categories": lambda: snapshot.category_features().categories(),
        "category_features, word_pairs": lambda: snapshot.category_features().word_pairs(),
        "complete": partial(snapshot.complete, category.split()[0]),
    }
    for kind in ("pages", "categories", "links", "text"):
        calls[f"export, {kind}"] = partial(snapshot.export, kind, folder / "export.parquet")
    return calls | sql_calls(wiki) | command_calls(wiki, rated)


def sql_calls(wiki: Wiki) -> Calls:
    time, title, _ = questions(wiki)[0]
    queries = {
        "page_at, one title": "select * from page_at(:t) where title = :title",
        "link_at, one target": "select * from link_at(:t) where target_title = :title",
        "term_at, one term": "select * from term_at(:t) where term = lower(:title)",
    }
    for function in ("page_at", "redirect_at", "link_at", "category_link_at", "term_at"):
        queries[f"{function}, count"] = f"select count(*) from {function}(:t)"
    return {f"SQL {name}": partial(wiki.sql, q, t=time, title=title) for name, q in queries.items()}


def command_calls(wiki: Wiki, rated: Path) -> Calls:
    time, a, b = questions(wiki)[0]
    at = ["--at", time.isoformat()]
    commands = [
        ["relatedness", a, b, *at],
        ["explain", a, b, *at],
        ["timeline", a, b],
        ["growth"],
        ["evaluate", rated, *at],
        ["features", *at],
        ["sql", "select 1"],
    ]
    return {f"wikisr {c[0]}": partial(run_wikisr, *c, "--wiki", wiki.name) for c in commands}


def timed(call: Callable[[], object], limit: int) -> str:
    CACHE.clear()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(limit)
    try:
        return duration(seconds_of(call))
    except KeyboardInterrupt:
        if signal.alarm(0):  # the user's, since the alarm had time left
            raise
        return f"over {limit} s"
    except subprocess.CalledProcessError:
        return "failed"
    finally:
        signal.alarm(0)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True)
@click.option("--only", default="", help="A regular expression that calls' names must match.")
@click.option("--limit", default=120, help="Seconds after which a call is given up.")
def main(names: tuple[str, ...], only: str, limit: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folders = [Path(tempfile.mkdtemp(dir=temporary)) for _ in names]
        columns = list(map(calls_on, map(Wiki, names), folders))
        print_head("Call", *names)
        for name in filter(re.compile(only).search, columns[0]):
            print_row(name, *(timed(calls[name], limit) for calls in columns))


if __name__ == "__main__":
    main()

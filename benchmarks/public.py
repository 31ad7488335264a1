"""Each public call, SQL function and command, with arguments drawn from one wiki."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.answers import questions
from benchmarks.timing import run_wikisr
from wikisr import CategoryFeatureTransformer, Wiki, wikis
from wikisr.measures import MEASURE_NAMES
from wikisr.reader.listings import COLUMNS

Calls = dict[str, Callable[[], object]]

SQL_FUNCTIONS = (
    "page_at redirect_at destination_at link_at anchor_at category_at category_link_at "
    "template_use_at term_at"
)


class Sample:
    """A time, two titles, a category and rated pairs of titles."""

    def __init__(self, wiki: Wiki, folder: Path) -> None:
        self.wiki, self.folder = wiki, folder
        self.time, self.a, self.b = questions(wiki)[0]
        self.snapshot = wiki.at(self.time)
        self.pairs = list(dict.fromkeys((x, y) for _, x, y in questions(wiki, 50)))
        self.rated = folder / "rated.tsv"
        lines = (f"{x}\t{y}\t{len(x + y) / 2}\n" for x, y in self.pairs)
        self.rated.write_text("".join(lines), encoding="utf-8")
        self.categories = wiki.sql(
            """select category_title from page_at(:t) join category_link_at(:t) using (page_id)
            where title = any(:titles) and namespace = 0 order by title, position""",
            t=self.time,
            titles=[x for x, _ in self.pairs],
        )["category_title"].tolist()
        self.word = self.categories[0].split()[0]
        self.views = f"timed_{wiki.name}"


def reading_calls(sample: Sample) -> Calls:
    groups = browsing, scoring, over_time, category_names, sql, commands
    return {name: call for group in groups for name, call in group(sample).items()}


def browsing(sample: Sample) -> Calls:
    wiki, snapshot, title = sample.wiki, sample.snapshot, sample.a
    page, category = partial(snapshot.page, title), partial(snapshot.category, sample.categories[0])
    calls: Calls = {
        "wikis": wikis,
        "Wiki.at": partial(wiki.at, sample.time),
        "Wiki.lifespan": lambda: wiki.lifespan,
        "Wiki.revision": partial(wiki.revision, page().revision.id),
        "Revision.text": lambda: page().revision.text,
        "Wiki.info": wiki.info,
        "Snapshot.page": page,
        "Snapshot.category": category,
        "Snapshot.suggest": partial(snapshot.suggest, title + "x"),
        "Snapshot.pages, by title": partial(snapshot.pages, title[:3] + "*"),
        "Snapshot.pages, by links": partial(snapshot.pages, min_links=100),
        "Snapshot.create_views": partial(snapshot.create_views, sample.views),
        "Snapshot.drop_views": partial(snapshot.drop_views, sample.views),
    }
    for name in ("counts", "categories", "category_statistics", "category_graph", "link_graph"):
        calls[f"Snapshot.{name}"] = getattr(snapshot, name)
    for find in (page, category):
        kind = type(find())
        for name, member in inspect.getmembers(kind, lambda m: not inspect.isfunction(m)):
            if not name.startswith("_") and not inspect.ismethod(member):
                calls[f"{kind.__name__}.{name}"] = lambda f=find, name=name: getattr(f(), name)
    for name in ("shortest_path", "lowest_common_subsumer"):
        calls[f"Category.{name}"] = lambda n=name: getattr(category(), n)(sample.categories[-1])
    for kind in COLUMNS:
        target = sample.folder / "export.parquet"
        calls[f"Snapshot.export, {kind}"] = partial(snapshot.export, kind, target)
    return calls


def scoring(sample: Sample) -> Calls:
    snapshot, a, b, rated = sample.snapshot, sample.a, sample.b, sample.rated
    calls: Calls = {}
    for name in MEASURE_NAMES:
        words = ("cat", "dog") if name.startswith("wordnet") else (a, b)
        calls[f"Snapshot.relatedness, {name}"] = partial(snapshot.relatedness, *words, name)
    pages, measures = map(snapshot.page, (a, b)), ["lift_vector", "link_vector"]
    return calls | {
        "Snapshot.relatedness, two pages": partial(snapshot.relatedness, *pages),
        "Snapshot.relatedness_many, 50 pairs": partial(snapshot.relatedness_many, sample.pairs),
        "Snapshot.explain": partial(snapshot.explain, a, b),
        "Snapshot.explain, a change": partial(sample.wiki.at().explain, a, b, since=sample.time),
        "Snapshot.most_related": partial(snapshot.most_related, a),
        "Snapshot.evaluate": partial(snapshot.evaluate, rated),
        "Snapshot.compare": partial(snapshot.compare, rated, other_measure="concept_vector"),
        "Snapshot.fit_regression": partial(snapshot.fit_regression, rated, measures),
        "Snapshot.cross_validate": partial(snapshot.cross_validate, rated, measures),
    }


def over_time(sample: Sample) -> Calls:
    wiki, pair = sample.wiki, (sample.a, sample.b)
    return {
        "Wiki.growth": wiki.growth,
        "Wiki.timeline": partial(wiki.timeline, *pair),
        "Wiki.timeline, percentiles": partial(wiki.timeline, *pair, "yearly", percentile=True),
        "Wiki.timelines, 50 pairs": partial(wiki.timelines, sample.pairs, "yearly"),
        "Wiki.study": partial(wiki.study, datasets=[sample.rated]),
    }


def category_names(sample: Sample) -> Calls:
    snapshot = sample.snapshot
    features = snapshot.category_features
    transformer = CategoryFeatureTransformer(sample.wiki.name, sample.time)
    calls: Calls = {
        f"Snapshot.category_features, {name}": lambda name=name: getattr(features(), name)()
        for name in ("categories", "category_pairs", "word_pairs", "dropped")
    }
    return calls | {
        "Snapshot.complete": partial(snapshot.complete, sample.word),
        "Snapshot.feature_tables": partial(snapshot.feature_tables, datasets=["mc30"]),
        "CategoryFeatureTransformer": partial(transformer.fit_transform, sample.pairs),
    }


def sql(sample: Sample) -> Calls:
    queries = {
        "page_at, one title": "select * from page_at(:t) where title = :title",
        "link_at, one target": "select * from link_at(:t) where target_title = :title",
        "term_at, one term": "select * from term_at(:t) where term = lower(:title)",
        "revision_text": "select revision_text(revision_id) from page_at(:t) where title = :title",
        **{f"{f}, count": f"select count(*) from {f}(:t)" for f in SQL_FUNCTIONS.split()},
    }
    run = partial(sample.wiki.sql, t=sample.time, title=sample.a)
    return {f"Wiki.sql, {name}": partial(run, query) for name, query in queries.items()}


def commands(sample: Sample) -> Calls:
    a, b, rated = sample.a, sample.b, sample.rated
    wiki = ["--wiki", sample.wiki.name]
    at = [*wiki, "--at", sample.time.isoformat()]
    lines = {
        "relatedness": [a, b, *at],
        "explain": [a, b, *at],
        "related": [a, *at],
        "timeline": [a, b, *wiki],
        "growth": wiki,
        "evaluate": [rated, *at],
        "study": ["--dataset", rated, "--out", sample.folder / "study", *wiki],
        "features": at,
        "complete": [sample.word, *at],
        "tables": ["--dataset", "mc30", *at],
        "export": ["pages", "--out", sample.folder / "pages.csv", *at],
        "sql": ["select 1", *wiki],
        "views": [sample.views, *at],
        "views, drop": [sample.views, "--drop", *wiki],
        "info": wiki,
        "migrate": [sample.wiki.name],
        "datasets": [rated],
        "measures": [],
        "wikis": [],
    }
    return {
        f"wikisr {name}": partial(run_wikisr, name.partition(",")[0], *arguments)
        for name, arguments in lines.items()
    }


def changing_calls(sample: Sample) -> Calls:
    """These end by dropping the wiki."""
    wiki = sample.wiki
    override = "override", "disambiguation", sample.a, "auto", "--wiki", wiki.name
    return {
        "Wiki.override": partial(wiki.override, "disambiguation", sample.a),
        "wikisr override": partial(run_wikisr, *override),
        "Wiki.use": wiki.use,
        "wikisr use": partial(run_wikisr, "use", wiki.name),
        "wikisr demo": partial(run_wikisr, "demo"),
        "wikisr drop": partial(run_wikisr, "drop", wiki.name, "--yes"),
    }

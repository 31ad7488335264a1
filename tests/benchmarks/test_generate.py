"""The synthetic history is a valid dump with the statistics that it promises."""

import csv
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.sparse import coo_array, csgraph

from benchmarks.generate import main
from benchmarks.synthetic.files import generate, zstd
from benchmarks.synthetic.shape import Shape
from wikisr.dump.names import DumpName

SHAPE = Shape(articles=2000, redirects=1200, categories=200, revisions=12_000, seed=1)


class Revision(NamedTuple):
    id: int
    timestamp: str
    comment: str
    text: str


def read(xml):
    """Return each page's revisions under its title."""
    pages = {}
    for page in ElementTree.fromstring(xml).findall("{*}page"):
        title = page.findtext("{*}title")
        assert title not in pages
        pages[title] = [
            Revision(
                int(revision.findtext("{*}id")),
                *(revision.findtext("{*}" + tag, "") for tag in Revision._fields[1:]),
            )
            for revision in page.findall("{*}revision")
        ]
    return pages


def kind(title, revisions):
    if title.startswith("Category:"):
        return "category"
    return "redirect" if revisions[-1].text.startswith("#REDIRECT") else "article"


def categories_in(text):
    return re.findall(r"\[\[(Category:.+?)\]\]", text)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("synthetic"), SHAPE)


@pytest.fixture(scope="module")
def pages(generated):
    return read(generated.dumps[0].read_bytes())


@pytest.fixture(scope="module")
def articles(pages):
    return {title: each for title, each in pages.items() if kind(title, each) == "article"}


@pytest.mark.parametrize(
    "shape", [SHAPE, Shape(20, 0, 4, 24), Shape(20, 100, 300, 2000), Shape(100, 1, 4, 400)]
)
def test_counts_are_exact_and_ids_follow_time(tmp_path, shape):
    pages = read(generate(tmp_path, shape).dumps[0].read_bytes())
    assert Counter(kind(*page) for page in pages.items()) == Counter(
        article=shape.articles, redirect=shape.redirects, category=shape.categories
    )
    assert all(revisions == sorted(revisions) for revisions in pages.values())
    ids, times, *_ = zip(*sorted(r for each in pages.values() for r in each), strict=True)
    assert ids == tuple(range(1, shape.revisions + 1))
    assert list(times) == sorted(times)
    assert "2001-05" < times[0] < times[-1] <= "2008-11-23T00:00:00Z"


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("2004-05-30", {"article": 93_930 / 895_136, "redirect": 24_379 / 547_244, "category": 0}),
        ("2006-05-28", {"article": 0.485, "redirect": 0.324, "category": 0.414}),
    ],
)
def test_growth_follows_the_german_wikipedia(pages, date, expected):
    final = Counter(kind(*page) for page in pages.items())
    then = Counter(kind(*page) for page in pages.items() if page[1][0].timestamp < date)
    assert {name: then[name] / final[name] for name in final} == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("size", [400, 700, 3000])
def test_the_mean_revision_size_is_as_asked(tmp_path, size):
    xml = generate(tmp_path, Shape(1000, 600, 70, 5600, revision_bytes=size)).dumps[0].read_bytes()
    sizes = [len(revision.text.encode()) for each in read(xml).values() for revision in each]
    assert sizes == [int(number) for number in re.findall(rb'bytes="(\d+)"', xml)]
    assert np.mean(sizes) == pytest.approx(size, rel=0.1)


def test_words_links_lengths_and_categories_are_skewed(articles):
    texts = [revisions[-1].text for revisions in articles.values()]
    text = " ".join(texts)
    for values in (
        list(Counter(re.findall(r"\w+", text)).values()),
        list(Counter(re.findall(r"\[\[(\w+)[|\]]", text)).values()),
        list(Counter(categories_in(text)).values()),
        list(map(len, texts)),
    ):
        assert max(values) > 5 * np.median(values)
    assert 0.02 < text.count("{{disambig}}") / len(texts) < 0.06


def test_reverts_restore_and_moves_leave_a_redirect(pages, articles):
    seen = Counter()
    for title, revisions in articles.items():
        for number, revision in enumerate(revisions):
            if revision.comment == "Revert vandalism":
                assert revision.text == revisions[number - 2].text != revisions[number - 1].text
                seen["revert"] += 1
            elif move := re.fullmatch(r"moved \[\[(.+)\]\] to \[\[(.+)\]\]", revision.comment):
                assert (move[2], revision.text) == (title, revisions[number - 1].text)
                assert pages[move[1]][0][1:] == (*revision[1:3], f"#REDIRECT [[{title}]]")
                seen["move"] += 1
    assert seen["revert"] > 300
    assert seen["move"] == 40


def test_the_category_graph_is_connected_and_has_cycles(pages):
    titles = [title for title in pages if title.startswith("Category:")]
    edges = [
        (child, titles.index(parent))
        for child, title in enumerate(titles)
        for parent in categories_in(pages[title][-1].text)
    ]
    graph = coo_array((np.ones(len(edges)), np.array(edges).T), shape=(len(titles),) * 2)
    assert csgraph.connected_components(graph, connection="weak")[0] == 1
    assert csgraph.connected_components(graph, connection="strong")[0] < len(titles)


def test_ratings_agree_with_the_texts(generated, articles):
    words = {
        title.partition(" ")[0].lower(): set(re.findall(r"\w+", revisions[-1].text.lower()))
        for title, revisions in articles.items()
    }

    def overlap(a, b):
        with_a, with_b = ({t for t, each in words.items() if word in each} for word in (a, b))
        return len(with_a & with_b) / np.sqrt(len(with_a) * len(with_b))

    _, *rows = csv.reader(generated.pairs.read_text(encoding="utf-8").splitlines())
    assert len(rows) > 200
    assert all(a in words and b in words for a, b, _ in rows)
    scores = [overlap(a, b) for a, b, _ in rows]
    assert np.corrcoef(scores, [float(rating) for *_, rating in rows])[0, 1] > 0.25


def test_compressed_parts_hold_the_same_pages(tmp_path, pages):
    dumps = generate(tmp_path, SHAPE, parts=3, compress=True).dumps
    parts = [read(zstd.decompress(path.read_bytes())) for path in dumps]
    assert [page for part in parts for page in part.items()] == list(pages.items())
    ranges = [DumpName.parse(path).pages for path in dumps]
    assert [last - first + 1 for first, last in ranges] == list(map(len, parts))
    assert [after[0] - before[1] for before, after in pairwise(ranges)] == [1, 1]


def test_the_command_follows_its_seed_and_overwrites_nothing(tmp_path):
    def run(folder, *options):
        sizes = ["--articles=20", "--redirects=5", "--categories=4", "--revisions=60"]
        return CliRunner().invoke(main, [str(tmp_path / folder), *sizes, *options])

    assert [run(seed, "--seed", seed).exit_code for seed in "12"] == [0, 0]
    assert len({path.read_bytes() for path in tmp_path.glob("*/*.xml")}) == 2
    assert "already holds" in run("1").output
    assert "29 pages need" in run("3", "--revisions=28").output

"""The packed category graph of all times gives what the SQL functions give at each."""

import pytest

from tests.importer.contents import dump, rows
from tests.importer.worlds import World
from tests.wikis import page
from wikisr import import_dump


@pytest.mark.parametrize("seed", range(2))
def test_every_time(seed, tmp_path, new_name):
    world = World(seed)
    nested = [
        page("Category:P", ("2005-01-01", "[[Category:Q]]"), ("2007-01-01", "[[Category:R]]")),
        page("Category:R", ("2006-01-01", "__HIDDENCAT__"), ("2008-01-01", "[[Category:P]]")),
    ]
    wiki = import_dump(dump(tmp_path, world.pages() + nested), new_name())
    for reader in wiki.readers(world.times()):
        pages = rows(
            wiki, "select title, page_id, is_hidden from category_at(%(t)s)", t=reader.time
        )
        edges = rows(
            wiki,
            """select title, category_title from category_at(%(t)s)
            join category_link_at(%(t)s) using (page_id) where title <> category_title""",
            t=reader.time,
        )
        found = reader.categories
        graph = found.graph()
        assert graph.titles == sorted({row[0] for row in pages} | {parent for _, parent in edges})
        cells = zip(*graph.parents.nonzero(), strict=True)
        assert {(graph.titles[a], graph.titles[b]) for a, b in cells} == set(edges)
        with_page = [title for title in graph.titles if found.page_id(title)]
        assert [(t, found.page_id(t), found.is_maintenance(t)) for t in with_page] == sorted(pages)


def test_a_title_with_a_newline_shifts_no_other(make_wiki):
    wiki = make_wiki(page("Category:A\nx", "[[Category:Z]]"), page("Category:B", "[[Category:Z]]"))
    categories = wiki.at().reader.categories
    assert (categories.graph().titles, categories.page_id("B")) == (["A\nx", "B", "Z"], 2)

import pytest

from tests.wikis import page
from wikisr.errors import DatabaseError, NotFoundError, UsageError


@pytest.fixture(scope="module")
def wiki(make_wiki):
    return make_wiki(
        page("Big cat", "[[Mouse]] [[Mice]] [[Big cat#x]] [[Category:Wild cats]]"),
        page("Mouse", ("2006-01-01", "Small.")),
        page("Mice", "#REDIRECT [[Mouse]]"),
        page("Category:Wild cats", ""),
    )


def names(wiki, schema):
    return wiki.sql(f'select name from "{schema}".page order by 1').name.tolist()


def test_views_are_created_moved_listed_and_dropped(wiki, cli, new_name):
    schema, chosen = new_name(), ("--wiki", wiki.name)
    assert cli("views", schema, "--at", "2005-06-01", *chosen).exit_code == 0
    assert names(wiki, schema) == ["Big_cat"]
    assert f"{schema}\t2005-06-01\n" in cli("views", *chosen).stdout
    wiki.at().create_views(schema)
    assert names(wiki, schema) == ["Big_cat", "Mouse"]
    assert wiki.sql(f"select * from {schema}.page_outlinks").values.tolist() == [[1, 2]]
    assert cli("views", schema, "--drop", *chosen).exit_code == 0
    assert schema not in cli("views", *chosen).stdout
    assert cli("views", "--drop", *chosen).exit_code == 2


def test_other_schemas_are_left_alone(wiki, demo, new_name):
    own, of_demo = new_name(), new_name()
    wiki.sql(f"create schema {own}; create view {own}.page as select 'Mine' as name")
    demo.at().create_views(of_demo)
    for schema in (own, of_demo, wiki.name, "public", 'x"; drop schema demo; --', ""):
        with pytest.raises(UsageError):
            wiki.at().create_views(schema)
        with pytest.raises(NotFoundError):
            wiki.at().drop_views(schema)
    assert names(wiki, own) == ["Mine"]
    assert "Cat" in names(wiki, of_demo)
    demo.at().drop_views(of_demo)


@pytest.mark.parametrize(
    "statement", ["create table {0}.notes (note text)", "create view {0}_mine as table {0}.page"]
)
def test_what_users_built_on_views_survives(wiki, new_name, statement):
    wiki.at().create_views(schema := new_name())
    wiki.sql(
        f"create schema {schema}_other; set search_path = {schema}_other; "
        + statement.format(schema)
    )
    wiki.at().create_views(schema)
    with pytest.raises(DatabaseError, match=r"still in use.*(notes|mine)"):
        wiki.at().drop_views(schema)
    assert names(wiki, schema) == ["Big_cat", "Mouse"]


@pytest.mark.parametrize(
    "query",
    [
        "select pageid from {0}.pagemapline where name = 'Big_cat'",
        """select c.name from {0}.page p join {0}.page_categories l using (id)
           join {0}.category c on c.id = l.pages where p.name = 'Big_cat'""",
    ],
)
def test_a_name_is_looked_up_in_an_index(real_wiki, new_name, query):
    wiki = real_wiki("chwiki")
    wiki.at().create_views(schema := new_name())
    plan = wiki.sql("set enable_seqscan = off; explain " + query.format(schema))["QUERY PLAN"]
    assert plan.str.contains("title_underscored").any()
    wiki.at().drop_views(schema)

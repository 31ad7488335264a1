"""Bad input gets one clear message, and changes nothing that is stored."""

import bz2

import pytest

from tests.importer.contents import contents, dump, rows
from tests.importer.worlds import World
from tests.wikis import page
from wikisr import Wiki, import_dump, wikis
from wikisr.errors import DumpError, NotFoundError, UnfinishedImportError

# Beyond the sample that opening a file checks, so that batches are stored before the damage.
LONG = [page(f"Long {n}", f"word{n} " * 9000, id=100 + n) for n in range(8)]


@pytest.fixture(autouse=True)
def no_worker_processes(monkeypatch):
    monkeypatch.setattr("wikisr.importer.run._SMALL_IMPORT_BYTES", 10**7)


def assert_one_message(result, cause):
    assert result.exit_code != 0
    assert not result.stdout
    assert result.stderr.count("Error:") == 1
    assert cause in result.stderr


def stored(wiki):
    tables = rows(wiki, "select tablename::text from pg_tables where schemaname = current_schema")
    return {name: rows(wiki, f"select t::text from {name} t order by 1") for (name,) in tables} | {
        "importer": None  # each attempt has a new token
    }


def truncated(path):
    path.write_bytes(path.read_bytes()[:-30_000])
    return path


@pytest.fixture(scope="module")
def existing(make_wiki):
    return make_wiki(*World(0, 30).pages(), as_of="2010-01-01")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import", "missing.xml"], "missing.xml does not exist"),
        (["import", ""], "path is empty"),
        (["import", "notes.txt"], "not a MediaWiki XML dump"),
        (["import", "good.xml", "notes.txt"], "not a MediaWiki XML dump"),
        (["import", "good.xml", "other.xml"], "Import each wiki's files by themselves"),
        (["import", "other.xml"], "the file is from otherwiki"),
        (["import", "namesake.xml"], "different wikis that both call themselves"),
        (["import", "good.xml", "--until", "May"], "Cannot read 'May' as a time"),
        (["import", "good.xml", "--namespaces", "Tlak"], "'Tlak' is no namespace"),
        (["import", "good.xml", "--current"], "For files"),
        (["import", "good.xml", "--scheduler", "nonsense://"], "Dask"),
        (["relatedness", "a", "b", "--measure", "cosine"], "cosine"),
        (["relatedness", "a", "b", "--at", "2006-13-01"], "2006-13-01"),
        (["sql", "selec 1"], "syntax error"),
    ],
)
def test_bad_arguments(cli, existing, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("no dump")
    dump(tmp_path, [page("New", "text", id=99)]).rename("good.xml")
    dump(tmp_path, [page("A", "text")], name="otherwiki").rename("other.xml")
    dump(tmp_path, [page("A", ("2009-09-09", "text", "", 1))]).rename("namesake.xml")
    before = stored(existing)
    assert_one_message(cli(*arguments, "--wiki", existing.name), cause)
    assert stored(existing) == before


def test_an_empty_database(cli, empty_database, tmp_path):
    path = dump(tmp_path, [page("A", "text")])
    assert_one_message(cli("import", path, "--namespaces", "Tlak"), "no namespace")
    assert_one_message(cli("import", path, "--wiki", "public"), "cannot be used as a name")
    assert_one_message(cli("import", dump(tmp_path, [], "pages-meta-history1.xml")), "no page")
    for command in ["relatedness", "a", "b"], ["sql", "select 1"], ["use", "a"], ["drop", "a"]:
        assert_one_message(cli(*command), "wikisr import FILE")
    assert wikis().empty


@pytest.mark.parametrize("command", [["relatedness", "a", "b"], ["wikis"], ["demo"]])
def test_an_unreachable_server(cli, tmp_path, command):
    assert_one_message(cli(*command, "--url", f"host={tmp_path}"), "Check that the server")


def test_a_truncated_file_leaves_no_wiki(tmp_path, new_name):
    name, path = new_name(), dump(tmp_path, LONG)
    with pytest.raises(DumpError, match=rf'{path.name} is truncated.*last good page is "Long 6"'):
        import_dump(truncated(path), name, batch_bytes=50_000)
    with pytest.raises(NotFoundError):
        Wiki(name)


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: xml[:-30_000],
        lambda xml: xml.replace(b"Long 6</title>", b"Long 6</tilte>"),
        lambda xml: bz2.compress(xml[:400_000]) + bz2.compress(xml[400_000:])[:-9],
    ],
)
def test_a_damaged_file_leaves_a_wiki_as_it_was(existing, tmp_path, damage):
    path = dump(tmp_path, World(0, 30).pages() + LONG, date="20110101")
    path.write_bytes(damage(path.read_bytes()))
    before = stored(existing)
    with pytest.raises(DumpError, match="truncated or corrupt"):
        import_dump(path, existing.name, batch_bytes=50_000)
    assert stored(existing) == before


def test_whole_parts_before_a_truncated_one_wait_unseen(tmp_path, new_name, caplog):
    name = new_name()
    dump(tmp_path, [page("A", "text")], "pages-meta-history1.xml")
    truncated(dump(tmp_path, LONG, "pages-meta-history2.xml"))
    with pytest.raises(DumpError, match=r"history2\.xml is truncated"):
        import_dump(tmp_path, name)
    with pytest.raises(UnfinishedImportError):
        Wiki(name).at()
    with pytest.raises(UnfinishedImportError):
        Wiki(name).sql("select * from page_at('2006-01-01')")
    dump(tmp_path, LONG, "pages-meta-history2.xml")
    wiki = import_dump(tmp_path, name)
    assert rows(wiki, "select min(batch_id) from batch") == [(1,)]
    assert contents(wiki) == contents(import_dump(tmp_path, new_name()))
    assert not caplog.text

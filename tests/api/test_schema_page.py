from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "schema.md").read_text(encoding="utf-8")


def test_every_table_and_function_is_documented(demo):
    names = demo.sql(
        """select '`' || proname || '(' as name from pg_proc
        where pronamespace = cast(:wiki as regnamespace)
        union all select '`' || tablename || '`' from pg_tables where schemaname = :name""",
        wiki=demo.name,
        name=demo.name,
    ).name
    assert "`page_at(" in set(names)
    assert [name for name in names if name not in PAGE] == []

"""`wikisr sql`: one query, or psql."""

import os
from pathlib import Path

import click

from wikisr.cli import options, output


@click.command("sql")
@click.argument("query", required=False)
@output.table_options
@options.wiki_options
def command(
    query: str | None, out: Path | None, as_json: bool, wiki: str | None, url: str | None
) -> None:
    """Print the result of QUERY as CSV. Without one, open psql on the wiki."""
    from wikisr.store import user_sql
    from wikisr.store.catalogue import default_wiki
    from wikisr.store.database import Database
    from wikisr.store.moment import check_wiki

    if query is None and (out or as_json):
        raise click.UsageError("--out and --json need a QUERY.")
    database = Database.at(url)
    name = wiki or default_wiki(database)
    check_wiki(database, name)
    if query is None:
        arguments, environment = user_sql.psql_command(database, name)
        os.execve(arguments[0], arguments, environment)
    columns, rows = user_sql.run_sql(database, name, query, {})
    if columns:
        import pandas as pd

        # As objects, whole numbers stay whole beside nulls.
        output.put_table(pd.DataFrame(rows, columns=columns, dtype=object), out, as_json)

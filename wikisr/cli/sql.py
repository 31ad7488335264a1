"""`wikisr sql`: one query, or psql."""

import os
import sys

import click

from wikisr.cli import options


@click.command("sql")
@click.argument("query", required=False)
@options.wiki_option
@options.url_option
def command(query: str | None, wiki: str | None, url: str | None) -> None:
    """Print the result of QUERY as CSV. Without one, open psql on the wiki."""
    from wikisr.store import user_sql
    from wikisr.store.catalogue import default_wiki
    from wikisr.store.database import Database
    from wikisr.store.moment import check_wiki

    database = Database.at(url)
    name = wiki or default_wiki(database)
    check_wiki(database, name)
    if query is None:
        arguments, environment = user_sql.psql_command(database, name)
        os.execve(arguments[0], arguments, environment)
    columns, rows = user_sql.run_sql(database, name, query, {})
    if columns:
        import pandas as pd

        from wikisr.display.tables import write_table

        # As objects, whole numbers stay whole beside nulls.
        write_table(pd.DataFrame(rows, columns=columns, dtype=object), sys.stdout)

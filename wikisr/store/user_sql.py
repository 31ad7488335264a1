"""Users' own SQL, from Python and in psql."""

import os
import re
import shutil
from collections.abc import Mapping
from typing import Any

import numpy as np
from psycopg.conninfo import make_conninfo

from wikisr.errors import DatabaseError, UsageError
from wikisr.store import embedded
from wikisr.store.database import Database, Row, quoted
from wikisr.times import parse_time

# Literals, quoted names, comments and casts are matched too, so that they are passed over.
_PARAMETER = re.compile(
    r"""\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\$(\w*)\$.*?\$\1\$|::"""
    r"|(?<![\w\])]):(?P<name>[^\W\d]\w*)",
    re.DOTALL,
)


def run_sql(
    database: Database, wiki: str, statement: str, parameters: Mapping[str, Any]
) -> tuple[list[str], list[Row]]:
    """Run statements with `:name` parameters; return the last one's column names and rows."""

    def placeholder(match: re.Match[str]) -> str:
        if match["name"] and match["name"] not in parameters:
            raise UsageError(f"The query has the parameter :{match['name']}, but no value for it.")
        return f"%({match['name']})s" if match["name"] else match[0]

    query = _PARAMETER.sub(placeholder, statement.replace("%", "%%"))
    # A connection of its own: whatever the user sets must not reach wikisr's queries.
    with database.session(wiki, private=True) as session:
        session.run(f"set search_path = {_search_path(wiki)}")
        cursor = session.driver.execute(query, {k: _plain(v) for k, v in parameters.items()})
        while cursor.nextset():
            pass
        if cursor.description is None:
            return [], []
        return [column.name for column in cursor.description], cursor.fetchall()


def psql_command(database: Database, wiki: str) -> tuple[list[str], dict[str, str]]:
    """Return the arguments and environment that open psql on a wiki."""
    program = shutil.which("psql") if database.url else None
    try:
        program = program or str(embedded.psql_path())
    except DatabaseError:
        raise DatabaseError("There is no psql. Install PostgreSQL's client programs.") from None
    parameters = database.parameters()
    environment = os.environ | {"PGTZ": "UTC"}
    # Arguments are visible to every user of the machine; the environment is not.
    if password := parameters.pop("password", None):
        environment["PGPASSWORD"] = password
    path = _search_path(wiki).replace(" ", "")
    parameters["options"] = f"{parameters.get('options', '')} -c search_path={path}".strip()
    return [program, make_conninfo("", **parameters)], environment


def _search_path(wiki: str) -> str:
    # The wiki comes last, so that users' own tables and views are not created in its schema.
    return f'"$user", public, {quoted(wiki)}'


def _plain(value: Any) -> Any:
    """Return numpy's and pandas' values as the Python ones that the driver knows."""
    if isinstance(value, np.datetime64):
        return parse_time(value)
    return value.tolist() if hasattr(value, "tolist") else value

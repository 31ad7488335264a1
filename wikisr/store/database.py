"""Connections to one PostgreSQL database, and its errors in wikisr's terms."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import psycopg
import sqlalchemy
import sqlalchemy.dialects.postgresql  # now, so that forked workers need not each load it
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.sql import Identifier

from wikisr.errors import DatabaseError, TimeError, UnfinishedImportError, WikisrError
from wikisr.home import home
from wikisr.store import embedded

OLDEST_SERVER = 15
CONNECT_SECONDS = 10

Row = tuple[Any, ...]

_IDLE = psycopg.pq.TransactionStatus.IDLE
# Whatever the server's defaults: an import's last transaction must see its workers' commits.
_SETTINGS = """set timezone = 'UTC'; set datestyle = 'ISO'; set jit = off;
    set default_transaction_isolation = 'read committed'"""

_OWN_ERRORS: dict[str | None, type[WikisrError]] = {
    "WS001": UnfinishedImportError,
    "WS002": TimeError,
}
_RUN_AGAIN = "Run the same command again; an import resumes where it stopped."
_ADVICE: dict[str | None, str] = {
    "42501": "Ask the database's owner for this right, or connect as another role.",
    "57P01": _RUN_AGAIN,
    "53100": "Free some space and run the same command again; nothing finished is lost.",
}


class Session:
    """One connection. Each statement commits, unless it is inside `transaction()`."""

    def __init__(self, connection: sqlalchemy.Connection) -> None:
        self.connection = connection
        self.driver: psycopg.Connection[Row] = connection.connection.driver_connection  # type: ignore[assignment]

    def run(self, statement: str, /, **parameters: Any) -> None:
        self.driver.execute(statement, parameters or None)

    def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.driver.execute(query, parameters or None, binary=True).fetchall()

    def column(self, query: str, /, **parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, **parameters)]

    def value(self, query: str, /, **parameters: Any) -> Any:
        """Return the first row's first column, or None."""
        return next(iter(self.column(query, **parameters)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.driver.transaction():
            yield


@dataclass(frozen=True)
class Database:
    """The server at `url`, or the embedded one. It holds no connection, so it can be pickled."""

    url: str | None = field(repr=False)
    label: str  # names the database in messages, without a password

    @classmethod
    def at(cls, url: str | None = None) -> "Database":
        url = (url or os.environ.get("WIKISR_DATABASE_URL", "")).strip()
        if not url:
            return cls(None, f"the embedded database in {home()}")
        given = _parse(url)
        port = f":{given['port']}" if "port" in given else ""
        place = f"{given.get('host', 'localhost')}{port}/{given.get('dbname', '')}"
        return cls(make_conninfo("", **given), f"the database {place}")

    def parameters(self) -> dict[str, Any]:
        """Return libpq's parameters, which may hold a password. Starts the embedded server."""
        given = conninfo_to_dict(self.url) if self.url else embedded.ensure_running()
        return {"connect_timeout": CONNECT_SECONDS, "application_name": "wikisr", **given}

    def pinned(self) -> "Database":
        """Return this database by its address, for a process with another environment."""
        return Database(make_conninfo("", **self.parameters()), self.label)

    @contextmanager
    def session(self, schema: str | None = None, *, private: bool = False) -> Iterator[Session]:
        """Lend a connection whose search path is `schema`. A private one is closed afterwards."""
        try:
            with _engine(self, os.getpid()).connect() as connection:
                session = Session(connection)
                try:
                    if connection.info.get("schema") != schema:
                        path = f"{quoted(schema)}, pg_temp" if schema else "default"
                        connection.info["schema"] = ...  # unknown, should Ctrl-C come now
                        session.run(f"set search_path = {path}")
                        connection.info["schema"] = schema
                    yield session
                finally:
                    if private or session.driver.pgconn.transaction_status != _IDLE:
                        connection.invalidate()
        except sqlalchemy.exc.DBAPIError as error:
            raise self._translate(error.orig) from None
        except psycopg.Error as error:
            raise self._translate(error) from error

    def _connect(self) -> psycopg.Connection[Row]:
        parameters: dict[str, Any] = self.parameters() | {"client_encoding": "UTF8"}
        try:
            # Prepared statements would get generic plans, which suit no array of keys.
            connection = psycopg.connect(autocommit=True, prepare_threshold=None, **parameters)
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise DatabaseError(
                f"Cannot connect to {self.label}: {cause}. Check that the server is running and "
                "that --url or WIKISR_DATABASE_URL is right."
            ) from None
        encoding = connection.info.parameter_status("server_encoding")
        if connection.info.server_version < OLDEST_SERVER * 10_000 or encoding != "UTF8":
            version = connection.info.parameter_status("server_version")
            connection.close()
            raise DatabaseError(
                f"wikisr needs PostgreSQL {OLDEST_SERVER} or later and the encoding UTF8, but "
                f"{self.label} has {version} and {encoding}."
            )
        connection.execute(_SETTINGS)
        return connection

    def _translate(self, error: BaseException | None) -> WikisrError:
        if not isinstance(error, psycopg.Error) or error.sqlstate is None:
            if isinstance(error, psycopg.OperationalError):
                return DatabaseError(f"Lost the connection to {self.label}. {_RUN_AGAIN}")
            return DatabaseError(f"The statement cannot be sent: {error}")
        message = error.diag.message_primary or str(error)
        if error.sqlstate in _OWN_ERRORS:
            return _OWN_ERRORS[error.sqlstate](message)
        advice = _ADVICE.get(error.sqlstate) or error.diag.message_hint or ""
        return DatabaseError(f"PostgreSQL says: {message}. {advice}".strip())


def quoted(name: str) -> str:
    """Return a name as an SQL identifier."""
    return Identifier(name).as_string()


@cache
def _engine(database: Database, _process_id: int) -> sqlalchemy.Engine:
    # A pool for each process: a forked child must not talk over its parent's connections.
    return sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=database._connect,
        isolation_level="AUTOCOMMIT",
        pool_pre_ping=True,
        pool_size=4,
        max_overflow=-1,
        use_native_hstore=False,
    )


def _parse(url: str) -> dict[str, Any]:
    # libpq's own messages quote the URL, or the part of a password that it took for a host.
    try:
        given = conninfo_to_dict(re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url))
    except (psycopg.Error, UnicodeError):
        given = {}
    is_misread = "@" in f"{given.get('host')}{given.get('dbname')}"
    if not given or is_misread or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise DatabaseError(
            "Cannot read the database URL. Write it like postgresql://user:password@host:5432/name,"
            " with any of @ / % ? in the password percent-encoded."
        )
    return given

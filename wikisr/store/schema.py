"""Creating, migrating and dropping the PostgreSQL schema that holds a wiki."""

import re
from pathlib import Path

import psycopg

from wikisr.errors import DatabaseError, NotFoundError, UsageError
from wikisr.store.database import Session, quoted

# The newest migration. Readers compare with it, so that they need not load Alembic.
SCHEMA_VERSION = "0001"
VERSION_TABLE = "wikisr_version"

_NAME = re.compile(r"(?!pg_|public$|information_schema$)\w[\w.-]*")
_NAME_BYTES = 63


def check_name(name: str) -> str:
    """Return `name` if it can be that of a schema of our making."""
    if not _NAME.fullmatch(name) or len(name.encode()) > _NAME_BYTES:
        raise UsageError(
            f"{name!r} cannot be used as a name. Use up to {_NAME_BYTES} letters, digits and "
            "underscores, and none of PostgreSQL's own schema names."
        )
    return name


def wiki_names(session: Session) -> list[str]:
    return session.column(
        """select nspname::text from pg_class join pg_namespace n on n.oid = relnamespace
        where relname = %(table)s and relkind = 'r' order by 1""",
        table=VERSION_TABLE,
    )


def schema_exists(session: Session, name: str) -> bool:
    return bool(session.rows("select 1 from pg_namespace where nspname = %(name)s", name=name))


def check_wiki(session: Session, name: str) -> None:
    """Raise unless there is a wiki of this name that this version of wikisr understands."""
    names = wiki_names(session)
    if name not in names:
        known = f"There is: {', '.join(names)}." if names else "Run `wikisr import FILE` first."
        raise NotFoundError(f"There is no wiki named {name!r}. {known}")
    version = session.value(f"select version_num from {quoted(name)}.{VERSION_TABLE}")
    if version != SCHEMA_VERSION:
        raise DatabaseError(
            f"The wiki {name!r} was written by a newer wikisr (schema {version}; this one knows "
            f"{SCHEMA_VERSION}). Upgrade wikisr."
        )


def lock_wiki(session: Session, name: str, *, wait: bool = True) -> bool:
    """Become the wiki's only writer until this connection closes."""
    function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
    key = "hashtextextended('wikisr ' || %(name)s, 0)"
    return session.value(f"select {function}({key})", name=name) is not False


def create_wiki(session: Session, name: str) -> None:
    """Create the wiki unless it exists. The session's search path must name it."""
    if name in wiki_names(session):
        check_wiki(session, name)
        return
    if schema_exists(session, name):
        raise UsageError(
            f"The database has a schema {name!r} that is not wikisr's. Give the wiki another "
            "name with --wiki."
        )
    with session.transaction():
        session.run(f"create schema {quoted(name)}")
        migrate(session, name, "head")


def drop_wiki(session: Session, name: str) -> None:
    """Drop the wiki, or nothing at all if anything else lives in its schema or depends on it."""
    check_wiki(session, name)
    try:
        with session.transaction():
            migrate(session, name, "base")
            session.run(f"drop table {VERSION_TABLE}; drop schema {quoted(name)}")
    except psycopg.errors.DependentObjectsStillExist as error:
        dependents = "; ".join((error.diag.message_detail or "").splitlines()[:12])
        raise DatabaseError(
            f"The wiki {name!r} is still in use: {dependents}. Drop those first; for a schema "
            "of views, that is `wikisr sql 'drop schema NAME cascade'`."
        ) from None


def migrate(session: Session, name: str, target: str) -> None:
    """Run Alembic inside the caller's transaction, up to "head" or down to "base"."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    config.attributes.update(
        connection=session.connection, schema=name, version_table=VERSION_TABLE
    )
    if not session.connection.in_transaction():
        session.connection.begin()  # or Alembic would commit on its own
    (command.downgrade if target == "base" else command.upgrade)(config, target)


def migrations_folder() -> Path:
    """Return the migrations: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "migrations"
    return packaged if packaged.is_dir() else package.parent / "migrations"

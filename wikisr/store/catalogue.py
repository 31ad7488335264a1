"""The wikis in a database, and which of them is the default."""

import hashlib
import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from wikisr.errors import DatabaseError, NotFoundError
from wikisr.home import home
from wikisr.store import schema
from wikisr.store.database import Database, Session, quoted


@dataclass(frozen=True)
class Listing:
    """A wiki's line in the catalogue. `problem` says why it cannot be read."""

    name: str
    size: int
    language: str | None = None
    last_time: datetime | None = None
    is_sample: bool = False
    problem: str | None = None


def list_wikis(database: Database) -> list[Listing]:
    with database.session() as session:
        return [_listing(session, name) for name in schema.wiki_names(session)]


def default_wiki(database: Database) -> str:
    """Return WIKISR_WIKI, else the wiki chosen with `use`, else the only real one."""
    if name := os.environ.get("WIKISR_WIKI", "").strip():
        return name
    if _choice_file(database).is_file():
        return _choice_file(database).read_text(encoding="utf-8")
    wikis = list_wikis(database)
    real = [wiki for wiki in wikis if not wiki.is_sample]
    candidates = [wiki for wiki in real if wiki.problem != _UNFINISHED] or real
    if len(candidates) == 1:
        return candidates[0].name
    if candidates:
        raise NotFoundError(
            f"There are several wikis: {', '.join(wiki.name for wiki in real)}. Name one with "
            "--wiki or Wiki(NAME), or choose the default with `wikisr use NAME`."
        )
    sample = f" To try the invented sample, name it: --wiki {wikis[0].name}." if wikis else ""
    raise NotFoundError(f"No wiki is in {database.label}. Run `wikisr import FILE`.{sample}")


def use_wiki(database: Database, name: str) -> None:
    with database.session() as session:
        schema.check_wiki(session, name)
    _choice_file(database).parent.mkdir(parents=True, exist_ok=True)
    _choice_file(database).write_text(name, encoding="utf-8")


def drop_wiki(database: Database, name: str) -> None:
    with database.session(name, private=True) as session:
        if not schema.lock_wiki(session, name, wait=False):
            raise DatabaseError(f"An import into {name!r} is running. Stop it first.")
        schema.drop_wiki(session, name)
    choice = _choice_file(database)
    if choice.is_file() and choice.read_text(encoding="utf-8") == name:
        choice.unlink()


def size_of(session: Session, name: str) -> int:
    """Return the bytes of a wiki's tables, with their texts and indexes."""
    size = session.value(
        """select sum(pg_total_relation_size(c.oid))
        from pg_class c join pg_namespace n on n.oid = relnamespace
        where nspname = %(name)s and relkind = 'r'""",
        name=name,
    )
    return int(size or 0)


_UNFINISHED = "import unfinished"


def _listing(session: Session, name: str) -> Listing:
    size = size_of(session, name)
    may_read = session.value(
        """select bool_and(has_schema_privilege(n.oid, 'usage')
            and has_table_privilege(c.oid, 'select'))
        from pg_class c join pg_namespace n on n.oid = relnamespace
        where nspname = %(name)s and relkind = 'r'""",
        name=name,
    )
    if not may_read:
        return Listing(name, size, problem="no permission")
    try:
        schema.check_wiki(session, name)
    except DatabaseError:
        return Listing(name, size, problem="from a newer wikisr")
    [(language, last_time, is_sample)] = session.rows(
        f"""select site ->> 'language', (select max(last_time) from {quoted(name)}.coverage),
            is_sample
        from {quoted(name)}.wiki"""
    )
    return Listing(name, size, language, last_time, is_sample, None if last_time else _UNFINISHED)


def _choice_file(database: Database) -> Path:
    # Kept per user: on a shared server, one person's choice must not change another's numbers.
    key = hashlib.sha256(database.label.encode()).hexdigest()[:16] if database.url else "embedded"
    return home() / "default-wiki" / key

"""A user's correction of a flag, published like the end of an import."""

from wikisr.errors import DatabaseError
from wikisr.store import schema
from wikisr.store.database import Database
from wikisr.store.writing import flags, ledger, publishing
from wikisr.wikitext import Site, Title


def store_override(
    database: Database, wiki: str, site: Site, flag: str, title: Title, value: bool | None
) -> None:
    # The lock lasts as long as the connection.
    with database.session(wiki, private=True) as session:
        # Flagging reads every stored batch, so it would leak those that are not published.
        if not schema.lock_wiki(session, wiki, wait=False) or ledger.has_unfinished(session):
            raise DatabaseError(
                f"An import into {wiki!r} is running or unfinished. Let it finish, or run it "
                "again, and then override."
            )
        with session.transaction():
            publishing.begin(session)
            flags.set_override(session, flag, title, value)
            flags.flag_pages(session, site)
            publishing.renew_generation(session)
        # Closing frees the lock too, but only after the next writer may have asked for it.
        session.run("select pg_advisory_unlock_all()")

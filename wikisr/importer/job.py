"""What every task of one import is told."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from wikisr.history.moves import Naming
from wikisr.store.database import Database, Session
from wikisr.store.writing import ledger


@dataclass(frozen=True)
class Job:
    database: Database
    wiki: str
    token: UUID
    until: int  # Unix seconds
    namespaces: frozenset[int] | None
    batch_bytes: int

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with self.database.session(self.wiki) as session, session.transaction():
            ledger.check_token(session, self.token)
            yield session

    def in_scope(self, namings: Sequence[Naming]) -> list[Naming]:
        """Return the stretches that a page spent in the chosen namespaces."""
        chosen = self.namespaces
        return [naming for naming in namings if not chosen or naming.title.namespace in chosen]

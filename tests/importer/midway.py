"""Holding an import still in the middle of a file."""

from contextlib import contextmanager

from tests.importer.contents import dump, rows
from tests.importer.worlds import World
from tests.servers import wait_until

BATCH_BYTES = 3000


def old_and_new(folder):
    """Write two dumps of one wiki. The newer lacks a page, and takes several batches."""
    world = World(3, steps=80)
    older = dump(folder / "old", world.pages("2007-01-01"), date="20070101")
    return older, dump(folder / "new", world.pages()[1:])


@contextmanager
def blocked(wiki, batch_number):
    """Make whoever stores this batch of the wiki's second file wait. Gives a wait for that."""
    with wiki.database.session(wiki.name, private=True) as session:
        session.run("begin")
        session.run("insert into batch (source_id, number) values (2, %(n)s)", n=batch_number)
        query = "select 1 from pg_locks where not granted and %(pid)s = any(pg_blocking_pids(pid))"
        yield lambda: wait_until(lambda: rows(wiki, query, pid=session.driver.info.backend_pid))

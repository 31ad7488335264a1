"""Databases and embedded servers that a test has to itself."""

import os
import shutil
import time
import uuid
from contextlib import contextmanager

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from wikisr.store import embedded
from wikisr.store.database import quoted

# Full-size variants, which take minutes.
IS_LARGE = bool(os.environ.get("WIKISR_TEST_LARGE"))
large = pytest.mark.skipif(not IS_LARGE, reason="set WIKISR_TEST_LARGE=1 to run it")


@contextmanager
def new_database(server):
    """Give the URL of an empty database on the server, and remove it afterwards."""
    name = f"wikisr_test_{uuid.uuid4().hex[:12]}"
    pinned = server.pinned()  # a test may move WIKISR_HOME
    with pinned.session(private=True) as session:
        session.run(f"create database {quoted(name)} encoding 'UTF8' template template0")
    try:
        yield make_conninfo("", **pinned.parameters() | {"dbname": name})
    finally:
        with pinned.session(private=True) as session:
            # DROP's own FORCE fails for an ordinary role while autovacuum is in the database.
            session.run(
                """select pg_terminate_backend(pid) from pg_stat_activity
                where datname = %(name)s and usename = current_user""",
                name=name,
            )
            if server.url:  # the embedded one is deleted whole, which saves a checkpoint
                session.run(f"drop database {quoted(name)}")


@contextmanager
def own_server(home):
    """Make a new embedded server the default, for a test that kills it or needs a superuser."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("WIKISR_DATABASE_URL", raising=False)
        patch.setenv("WIKISR_HOME", str(home))
        try:
            yield home
        finally:
            discard_home(home)


def discard_home(home):
    """Stop the embedded server, without writing its thousands of files to disk, and delete all."""
    if (home / "server" / "data" / "postmaster.pid").exists():
        with psycopg.connect(**embedded.ensure_running(), autocommit=True) as connection:
            connection.execute("alter system set fsync = off")
            connection.execute("select pg_reload_conf()")
    embedded.stop()
    shutil.rmtree(home, ignore_errors=True)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result

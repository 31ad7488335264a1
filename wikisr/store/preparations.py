"""The table of what measures compute once for a snapshot. Any row may vanish at any time."""

from wikisr.store.moment import Moment

_PART_BYTES = 1 << 24


def load(moment: Moment, key: str) -> bytes:
    """Return the parts that are stored under a key, joined."""
    parts = moment.column(
        "select data from preparation where generation = %(of)s and key = %(key)s order by part",
        of=moment.generation,
        key=key,
    )
    return b"".join(parts)


def save(moment: Moment, key: str, data: bytes, max_bytes: int) -> None:
    """Store the data whole or not at all, and drop the oldest others beyond `max_bytes`."""
    if len(data) > max_bytes:
        return
    with moment.database.session(moment.wiki) as session, session.transaction():
        # Writers take turns, but a busy table is not worth a long wait. Readers never wait.
        session.run("set local lock_timeout = '10s'; lock preparation in exclusive mode")
        if session.value("select generation from wiki") != moment.generation:
            return
        session.run(
            """delete from preparation where key = %(key)s or key in (
                select key from (
                    select key, sum(sum(octet_length(data)))
                        over (order by max(stored_at) desc, key) as bytes
                    from preparation where key <> %(key)s group by key
                ) as newest_first where bytes > %(room)s)""",
            key=key,
            room=max_bytes - len(data),
        )
        for part, start in enumerate(range(0, len(data), _PART_BYTES)):
            session.run(
                """insert into preparation (generation, key, part, data)
                values (%(of)s, %(key)s, %(part)s, %(data)b)""",
                of=moment.generation,
                key=key,
                part=part,
                data=data[start : start + _PART_BYTES],
            )

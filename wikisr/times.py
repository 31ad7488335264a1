"""Times as users give them, and as whole seconds."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, TypeAlias

from wikisr.errors import TimeError

if TYPE_CHECKING:
    import numpy as np

Time: TypeAlias = "str | date | datetime | np.datetime64"

UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# PostgreSQL counts from 2000. So do packed arrays, whose 32 bits then last until 2068.
POSTGRES_EPOCH = 946_684_800
FOREVER = POSTGRES_EPOCH + 2**31 - 1

_EXAMPLE = "Write it like 2006-05-28 or 2006-05-28T14:30:00Z."
# Python would read a dump's 20060528143000 as the time 43:00:0 or worse.
_MEDIAWIKI_TIMESTAMP = re.compile(r"(\d{8})(\d{6})")


def parse_time(value: Time) -> datetime:
    """Return `value` in UTC. Without a zone it is UTC already; a bare date is its midnight.

    >>> parse_time("2006-05-28T02:00+02:00").isoformat()
    '2006-05-28T00:00:00+00:00'
    """
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]").item()  # type: ignore[union-attr]
    try:
        if isinstance(value, datetime):
            value = value.isoformat()  # also drops a subclass, and refuses pandas' NaT
        elif isinstance(value, date):
            return datetime.combine(value, time(), UTC)
        if not isinstance(value, str):
            raise TimeError(f"{value!r} is not a time. {_EXAMPLE}")
        text = value.strip().removesuffix("UTC").strip()
        if compact := _MEDIAWIKI_TIMESTAMP.fullmatch(text):
            text = "T".join(compact.groups())
        parsed = datetime.fromisoformat(text)
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except TimeError:
        raise
    except (ValueError, OverflowError):
        raise TimeError(f"Cannot read {value!r} as a time. {_EXAMPLE}") from None


def format_time(moment: datetime) -> str:
    """Return the shortest ISO form: the bare date at midnight."""
    moment = moment.astimezone(UTC)
    if moment.time() == time():
        return moment.date().isoformat()
    return moment.isoformat().replace("+00:00", "Z")


def to_seconds(moment: datetime) -> int:
    """Return whole Unix seconds, rounded down."""
    return (moment - UNIX_EPOCH) // timedelta(seconds=1)

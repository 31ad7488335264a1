from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from wikisr.errors import TimeError
from wikisr.times import format_time, parse_time

MIDNIGHT = datetime(2006, 5, 28, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    [
        "2006-05-28",
        " 2006-05-28 ",
        "20060528",
        "20060528000000",
        "2006-05-28T00:00:00Z",
        "2006-05-28 00:00 UTC",
        "2006-05-28T02:00+02:00",
        date(2006, 5, 28),
        MIDNIGHT.replace(tzinfo=None),
        MIDNIGHT.astimezone(timezone(timedelta(hours=-5))),
        np.datetime64("2006-05-28"),
        np.datetime64("2006-05-28T00:00:00.000000000"),
        pd.Timestamp("2006-05-28"),
        pd.Timestamp("2006-05-28 09:00", tz="Asia/Tokyo"),
    ],
    ids=repr,
)
def test_ways_to_give_a_time(value):
    parsed = parse_time(value)
    assert (parsed, type(parsed), parsed.tzinfo) == (MIDNIGHT, datetime, UTC)


@pytest.mark.parametrize(
    "value",
    [
        "",
        "2006",
        "2006-05",
        "05/06/2006",
        "2006-02-30",
        "now",
        2006,
        None,
        pd.NaT,
        np.datetime64("NaT"),
    ],
    ids=repr,
)
def test_what_is_no_time(value):
    with pytest.raises(TimeError, match="2006-05-28"):
        parse_time(value)


def test_format_is_short_and_exact():
    assert format_time(MIDNIGHT) == "2006-05-28"
    assert format_time(MIDNIGHT + timedelta(seconds=61)) == "2006-05-28T00:01:01Z"

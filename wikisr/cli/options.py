"""The options that several commands share."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from wikisr.times import parse_time

if TYPE_CHECKING:
    from wikisr.api.snapshot import Snapshot


def as_time(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    return None if text is None else parse_time(text)


url_option = click.option(
    "--url",
    metavar="URL",
    help="A PostgreSQL server.  [default: WIKISR_DATABASE_URL, else the embedded one]",
)
wiki_option = click.option(
    "--wiki",
    metavar="NAME",
    help="The wiki.  [default: WIKISR_WIKI, else the one in use, else the only one]",
)
at_option = click.option(
    "--at",
    metavar="TIME",
    callback=as_time,
    help="A date or time, in UTC unless it has a zone.  [default: the latest]",
)
measure_option = click.option(
    "--measure",
    metavar="NAME",
    help="A measure, with any options after a colon, such as path or gloss:dice=true.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_snapshot(wiki: str | None, url: str | None, at: datetime | None) -> "Snapshot":
    from wikisr.api.wiki import Wiki

    return Wiki(wiki, url).at(at)

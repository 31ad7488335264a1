"""`wikisr explain`: what a score rests on, or what changed it."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from wikisr.cli import options

if TYPE_CHECKING:
    from wikisr.measures import Measure


@click.command("explain")
@click.argument("a")
@click.argument("b")
@click.option(
    "--since", metavar="TIME", callback=options.as_time, help="Explain the change since this time."
)
@options.measure_option
@click.option(
    "--top",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="How many contributions to print. JSON has them all.",
)
@options.json_option
@options.snapshot_options
def command(
    a: str,
    b: str,
    at: datetime | None,
    since: datetime | None,
    measure: "Measure",
    top: int,
    as_json: bool,
    wiki: str | None,
    url: str | None,
) -> None:
    """Print the articles, links or category path behind the score of A and B."""
    from wikisr.display.tables import to_json

    found = options.open_snapshot(wiki, url, at).explain(a, b, measure, since=since)
    click.echo(to_json(found.to_dict()) if as_json else found.text(top))

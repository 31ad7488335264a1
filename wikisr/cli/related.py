"""`wikisr related`: the words or articles that are most related to a word."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikisr.cli import options, output

if TYPE_CHECKING:
    from wikisr.measures import Measure


@click.command("related")
@click.argument("word")
@click.option("-n", type=click.IntRange(1), default=10, show_default=True, help="How many.")
@click.option(
    "--kind",
    type=click.Choice(["words", "articles"]),
    help="What to list.  [default: articles with --page or a measure between articles]",
)
@click.option("--page", "is_page", is_flag=True, help="WORD is the title or URL of an article.")
@click.option("--exhaustive", is_flag=True, help="Score every candidate, however long it takes.")
@options.measure_option
@output.table_options
@options.snapshot_options
def command(
    word: str,
    n: int,
    kind: str | None,
    is_page: bool,
    exhaustive: bool,
    at: datetime | None,
    measure: "Measure",
    out: Path | None,
    as_json: bool,
    wiki: str | None,
    url: str | None,
) -> None:
    """Print the words or articles that were most related to WORD, best first, as CSV."""
    snapshot = options.open_snapshot(wiki, url, at)
    query = snapshot.page(word) if is_page else word
    table = snapshot.most_related(query, n, measure, kind=kind, exhaustive=exhaustive)
    output.put_table(table, out, as_json)

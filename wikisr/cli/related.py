"""`wikisr related`: the words or articles that are most related to a word."""

import sys
from datetime import datetime

import click

from wikisr.cli import options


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
@options.at_option
@options.measure_option
@options.json_option
@options.wiki_option
@options.url_option
def command(
    word: str,
    n: int,
    kind: str | None,
    is_page: bool,
    exhaustive: bool,
    at: datetime | None,
    measure: str | None,
    as_json: bool,
    wiki: str | None,
    url: str | None,
) -> None:
    """Print the words or articles that were most related to WORD, best first, as CSV."""
    from wikisr.display.tables import to_json, write_table
    from wikisr.measures import DEFAULT_MEASURE, get_measure

    chosen = get_measure(DEFAULT_MEASURE if measure is None else measure)
    snapshot = options.open_snapshot(wiki, url, at)
    query = snapshot.page(word) if is_page else word
    table = snapshot.most_related(query, n, chosen, kind=kind, exhaustive=exhaustive)
    if as_json:
        click.echo(to_json(table))
    else:
        write_table(table, sys.stdout)

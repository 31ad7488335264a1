"""`wikisr export`: a snapshot's facts as a file."""

import sys
from datetime import datetime

import click

from wikisr.cli import options


@click.command("export")
@click.argument("kind", type=click.Choice(["links", "categories", "text", "pages", "redirects"]))
@click.option(
    "--out",
    "-o",
    metavar="FILE",
    default="-",
    help="The file to write, with a manifest beside it.  [default: standard output]",
)
@click.option(
    "--format",
    type=click.Choice(["csv", "tsv", "parquet", "jsonl"]),
    help="The format.  [default: the file's ending; csv on standard output]",
)
@options.snapshot_options
def command(
    kind: str, out: str, format: str | None, at: datetime | None, wiki: str | None, url: str | None
) -> None:
    """Write the links, categories, plain text, pages or redirects of one time."""
    snapshot = options.open_snapshot(wiki, url, at)
    count = snapshot.export(kind, sys.stdout if out == "-" else out, format)
    if out != "-":
        click.echo(f"Wrote {count:,} rows to {out}.", err=True)

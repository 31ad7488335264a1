"""`wikisr growth`: a wiki's size across its life."""

from pathlib import Path
from typing import Any

import click

from wikisr.cli import options
from wikisr.cli.timeline_options import date_options, output_options, put_figure, put_table


@click.command("growth")
@date_options
@output_options
@options.wiki_option
@options.url_option
def command(
    out: Path | None,
    plot: Path | None,
    as_json: bool,
    wiki: str | None,
    url: str | None,
    **timing: Any,
) -> None:
    """Print the numbers of articles, redirects, categories and links at each date, as CSV."""
    from wikisr.api.wiki import Wiki
    from wikisr.display.figures import growth_figure

    table = Wiki(wiki, url).growth(**timing).reset_index()
    put_table(table, out, as_json)
    if plot:
        put_figure(growth_figure(table.sort_values("date")), plot)

"""`wikisr growth`: a wiki's size across its life."""

from pathlib import Path
from typing import Any

import click

from wikisr.cli import options, output


@click.command("growth")
@options.date_options
@output.table_options
@output.plot_option
@options.wiki_options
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
    output.put_table(output.with_plain_dates(table), out, as_json)
    if plot:
        output.put_figure(growth_figure(table.sort_values("date")), plot)

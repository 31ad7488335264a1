"""`wikisr study`: the growth paper's experiments."""

from pathlib import Path
from typing import Any

import click

from wikisr.cli import options
from wikisr.cli.reading import dataset_options, load_datasets, take_reading


@click.command("study")
@click.option("--out", "-o", metavar="FOLDER", required=True, help="The folder for the results.")
@click.option(
    "--dataset",
    "datasets",
    metavar="FILE_OR_NAME",
    multiple=True,
    help="May be repeated.  [default: those of the wiki's language]",
)
@options.measures_option
@options.date_options
@click.option("--paper", is_flag=True, help="Use the paper's dates, datasets and options.")
@click.option("--manifest", metavar="FILE", help="Repeat the study that this manifest describes.")
@click.option("--seed", type=click.IntRange(0), help="Of the bootstrap.  [default: 0]")
@dataset_options
@options.wiki_options
def command(
    out: str,
    datasets: tuple[str, ...],
    wiki: str | None,
    url: str | None,
    **settings: Any,
) -> None:
    """Evaluate measures across a wiki's life: tables, Figures 1 to 5 and a report.

    Unless you choose others, the measures are the paper's four and the dates 182 days apart.
    """
    from wikisr.api.wiki import Wiki
    from wikisr.display.report import table_text

    loaded = load_datasets(datasets, take_reading(settings))
    study = Wiki(wiki, url).study(out, datasets=loaded or None, **settings)
    click.echo(table_text(study.tables["growth"]))
    click.echo(f"The report is {Path(out) / 'report.html'}", err=True)

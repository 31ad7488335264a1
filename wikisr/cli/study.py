"""`wikisr study`: the growth paper's experiments."""

from pathlib import Path
from typing import Any

import click

from wikisr.cli import options
from wikisr.cli.datasets import reading_options, score_option
from wikisr.cli.timeline_options import date_options


@click.command("study")
@click.option("--out", metavar="DIR", required=True, help="The folder for the results.")
@click.option(
    "--dataset",
    "datasets",
    metavar="FILE_OR_NAME",
    multiple=True,
    help="Repeatable.  [default: those of the wiki's language]",
)
@click.option(
    "--measure",
    "measures",
    metavar="NAME",
    multiple=True,
    help="Repeatable.  [default: the paper's four]",
)
@date_options
@click.option("--paper", is_flag=True, help="Use the paper's dates, datasets and options.")
@click.option("--manifest", metavar="FILE", help="Repeat the study that this manifest describes.")
@click.option("--seed", type=click.IntRange(0), help="Of the bootstrap.  [default: 0]")
@score_option
@reading_options
@options.wiki_option
@options.url_option
def command(
    out: str,
    datasets: tuple[str, ...],
    measures: tuple[str, ...],
    wiki: str | None,
    url: str | None,
    **settings: Any,
) -> None:
    """Evaluate measures across a wiki's life: tables, Figures 1 to 5 and a report.

    The dates are 182 days apart unless you choose others.
    """
    from wikisr.api.wiki import Wiki
    from wikisr.display.report import table_text
    from wikisr.evaluation import load_dataset

    reading = {n: settings.pop(n) for n in ("score", "words", "header", "sheet", "encoding")}
    # The reading options are for the user's files; a published dataset needs none.
    loaded = [
        load_dataset(source, **(reading if Path(source).is_file() else {})) for source in datasets
    ]
    study = Wiki(wiki, url).study(
        out, datasets=loaded or None, measures=measures or None, **settings
    )
    click.echo(table_text(study.tables["growth"]))
    click.echo(f"The report is {Path(out) / 'report.html'}", err=True)

"""`wikisr tables`: the experiments of the paper on category names."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from wikisr.cli import options
from wikisr.cli.datasets import reading_options, score_option
from wikisr.cli.features import feature_options


@click.command("tables")
@click.option(
    "--dataset",
    "datasets",
    multiple=True,
    metavar="NAME|FILE",
    help="Rated English pairs; may be repeated.  [default: mc30, rg65, ws353, mturk287]",
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write table1.csv and table2.csv into this folder.",
)
@score_option
@reading_options
@feature_options
def command(
    datasets: tuple[str, ...],
    out: Path | None,
    at: datetime | None,
    wiki: str | None,
    url: str | None,
    **chosen: Any,
) -> None:
    """Print Tables 1 and 2 of the paper on category names.

    They correlate people's ratings with the WordNet measures, alone and with each feature.
    """
    from wikisr.display.tables import write_table
    from wikisr.evaluation import load_word_pairs
    from wikisr.evaluation.feature_tables import PAPER_DATASETS

    reading = {name: chosen.pop(name) for name in ("score", "words", "header", "sheet", "encoding")}
    snapshot = options.open_snapshot(wiki, url, at)
    rated = [load_word_pairs(dataset, **reading) for dataset in datasets or PAPER_DATASETS]
    tables = snapshot.feature_tables(datasets=rated, **chosen)
    click.echo(tables)
    if out:
        write_table(tables.table1, out / "table1.csv")
        write_table(tables.table2, out / "table2.csv")

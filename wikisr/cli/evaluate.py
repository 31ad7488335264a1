"""`wikisr evaluate`: a measure against people's judgments."""

from datetime import datetime
from typing import Any

import click

from wikisr.cli import options
from wikisr.cli.datasets import reading_options, score_option


@click.command("evaluate")
@click.argument("dataset", metavar="FILE_OR_NAME")
@options.at_option
@options.measure_option
@click.option(
    "--versus-at",
    metavar="TIME",
    callback=options.as_time,
    help="Test the difference to this other time.",
)
@click.option("--versus-measure", metavar="NAME", help="Test the difference to this other measure.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the test's bootstrap.")
@click.option(
    "--min-pairs",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="Withhold correlations over fewer covered pairs.",
)
@click.option(
    "--min-coverage",
    type=click.FloatRange(0, 1),
    default=0.3,
    show_default=True,
    help="Withhold correlations below this coverage.",
)
@click.option("--out", metavar="FILE", help="Also write each row's score, as CSV.")
@options.json_option
@score_option
@reading_options
@options.wiki_option
@options.url_option
def command(
    dataset: str,
    at: datetime | None,
    measure: str | None,
    versus_at: datetime | None,
    versus_measure: str | None,
    seed: int,
    min_pairs: int,
    min_coverage: float,
    out: str | None,
    as_json: bool,
    wiki: str | None,
    url: str | None,
    **reading: Any,
) -> None:
    """Evaluate a measure on rated word pairs or on word-choice problems.

    `wikisr datasets` lists the names.
    """
    from dataclasses import asdict
    from pathlib import Path

    from wikisr.display.report import comparison_text, evaluation_text
    from wikisr.display.tables import to_json, write_table
    from wikisr.evaluation import compare, load_dataset
    from wikisr.measures import DEFAULT_MEASURE, get_measure

    chosen = get_measure(measure or DEFAULT_MEASURE)
    rival = get_measure(versus_measure or chosen)
    snapshot = options.open_snapshot(wiki, url, at)
    data = load_dataset(dataset, **reading)
    if out and data.path and Path(out).exists() and data.path.samefile(out):
        raise click.UsageError("--out would overwrite the dataset. Choose another file.")
    if data.is_foreign_to(language := snapshot.reader.site.language):
        click.echo(f"{data.title} is not in this wiki's language ({language}).", err=True)

    thresholds = {"min_pairs": min_pairs, "min_coverage": min_coverage}
    result = snapshot.evaluate(data, chosen, **thresholds)
    values, text = result.to_dict(), evaluation_text(result)
    if versus_at or versus_measure:
        other = snapshot.wiki.at(versus_at or snapshot.time).evaluate(data, rival, **thresholds)
        test = compare(result, other, seed=seed)
        values |= {"versus": other.to_dict(), "comparison": asdict(test) | {"seed": seed}}
        text = "\n\n".join([text, evaluation_text(other), comparison_text(test)])
    if out:
        write_table(result.to_frame(), out)
    click.echo(to_json(values, indent=None) if as_json else text)

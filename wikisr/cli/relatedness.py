"""`wikisr relatedness`: one pair's score."""

import json
import math
from datetime import datetime

import click

from wikisr.cli import options


@click.command("relatedness")
@click.argument("a")
@click.argument("b")
@options.at_option
@options.measure_option
@options.json_option
@options.wiki_option
@options.url_option
def command(
    a: str,
    b: str,
    at: datetime | None,
    measure: str | None,
    as_json: bool,
    wiki: str | None,
    url: str | None,
) -> None:
    """Print how related the words A and B were; nan if one is not covered."""
    from wikisr.measures import DEFAULT_MEASURE, get_measure

    chosen = get_measure(DEFAULT_MEASURE if measure is None else measure)
    snapshot = options.open_snapshot(wiki, url, at)
    score = snapshot.relatedness(a, b, chosen)
    if as_json:
        description = chosen.describe()
        result = {
            "a": a,
            "b": b,
            "score": None if math.isnan(score) else score,
            "wiki": snapshot.wiki.name,
            "time": snapshot.time.isoformat(),
            "measure": description.pop("name"),
        }
        click.echo(json.dumps(result | description, ensure_ascii=False))
        return
    click.echo(score)
    if math.isnan(score):
        reason = snapshot.read(lambda reader: chosen.explain(reader, a, b)).reason
        click.echo(f"Not covered. {reason}", err=True)

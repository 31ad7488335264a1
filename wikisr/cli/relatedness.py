"""`wikisr relatedness`: one pair's score."""

import json
import math
from datetime import datetime
from typing import TYPE_CHECKING

import click

from wikisr.cli import options

if TYPE_CHECKING:
    from wikisr.measures import Measure


@click.command("relatedness")
@click.argument("a")
@click.argument("b")
@options.measure_option
@options.json_option
@options.snapshot_options
def command(
    a: str,
    b: str,
    at: datetime | None,
    measure: "Measure",
    as_json: bool,
    wiki: str | None,
    url: str | None,
) -> None:
    """Print how related the words A and B were; nan if one is not covered."""
    snapshot = options.open_snapshot(wiki, url, at)
    score = snapshot.relatedness(a, b, measure)
    if as_json:
        description = measure.describe()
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
        reason = snapshot.read(lambda reader: measure.explain(reader, a, b)).reason
        click.echo(f"Not covered. {reason}", err=True)

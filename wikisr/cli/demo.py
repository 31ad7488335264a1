"""`wikisr demo`: the whole idea on a small invented wiki."""

import math

import click

from wikisr.cli import options


@click.command("demo")
@options.url_option
def command(url: str | None) -> None:
    """Import a small invented history, and show how relatedness changed in it."""
    from wikisr.api.importing import demo
    from wikisr.measures import DEFAULT_MEASURE, PAPER_MEASURES
    from wikisr.sample import DEMO_DATES, DEMO_PAIRS

    wiki = demo(url)
    snapshots = [wiki.at(date) for date in DEMO_DATES]

    def show(label: str, cells: list[str]) -> None:
        click.echo(f"{label:18}" + "".join(f"{cell:>12}" for cell in cells))

    click.echo("An invented sample wiki, not Wikipedia. A dash means not covered.\n")
    show("", [snapshot.time.date().isoformat() for snapshot in snapshots])
    show("articles", [str(snapshot.counts().articles) for snapshot in snapshots])
    for a, b in DEMO_PAIRS:
        click.echo(f"\n{a} / {b}")
        for measure in dict.fromkeys([*PAPER_MEASURES, DEFAULT_MEASURE]):
            scores = [snapshot.relatedness(a, b, measure) for snapshot in snapshots]
            show(f"  {measure}", ["-" if math.isnan(s) else f"{s:.2f}" for s in scores])
    a, b = DEMO_PAIRS[0]
    click.echo(f"\nNext: wikisr relatedness {a} {b} --at {DEMO_DATES[-2]} --wiki {wiki.name}")

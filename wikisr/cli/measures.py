"""`wikisr measures`: what `--measure` can name."""

import inspect
import json

import click


@click.command("measures")
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """List the measures, or describe the measure NAME with its options and their defaults."""
    from wikisr.measures import DEFAULT_MEASURE, MEASURE_NAMES, get_measure
    from wikisr.measures.registry import measure_class

    if name is not None:
        measure = get_measure(name)
        click.echo(f"{inspect.getdoc(measure)}\n")
        for option, value in measure.describe()["options"].items():
            click.echo(f"  {option}={json.dumps(value)}")
        return
    formatter = click.HelpFormatter()
    formatter.write_dl(
        [(known, (measure_class(known).__doc__ or "").split("\n\n")[0]) for known in MEASURE_NAMES]
    )
    click.echo(f"{formatter.getvalue()}\nThe default is {DEFAULT_MEASURE}.")

"""What the commands that go across dates share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wikisr.cli import options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Command = TypeVar("Command", bound=Callable[..., Any])


def _as_dates(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Any:
    return [date for text in texts for date in text.split(",")] or None


def _as_image(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("Give a file that ends in .png or .svg.")
    return path


def date_options(command: Command) -> Command:
    """Add `dates`, `every`, `start` and `end`."""
    for option in (
        click.option(
            "--dates",
            "--date",
            "dates",
            metavar="TIME,...",
            multiple=True,
            callback=_as_dates,
            help="These dates, in place of steps.",
        ),
        click.option("--end", metavar="TIME", help="[default: the latest]"),
        click.option(
            "--start", metavar="TIME", help="[default: the midnight after the first edit]"
        ),
        click.option("--every", metavar="STEP", help="Such as 30D, 12h, monthly or yearly."),
    ):
        command = option(command)
    return command


def output_options(command: Command) -> Command:
    """Add `out`, `plot` and `as_json`."""
    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    for option in (
        options.json_option,
        click.option("--plot", type=file, callback=_as_image, help="Draw into a PNG or SVG file."),
        click.option("--out", type=file, help="Write to a file, with the manifest beside it."),
    ):
        command = option(command)
    return command


def put_table(table: "pd.DataFrame", out: Path | None, as_json: bool) -> None:
    """Write a table as CSV, or as JSON with `rows` and `manifest`."""
    from wikisr.display.tables import to_json, write_table

    dates = table["date"]
    at_midnight = (dates == dates.dt.normalize()).all()
    table = table.assign(
        date=dates.dt.strftime("%Y-%m-%d" if at_midnight else "%Y-%m-%dT%H:%M:%SZ")
    )
    if not (as_json or (out and out.suffix.lower() == ".json")):
        write_table(table, out or sys.stdout)
        return
    text = to_json({"rows": table, "manifest": table.attrs["manifest"]})
    if out is None:
        click.echo(text)
    else:
        _write(out, f"{text}\n".encode())


def put_figure(figure: "Figure", path: Path) -> None:
    from wikisr.display.figures import render

    _write(path, render(figure, "svg" if path.suffix.lower() == ".svg" else "png"))


def _write(path: Path, content: bytes) -> None:
    from wikisr.display.files import whole_file

    with whole_file(path) as partial:
        partial.write_bytes(content)

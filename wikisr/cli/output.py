"""How commands put out tables and figures."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wikisr.cli.options import json_option, together

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".gz", ".zip", ".png", ".svg")


def _as_table(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() in _OTHER_FORMATS:
        raise click.BadParameter("Give a file that ends in .csv, .tsv or .json.")
    return None if path == Path("-") else path


def _as_image(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("Give a file that ends in .png or .svg.")
    return path


table_options = together(
    click.option(
        "--out",
        "-o",
        type=_FILE,
        callback=_as_table,
        help="Write the rows to a CSV, TSV or JSON file, with their manifest.",
    ),
    json_option,
)
plot_option = click.option(
    "--plot", type=_FILE, callback=_as_image, help="Draw into a PNG or SVG file."
)


def protect(source: str | Path | None, out: Path | None) -> None:
    """Refuse to write a result over the file that it is made from."""
    if source is None or out is None:
        return
    read, written = Path(source).expanduser(), out.expanduser()
    if read.is_file() and written.exists() and read.samefile(written):
        raise click.UsageError(f"--out would overwrite {source}. Choose another file.")


def put_table(
    table: "pd.DataFrame | Iterable[pd.DataFrame]", out: Path | None, as_json: bool
) -> None:
    """Write a table, or its chunks, as CSV, or as JSON with `rows` and `manifest`."""
    import pandas as pd

    from wikisr.display.tables import to_json, write_table
    from wikisr.files import write_whole

    if not (as_json or (out and out.suffix.lower() == ".json")):
        write_table(table, out or sys.stdout)
        return
    chunks = [table] if isinstance(table, pd.DataFrame) else list(table)
    if not chunks[0].columns.is_unique:
        raise click.UsageError("JSON needs a different name for each column. Rename one with AS.")
    rows = [row for chunk in chunks for row in chunk.to_dict("records")]
    text = to_json({"rows": rows, "manifest": chunks[0].attrs.get("manifest")})
    if out is None:
        click.echo(text)
    else:
        write_whole(out, f"{text}\n".encode())


def with_plain_dates(table: "pd.DataFrame") -> "pd.DataFrame":
    """Write the column `date` in ISO form, without the time if that is always midnight."""
    dates = table["date"]
    at_midnight = (dates == dates.dt.normalize()).all()
    return table.assign(date=dates.dt.strftime("%Y-%m-%d" if at_midnight else "%Y-%m-%dT%H:%M:%SZ"))


def put_figure(figure: "Figure", path: Path) -> None:
    from wikisr.display.figures import render
    from wikisr.files import write_whole

    write_whole(path, render(figure, "svg" if path.suffix.lower() == ".svg" else "png"))

"""`wikisr datasets`: the published datasets, or what a file holds."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _two_columns(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    return None if text is None else text.split(",")


score_option = click.option(
    "--score", metavar="COLUMN", help="The column of ratings, by name or by number from 1."
)


def reading_options(command: Command) -> Command:
    """Add the options that settle doubts about a user's file."""
    for option in (
        click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250."),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option("--header/--no-header", default=None, help="Whether row 1 names the columns."),
        click.option(
            "--words", metavar="A,B", callback=_two_columns, help="The two columns of words."
        ),
    ):
        command = option(command)
    return command


@click.command("datasets")
@click.argument("dataset", metavar="[FILE_OR_NAME]", required=False)
@score_option
@reading_options
def command(dataset: str | None, **reading: Any) -> None:
    """List the published datasets, or print one as CSV, as wikisr reads it."""
    import pandas as pd

    from wikisr.display.report import table_text
    from wikisr.display.tables import write_table
    from wikisr.evaluation import load_dataset, load_word_list
    from wikisr.evaluation.catalogue import catalogue, find_published

    if dataset is None:
        listing = pd.DataFrame(catalogue())[["name", "language", "kind", "size", "credit"]]
        click.echo(table_text(listing))
    elif (published := find_published(dataset)) and published.kind == "words":
        write_table(pd.DataFrame({"word": load_word_list(dataset)}), sys.stdout)
    else:
        write_table(load_dataset(dataset, **reading).to_frame(), sys.stdout)

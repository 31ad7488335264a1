"""`wikisr views`: a snapshot under JWPL's table names."""

from datetime import datetime

import click

from wikisr.cli import options
from wikisr.times import format_time


@click.command("views")
@click.argument("name", required=False)
@click.option("--drop", is_flag=True, help="Drop the views instead.")
@options.snapshot_options
def command(
    name: str | None, at: datetime | None, drop: bool, wiki: str | None, url: str | None
) -> None:
    """Create the schema NAME, whose views show one time under JWPL's table names.

    Without NAME, list the wiki's schemas of views.
    """
    from wikisr.store.views import list_views

    if name is None and (at or drop):
        raise click.UsageError("Give the name of the schema, such as may_2006.")
    snapshot = options.open_snapshot(wiki, url, at)
    if name is None:
        for views in list_views(snapshot.wiki.database, snapshot.wiki.name):
            click.echo(f"{views.name}\t{format_time(views.time)}")
    elif drop:
        snapshot.drop_views(name)
        click.echo(f"Dropped {name}.")
    else:
        snapshot.create_views(name)
        click.echo(f"The schema {name} shows {snapshot.wiki.name} at {format_time(snapshot.time)}.")

"""`wikisr wikis`: what the database holds."""

from contextlib import suppress

import click

from wikisr.cli import options
from wikisr.errors import NotFoundError
from wikisr.times import format_time


@click.command("wikis")
@options.json_option
@options.url_option
def command(as_json: bool, url: str | None) -> None:
    """List the imported wikis. A star marks the default."""
    from wikisr.store.catalogue import default_wiki, list_wikis
    from wikisr.store.database import Database

    database = Database.at(url)
    listings, default = list_wikis(database), None
    with suppress(NotFoundError):
        default = default_wiki(database)
    if as_json:
        from wikisr.display.tables import to_json

        click.echo(to_json({"default": default, "wikis": list(map(vars, listings))}))
        return
    if not listings:
        click.echo(f"No wiki is in {database.label}. Run `wikisr import FILE`.", err=True)
    width = max((len(wiki.name) for wiki in listings), default=0)
    for wiki in listings:
        state = f"{wiki.language}, up to {format_time(wiki.last_time)}" if wiki.last_time else ""
        note = ", an invented sample" if wiki.is_sample else ""
        star = "*" if wiki.name == default else " "
        size = f"{wiki.size / 1e6:,.0f} MB"
        click.echo(f"{star} {wiki.name:{width}} {size:>10}  {wiki.problem or state}{note}")

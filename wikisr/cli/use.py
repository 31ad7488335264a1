"""`wikisr use`: choose the default wiki."""

import click

from wikisr.cli import options


@click.command("use")
@click.argument("name")
@options.url_option
def command(name: str, url: str | None) -> None:
    """Make NAME your default wiki."""
    from wikisr.store.catalogue import default_wiki, use_wiki
    from wikisr.store.database import Database

    database = Database.at(url)
    use_wiki(database, name)
    click.echo(f"Your default wiki is now {name}.")
    if (other := default_wiki(database)) != name:
        click.echo(f"While WIKISR_WIKI is set, {other} comes first.", err=True)

"""`wikisr drop`: delete a wiki."""

import click

from wikisr.cli import options


@click.command("drop")
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@options.url_option
def command(name: str, yes: bool, url: str | None) -> None:
    """Delete the wiki NAME and all that was imported into it."""
    from wikisr.api.wiki import Wiki

    wiki = Wiki(name, url)
    if not yes:
        click.confirm(f"Delete {name} from {wiki.database.label}?", abort=True, err=True)
    wiki.drop()
    click.echo(f"Dropped {name}.")

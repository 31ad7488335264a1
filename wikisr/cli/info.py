"""`wikisr info`: a wiki's sources and what they could not tell."""

import click

from wikisr.cli import options


@click.command("info")
@click.argument("name", required=False)
@options.json_option
@options.wiki_options
def command(name: str | None, as_json: bool, wiki: str | None, url: str | None) -> None:
    """Show where a wiki came from, and what its dumps could not tell. NAME is short for --wiki."""
    if name and wiki and name != wiki:
        raise click.UsageError(f"Name one wiki, not both {name} and {wiki}.")
    from wikisr.api.wiki import Wiki
    from wikisr.display.tables import to_json

    info = Wiki(name or wiki, url).info()
    click.echo(to_json(info.to_dict()) if as_json else info)

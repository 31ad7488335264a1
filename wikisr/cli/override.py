"""`wikisr override`: correct a flag."""

import click

from wikisr.cli import options

_VALUES = {"yes": True, "no": False, "auto": None}


@click.command("override")
@click.argument("flag", type=click.Choice(["disambiguation", "hidden"]))
@click.argument("title")
@click.argument("value", type=click.Choice(list(_VALUES)), default="yes")
@options.wiki_options
def command(flag: str, title: str, value: str, wiki: str | None, url: str | None) -> None:
    """Declare TITLE a disambiguation page or a hidden category, or not, at all times.

    For a template, written with its prefix, this says whether it marks the pages that use it.
    `auto` returns to what wikisr detects. `wikisr info` lists the overrides.
    """
    from wikisr.api.overrides import override
    from wikisr.api.wiki import Wiki

    full_title = override(Wiki(wiki, url), flag, title, _VALUES[value])
    click.echo(f"{full_title}: {flag} is now {value!r}.")

"""The `wikisr` command. Each subcommand is a module of its own, loaded when it is called."""

import logging
from importlib import import_module
from typing import Any

import click

from wikisr.errors import WikisrError
from wikisr.version import __version__

_MODULES = {
    "demo": "demo",
    "download": "download",
    "import": "importing",
    "wikis": "wikis",
    "info": "info",
    "override": "override",
    "use": "use",
    "drop": "drop",
    "migrate": "migrate",
    "relatedness": "relatedness",
    "explain": "explain",
    "related": "related",
    "growth": "growth",
    "timeline": "timeline",
    "evaluate": "evaluate",
    "study": "study",
    "datasets": "datasets",
    "features": "features",
    "complete": "complete",
    "tables": "tables",
    "export": "export",
    "views": "views",
    "sql": "sql",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"wikisr.cli.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `wikisr ... | head` should
        except (WikisrError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group("wikisr", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Semantic relatedness from any moment of a wiki's history."""
    logging.basicConfig(format="%(message)s")

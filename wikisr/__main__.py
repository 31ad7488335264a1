"""`python -m wikisr` is the `wikisr` command."""

from wikisr.cli import run

run()

"""`python -m wikisr` is the `wikisr` command."""

from wikisr.cli import main

main(prog_name="wikisr")

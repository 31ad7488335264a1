"""The benchmark of single calls leaves none out."""

import click

import wikisr
from benchmarks.public import Sample, changing_calls, reading_calls
from wikisr.cli import main

TIMED_OTHERWISE = {
    "wikisr import",  # by benchmarks.compare and benchmarks.scale
    "wikisr download",  # which waits for the network
    "Wiki.drop",  # as `wikisr drop`, since a wiki can be dropped only once
    *["Wiki.read", "Wiki.read_many", "Wiki.readers", "Snapshot.read", "Snapshot.reader"],  # in all
}


def test_every_call_and_command_is_timed(tmp_path):
    sample = Sample(wikisr.demo(), tmp_path)
    timed = {name.partition(",")[0] for name in reading_calls(sample) | changing_calls(sample)}
    classes = wikisr.Wiki, wikisr.Snapshot, wikisr.Page, wikisr.Category, wikisr.Revision
    public = {f"{c.__name__}.{name}" for c in classes for name in dir(c) if name[0] != "_"}
    public |= {f"wikisr {name}" for name in main.list_commands(click.Context(main))}
    assert public - timed == TIMED_OTHERWISE

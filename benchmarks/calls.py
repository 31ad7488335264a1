"""Time each public call, SQL function and command once on imported wikis, from a cold cache.

python -m benchmarks.calls WIKI... [--only PATTERN] [--limit SECONDS] [--then-drop]

The WordNet measures need their data, and `tables` the dataset mc30.
"""

import re
import signal
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.public import Sample, changing_calls, reading_calls
from benchmarks.timing import duration, print_head, print_row, seconds_of
from wikisr import Wiki, WikisrError
from wikisr.reader.cache import CACHE


def timed(call: Callable[[], object], limit: int) -> str:
    CACHE.clear()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(limit)
    try:
        return duration(seconds_of(call))
    except KeyboardInterrupt:
        if signal.alarm(0):  # the user's, since the alarm had time left
            raise
        return f"over {limit} s"
    except subprocess.CalledProcessError:
        return "failed"
    except WikisrError as error:
        return f"failed: {error}"
    finally:
        signal.alarm(0)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True)
@click.option("--only", default="", help="A regular expression that calls' names must match.")
@click.option("--limit", default=120, help="Seconds after which a call is given up.")
@click.option("--then-drop", is_flag=True, help="Also time the calls that change and drop a wiki.")
def main(names: tuple[str, ...], only: str, limit: int, then_drop: bool) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        samples = [Sample(Wiki(name), Path(tempfile.mkdtemp(dir=temporary))) for name in names]
        columns = [reading_calls(s) | (changing_calls(s) if then_drop else {}) for s in samples]
        print_head("Call", *names)
        for name in filter(re.compile(only).search, columns[0]):
            print_row(name, *(timed(calls[name], limit) for calls in columns))


if __name__ == "__main__":
    main()

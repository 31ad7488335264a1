"""Timing whole processes and single calls, and printing the results as a Markdown table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wikisr import Wiki, wikis
from wikisr.store import embedded
from wikisr.store.database import Database

_SAMPLE_SECONDS = 0.25


class Run(NamedTuple):
    seconds: float
    peak_bytes: int  # of the largest single process


def run_python(*arguments: object) -> Run:
    """Run a Python process to its end, watching its memory and that of its workers."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE)
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_SAMPLE_SECONDS)
            break
        with suppress(psutil.Error):
            peak = max(peak, *(_peak_of(p) for p in [process, *process.children(recursive=True)]))
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Run(time.perf_counter() - started, peak)


def run_wikisr(*arguments: object) -> Run:
    return run_python("-m", "wikisr", *arguments)


def imported(source: Path, name: str) -> Run:
    """Import a file or folder anew."""
    if name in wikis().index:
        Wiki(name).drop()
    return run_wikisr("import", source, "--wiki", name)


def seconds_of(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def median_seconds(call: Callable[[], object], repeats: int = 7) -> float:
    return statistics.median(seconds_of(call) for _ in range(repeats))


@contextmanager
def scratch_database(folder: Path | None = None) -> Iterator[Path]:
    """Run an embedded server of the benchmark's own, and give a folder for other files."""
    with tempfile.TemporaryDirectory(prefix="wikisr-benchmark-") as temporary:
        os.environ["WIKISR_HOME"] = str(folder or temporary)
        os.environ.pop("WIKISR_DATABASE_URL", None)
        try:
            with Database.at().session():  # which keeps the server up while the peers run
                yield Path(temporary)
        finally:
            embedded.stop()


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.01 else 1}f} ms"


def print_head(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def _peak_of(process: psutil.Process) -> int:
    """Return the most memory that a process has held, where Linux tells, else what it holds."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    return int(process.memory_info().rss)

"""From the paths that a user names to the dump files among them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from wikisr.dump.names import natural_order
from wikisr.errors import DumpError

_DUMP = re.compile(r"\.(xml(-p[\dpr]+)?|bz2|gz|xz|lzma|zst|zstd|7z)$", re.IGNORECASE)
# What Wikimedia publishes beside the pages, compressed in the same ways.
_COMPANION = re.compile(
    r"\.(sql|txt|json|tsv|csv|html)\b|-rss\.xml$|-all-titles|-abstract\d*\.xml"
    r"|-pages-logging|-stub-(meta|articles)",
    re.IGNORECASE,
)
_PARTIAL = re.compile(r"\.(part|partial|crdownload|download|aria2)$", re.IGNORECASE)


def find_dumps(paths: Iterable[str | Path]) -> list[Path]:
    """Return each named file, and the dumps in each named folder, once and in natural order."""
    found: dict[Path, Path] = {}
    for given in [paths] if isinstance(paths, str | Path) else paths:
        if not str(given):
            raise DumpError("A dump's path is empty. Name a dump file or a folder of them.")
        path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's own fails on `~name.xml`)
        try:
            for file in _dumps_in(path) if path.is_dir() else [path]:
                found.setdefault(file.resolve(strict=True), file)
        except OSError as error:
            raise unreadable(Path(error.filename or path), error) from error
    if not found:
        raise DumpError("No dump was given. Name a dump file or a folder of them.")
    return sorted(found.values(), key=natural_order)


def unreadable(path: Path, error: OSError) -> DumpError:
    """Return the error for a path that the operating system will not open."""
    if isinstance(error, FileNotFoundError):
        return DumpError(f"{path} does not exist. Check the path.")
    return DumpError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.")


def _dumps_in(folder: Path) -> list[Path]:
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    dumps = [
        entry
        for entry in entries
        if _DUMP.search(entry.name) and not _COMPANION.search(entry.name) and not entry.is_dir()
    ]
    if dumps:
        return dumps
    if any(_PARTIAL.search(entry.name) for entry in entries):
        raise DumpError(f"{folder} holds only unfinished downloads. Finish them first.")
    raise DumpError(
        f"{folder} holds no dump with page text (.xml, .bz2, .gz, .xz, .zst or .7z). "
        "Name the files, or the folder that directly holds them."
    )

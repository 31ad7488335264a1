"""Result files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wikisr.errors import UsageError

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Lend a path to write to, which takes the place of `path` if the block succeeds."""
    try:
        if is_stream(path):
            yield path
            return
        final = path.resolve()
        final.parent.mkdir(parents=True, exist_ok=True)
        partial = final.with_name(f".{final.name}.{os.getpid()}.partial")
        try:
            partial.touch()
            if final.exists():
                shutil.copymode(final, partial)  # a private file stays private
            yield partial
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise UsageError(f"Cannot write {path}: {cause}. Choose another path.") from error


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path.expanduser()) as partial:
        partial.write_bytes(content)


def is_stream(path: Path) -> bool:
    """Tell a pipe or a device such as /dev/stdout, which must be written to and not replaced."""
    return path.parent in _DEVICE_FOLDERS or (path.exists() and not path.is_file())

"""The folder in which wikisr keeps its own files."""

import os
import sys
from pathlib import Path

import platformdirs

# Root's home is private, and PostgreSQL does not run as root.
_HOME_OF_ROOT = Path("/var/lib/wikisr")


def home() -> Path:
    """Return `WIKISR_HOME`, or else the user's data folder. It may not exist yet."""
    if chosen := os.environ.get("WIKISR_HOME"):
        return Path(chosen).expanduser().absolute()
    if sys.platform != "win32" and os.geteuid() == 0:
        return _HOME_OF_ROOT
    return platformdirs.user_data_path("wikisr", appauthor=False)

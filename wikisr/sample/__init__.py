"""The demo's wiki: an invented history of everyday articles, from 2004 to 2010."""

from pathlib import Path

from wikisr.sample.edits import sample_pages
from wikisr.sample.export import DEMO_WIKI, export

__all__ = ["DEMO_DATES", "DEMO_PAIRS", "DEMO_WIKI", "sample_dump"]

# The first three become related as a word gains a second sense; the others always were.
DEMO_PAIRS = [
    ("Mouse", "Computer"),
    ("Apple", "Computer"),
    ("Jaguar", "Car"),
    ("Car", "Bicycle"),
    ("Mouse", "Cat"),
]
DEMO_DATES = ["2004-12-31", "2006-12-31", "2008-12-31", "2010-12-31"]


def sample_dump(folder: str | Path) -> Path:
    """Write the sample into `folder` as a MediaWiki export, and return the file."""
    path = Path(folder) / f"{DEMO_WIKI}-pages-meta-history.xml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(export(sample_pages()))
    return path

"""Dump files into a wiki: batches, workers, resuming and finishing."""

from wikisr.importer.options import ImportOptions
from wikisr.importer.run import ImportResult, import_files, import_release

__all__ = ["ImportOptions", "ImportResult", "import_files", "import_release"]

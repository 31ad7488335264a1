"""Dump files to a stream of pages and revisions, and downloads."""

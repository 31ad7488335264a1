"""The parts of `benchmarks.generate`: a plan of all edits, invented words, and pages."""

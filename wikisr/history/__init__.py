"""Pages' revisions to facts with validity intervals. Pure functions, no I/O."""

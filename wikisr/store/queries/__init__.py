"""The queries that read a published wiki, each against one `Moment`."""

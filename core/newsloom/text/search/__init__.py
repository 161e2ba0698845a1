"""Search: the query language, and an index of every word as it is written."""

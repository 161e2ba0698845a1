"""Sparse counts in, learned models out. Nothing here knows of files, labels or pages."""

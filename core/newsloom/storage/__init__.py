"""A project's folder on disk: its imports, the analyst's edits, and migrations."""

"""Text that repeats: copies, templates and recurring passages."""

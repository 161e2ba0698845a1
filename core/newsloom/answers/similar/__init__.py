"""Which articles are most like a query, and why."""

"""Grouping articles into stories, ranking the stories, and following each through time."""

"""A run's settings, its stored models, and what they make of each article."""

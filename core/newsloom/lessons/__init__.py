"""Lessons on the two learning rules. They drive the real training code, on small models."""

"""A regular package, so that a `tests` that another library installs cannot shadow it."""

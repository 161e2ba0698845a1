"""Python's search for reference cycles, in the processes that are Newsloom's own."""

import atexit
import gc

_OBJECTS_BETWEEN_SEARCHES = 50_000


def collect_seldom() -> None:
    """At its usual pace it takes a quarter of the time of the imports, and a second at the exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
    atexit.register(gc.freeze)

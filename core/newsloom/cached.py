"""A slow value that is kept for as long as what it was made from stays the same."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
_PLAIN = (str, int, float, tuple, frozenset)


class Cached(Generic[T]):
    """Strings, numbers and tuples count as the same if equal; other inputs must be one object."""

    def __init__(self) -> None:
        self._kept: tuple[tuple[object, ...], T] | None = None

    def get(self, make: Callable[[], T], *inputs: object) -> T:
        """What `make` returned last time, or for other `inputs` what it returns now."""
        kept = self._kept
        if kept is None or not all(map(_same, kept[0], inputs)):
            kept = self._kept = (inputs, make())
        return kept[1]


def _same(before: object, now: object) -> bool:
    return before is now or (isinstance(before, _PLAIN) and before == now)

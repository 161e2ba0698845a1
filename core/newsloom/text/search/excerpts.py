"""A short part of a text, cut at a search's matches: every second piece is a match."""

import re
from collections.abc import Sequence
from itertools import pairwise

from newsloom.text.tokenize.languages import analyser_for

Spans = Sequence[tuple[int, int]]

_LENGTH = 130  # characters, of which Japanese, Korean and Chinese need a third
_LONGEST_WORD = 15  # The end moves back by this much at most, to fall between words.


def excerpt(text: str, spans: Spans) -> list[str]:
    """A line or two around the first span."""
    first, last = spans[0]
    length = _LENGTH // 3 if analyser_for(text[first:last], "zh") else _LENGTH
    start = max(first - length // 3, 0)
    start = start and max(text.find(" ", start, first) + 1, start)
    return pieces(text, spans, start, max(start + length, last + _LONGEST_WORD))


def pieces(text: str, spans: Spans, start: int, end: int) -> list[str]:
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end)) > start:
        end = space
    cuts = [start, *(at for span in spans if span[1] <= end for at in span), end]
    found = [re.sub(r"\s+", " ", text[first:last]) for first, last in pairwise(cuts)]
    found[0] = "…" * (start > 0) + found[0]
    found[-1] += "…" * (end < len(text))
    return found

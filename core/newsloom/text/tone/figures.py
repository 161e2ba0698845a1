"""News that only the figures tell: "a profit of 5 million, compared with 3 million"."""

import re

from newsloom.text.tone.lexicon import Cue, Role

_FIGURE = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?: ?\.\d+)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PER_CENT = frozenset({"%", "percent", "pct", "pc"})
_BEFORE_A_DATE = re.compile(
    "q|h|fy|/|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
)
_SCALES = {
    **dict.fromkeys(("ct", "cts", "cent", "cents"), 0.01),
    **dict.fromkeys(("k", "thousand"), 1e3),
    "lakh": 1e5,
    **dict.fromkeys(("m", "mn", "mln", "million"), 1e6),
    **dict.fromkeys(("cr", "crore"), 1e7),
    **dict.fromkeys(("b", "bn", "bln", "billion"), 1e9),
}
# How many tokens may lie between the thing and its figure, and between "against" and the old one.
_REACH_BEFORE, _REACH_AFTER = 20, 6
# Figures further apart than this are taken to measure different things.
_MOST_TIMES = 50


def compare(cues: list[Cue], place: int, tokens: list[str]) -> tuple[list[Cue], float] | None:
    """The tone of the comparison at `cues[place]`, if a thing has a figure on each side of it.

    The cues returned are the thing, the word that compares, and the thing's old name if it has one.
    """
    versus = cues[place]
    after = _figures(tokens, versus.end, min(versus.end + _REACH_AFTER, cues[-1].start))
    if not after:
        return None
    old_place, old, is_share = after[0]
    start = max(versus.start - _REACH_BEFORE, cues[0].start)
    before = [own for own in _figures(tokens, start, versus.start) if own[2] == is_share]
    if not before:
        return None
    new_place, new, _ = before[-1]
    things = [cue for cue in cues if cue.entry.role is Role.THING and cue.end <= new_place]
    if not things:
        return None
    thing = things[-1]
    renamed = [
        cue for cue in cues[place:] if cue.entry.role is Role.THING and cue.start < old_place
    ][-1:]
    old_sign = (renamed or [thing])[0].entry.sign
    smaller, larger = sorted((abs(old), abs(new)))
    if old_sign == thing.entry.sign and larger > smaller * _MOST_TIMES:
        return None
    change = new * thing.entry.sign - old * old_sign
    return ([thing, versus, *renamed], 1.0 if change > 0 else -1.0) if change else None


def _figures(tokens: list[str], start: int, end: int) -> list[tuple[int, float, bool]]:
    """Each amount's place and size, and whether it is in per cent. Dates are not amounts."""
    return [
        (
            place,
            float(re.sub("[, ]", "", token)) * _SCALES.get(tokens[place + 1], 1),
            tokens[place + 1] in _PER_CENT,
        )
        for place, token in enumerate(tokens[start:end], start)
        if _FIGURE.fullmatch(token)
        and not _YEAR.fullmatch(token)
        and not _BEFORE_A_DATE.fullmatch(tokens[place - 1])
    ]

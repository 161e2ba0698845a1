"""News that only the figures tell: "a profit of 5 million, compared with 3 million"."""

import re

from newsloom.text.tone.lexicon import Cue, Role

_FIGURE = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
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
    thing = next((cue for cue in cues[:place][::-1] if cue.entry.role is Role.THING), None)
    if thing is None or versus.start - thing.end > _REACH_BEFORE:
        return None
    before = _figures(tokens, thing.end, versus.start)
    after = _figures(tokens, versus.end, min(versus.end + _REACH_AFTER, cues[-1].start))
    if not before or not after:
        return None
    (_, new), (old_place, old) = before[-1], after[0]
    renamed = [
        cue for cue in cues[place:] if cue.entry.role is Role.THING and cue.start < old_place
    ][-1:]
    old_sign = (renamed or [thing])[0].entry.sign
    if old_sign == thing.entry.sign and not old / _MOST_TIMES <= new <= old * _MOST_TIMES:
        return None
    change = new * thing.entry.sign - old * old_sign
    return ([thing, versus, *renamed], 1.0 if change > 0 else -1.0) if change else None


def _figures(tokens: list[str], start: int, end: int) -> list[tuple[int, float]]:
    """The place and size of each amount. Years and the numbers of quarters are not amounts."""
    return [
        (place, float(token.replace(",", "")) * _SCALES.get(tokens[place + 1], 1))
        for place, token in enumerate(tokens[start:end], start)
        if _FIGURE.fullmatch(token)
        and not _YEAR.fullmatch(token)
        and tokens[place - 1] not in ("q", "h", "fy")
    ]

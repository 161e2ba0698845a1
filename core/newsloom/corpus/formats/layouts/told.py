"""Splitting a document at the lines that the user names."""

import re
from dataclasses import replace

from newsloom.corpus.formats.document import Found, Line, is_prose
from newsloom.corpus.formats.layouts.loose import is_date_line, read_loosely, usual_lines
from newsloom.corpus.formats.layouts.splitter import Article, Layout, never, split


def split_as_told(lines: list[Line], start: str | None, end: str | None) -> Found | None:
    """The articles between lines that begin as the user says, or None if no line does."""
    opening, closing = _beginning(start), _beginning(end)

    def starts(line: Line) -> bool:
        return opening.match(line.text) is not None

    def ends(line: Line) -> bool:
        return closing.match(line.text) is not None

    if not any(starts(line) or ends(line) for line in lines):
        return None
    has_starts, usual = any(map(starts, lines)), usual_lines(lines)

    def read(piece: list[Line]) -> Article | None:
        if has_starts and not starts(piece[0]) and not any(map(is_prose, piece)):
            return None
        piece = piece[:-1] if ends(piece[-1]) else piece
        if piece and starts(piece[0]) and not is_date_line(piece[0]):
            rest = opening.sub("", piece[0].text, count=1).lstrip(" :：.-–—")
            is_mark = not re.search(r"[^\W\d_]", re.sub(r"(?<=\d) \w+ (?=\d)", "", rest))
            piece = piece[1:] if is_mark else [replace(piece[0], text=rest), *piece[1:]]
        return read_loosely(piece, usual)

    told = [f"before each “{start}”"] * bool(start) + [f"after each “{end}”"] * bool(end)
    note = (
        f"It was split {' and '.join(told)}. Those marks, word counts and copyright lines were "
        "kept out of the texts."
    )
    return split(lines, Layout(note, never, read, starts, ends))


def _beginning(typed: str | None) -> re.Pattern[str]:
    """The pattern for lines that begin as typed, in any letter case and with any numbers."""
    words = " ".join((typed or "").split())
    if not words:
        return re.compile("(?!)")
    pattern = r"\d+".join(map(re.escape, re.split(r"\d+", words)))
    whole_word = "(?![a-z])" if words[-1].isalpha() else ""
    return re.compile(pattern + whole_word, re.IGNORECASE)

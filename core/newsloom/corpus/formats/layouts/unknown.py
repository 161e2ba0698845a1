"""Files of many articles in a layout that has no description."""

import re
from collections import Counter
from collections.abc import Iterator

from newsloom.corpus.formats.document import FURNITURE, HEADINGS, Found, Line, prose_size
from newsloom.corpus.formats.layouts.loose import (
    HEAD_LINES,
    RULE,
    is_date_line,
    is_head,
    loose_reader,
)
from newsloom.corpus.formats.layouts.splitter import (
    Layout,
    Test,
    never,
    split,
)

_NUMBERED = re.compile(r"\W{0,9}[^\W\d]{2,12}\W{0,3}\d+(?: \w+ \d+|/\d+)?(?:\W*$|: )")
# A file is split only if this share of its text falls into pieces with a title, a date and prose.
_WHOLE_SHARE = 0.7
# This many dates, rules or main headings are a sign of many articles.
_SUSPICIOUS = 3


def split_unknown(lines: list[Line]) -> Found | None:
    """The articles, if the document repeats a block with a heading, a date and some prose."""
    everything = len(lines)
    lines = [line for line in lines if line.marks.isdisjoint(FURNITURE)]
    for where, starts, ends in _ways_to_cut(lines):
        note = f"It repeats a block with a heading, and was split {where}. Check the articles."
        found = split(
            lines, Layout(note, never, loose_reader(lines, only_stories=True), starts, ends)
        )
        whole = [
            record
            for record in found.records
            if record["title"] and record["text"] and (record["date"] or starts is _at_article_tag)
        ]
        size = sum(len(record["text"]) for record in whole)
        if len(whole) > 1 and size >= _WHOLE_SHARE * prose_size(lines):
            found.notes += ["Its menus, captions and footers were left out."] * (
                everything > len(lines)
            )
            found.hints = ['--article-start "LINE"', "--txt-mode article"]
            return found
    return None


def signs_of_many(lines: list[Line]) -> str | None:
    """What suggests that a document which could not be split holds many articles."""
    tests = {
        "lines that give a date": is_date_line,
        "dividing lines": _is_rule,
        "main headings": lambda line: "h1" in line.marks,
    }
    for what, test in tests.items():
        if (count := sum(map(test, lines))) >= _SUSPICIOUS:
            return f"It has {count:,} {what}, and may hold many articles."
    openings = {found[0] for line in lines if (found := _NUMBERED.match(line.text))}
    numbered = Counter(re.sub(r"\d+", "0", opening) for opening in openings)
    if numbered and (count := max(numbered.values())) >= _SUSPICIOUS:
        return f"It has {count:,} numbered lines, and may hold many articles."
    return None


def _is_rule(line: Line) -> bool:
    return RULE(line) or "hr" in line.edges


def _at_article_tag(line: Line) -> bool:
    return not line.edges.isdisjoint(("article", "/article"))


def _ways_to_cut(lines: list[Line]) -> Iterator[tuple[str, Test, Test]]:
    """Where articles might start and end, the surest way first."""
    if sum("article" in line.edges for line in lines) > 1:
        yield "at each <article>", _at_article_tag, never
    dates = [at for at, line in enumerate(lines) if is_date_line(line)]
    if len(dates) < 2:
        return
    if 2 * sum(map(_is_rule, lines)) >= len(dates):
        yield "at each dividing line", _is_rule, never
    if dates[-1] >= len(lines) - 2 and not all(map(is_head, lines[: dates[0]])):
        yield "after each date", never, is_date_line
    heads = {id(lines[at]) for at in _head_starts(lines, dates)}
    yield "above each date", lambda line: id(line) in heads, never
    for level in HEADINGS:
        if sum(level in line.marks for line in lines) > 1:
            yield "at each heading", _marked(level), never


def _marked(mark: str) -> Test:
    return lambda line: mark in line.marks


def _head_starts(lines: list[Line], dates: list[int]) -> list[int]:
    """For each date, where its article starts: as many lines above it as is usual in the file."""
    above: dict[int, int] = {}
    for before, at in zip([-1, *dates], dates, strict=False):
        start = at
        while start - 1 > before and at - start < HEAD_LINES and is_head(lines[start - 1]):
            start -= 1
        # A second date with no prose since the first is of the same article.
        if before < 0 or start - 1 > before or at - start >= HEAD_LINES:
            above[at] = at - start
    counts = Counter(above.values())
    usual = max(counts, key=lambda count: (counts[count], -count))
    return [
        at - (count if count <= usual + 1 and not _closes(lines[at - count]) else min(count, usual))
        for at, count in above.items()
    ]


def _closes(line: Line) -> bool:
    """Whether a short line more likely ends the article above than opens the next."""
    return not line.is_heading and (
        line.follows or line.text.lower().startswith(("©", "(", "copyright"))
    )

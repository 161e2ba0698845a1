"""Files of many articles in a layout that has no description."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import (
    FURNITURE,
    HEADINGS,
    MAX_TITLE_CHARACTERS,
    Found,
    Line,
    is_prose,
    prose_size,
    runs_on,
    text_lines,
)
from newsloom.corpus.formats.layouts.loose import (
    HEAD_LINES,
    RULE,
    is_date_line,
    is_head,
    read_loosely,
    usual_lines,
)
from newsloom.corpus.formats.layouts.splitter import COPYRIGHT, Article, Layout, Test, never, split

_NUMBERED = re.compile(r"\W{0,9}[^\W\d]{2,12}\W{0,3}\d+(?: \w+ \d+|/\d+)?(?:\W*$|: )")
# A file is split only if this share of its text falls into pieces with a title, a date and prose.
_WHOLE_SHARE = 0.7
# How many more words than usual may stand beside an article's date.
_MORE_WORDS = 4
# This many dates, rules or main headings are a sign of many articles.
_SUSPICIOUS = 3
# Articles do not average more lines than this, so rarer signs are chance.
_MOST_LINES = 250


def split_unknown(lines: list[Line]) -> Found | None:
    """The articles, if the document repeats a block with a heading, a date and some prose."""
    everything = len(lines)
    lines = [line for line in lines if line.marks.isdisjoint(FURNITURE)]
    usual, is_tagged = usual_lines(lines), sum("article" in line.edges for line in lines) > 1

    def read(piece: list[Line]) -> Article | None:
        # A cover or a closing line may have a date too, but has no prose.
        is_inner = piece[0] is not lines[0] and piece[-1] is not lines[-1]
        is_story = any(map(is_prose, piece)) or (is_inner and any(map(is_date_line, piece)))
        is_story = is_story and (not is_tagged or "article" in piece[0].marks)
        return read_loosely(piece, usual) if is_story else None

    expected = prose_size(line for line in lines if not (COPYRIGHT(line) or is_date_line(line)))
    for where, starts, ends in _ways_to_cut(lines):
        note = (
            f"It repeats a block with a heading, and was split {where}. Word counts and copyright "
            "lines were kept out of the texts. Check the articles."
        )
        found = split(lines, Layout(note, never, read, starts, ends))
        whole = [
            record
            for record in found.records
            if record["title"] and record["text"] and (record["date"] or starts is _at_article_tag)
        ]
        size = sum(len(record["text"]) for record in whole)
        # A list of headlines has dates here and there too, but little prose between them.
        prose = sum(prose_size(text_lines(record["text"])) for record in whole)
        if len(whole) > 1 and size >= _WHOLE_SHARE * expected and 2 * prose >= size:
            if everything > len(lines):
                found.notes.append("Its menus, captions and footers were left out.")
            found.hints = ['--article-start "LINE"', "--txt-mode article"]
            return found
    return None


def signs_of_many(lines: list[Line]) -> str | None:
    """What suggests that a document which could not be split holds many articles."""
    enough = max(_SUSPICIOUS, len(lines) // _MOST_LINES)
    tests = {
        "lines that give a date": is_date_line,
        "dividing lines": _is_rule,
        "main headings": lambda line: "h1" in line.marks,
    }
    for what, test in tests.items():
        if (count := sum(map(test, lines))) >= enough:
            return f"It has {count:,} {what}, and may hold many articles."
    openings = {found[0] for line in lines if (found := _NUMBERED.match(line.text))}
    numbered = Counter(re.sub(r"\d+", "0", opening) for opening in openings)
    if numbered and (count := max(numbered.values())) >= enough:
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
    dates = _dates(lines)
    if len(dates) < max(2, len(lines) // _MOST_LINES):
        return
    if 2 * sum(map(_is_rule, lines)) >= len(dates):
        yield "at each dividing line", _is_rule, never
    if dates[-1] >= len(lines) - 2 and not all(map(is_head, lines[: dates[0]])):
        lasts = {id(lines[at]) for at in dates}
        yield "after each date", never, lambda line: id(line) in lasts
    heads = {id(lines[at]) for at in _head_starts(lines, dates)}
    yield "above each date", lambda line: id(line) in heads, never
    for level in HEADINGS:
        if sum(level in line.marks for line in lines) > 1:
            yield "at each heading", _marked(level), never


def _marked(mark: str) -> Test:
    return lambda line: mark in line.marks


def _dates(lines: list[Line]) -> list[int]:
    """Where the articles' dates are. One that is unlike most of the others is a story's own."""
    found = {at: find_date(line.text) for at, line in enumerate(lines) if is_date_line(line)}
    if not found:
        return []
    most_words = median(rest.count(" ") for _, rest in found.values()) + _MORE_WORDS
    spellings = {
        at: (re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", date))[:5], lines[at].text.endswith("."))
        for at, (date, rest) in found.items()
        if rest.count(" ") <= most_words
    }
    usual, count = Counter(spellings.values()).most_common(1)[0]
    is_mixed = len(spellings) >= _SUSPICIOUS and count < _WHOLE_SHARE * len(spellings)
    return [at for at, spelling in spellings.items() if is_mixed or spelling == usual]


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
    starts = []
    for at, count in above.items():
        start = max(at - usual, 0)
        # A title may take one line more than usual, or be missing.
        if count > usual and (
            lines[start - 1].is_heading or runs_on(lines[start - 1], lines[start])
        ):
            start -= 1
        elif count < usual and len(lines[start].text) > MAX_TITLE_CHARACTERS:
            start = at - count
        starts.append(start)
    return starts

"""Cutting a document's lines into articles, by a description of its layout."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from newsloom.corpus.formats.document import NAMED_PARTS, Found, Line, Record, prose_size
from newsloom.corpus.report import counted, some

Test = Callable[[Line], bool]

_PAGE_NUMBER = re.compile(r"(?:Page|Seite) \d+ (?:of|von|de|sur) \d+(?: (?:©|\(c\)).*)?")
# A layout has been mistaken if less than this share of a file's prose ends up in the texts.
_LEAST_PROSE_KEPT = 0.4


@dataclass
class Article:
    """What a layout finds in one piece. `cover` is the lines before it that are no part of it.

    `groups` are columns that hold for the articles after it too, until they are given anew.
    """

    title: str = ""
    text: str = ""
    date: str = ""
    id: str = ""
    outlet: str = ""
    byline: str = ""
    section: str = ""
    cover: list[Line] = field(default_factory=list)
    groups: dict[str, str] = field(default_factory=dict)


def never(line: Line) -> bool:
    return False


@dataclass(frozen=True)
class Layout:
    """One database's way of writing articles one after another.

    A document is of this layout if some line passes `sign`. `starts` and `ends` pass an article's
    first and last line; one of them is enough. `read` gives None for a piece that is no article.
    `note` tells the user how the file was read, and what stayed out of the texts.
    """

    note: str
    sign: Test
    read: Callable[[list[Line]], Article | None]
    starts: Test = never
    ends: Test = never


def saying(pattern: str) -> Test:
    """The test for a line that matches a regular expression from end to end."""
    compiled = re.compile(pattern)
    return lambda line: compiled.fullmatch(line.text) is not None


COPYRIGHT = saying(r"(?i)(?:Copyright (?:\d|©|\(c\))|©).{0,200}|All Rights Reserved.{0,40}")


def first(lines: list[Line], test: Test, start: int = 0) -> int:
    """Where the first line from `start` on passes a test, or the end if none does."""
    return next((at for at in range(start, len(lines)) if test(lines[at])), len(lines))


def labelled(lines: Iterable[Line], label: re.Pattern[str]) -> dict[str, list[Line]]:
    """The lines under each label, by its name in lower case. Of a repeated label, the first.

    `label` matches the start of a line, and its first group that matched is the name.
    """
    fields: dict[str, list[Line]] = {}
    current: list[Line] = []
    for line in lines:
        if found := label.match(line.text):
            rest = line.text[found.end() :].strip()
            current = [Line(rest)] if rest else []
            fields.setdefault(next(filter(None, found.groups())).lower(), current)
        else:
            current.append(line)
    return fields


def value(fields: Mapping[str, list[Line]], *names: str) -> str:
    """The first of the named fields that is filled, on one line."""
    return one_line(next((fields[name] for name in names if fields.get(name)), []))


def one_line(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines)


def pieces(lines: Iterable[Line], starts: Test, ends: Test) -> Iterator[list[Line]]:
    """The lines in their order, cut before each that `starts` and after each that `ends`."""
    piece: list[Line] = []
    for line in lines:
        if piece and starts(line):
            yield piece
            piece = []
        piece.append(line)
        if ends(line):
            yield piece
            piece = []
    if piece:
        yield piece


def split(lines: list[Line], layout: Layout) -> Found:
    """A document's articles, and a note on each stretch of it that is in none of them."""
    records: list[Record] = []
    groups: dict[str, str] = {}
    left_out = []
    unpaged = (line for line in lines if not _PAGE_NUMBER.fullmatch(line.text))
    for piece in pieces(unpaged, layout.starts, layout.ends):
        article = layout.read(piece) or Article(cover=piece)
        if any(re.search(r"[^\W_]", line.text) for line in article.cover):
            opening = one_line(article.cover[:3]).strip("_-=* ")[:50]
            left_out.append(f"{counted(len(article.cover), 'line')} from “{opening}”")
        groups |= article.groups
        if article.title or article.text:
            names = ("title", "text", "date", "id", "outlet", "byline", "section")
            records.append({name: getattr(article, name) for name in names} | groups)

    found = Found(records, [layout.note], NAMED_PARTS)
    if left_out:
        found.notes.append(f"Left out, as no part of an article: {some(left_out)}.")
    prose = prose_size(line for line in lines if ":" not in line.text[:30])
    kept = sum(len(record["title"]) + len(record["text"]) for record in records)
    if kept < _LEAST_PROSE_KEPT * prose:
        found.doubts.append(f"Most of its text is outside the {counted(len(records), 'article')}.")
    return found

"""A document as lines, whatever held it: text, RTF, HTML, Markdown, Word, PDF or mail."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from newsloom.corpus.cells.clean import COLOUR_CODE, CONTROLS
from newsloom.corpus.options import Columns

Record = dict[str, Any]
Row = list[str]

NAMED_PARTS = Columns("text", "title", None, "date", "id")
"""For records whose fields a reader has named after their parts."""
NEEDS_PASSWORD = "It needs a password. Save a copy without one."
MAX_TITLE_CHARACTERS = 200
SENTENCE_ENDS = tuple('.!?。！？"”」』)）')
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
FURNITURE = ("nav", "aside", "footer", "figcaption")
"""The HTML tags around what is no part of a story."""
# Text that was wrapped for a screen or a page has lines of this many characters.
_WRAPPED = range(50, 133)
_UNPRINTED = re.compile(f"{COLOUR_CODE}|{CONTROLS}|\ufeff")


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank, with single spaces.

    `marks` are the HTML tags, classes and ids around it; a Word heading has HTML's tag. `edges`
    are the tags that open just before it, and as "/tag" those that close there. `follows` is true
    if no blank line or paragraph mark parts it from the line before.
    """

    text: str
    marks: frozenset[str] = frozenset()
    edges: frozenset[str] = frozenset()
    follows: bool = False

    @property
    def is_heading(self) -> bool:
        return not self.marks.isdisjoint(HEADINGS)


@dataclass
class Document:
    """A file that may be one article, many, or a table of them.

    `as_one` reads it as one article. `grid` is its largest table. `claims_one` is true for a web
    page (`is_page`) that has menus, or that its publisher marked as one story.
    """

    lines: list[Line]
    as_one: Callable[[], Record]
    grid: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_page: bool = False
    claims_one: bool = False


@dataclass
class Found:
    """The articles of one file, with what a `Table` of them will say.

    `parts` is given where the format settles the columns, and `doubts` where the file may hold
    more articles than were found. `has_own_names` is true if the file named the fields itself.
    """

    records: list[Record]
    notes: list[str] = field(default_factory=list)
    parts: Columns | None = None
    doubts: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    has_own_names: bool = False


def squeezed(text: str) -> str:
    """`text` on one line, with single spaces, composed accents and no control characters."""
    return " ".join(_UNPRINTED.sub(" ", unicodedata.normalize("NFC", text)).split())


def text_lines(text: str) -> list[Line]:
    """The lines of plain text. A form feed parts lines as a blank line does."""
    lines = []
    follows = False
    for written in text.replace("\f", "\n\n").split("\n"):
        if line := squeezed(written):
            lines.append(Line(line, follows=follows))
        follows = bool(line)
    return lines


def runs_on(before: Line, line: Line) -> bool:
    """Whether `line` is the rest of a sentence that was wrapped at the end of `before`."""
    if not line.follows or len(before.text) >= _WRAPPED.stop or " " not in before.text:
        return False
    is_full = len(before.text) in _WRAPPED and len(line.text) < _WRAPPED.stop
    return line.text[0].islower() or (is_full and not before.text.endswith(SENTENCE_ENDS))


def joined(lines: Iterable[Line]) -> str:
    """Lines as a text, a paragraph a line, with wrapped sentences put together again."""
    pieces: list[str] = []
    before = None
    for line in lines:
        pieces += [" " if before and runs_on(before, line) else "\n", line.text]
        before = line
    return "".join(pieces[1:])


def is_prose(line: Line) -> bool:
    """Whether a line is running text, as opposed to a heading or a label."""
    return len(line.text) > 200 or (line.text.endswith(SENTENCE_ENDS) and len(line.text) > 8)


def prose_size(lines: Iterable[Line]) -> int:
    """How many characters of running text the lines hold."""
    return sum(len(line.text) for line in lines if is_prose(line))


def headed(lines: list[Line], fields: Record | None = None) -> Document:
    """The document whose title, if it is one article, is its opening heading."""

    def as_one() -> Record:
        has_heading = bool(lines) and lines[0].is_heading
        text = "\n".join(line.text for line in lines[has_heading:])
        return {"title": lines[0].text if has_heading else "", **(fields or {}), "text": text}

    return Document(lines, as_one)

"""ProQuest: a title, then labelled fields, of which "Full text" is the story."""

import re
from dataclasses import replace

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line, joined, runs_on
from newsloom.corpus.formats.layouts.splitter import (
    Article,
    Layout,
    first,
    labelled,
    one_line,
    saying,
    value,
)

_LABEL = re.compile(
    r"(Author|Publication info|Abstract|Links|Full [Tt]ext|Credit|Subject|Location|People|Title"
    r"|Company / organization|Business indexing term|Identifier / keyword|URL|Publication title"
    r"|Pages|Publication (?:year|date)|Section|ProQuest document ID)(?: \(\w+\))?:"
    r"|(ABSTRACT|FULL TEXT|DETAILS|ProQuest document link)(?: \(\w+\))?$"
)
_ANY_LABEL = re.compile(r"([A-Z][A-Za-z /()-]{1,35}):(?: |$)")
_ID = saying(r"ProQuest document ID:.*")
_START = saying(r"_{20,}|Document \d+ of \d+")
_LAST_FIELD = saying(
    r"(?:Document URL|Copyright|Last updated|Database|Full text availability):.*|\d+"
)
_OPENING = re.compile(r"^(?:Full [Tt]ext: ?(?:Not available\.?)?|FULL TEXT$)")
_STORY = saying(r"Full [Tt]ext:.*|FULL TEXT")


def _read(piece: list[Line]) -> Article:
    piece = piece[_leftovers(piece) :]
    if not piece or not _ID(piece[-1]):
        return Article(cover=piece)
    labels, story = first(piece, _is_label), first(piece, _STORY)
    details = _details(piece, story) if story < len(piece) else labels
    fields = labelled(piece[labels:story], _LABEL) | labelled(piece[details:], _ANY_LABEL)
    text = [replace(line, text=_OPENING.sub("", line.text)) for line in piece[story:details]]
    text = [line for line in text if line.text] or labelled(piece, _LABEL).get("abstract", [])

    # The article's citation may come between its title and the labels.
    end = first(piece[:labels], saying(r"http.*|.*;.*\[.*"), max(labels - 3, 0))
    start = max(end - 1, 0)
    while start and runs_on(piece[start - 1], piece[start]) and not _START(piece[start - 1]):
        start -= 1
    date = value(fields, "publication date", "publication info")
    return Article(
        title=value(fields, "title") or one_line(piece[start:end]),
        text=joined(text),
        date=find_date(date)[0] or date,
        id=value(fields, "proquest document id"),
        outlet=value(fields, "publication title", "publication info").split(";")[0].strip(),
        byline=value(fields, "author"),
        section=value(fields, "section").split(";")[0],
        cover=piece[:start],
    )


def _is_label(line: Line) -> bool:
    return _LABEL.match(line.text) is not None


def _leftovers(piece: list[Line]) -> int:
    """How many lines at the start are a number, or the last fields of the article before."""
    at = 0
    while at < len(piece):
        line = piece[at]
        if not (
            _START(line)
            or _LAST_FIELD(line)
            or (at and _LAST_FIELD(piece[at - 1]) and piece[at - 1].text.endswith(":"))
        ):
            break
        at += 1
    return at


def _details(piece: list[Line], story: int) -> int:
    """Where the labelled lines after the story begin. A "Location:" in the story stays."""
    if (heading := first(piece, saying("DETAILS"), story)) < len(piece):
        return heading
    at = len(piece) - 1
    while at - 1 > story and (
        _ANY_LABEL.match(piece[at - 1].text) or _ANY_LABEL.fullmatch(piece[at - 2].text)
    ):
        at -= 1
    return first(piece, _is_label, at)


PROQUEST = Layout(
    "Read as a download from ProQuest. Abstracts, links, copyright lines and indexing were kept "
    "out of the texts; an article with no full text has its abstract.",
    _ID,
    _read,
    starts=_START,
    ends=_ID,
)

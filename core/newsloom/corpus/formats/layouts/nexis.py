"""Nexis, in its classic layout with numbered documents, and Nexis Uni."""

import re

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line, joined, runs_on
from newsloom.corpus.formats.layouts.splitter import (
    COPYRIGHT,
    Article,
    Layout,
    first,
    labelled,
    one_line,
    saying,
    value,
)

# Labels are listed, since "LONDON:" and a transcript's "SMITH:" belong to the story.
_HEAD_LABELS = (
    "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|EDITION|SERIES|COLUMN|ANCHORS|GUESTS"
    "|SHOW|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE|LONGUEUR|ORIGINE-DEPECHE|ENCART"
)
_TAIL_LABELS = (
    "LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|UPDATE|SPRACHE|GRAFIK"
    "|PUBLICATION-TYP|DATE-CHARGEMENT|LANGUE|TYPE-PUBLICATION|GRAPHIQUE"
)
_CLASSIC_LABEL = re.compile(rf"({_HEAD_LABELS}) ?:")
_LABEL = re.compile(_CLASSIC_LABEL.pattern, re.IGNORECASE)
_INDEX_LABEL = re.compile(
    "(?:SUBJECT|PERSON|COMPANY|ORGANIZATION|INDUSTRY|COUNTRY|STATE|CITY|GEOGRAPHIC|TICKER|URL|NOTES"
    "|TYPE|CATEGORY|DISTRIBUTION|CORRECTION-DATE):"
)
_NUMBER = saying(
    r"(?i)(?:FOCUS - )?\d+ (?:of|de|van|von) \d+ DO[CK]UMENT(?:S|EN|OS)?"
    r"|Do[ck]ument \d+ (?:von|de|sur) \d+"
)
_END = saying(
    r"(?i)End of Document|Ende des Dokuments|Fin du document|Einde van document|Fin del documento"
)
_EDITION = saying(r"(?i).{0,40}\b(?:edition|ausgabe|édition|correction appended)\b.{0,20}")
_CLASSIC_TAIL = saying(rf"(?:{_TAIL_LABELS}):.*")
_UNI_TAIL = saying(r"Classification|Graphic|(?:Load-Date|Publication-Type): .*")
_COVER = saying(r"(?:Job Number|Auftragsnummer|Client/Matter|Search Terms):.*|Documents? \(\d+\)")
_LENGTH = saying(r"(?i)(?:LENGTH|LÄNGE|LONGUEUR) ?: ?\d.{0,20}")
_MONTH = saying(r"[^\d:]{3,24} \d{4}")
# All that stands above a story comes within this many lines.
_HEAD_LINES = 25


def _is_label(line: Line) -> bool:
    return _LABEL.match(line.text) is not None


def _is_classic_label(line: Line) -> bool:
    """Classic Nexis writes its labels in capitals, so "Column: ..." is a title."""
    return _CLASSIC_LABEL.match(line.text) is not None


def _is_date(line: Line) -> bool:
    """Whether a line opens with a date, or with a weekday and a date."""
    date, rest = find_date(line.text[:120])
    return bool(date) and len(rest) < 70 and line.text.find(date[:3]) <= len("Donnerstag, ")


def _date_line(lines: list[Line], start: int, end: int) -> int | None:
    """Where the date is: a full one, or else a magazine's month."""
    found = (first(lines[:end], test, start) for test in (_is_date, _MONTH))
    return next((at for at in found if at < min(end, len(lines))), None)


def _article(title: str, outlet: str, date: str, head: list[Line], body: list[Line]) -> Article:
    fields = labelled(head, _LABEL)
    title = value(fields, "headline") or title
    section = value(fields, "section", "rubrik", "rubrique")
    return Article(
        title=title,
        # A PDF repeats the title at the top of each page.
        text=joined(line for line in body if line.text != title),
        date=find_date(date)[0] or date,
        outlet=outlet,
        byline=value(fields, "byline", "autor", "auteur"),
        section=re.split(r";|\bPg\.", section)[0].strip(),
    )


def _classic(piece: list[Line]) -> Article | None:
    """Number, outlet, date, edition, title, labelled lines, story, more labelled lines."""
    if not _NUMBER(piece[0]):
        return None
    lines = piece[1:]
    head = lines[:_HEAD_LINES]
    labels = first(head, _is_classic_label)
    dated = _date_line(head, 0, labels)
    dated = min(1, labels) if dated is None else dated
    if labels == len(head):
        labels = first(lines, lambda line: not line.follows, dated + 1) + 1
    between = [line for line in lines[dated + 1 : labels] if not COPYRIGHT(line)]
    # The edition is in the date's paragraph, where a container shows paragraphs at all.
    title = between[first(between, lambda line: not line.follows) :] or between
    title = [line for line in title if not _EDITION(line)] or title

    length = first(head, _LENGTH)
    start = length if length < len(head) else labels
    while start < len(lines) and (
        _is_classic_label(lines[start]) or _continues_label(lines[start - 1], lines[start])
    ):
        start += 1
    body = lines[start : _classic_tail(lines, start)]
    return _article(
        one_line(title),
        one_line([line for line in lines[:dated] if not COPYRIGHT(line)][:1]),
        one_line(lines[dated : dated + 1]),
        lines[labels:start],
        [line for line in body if line.text not in ("BODY:", "TEXT:")],
    )


def _continues_label(before: Line, line: Line) -> bool:
    is_full = len(before.text) in range(65, 81)  # Nexis wraps its text at 80 characters.
    return runs_on(before, line) or (line.follows and is_full)


def _classic_tail(lines: list[Line], start: int) -> int:
    """Where the labelled lines and the copyright begin, after a story that begins at `start`."""
    copyright_line = first(lines, COPYRIGHT, max(start, len(lines) - 3))
    end = min(first(lines, _CLASSIC_TAIL, start), copyright_line)
    for at in range(end - 1, start - 1, -1):
        if _INDEX_LABEL.match(lines[at].text):
            end = at
        elif "%)" not in lines[at].text:  # Index terms have scores, as in "SHIPS (90%)".
            break
    return end


def _uni(piece: list[Line]) -> Article | None:
    """Title, outlet, date, copyright, labelled lines, "Body", story, classification."""
    lines = piece[:-1] if _END(piece[-1]) else piece
    body = first(lines, saying("Body"))
    if body == len(lines):
        body = first(lines, _LENGTH)
    if body == len(lines):
        return None
    covered = max((at + 1 for at in range(body) if _COVER(lines[at])), default=0)
    # A title can be a date too, so the search starts after title and outlet.
    dated = _date_line(lines, max(covered + 2, body - _HEAD_LINES), body)
    dated = dated or first(lines[:body], lambda line: _is_label(line) or COPYRIGHT(line), 2) - 1
    start = max(dated - 2, 0) if covered else 0
    while start > covered and runs_on(lines[start - 1], lines[start]):
        start -= 1
    outlet = min(first(lines, lambda line: not line.follows, start + 1), max(dated - 1, start + 1))
    article = _article(
        one_line(lines[start:outlet]),
        one_line(lines[outlet:dated][:1]),
        one_line(lines[dated : dated + 1]),
        lines[dated:body],
        lines[body + 1 : first(lines, _UNI_TAIL, body)],
    )
    article.cover = lines[:start]
    return article


def is_result_list(lines: list[Line]) -> bool:
    """Whether a file is the list that Nexis Uni sends beside its articles."""
    return sum(map(_COVER, lines[:8])) > 1 and not any(map(saying("Body|Length: .*"), lines))


_NOTE = (
    "Read as a download from {}. Word counts, copyright lines, captions and classification "
    "were kept out of the texts."
)
NEXIS = Layout(_NOTE.format("Nexis"), _NUMBER, _classic, starts=_NUMBER)
NEXIS_UNI = Layout(_NOTE.format("Nexis Uni"), _END, _uni, ends=_END)

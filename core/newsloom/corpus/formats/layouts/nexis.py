"""Nexis, in its classic layout with numbered documents, and Nexis Uni."""

import re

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

# Labels are listed, since "LONDON:" and a transcript's "SMITH:" belong to the story.
_HEAD_LABELS = (
    "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|EDITION|SERIES|COLUMN|ANCHORS|GUESTS"
    "|SHOW|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE|LONGUEUR|ORIGINE-DEPECHE|ENCART"
)
_TAIL_LABELS = (
    "LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|UPDATE|SPRACHE|GRAFIK"
    "|PUBLICATION-TYP|DATE-CHARGEMENT|LANGUE|TYPE-PUBLICATION|GRAPHIQUE"
)
_HEAD_LABEL = re.compile(rf"({_HEAD_LABELS}) ?:", re.IGNORECASE)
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
_COPYRIGHT = saying(r"(?i)(?:Copyright (?:\d|©|\(c\))|©).{0,200}|All Rights Reserved.{0,40}")
_EDITION = saying(r"(?i).{0,40}\b(?:edition|ausgabe|édition|correction appended)\b.{0,20}")
_CLASSIC_TAIL = saying(rf"(?:{_TAIL_LABELS}):.*")
_UNI_TAIL = saying(r"Classification|Graphic|(?:Load-Date|Publication-Type): .*")
_COVER = saying(r"(?:Job Number|Auftragsnummer|Client/Matter|Search Terms):.*|Documents? \(\d+\)")
# Outlet, copyright and date come within this many lines of the article's number.
_TOP_LINES = 10


def _is_date(line: Line) -> bool:
    date, rest = find_date(line.text[:120])
    return bool(date) and line.text.find(date[:3]) <= len("Donnerstag, den ") and len(rest) < 70


def _is_label(line: Line) -> bool:
    return _HEAD_LABEL.match(line.text) is not None


def _article(title: str, outlet: str, date: str, head: list[Line], body: list[Line]) -> Article:
    fields = labelled(head, _HEAD_LABEL)
    title = value(fields, "headline") or title
    section = value(fields, "section", "rubrik", "rubrique")
    return Article(
        title=title,
        # A PDF repeats the title at the top of each page.
        text=joined(line for line in body if line.text != title),
        date=find_date(date)[0],
        outlet=outlet,
        byline=value(fields, "byline", "autor", "auteur"),
        section=re.split(r";|\bPg\.", section)[0].strip(),
    )


def _classic(piece: list[Line]) -> Article | None:
    """Number, outlet, date, edition, title, labelled lines, story, more labelled lines."""
    if not _NUMBER(piece[0]):
        return None
    lines = piece[1:]
    top = lines[: min(_TOP_LINES, first(lines, _is_label))]
    dated = min(first(top, _is_date), len(top))
    if dated == len(top):  # The date may be a month alone.
        dated = min(first(top, saying(r"[^\d]{3,24} \d{4}")), max(len(top) - 1, 0), 1)
    labels = first(lines[: 2 * _TOP_LINES], _is_label)
    if labels == len(lines[: 2 * _TOP_LINES]):
        labels = first(lines, lambda line: not line.follows, dated + 1) + 1
    between = [line for line in lines[dated + 1 : labels] if not _COPYRIGHT(line)]
    # The edition is in the date's paragraph, where a container shows paragraphs at all.
    edition = first(between, lambda line: not line.follows)
    title = between[edition:] or [line for line in between if not _EDITION(line)]

    start = labels
    while start < len(lines) and (
        _is_label(lines[start]) or (start and _continues_label(lines[start - 1], lines[start]))
    ):
        start += 1
    end = first(lines, _CLASSIC_TAIL, start)
    end = min(end, first(lines, _COPYRIGHT, max(start, len(lines) - 3)))
    for at in range(end - 1, start - 1, -1):
        if _INDEX_LABEL.match(lines[at].text):
            end = at
        elif "%)" not in lines[at].text:  # Index terms have scores, as in "SHIPS (90%)".
            break
    body = [line for line in lines[start:end] if line.text not in ("BODY:", "TEXT:")]
    outlet = one_line([line for line in lines[:dated] if not _COPYRIGHT(line)][:1])
    date = one_line(lines[dated : dated + 1])
    article = _article(one_line(title), outlet, date, lines[labels:start], body)
    article.date = article.date or date
    return article


def _continues_label(before: Line, line: Line) -> bool:
    return runs_on(before, line) or (line.follows and 65 <= len(before.text) <= 80)


def _uni(piece: list[Line]) -> Article | None:
    """Title, outlet, date, copyright, labelled lines, "Body", story, classification."""
    lines = piece[:-1] if _END(piece[-1]) else piece
    body = first(lines, saying("Body"))
    labels = first(lines[:body], _is_label)
    if labels == len(lines):
        return None
    dates = [at for at in range(max(0, labels - _TOP_LINES), labels) if _is_date(lines[at])]
    # The title can be a date too, and the outlet's line comes between the two.
    dated = next((at for at in dates if at > 1), None)
    if dated is None:
        months = (at for at in range(2, labels) if re.search(r"\b\d{4}\b", lines[at].text))
        dated = next(iter(dates), None) or next(months, min(2, labels))
    start = 0
    if any(map(_COVER, lines[:dated])):
        start = max(dated - 2, 0)
        while start and runs_on(lines[start - 1], lines[start]):
            start -= 1
    outlet = min(first(lines, lambda line: not line.follows, start + 1), max(dated - 1, start + 1))
    if body == len(lines):
        body = first(lines, lambda line: not _is_label(line), labels) - 1
    story = lines[body + 1 : first(lines, _UNI_TAIL, body)]
    article = _article(
        one_line(lines[start:outlet]),
        one_line(lines[outlet:dated][:1]),
        one_line(lines[dated : dated + 1]),
        [line for line in lines[labels : body + 1] if line.text != "Body"],
        story,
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

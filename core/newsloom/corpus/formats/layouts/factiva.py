"""Factiva, with or without the two-letter codes that its "plus indexing" format adds."""

import re

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line, joined
from newsloom.corpus.formats.layouts.splitter import (
    Article,
    Layout,
    first,
    labelled,
    one_line,
    saying,
    value,
)

_END = saying(r"(?:AN )?(?:Do[ck]umento?|文書|文件|Документ) ?(?=\w*\d{8})[A-Za-z0-9]{22,28}")
_WORD_COUNT = saying(
    r"\d[\d,. ]{0,7} ?(?:words?|mots|Wörter|palabras|parole|palavras|語|字|слов.?)"
)
_LANGUAGE = saying(
    "English|French|German|Spanish|Italian|Dutch|Portuguese|Russian|Japanese|Korean|Arabic"
    "|Chinese.{0,16}|Anglais|Français|Allemand|Englisch|Deutsch|Französisch|Inglés|Español"
    "|Inglese|Italiano|Português|英語|日本語"
)
_COPYRIGHT = saying(r"(?i).{0,120}(?:copyright|©|\(c\)|rights reserved|droits réservés).{0,300}")
_COVER = saying(r"Factiva|Dow Jones|.*\.{5,} ?\d*")
_HEAD_CODE = re.compile(r"(CLM|SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY)(?: |$)")
# "IN BRIEF" may open a paragraph, so such codes count only alone or above index terms.
_BODY_CODE = re.compile(
    r"(LP|TD|IPD|IPC|PUB)(?: |$)|(CT|RF|ART|CO|IN|NS|RE|AN)(?:$| (?=[a-z0-9]+ ?:|Do[ck]ument))"
)
_NAME = r"(?:[A-ZÀ-Þ][\w.'’-]*|and|et|und|de|van|von|in)"
_BYLINE = saying(rf"(?:By|BY|Par|Von|Por) .{{3,120}}|{_NAME}(?:[ ,;&]+{_NAME}){{1,9}}")
# Edition, page, volume and the like fill at most this many lines between outlet and story.
_DETAIL_LINES = 9


def _read(piece: list[Line]) -> Article | None:
    lines, accession = piece, ""
    if _END(piece[-1]):
        lines, accession = piece[:-1], re.split(r"[^A-Za-z0-9]", piece[-1].text)[-1]
    is_coded = any(map(saying("HD(?: .*)?"), lines)) and any(map(saying("PD(?: .*)?"), lines))
    article = _coded(lines) if is_coded else _plain(lines)
    if article:
        article.id = accession
    return article


def _coded(lines: list[Line]) -> Article:
    start = first(lines, lambda line: _HEAD_CODE.match(line.text) is not None)
    story = first(lines, lambda line: _BODY_CODE.match(line.text) is not None, start)
    head, body = labelled(lines[start:story], _HEAD_CODE), labelled(lines[story:], _BODY_CODE)
    return Article(
        title=value(head, "hd"),
        text=joined(body.get("lp", []) + body.get("td", [])),
        date=find_date(f"{value(head, 'pd')} {value(head, 'et')}")[0],
        outlet=value(head, "sn"),
        byline=value(head, "by"),
        section=value(head, "se"),
        cover=lines[:start],
    )


def _plain(lines: list[Line]) -> Article | None:
    """Section, title, byline, word count, date, time, outlet, details, copyright, story."""
    count = first(lines, _WORD_COUNT)
    if count + 2 >= len(lines):
        return None
    timed = saying(r"\d\d?:\d\d.{0,12}")(lines[count + 2])
    outlet = count + 2 + timed
    details = lines[outlet + 1 : outlet + 1 + _DETAIL_LINES]
    language = first(details, _LANGUAGE)
    if language < len(details):
        used = language + 1 + any(map(_COPYRIGHT, details[language + 1 : language + 2]))
    else:
        used = first(details, _COPYRIGHT) % max(len(details), 1) + 1
    body = lines[outlet + 1 + used :]
    if any("articleParagraph" in line.marks for line in body):
        while "articleParagraph" not in body[-1].marks:
            body.pop()
    while body and _is_imprint(body[-1], one_line(lines[outlet : outlet + 1 + used])):
        body.pop()

    start = max([count - 4, 0, *(at + 1 for at in range(count) if _COVER(lines[at]))])
    head = lines[start:count]
    title = _title(head)
    end = first(head, lambda line: _BYLINE(line) or "author" in line.marks, title + 1)
    if any("hd" in line.marks for line in head):
        end = first(head, lambda line: "hd" not in line.marks, title)
    return Article(
        title=one_line(head[title:end]),
        text=joined(body),
        date=find_date(one_line(lines[count + 1 : outlet]))[0],
        outlet=one_line(lines[outlet : outlet + 1]),
        byline=one_line(head[end:]),
        section=one_line(head[:title]),
        cover=lines[:start],
    )


def _title(head: list[Line]) -> int:
    """Which line above the word count starts the title. Only HTML marks it."""
    marked = first(head, lambda line: "hd" in line.marks)
    if marked < len(head):
        return marked
    # A section is a word or two, and a byline is all names.
    likely = first(head, lambda line: len(line.text) > 20 and not _BYLINE(line))
    unsigned = [at for at, line in enumerate(head) if not line.text.startswith(("By ", "BY "))]
    longest = max(
        unsigned,
        key=lambda at: (not _BYLINE(head[at]) and " " in head[at].text, len(head[at].text)),
        default=0,
    )
    return likely if likely < len(head) else longest


def _is_imprint(line: Line, details: str) -> bool:
    """Whether a story's last line is the time of release or the publisher's name."""
    words = line.text.split()
    is_name = len(words) <= 8 and _BYLINE(line) and " ".join(words[:2]).rstrip(",") in details
    return is_name or line.text.startswith("Released: ")


FACTIVA = Layout(
    "Read as a download from Factiva. Word counts, copyright lines and indexing were kept out of "
    "the texts.",
    _END,
    _read,
    ends=_END,
)

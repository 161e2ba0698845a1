"""One article in no known layout: its title, date and outlet, told by how its lines look."""

import re
from collections import Counter
from dataclasses import replace

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import (
    MAX_TITLE_CHARACTERS,
    Line,
    joined,
    runs_on,
)
from newsloom.corpus.formats.layouts.splitter import (
    COPYRIGHT,
    Article,
    first,
    one_line,
    saying,
)

RULE = saying(r"(?:[-_=*#~+─━＝＊] ?){3,}")
_LABELS = {
    "title": "title|headline|titel|titre|タイトル|見出し|제목|标题",
    "outlet": "source|publication|outlet|newspaper|媒体|언론사|来源",
    "byline": "author|byline|著者|기자|作者",
    "section": "section|rubrique|面名",
    "text": "text|body|content|full text|本文|본문|正文",
}
_LABEL = re.compile(
    "(?:" + "|".join(f"(?P<{part}>{names})" for part, names in _LABELS.items()) + ") ?[:：] ?",
    re.IGNORECASE,
)
_BY = saying(r"By [A-Z][^.]{2,60}")
_COUNT = saying(r"(?i)(?:length: )?[\d,]+ (?:words|mots|Wörter)|[\d,]+ ?(?:文字|字)")
_ABOUT_THE_DATE = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|date|published|posted|updated)\b(?: on)?"
    r"|^(?:日付|날짜|日期)"
)
_AFTER_THE_OUTLET = re.compile(r" (?:\||朝刊|夕刊|\d+ ?(?:words|ページ|文字))")
# The name of an outlet or a section is seldom longer than the first, and a title seldom shorter
# than the second.
_MAX_NAME_CHARACTERS, _MIN_TITLE_CHARACTERS = 40, 20
# The title, the date and the like fill at most this many lines above a story.
HEAD_LINES = 8


def is_date_line(line: Line) -> bool:
    """Whether a line gives a date, with at most a few names beside it."""
    if len(line.text) > 120 or not re.search(r"\d{4}|\d/\d|\d年", line.text):
        return False
    date, rest = find_date(line.text)
    words = rest.split()
    is_sentence = sum(word[0].islower() for word in words) > 2 or rest.endswith(("。", "다."))
    return bool(date) and len(words) <= 10 and not is_sentence


def is_head(line: Line) -> bool:
    """Whether a line could stand above a story, as its title, outlet or date."""
    is_sentence = line.text.rstrip("\"'”’)」").endswith((".", "。"))
    fits = len(line.text) <= MAX_TITLE_CHARACTERS and not is_sentence
    if label := _LABEL.match(line.text):
        return label.lastgroup != "text"
    return fits or line.is_heading or is_date_line(line)


def usual_lines(lines: list[Line]) -> set[str]:
    """The short lines that a document repeats. They are outlets and sections, not titles."""
    counts = Counter(line.text for line in lines if len(line.text) <= _MAX_NAME_CHARACTERS)
    return {text for text, count in counts.items() if count > 1}


def read_loosely(piece: list[Line], usual: set[str]) -> Article:
    """A piece as an article. Every line that is not plainly something else stays in its text."""
    article = Article()
    lines = [line for line in piece if not RULE(line)]
    dated = first(lines[:HEAD_LINES], is_date_line)
    after = dated + 1 if dated < len(lines[:HEAD_LINES]) - 1 else 0
    top = min(first(lines, lambda line: not is_head(line), after), HEAD_LINES)
    head = [line for line in lines[:top] if not _take_field(article, line)]
    body = lines[top:]
    while body[1:] and COPYRIGHT(body[-1]):
        body.pop()
    for line in [] if article.date else body[-2:]:
        if is_date_line(line) and _take_field(article, line):
            body = [own for own in body if own is not line]
    if body and (label := _LABEL.match(body[0].text)) and label.lastgroup == "text":
        body[0] = replace(body[0], text=body[0].text[label.end() :] or " ")

    fresh = [line for line in head if line.text not in usual and re.search(r"[^\W\d]", line.text)]
    above = [line for line in fresh if line in lines[:after]]
    # A title that ends with a full stop looks like the story's first line.
    opening = [line for line in body[:-1][:1] if len(line.text) <= MAX_TITLE_CHARACTERS]
    titles = [line for line in head if line.is_heading]
    titles += sorted(above, key=lambda line: len(line.text) < _MIN_TITLE_CHARACTERS) + fresh
    titles += head[1:][-1:] + opening + head
    taken = [] if article.title else titles[:1]
    for line in above:
        if taken and line not in taken and runs_on(taken[-1], line):
            taken.append(line)
    article.title = article.title or one_line(taken)
    if not article.outlet:
        outlet = [line for line in head if line.text in usual and line not in taken][:1]
        article.outlet, taken = one_line(outlet), taken + outlet
    article.text = joined(line for line in head + body if not any(line is own for own in taken))
    return article


def _take_field(article: Article, line: Line) -> bool:
    """Put a line into the article's date, byline or another field, and say whether it was one."""
    if (label := _LABEL.match(line.text)) and label.lastgroup != "text":
        said = line.text[label.end() :]
        setattr(article, str(label.lastgroup), said if label["title"] else said.split(" | ")[0])
    elif not article.date and is_date_line(line):
        article.date, beside = find_date(line.text)
        beside = _ABOUT_THE_DATE.sub("", beside).strip(" ,:|-")
        beside = re.sub(r"^\((.*)\)$", r"\1", beside).strip(" ,")
        if line.is_heading:
            article.title = article.title or beside
        else:
            article.outlet = article.outlet or _AFTER_THE_OUTLET.split(beside)[0]
    elif _BY(line) and not article.byline:
        article.byline = line.text
    else:
        return _COUNT(line)
    return True

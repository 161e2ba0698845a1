"""One article in no known layout: its title, date and outlet, told by how its lines look."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import (
    MAX_TITLE_CHARACTERS,
    Line,
    is_prose,
    joined,
)
from newsloom.corpus.formats.layouts.splitter import (
    Article,
    first,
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


def loose_reader(lines: list[Line], only_stories: bool) -> Callable[[list[Line]], Article | None]:
    """The reader of one document's pieces. A line that heads many of them is not a title."""
    repeats = Counter(line.text for line in lines if len(line.text) < 80)
    tagged = sum("article" in line.edges for line in lines) > 1

    def read(piece: list[Line]) -> Article | None:
        piece = [line for line in piece if not RULE(line)]
        if only_stories and (
            not any(map(is_prose, piece)) or (tagged and "article" not in piece[0].marks)
        ):
            return None
        top = min(first(piece, lambda line: not is_head(line)), HEAD_LINES)
        article, rest = Article(), []
        for at, line in enumerate(piece):
            label = _LABEL.match(line.text) if at <= top else None
            if label and label.lastgroup != "text":
                setattr(article, str(label.lastgroup), line.text[label.end() :])
            elif label:
                rest += [Line(line.text[label.end() :])] if line.text[label.end() :] else []
            elif not article.date and (at < top or at >= len(piece) - 2) and is_date_line(line):
                article.date, beside = find_date(line.text)
                rest += _beside_the_date(article, beside, line)
            elif at < top and _BY(line):
                article.byline = line.text
            elif at >= top or not _COUNT(line):
                rest.append(line)
        head = rest[: first(rest, lambda line: not is_head(line))][:HEAD_LINES]
        titles = [line for line in head if line.is_heading]
        fresh = [
            line for line in head if repeats[line.text] < 2 and any(c.isalpha() for c in line.text)
        ]
        titles += [line for line in fresh if len(line.text) > 20] + fresh + head
        if titles and not article.title:
            article.title = titles[0].text
            rest = [line for line in rest if line is not titles[0]]
        outlets = [ln for ln in head if repeats[ln.text] > 1 and ln.text != article.title]
        if outlets and not article.outlet:
            article.outlet = outlets[0].text
            rest = [line for line in rest if line is not outlets[0]]
        article.text = joined(rest)
        return article if piece else None

    return read


def _beside_the_date(article: Article, words: str, line: Line) -> list[Line]:
    """Take what shares the date's line for the outlet, or give it back if it is a heading."""
    words = re.sub(
        r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|date|published|posted)\b|^(?:日付|날짜|日期)",
        "",
        words,
    )
    words = words.strip(" ,:|-")
    if words and line.is_heading:
        return [replace(line, text=words)]
    article.outlet = article.outlet or words
    return []

"""Text marked for KH Coder: headings from <h1> to <h5>, each on a line of its own."""

import re

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line
from newsloom.corpus.formats.layouts.splitter import Article, Layout

_HEADING = re.compile(r"<h([1-5])>(.*)</h\1>", re.IGNORECASE)


def _is_heading(line: Line) -> bool:
    return _HEADING.fullmatch(line.text) is not None


def _read(piece: list[Line]) -> Article | None:
    """A heading with text under it is a title. One above other headings names their group."""
    text = "\n".join(line.text for line in piece[_is_heading(piece[0]) :])
    if not (heading := _HEADING.fullmatch(piece[0].text)):
        return Article(text=text)
    level, title = int(heading[1]), heading[2].replace("---cell---", "").strip()
    groups = {f"h{deeper}": "" for deeper in range(level, 5)}
    date, rest = find_date(title)
    if text or level == 5:
        return Article(title, text, date, groups=groups)
    return Article(
        groups=groups | {f"h{level}": title} | ({"date": date} if date and not rest else {})
    )


KH_CODER = Layout(
    "Read as text marked for KH Coder: each heading with text under it is an article.",
    _is_heading,
    _read,
    starts=_is_heading,
)

"""The Asahi Shimbun's database: a row of particulars, the title, and the story."""

import re

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line, joined
from newsloom.corpus.formats.layouts.splitter import Article, Layout, first, one_line, saying

_START = saying(r"No\.(?: 発行日.*)?")
_LENGTH = saying(r"(?:.* )?\d+文字")
_NOT_THE_STORY = saying("このページの(?:ＴＯＰ|TOP|トップ)へ|※著作権などの関係で.*")
_PAGE_NAME = re.compile(r" (?:朝刊|夕刊|週刊) (\S*[^\d\s]\S*) ")


def _read(piece: list[Line]) -> Article | None:
    length = first(piece, _LENGTH)
    if not _START(piece[0]) or length + 1 >= len(piece):
        return None
    particulars = one_line(piece[: length + 1])
    page = _PAGE_NAME.search(particulars)
    return Article(
        title=piece[length + 1].text,
        text=joined(line for line in piece[length + 2 :] if not _NOT_THE_STORY(line)),
        date=find_date(particulars)[0],
        section=page[1] if page else "",
    )


ASAHI = Layout(
    "Read as a download from the Asahi Shimbun's database. Numbers, pages and lengths were kept "
    "out of the texts; where the text is withheld, the headline stands for it.",
    saying(r"朝夕刊|No\. 発行日 朝夕刊.*"),
    _read,
    starts=_START,
)

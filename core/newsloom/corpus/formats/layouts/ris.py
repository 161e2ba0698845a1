"""RIS, the tagged records that databases export for reference managers. It has abstracts only."""

import re

from newsloom.corpus.formats.document import Line
from newsloom.corpus.formats.layouts.splitter import Article, Layout, labelled, saying, value

_TAG = re.compile(r"([A-Z][A-Z0-9]) -(?: |$)")
_END = saying("ER -")


def _read(piece: list[Line]) -> Article | None:
    fields = labelled(piece, _TAG)
    if "ty" not in fields:
        return None
    return Article(
        title=value(fields, "ti", "t1"),
        text=value(fields, "ab", "n2"),
        date=value(fields, "da", "y1", "py").rstrip("/"),
        outlet=value(fields, "jf", "jo", "t2"),
        byline=value(fields, "au", "a1"),
    )


RIS = Layout(
    "Read as RIS: each abstract is a text. Other tags were left out.", _END, _read, ends=_END
)

"""Europresse's HTML, which marks each part of an article with a class."""

import re

from newsloom.corpus.cells.date_spellings import find_date
from newsloom.corpus.formats.document import Line, joined
from newsloom.corpus.formats.layouts.splitter import Article, Layout, one_line


def _read(piece: list[Line]) -> Article | None:
    def marked(*classes: str) -> list[Line]:
        return [line for line in piece if not line.marks.isdisjoint(classes)]

    # The number of the certificate holds the day too, as in news·20240314·LM·123.
    number = one_line(marked("publiC-lblNodoc"))
    day = re.search(r"·(\d{8})·", number)
    story = marked("docOcurrContainer") or marked("DocText")
    article = Article(
        title=one_line(marked("titreArticleVisu") or marked("titreArticle")),
        text=joined(line for line in story if not line.text.startswith("Cet article est paru")),
        date=find_date(one_line(marked("DocHeader")))[0] or (day[1] if day else ""),
        id=number,
        outlet=one_line(marked("DocPublicationName")[:1]).split(",")[0],
        byline=one_line(marked("docAuthors")),
        section=one_line(marked("DocTitreSousSection")).strip(", "),
    )
    return article if article.title or article.text else None


EUROPRESSE = Layout(
    "Read as a download from Europresse. Word counts, captions and certificates were kept out of "
    "the texts.",
    lambda line: not line.marks.isdisjoint(("docOcurrContainer", "DocPublicationName")),
    _read,
    starts=lambda line: "article" in line.edges,
)

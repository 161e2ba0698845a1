"""HTML and Markdown. Only the file itself is read: no image, frame or link is followed."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from lxml import etree, html
from markdown_it import MarkdownIt

from newsloom.corpus.cells.clean import BLOCK_TAGS
from newsloom.corpus.cells.date_spellings import readings
from newsloom.corpus.formats.document import (
    FURNITURE,
    Document,
    Line,
    Record,
    Row,
    headed,
    is_prose,
    squeezed,
)
from newsloom.errors import NewsloomError

_UNSEEN = (
    "//script|//style|//noscript|//template|//svg|//button|//select|//rt|//rp|//title"
    "|//body//*[@hidden]"
)
# A page has menus if more than a few of its lines, and more than this share, are short links.
_FEW_LINKS, _MENU_SHARE = 10, 0.25
_PUBLISHED = (
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='pubdate']"
    "/@content"
)
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);")


def read_html(text: str) -> Document:
    """A download from a news database, a table, or a saved page."""
    page = _parse(text)
    published = [*page.xpath(_PUBLISHED), *_PUBLISHED_IN_SCRIPT.findall(text)]
    is_marked = bool(published or page.xpath("//meta[@property='og:type'][@content='article']"))
    published += page.xpath("//time/@datetime")[:1]
    title = squeezed(page.findtext(".//title") or "")
    lines = html_lines(_shown(page))
    links = sum("a" in line.marks and not (line.is_heading or is_prose(line)) for line in lines)
    has_menus = links > max(_FEW_LINKS, _MENU_SHARE * len(lines))

    def as_one() -> Record:
        # Trafilatura drops short texts, and a page with no links has no menus to drop.
        story = (_story(text) if page.xpath("//a[@href]") else None) or {
            "title": title,
            "text": "\n".join(line.text for line in lines if line.marks.isdisjoint(FURNITURE)),
        }
        return _tidied(story, lines, published)

    return Document(lines, as_one, _grid(page), is_page=True, claims_one=is_marked or has_menus)


def read_markdown(text: str) -> Document:
    """The title comes from the front matter or an opening heading."""
    fields = {}
    if front := re.match(r"---\n(.*?)\n---\n", text, re.DOTALL):
        pairs = re.findall(r"(?m)^(\w+): *(.+)$", front[1])
        fields = {key.lower(): value.strip("\"' ") for key, value in pairs[:50]}
        text = text[front.end() :]
    markdown = MarkdownIt("js-default", {"breaks": True})
    page = _parse(markdown.render(text))
    document = headed(html_lines(page), fields)
    document.grid = _grid(page)
    return document


def fragment_lines(text: str) -> list[Line]:
    """The lines of a piece of HTML, such as a feed's item or a newsletter."""
    return html_lines(_shown(_parse(text)))


def html_lines(page: Any) -> list[Line]:
    """The lines that a browser would show for a page, or for one of its elements."""
    lines = []
    pieces: list[str] = []
    marks: set[str] = set()
    edges: set[str] = set()
    follows = False
    shared: dict[frozenset[str], frozenset[str]] = {}

    def once(names: set[str]) -> frozenset[str]:
        return shared.setdefault(frozen := frozenset(names), frozen)

    for piece, around in _pieces(page):
        if around is not None:
            pieces.append(piece)
            marks |= around if piece.strip() else set()
            continue
        if text := squeezed("".join(pieces)):
            lines.append(Line(text, once(marks), once(edges), follows))
            edges.clear()
        follows = piece == "br" and bool(text)
        edges.add(piece)
        pieces.clear()
        marks.clear()
    return lines


def _pieces(page: Any) -> Iterator[tuple[str, frozenset[str] | None]]:
    """Each text with the marks around it, and with None each tag that breaks a line."""
    stack: list[frozenset[str]] = [frozenset()]
    for event, element in etree.iterwalk(page, events=("start", "end")):
        tag = str(element.tag)
        if event == "start":
            names = f"{tag} {element.get('class', '')} {element.get('id', '')}".split()
            stack.append(stack[-1].union(names))
            text = element.text
        else:
            stack.pop()
            text = element.tail
        if tag in BLOCK_TAGS and (event == "start" or tag != "br"):
            yield (tag if event == "start" else f"/{tag}"), None
        first, *others = (text or "").split("\n") if "pre" in stack[-1] else [text or ""]
        yield first, stack[-1]
        for line in others:
            yield from (("br", None), (line, stack[-1]))


def _parse(text: str) -> Any:
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True
    )
    # lxml stops at the first "</html>", where downloads that were joined go on.
    text = re.sub(r"(?i)</(?:html|body)>", "", _NOT_XML.sub(" ", text))
    try:
        return html.document_fromstring(f"{text}<p>".encode(errors="replace"), parser)
    except etree.LxmlError as error:
        raise NewsloomError(f"It cannot be read as HTML: {error}.") from None


def _shown(page: Any) -> Any:
    """`page`, with what a browser would hide taken out of it."""
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    return page


def _grid(page: Any) -> list[Row]:
    tables = (table.xpath("tr|*/tr") for table in page.xpath("//table[not(.//table)]"))
    return [
        ["\n".join(line.text for line in html_lines(cell)) for cell in row.xpath("td|th")]
        for row in max(tables, key=len, default=[])
    ]


def _story(text: str) -> Record | None:
    """A saved page's story without its menus, as Trafilatura finds it."""
    # Trafilatura can download too, which is not used here, and warns that it has no proxy support.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    story: Any = trafilatura.bare_extraction(
        _parse(text),
        with_metadata=True,
        include_comments=False,
        favor_precision=True,
        prune_xpath=[f"//{tag}" for tag in FURNITURE],
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    names = {
        "title": "title",
        "text": "text",
        "date": "date",
        "outlet": "sitename",
        "byline": "author",
    }
    return story and {column: getattr(story, name) or "" for column, name in names.items()}


def _tidied(story: Record, lines: list[Line], published: list[str]) -> Record:
    """The story under its own heading, and dated with the day that its publisher gives."""
    headings = [line.text for line in lines if "h1" in line.marks]
    title = squeezed(story["title"])
    # A page's title tends to go on with the name of its site, or to be that name alone.
    fitting = [heading for heading in headings if title.startswith(heading)]
    own = [line.text for line in lines if "h1" in line.marks and line.marks & {"article", "main"}]
    title = next(iter(fitting + own + ([] if "date" in story else headings)), title)
    body = [line for line in map(squeezed, story["text"].split("\n")) if line and line != title]
    stated = (date.date() for date in map(readings, published) if not isinstance(date, dict))
    day = next(map(str, stated), story.get("date", ""))
    return story | {"title": title, "text": "\n".join(body), "date": day}

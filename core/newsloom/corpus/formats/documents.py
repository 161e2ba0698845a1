"""Files that hold one article: plain text, Markdown, HTML, PDF and Word."""

import io
import re
from dataclasses import dataclass, field
from itertools import pairwise

from newsloom.corpus import limits
from newsloom.corpus.cells.clean import BLOCK_TAGS, tidy_lines
from newsloom.corpus.formats.grid import Row
from newsloom.errors import NewsloomError

_SENTENCE_END = tuple('.!?。！？"”」』)）')
_MAX_TITLE_CHARACTERS = 200
_PAGE_FURNITURE = (
    "//script|//style|//noscript|//template|//svg|//nav|//aside|//footer|//button|//select|//rt"
    "|//header[not(ancestor::article or ancestor::main)]|//*[@hidden]"
)
_MARKDOWN_MARKUP = (
    (r"!\[[^\[\]\n]*\]\([^()\n]*\)", ""),
    (r"\[([^\[\]\n]*)\]\([^()\n]*\)", r"\1"),
    (r"(?m)^ {0,3}(?:#{1,6} +|> ?|[-*+] +|```.*|[-=*_]{3,} *$)", ""),
    (r"(\*\*|__|\*|`)(?=\S)([^*_`\n]+)(?<=\S)\1", r"\2"),
)


@dataclass(frozen=True)
class Document:
    """An article, with the largest table in it: the file may be a list of articles after all."""

    title: str
    text: str
    grid: list[Row] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


def is_list_of_articles(lines: list[str]) -> bool:
    """Whether plain text reads as one article a line, not as the lines of one article."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) < 2:
        return False
    head = filled[:200]
    gaps = sum(bool(a.strip()) and not b.strip() for a, b in pairwise(lines[:-1]))
    if len(filled) < 100 and gaps >= max(1, len(filled) / 4):
        return False
    ends = [line.endswith(_SENTENCE_END) for line in head]
    if len(filled) < 30 and not ends[0] and all(ends[1:]):
        return False
    longest = max(map(len, head))
    run_on = sum(
        not end and len(line) > 0.7 * longest and (after[0].islower() or "。" in line)
        for end, (line, after) in zip(ends, pairwise(head), strict=False)
    )
    return not (longest <= 120 and any(ends) and run_on >= len(head) / 4)


def read_plain(text: str) -> Document:
    """A short first line that stands alone is the title."""
    first, _, rest = text.strip().partition("\n")
    is_title = len(first) <= _MAX_TITLE_CHARACTERS and not first.rstrip().endswith((".", "。"))
    return Document(first, rest) if is_title and rest.startswith("\n") else Document("", text)


def read_markdown(text: str) -> Document:
    """The title comes from the front matter or an opening heading."""
    fields = {}
    if front := re.match(r"---\n(.*?)\n---\n", text, re.DOTALL):
        pairs = re.findall(r"(?m)^(\w+): *(.+)$", front[1])
        fields = {key.lower(): value.strip("\"' ") for key, value in pairs[:50]}
        text = text[front.end() :]
    text = text.strip()
    title = fields.pop("title", "")
    if heading := re.match(r"#{1,3} +(.+)|(.+)\n={3,}", text):
        title, text = title or heading[1] or heading[2], text[heading.end() :]
    grid = [
        [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip())[1:-1]]
        for line in text.split("\n")
        if line.startswith("|") and line.strip("|-: ")
    ]
    for pattern, replacement in _MARKDOWN_MARKUP:
        text = re.sub(pattern, replacement, text)
    return Document(title, text, grid, fields)


def read_html(text: str) -> Document:
    """A page's article or main part if it marks one, without menus, scripts and footers."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    try:
        page = html.document_fromstring(text.encode(errors="replace"), parser)
    except etree.LxmlError as error:
        raise NewsloomError(f"It cannot be read as HTML: {error}.") from None
    dates = page.xpath("//meta[@property='article:published_time']/@content|//time/@datetime")
    for element in page.xpath(_PAGE_FURNITURE):
        element.drop_tree()
    for element in page.iter():
        if element.tag != "pre":
            element.text = re.sub(r"\s+", " ", element.text or "")
        element.tail = re.sub(r"\s+", " ", element.tail or "")
        if element.tag in BLOCK_TAGS:
            element.text, element.tail = f"\n{element.text or ''}", f"\n{element.tail}"

    parts = page.xpath("//article") or page.xpath("//main") or page.xpath("//body") or [page]
    main = max(parts, key=lambda part: len(part.text_content()))
    headings = main.xpath(".//h1") or page.xpath("//h1") or page.xpath("//title")
    title = " ".join(headings[0].text_content().split()) if headings else ""
    if headings:
        headings[0].drop_tree()
    grids = [
        [
            [tidy_lines(cell.text_content()) for cell in row.xpath("td|th")]
            for row in table.xpath("tr|*/tr")
        ]
        for table in page.xpath("//table[not(.//table)]")
    ]
    fields = {"date": str(dates[0])} if dates else {}
    return Document(title, tidy_lines(main.text_content()), max(grids, key=len, default=[]), fields)


def read_pdf(name: str, data: bytes) -> Document:
    """The text layer of a PDF. Scanned pages have none."""
    from pypdf import PdfReader

    pages, size = [], 0
    try:
        for page in PdfReader(io.BytesIO(data)).pages:
            pages.append(page.extract_text())
            size += len(pages[-1])
            if size > limits.MAX_ARTICLE_CHARACTERS:
                break
    except Exception as error:  # A damaged file can make pypdf raise nearly anything.
        raise NewsloomError(f"It cannot be read as a PDF ({error}). Save it again.") from None
    limits.check(size, limits.MAX_ARTICLE_CHARACTERS, "characters in one article", name)
    if not any(page.strip() for page in pages):
        raise NewsloomError("It has no text, as a scan has none. Run it through OCR first.")
    return read_plain("\n".join(pages))


def read_docx(data: bytes) -> Document:
    """Paragraphs and tables in their order. An opening heading is the title."""
    import docx
    from docx.text.paragraph import Paragraph

    title = ""
    lines: list[str] = []
    grids: list[list[Row]] = []
    try:
        for block in docx.Document(io.BytesIO(data)).iter_inner_content():
            if not isinstance(block, Paragraph):
                grids.append([[cell.text for cell in row.cells] for row in block.rows])
                lines += [" ".join(dict.fromkeys(row)) for row in grids[-1]]
            elif block.text.strip():
                style = "" if lines or title or block.style is None else block.style.name or ""
                if style.startswith(("Title", "Heading")):
                    title = block.text
                else:
                    lines.append(block.text)
    except Exception as error:  # As with PDF, damage surfaces as any error of zip, XML or docx.
        raise NewsloomError(f"It cannot be read as a Word file ({error}). Save it again.") from None
    return Document(title, "\n".join(lines), max(grids, key=len, default=[]))

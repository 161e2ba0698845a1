"""Which reader a file goes to, by its ending and by how it starts."""

import re
from dataclasses import dataclass, field

from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.encodings import Decoded, decode
from newsloom.corpus.formats import plain, xml
from newsloom.corpus.formats.delimited import find_dialect, read_delimited, split_lines
from newsloom.corpus.formats.document import (
    NAMED_PARTS,
    NEEDS_PASSWORD,
    Document,
    Found,
    prose_size,
    text_lines,
)
from newsloom.corpus.formats.grid import find_table
from newsloom.corpus.formats.layouts.choose import split_known
from newsloom.corpus.formats.layouts.told import split_as_told
from newsloom.corpus.formats.layouts.unknown import signs_of_many, split_unknown
from newsloom.corpus.formats.mail import read_mail, read_web_archive
from newsloom.corpus.formats.pdf import read_pdf
from newsloom.corpus.formats.records import read_parquet, records_table
from newsloom.corpus.formats.replies import read_json, read_value
from newsloom.corpus.formats.web import read_html, read_markdown
from newsloom.corpus.formats.word import read_docx
from newsloom.corpus.formats.workbooks import read_workbook
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.sources import File
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_JSON = (".json", ".jsonl", ".ndjson")
_HTML = (".html", ".htm", ".xhtml")
_XML = (".xml", ".rss", ".atom", ".rdf", ".sgm", ".sgml")
_MARKDOWN = (".md", ".markdown")
_MAIL = (".eml", ".mbox")
_WEB_ARCHIVES = (".mht", ".mhtml")
# News databases and terminals save RTF, HTML and tab-separated text as ".doc" and ".xls".
_TEXT = (
    *_DELIMITED,
    *_JSON,
    *_HTML,
    *_XML,
    *_MARKDOWN,
    ".txt",
    ".text",
    ".dat",
    ".rtf",
    ".ris",
    ".doc",
)
SUFFIXES = (*_TEXT, *_WORKBOOKS, *_MAIL, *_WEB_ARCHIVES, ".parquet", ".pdf", ".docx", ".gz", ".zip")
"""The file endings that Newsloom reads."""

# Beside a saved story, teasers and comments have headings and dates too, but are shorter.
_TEASER_CHARACTERS = 600
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
_HTML_OPENING = re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table|div|head|body)\b")
_XML_OPENING = re.compile(r"<(?:\?xml|rss|feed|!doctype lewis|reuters)\b")


@dataclass
class Contents:
    """What one file holds: tables, or articles. `unread` names the sheets that were left out."""

    parts: list[Table] | Found
    encoding: str | None = None
    unread: list[str] = field(default_factory=list)


def read_file(file: File, options: ReadOptions) -> Contents:
    """Read a file that is not an archive."""
    name, data, suffix = file.name, file.data, file.suffix
    if data.startswith(_OLD_OFFICE) and _ENCRYPTED_OFFICE in data:
        raise NewsloomError(NEEDS_PASSWORD)
    if suffix in _WORKBOOKS and data.startswith((b"PK", _OLD_OFFICE)):
        tables, unread = read_workbook(name, data, options)
        return Contents(tables, unread=unread)

    content: Table | Found
    encoding = None
    if suffix == ".parquet":
        content = read_parquet(name, data)
    elif suffix == ".pdf":
        content = _articles(name, read_pdf(name, data), options)
    elif suffix == ".docx":
        content = _articles(name, read_docx(data), options)
    elif suffix in _WEB_ARCHIVES:
        content = _articles(name, read_web_archive(data), options)
    elif suffix in _MAIL:
        content = _messages(data, options)
    elif data.startswith(_OLD_OFFICE) or (
        suffix not in _TEXT + _WORKBOOKS and re.fullmatch(r"\.[a-z][a-z0-9]{0,6}", suffix)
    ):
        raise NewsloomError(
            f"Newsloom does not read {suffix or 'such'} files. "
            "Save it as docx, HTML, txt, CSV, xlsx or JSON."
        )
    else:
        decoded = decode(data, options.encoding)
        content, encoding = _read_text(file, decoded, options), decoded.encoding
        content.notes += decoded.notes
    return Contents([content] if isinstance(content, Table) else content, encoding)


def _read_text(file: File, decoded: Decoded, options: ReadOptions) -> Table | Found:
    name, suffix = file.name, file.suffix
    if all(part.isspace() for part in decoded.parts()):
        raise NewsloomError("It is empty.")
    opening = next(decoded.parts())[:1000].lstrip().lower()
    sniff = suffix not in _DELIMITED + _MARKDOWN and options.txt_mode is None
    if opening.startswith("{\\rtf"):
        return _articles(name, plain.read_rtf(decoded.text), options)
    if suffix in _JSON or (sniff and re.match(r'\[\s*\{\s*"|\{\s*"', opening)):
        return read_json(name, decoded, options.header)
    if suffix in _HTML or (sniff and _HTML_OPENING.match(opening)):
        return _articles(name, read_html(decoded.text), options)
    if suffix in _XML or (sniff and _XML_OPENING.match(opening)):
        root, notes = xml.parse_xml(name, decoded.text)
        content = xml.read_known(root) or read_value(name, xml.as_value(root))
        content.notes += notes
        return content
    if suffix in _DELIMITED + _WORKBOOKS:
        return read_delimited(name, split_lines(decoded, name), options)
    if suffix in _MARKDOWN and not (options.article_start or options.article_end):
        return _articles(name, read_markdown(decoded.text), options)
    return _read_plain(file, decoded, options)


def _read_plain(file: File, decoded: Decoded, options: ReadOptions) -> Table | Found:
    """A table, a download of many articles, an article a line, or one article."""
    name, mode = file.name, options.txt_mode
    lines = split_lines(decoded, name)
    is_told = bool(options.article_start or options.article_end)
    if mode is None and not is_told and (labelled := plain.labelled_lines(name, lines)):
        return labelled
    dialect = find_dialect(lines)
    asks_for_table = options.separator or options.header is not None or lines[0].startswith("sep=")
    if mode == "table" or (not mode and (asks_for_table or plain.has_header(lines, dialect))):
        return read_delimited(name, lines, options)

    document = plain.read_plain(decoded.text)
    if mode == "article":
        return Found([document.as_one()])
    doubts = []
    if mode is None:
        if described := _split_as_described(document, options):
            return described
        is_table = plain.is_regular(lines, dialect) or plain.is_one_column(lines)
        if is_table and not file.in_collection:
            return read_delimited(name, lines, options)
        found = _split_or_one(document, options)
        if len(found.records) > 1 or file.in_collection or not plain.is_list_of_articles(lines):
            return found
        doubts = found.doubts
    table = records_table(name, enumerate(lines, 1))
    table.notes.append("Each line was read as an article.")
    table.hints.append("--txt-mode MODE")
    table.doubts = doubts
    return table


def _articles(name: str, document: Document, options: ReadOptions) -> Table | Found:
    content: Table | Found | None = Found([document.as_one()]) if _is_one(options) else None
    content = content or _split_as_described(document, options) or _table(name, document, options)
    content = content or _split_or_one(document, options)
    content.notes += document.notes
    return content


def _is_one(options: ReadOptions) -> bool:
    return options.txt_mode == "article"


def _split_as_described(document: Document, options: ReadOptions) -> Found | None:
    told = split_as_told(document.lines, options.article_start, options.article_end)
    return told or split_known(document.lines)


def _table(name: str, document: Document, options: ReadOptions) -> Table | None:
    """A document that is mostly a table with a text column is a list of articles."""
    inside = sum(len(cell) for row in document.grid for cell in row)
    outside = sum(len(line.text) for line in document.lines) - inside
    if inside <= outside:
        return None
    table = find_table(name, document.grid, options.header)
    if not any(is_named(column, "text", "summary", "title") for column in table.columns):
        return None
    table.notes += ["The text around its table was left out."] if outside > 0 else []
    return table


def _split_or_one(document: Document, options: ReadOptions) -> Found:
    """The articles of an unknown layout, or the one article and any doubt that it is one."""
    found = split_unknown(document.lines)
    if found is None or document.claims_one:
        others = [prose_size(text_lines(own["text"])) for own in found.records] if found else []
        found = Found([document.as_one()])
        if document.is_page:
            found.notes.append("Menus and other text around a page's story were left out.")
            found.parts = Columns("text", "title", None, "date", None)
        stories = [size for size in others if size > _TEASER_CHARACTERS]
        if len(stories) > 1 and sum(stories) > 2 * len(found.records[0]["text"]):
            found.doubts.append(f"It seems to hold {len(others):,} articles.")
        elif not document.claims_one and (sign := signs_of_many(document.lines)):
            found.doubts.append(sign)
    if told := options.article_start or options.article_end:
        found.doubts = [f"None of its lines begins with “{told}”."]
    return found


def _messages(data: bytes, options: ReadOptions) -> Found:
    """Each message is an article, unless it is a delivery of many from a news database."""
    found = Found([], parts=NAMED_PARTS)
    for document in read_mail(data):
        own = None if _is_one(options) else _split_as_described(document, options)
        own = own or _split_or_one(document, options)
        found.records += own.records
        found.notes += own.notes + document.notes
        found.doubts += own.doubts
    if not found.records:
        raise NewsloomError("It is empty.")
    return found

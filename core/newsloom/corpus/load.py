"""The first step of a reading: files of any format become tables of text."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import FOLDER_COLUMN, is_named
from newsloom.corpus.cells.label_spellings import to_polarity
from newsloom.corpus.formats import documents
from newsloom.corpus.formats.delimited import find_layout, read_delimited, split_lines
from newsloom.corpus.formats.documents import Document
from newsloom.corpus.formats.grid import find_table
from newsloom.corpus.formats.records import Record, read_json, read_parquet, records_table
from newsloom.corpus.formats.workbooks import read_workbook
from newsloom.corpus.options import ReadOptions, TxtMode
from newsloom.corpus.report import some
from newsloom.corpus.sources import File, Opener, Source, Upload, decode
from newsloom.corpus.table import Table, string_column
from newsloom.errors import NewsloomError

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_JSON = (".json", ".jsonl", ".ndjson")
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_PLAIN = (".txt", ".text", ".dat")
_TEXT = _DELIMITED + _JSON + _HTML + _MARKDOWN + _PLAIN
SUFFIXES = (*_TEXT, *_WORKBOOKS, ".parquet", ".pdf", ".docx", ".gz", ".zip")
"""The file endings that Newsloom reads."""

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# As the Financial PhraseBank and fastText write them.
_LABELLED_LINES = (
    re.compile(r"(?P<text>.+)@(?P<label>positive|negative|neutral)\s*"),
    re.compile(r"__label__(?P<label>\S+)\s(?P<text>.*)"),
)
# More files than this at once are a collection, where a txt file is one article, as in a folder.
_FEW_FILES = 3


@dataclass
class Loaded:
    """The tables found, and each file or sheet left out, as (name, reason).

    `hints` are the command-line options that might bring in what was left out.
    """

    tables: list[Table] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Single:
    """A file that is one article."""

    name: str
    record: Record
    encoding: str | None
    subfolder: str | None


def load_tables(sources: Source | Iterable[Source], options: ReadOptions | None = None) -> Loaded:
    """Open files, folders and uploads. A file that cannot be read is skipped, with the reason.

    Files of one article each are gathered into one table for each folder or zip.
    """
    options = options or ReadOptions()
    opener = Opener()
    loaded = Loaded(skipped=opener.skipped)
    subfolders: list[list[str]] = []
    singles: dict[tuple[str | None, bool], list[_Single]] = {}
    loose: dict[bytes, str] = {}
    rows = 0
    sources = [sources] if isinstance(sources, str | os.PathLike | Upload) else list(sources)
    for file in opener.files(sources):
        if len(sources) > _FEW_FILES:
            file = replace(file, in_collection=True)
        try:
            content, encoding = _read_file(file, options, loaded)
        except limits.LimitError:
            raise
        except RecursionError:
            raise limits.LimitError(f"{file.name} is nested too deeply to be articles.") from None
        except NewsloomError as error:
            loaded.skipped.append((file.name, str(error)))
            loaded.hints += [error.hint] if error.hint else []
            continue
        if isinstance(content, list):
            for table in content:
                table.encoding = encoding
                loaded.tables.append(table)
                subfolders.append([file.subfolder or ""] * len(table.cells))
                rows += len(table.cells)
                limits.check(rows, limits.MAX_ROWS, "rows", "This reading")
            continue
        if file.container is None:
            digest = hashlib.sha256(file.data).digest()
            if digest in loose:
                loaded.skipped.append((file.name, f"It is the same file as {loose[digest]}."))
                continue
            loose[digest] = file.name
        single = _Single(file.name, content, encoding, file.subfolder)
        singles.setdefault((file.container, file.suffix in _JSON), []).append(single)

    for (container, _), group in singles.items():
        loaded.tables.append(_gather(container, group))
        subfolders.append([single.subfolder or "" for single in group])
    _add_subfolders(loaded.tables, subfolders)
    return loaded


def _read_file(
    file: File, options: ReadOptions, loaded: Loaded
) -> tuple[list[Table] | Record, str | None]:
    """A file's tables, or its record if it is one article, and its encoding if it is text."""
    name, data, suffix = file.name, file.data, file.suffix
    content: Table | Document | Record
    encoding = None
    if suffix in _WORKBOOKS and data.startswith((b"PK", _OLD_OFFICE)):
        tables, others = read_workbook(name, data, options)
        reason = "Another sheet holds the articles. Choose this one to read it."
        loaded.skipped += [(f"{name} [{sheet}]", reason) for sheet in others]
        loaded.hints += ["--sheet NAME"] if others else []
        return tables, None
    if suffix == ".parquet":
        content = read_parquet(name, data)
    elif suffix == ".pdf":
        content = documents.read_pdf(name, data)
    elif suffix == ".docx":
        content = documents.read_docx(data)
    elif suffix in _TEXT + _WORKBOOKS or not re.fullmatch(r"\.[a-z][a-z0-9]{0,6}", suffix):
        # News terminals save HTML and tab-separated text under the name ".xls".
        text, encoding = decode(data, options.encoding)
        content = _read_text(file, text, options)
    else:
        raise NewsloomError(
            f"Newsloom does not read {suffix} files. Save it as CSV, xlsx, JSON, docx or txt."
        )
    if isinstance(content, Document):
        content = _table_or_record(name, content, options)
    return ([content] if isinstance(content, Table) else content), encoding


def _read_text(file: File, text: str, options: ReadOptions) -> Table | Document | Record:
    name, suffix = file.name, file.suffix
    if not text or text.isspace():
        raise NewsloomError("It is empty.")
    if text.count("\0", 0, 1000) > 20:
        raise NewsloomError(
            "It is not text. If it should be, name its encoding.", "--encoding NAME"
        )
    opening = text[:1000].lstrip().lower()
    if suffix in _MARKDOWN:
        return documents.read_markdown(text)
    sniff = suffix not in _DELIMITED and options.txt_mode is None
    if suffix in _JSON or (sniff and re.match(r'\[\s*\{\s*"|\{\s*"', opening)):
        return read_json(name, text, options.header)
    if suffix in _HTML or (sniff and opening.startswith(("<!doctype html", "<html", "<table"))):
        return documents.read_html(text)

    lines = split_lines(text, name)
    if suffix in _DELIMITED + _WORKBOOKS:
        return read_delimited(name, lines, options)
    if options.txt_mode is None and (labelled := _labelled_lines(name, lines)):
        return labelled
    mode = options.txt_mode or _txt_mode(file, lines, options)
    if mode == "article":
        return documents.read_plain(text)
    if mode == "table":
        return read_delimited(name, lines, options)
    table = records_table(name, enumerate(lines, 1))
    table.notes.append("Each line was read as an article.")
    table.hints.append("--txt-mode MODE")
    return table


def _labelled_lines(name: str, lines: list[str]) -> Table | None:
    """The table, if every line is an article with its label. Left in, a label would be a word."""
    for form in _LABELLED_LINES:
        if all(form.fullmatch(line) for line in lines if line.strip()):
            records = (match.groupdict() if match else "" for match in map(form.fullmatch, lines))
            return records_table(name, enumerate(records, 1))
    return None


def _txt_mode(file: File, lines: list[str], options: ReadOptions) -> TxtMode:
    if options.separator or options.header is not None or lines[0].startswith("sep="):
        return "table"
    layout = find_layout(lines)
    is_regular = layout.regular >= 0.8 and len(lines) >= (2 if layout.separator == "\t" else 5)
    has_header = (layout.named > 1 and layout.regular >= 0.3) or (layout.named > 0 and is_regular)
    if has_header and layout.width > 1 and len(lines) > 1:
        return "table"
    if file.in_collection:
        return "article"
    if is_regular or (len(lines) > 1 and is_named(lines[0], "text", "title", exactly=True)):
        return "table"
    return "lines" if documents.is_list_of_articles(lines) else "article"


def _table_or_record(name: str, document: Document, options: ReadOptions) -> Table | Record:
    """A document that is mostly a table with a text column is a list of articles."""
    if sum(len(cell) for row in document.grid for cell in row) > len(document.text) / 2:
        table = find_table(name, document.grid, options.header)
        if any(is_named(column, "text", "summary", "title") for column in table.columns):
            return table
    return {**document.fields, "title": document.title, "text": document.text}


def _gather(container: str | None, group: list[_Single]) -> Table:
    name = group[0].name if len(group) == 1 else container or f"{len(group):,} files"
    table = records_table(name, enumerate((single.record for single in group), 1))
    table.files = [single.name for single in group]
    encodings = {single.encoding: single.name for single in group if single.encoding}
    table.encoding = ", ".join(sorted(encodings)) or None
    if len(encodings) > 1:
        examples = some([f"{file} as {encoding}" for encoding, file in encodings.items()])
        table.notes.append(
            f"The files were read in different encodings ({examples}). Short files can be "
            "misjudged: if they share one encoding, name it."
        )
        table.hints.append("--encoding NAME")
    table.notes.append("Each file was read as one article.")
    return table


def _add_subfolders(tables: list[Table], subfolders: list[list[str]]) -> None:
    """Subfolder names become a column, and so a label, if they tell articles apart."""
    names = {name for column in subfolders for name in column if name}
    if len(names) > 1 or any(map(to_polarity, names)):
        for table, column in zip(tables, subfolders, strict=True):
            if any(column) and table.columns and FOLDER_COLUMN not in table.columns:
                table.cells[FOLDER_COLUMN] = string_column(column).set_axis(table.cells.index)

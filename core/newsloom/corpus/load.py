"""The first step of a reading: files of any format become tables of text."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import FOLDER_COLUMN
from newsloom.corpus.cells.label_spellings import to_polarity
from newsloom.corpus.formats.document import Found
from newsloom.corpus.formats.readers import read_file
from newsloom.corpus.formats.records import records_table
from newsloom.corpus.options import Columns, ReadOptions
from newsloom.corpus.report import MAX_LISTED, some
from newsloom.corpus.sources import File, Opener, Source, Upload
from newsloom.corpus.table import Table, string_column
from newsloom.errors import NewsloomError

# More files than this at once are a collection, where a txt file is one article, as in a folder.
_FEW_FILES = 3
_ABOUT_THE_FILES = re.compile(
    r"(?:read[-_ ]?me(?:[-_. ]\w+)?|licen[cs]e|copying|changelog|changes|citation)(?:\.\w+)?",
    re.IGNORECASE,
)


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
    found: Found
    encoding: str | None
    subfolder: str | None


@limits.within_memory()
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
        content, encoding = _read(file, options, loaded)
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
        singles.setdefault((file.container, content.has_own_names), []).append(single)

    for (container, _), group in singles.items():
        loaded.tables.append(_gather(container, group))
        subfolders.append([single.subfolder or "" for single in group])
    _add_subfolders(loaded.tables, subfolders)
    return loaded


def _read(
    file: File, options: ReadOptions, loaded: Loaded
) -> tuple[list[Table] | Found, str | None]:
    """A file's tables or its one article, and its encoding. What is left out goes in `loaded`."""
    if file.in_collection and _ABOUT_THE_FILES.fullmatch(file.name.rpartition("/")[2]):
        loaded.skipped.append((file.name, "By its name it is about the files, and no article."))
        return [], None
    try:
        contents = read_file(file, options)
    except limits.LimitError:
        raise
    except RecursionError:
        raise limits.LimitError(f"{file.name} is nested too deeply to be articles.") from None
    except NewsloomError as error:
        loaded.skipped.append((file.name, str(error)))
        loaded.hints += [error.hint] if error.hint else []
        return [], None
    reason = "Another sheet holds the articles. Choose this one to read it."
    loaded.skipped += [(f"{file.name} [{sheet}]", reason) for sheet in contents.unread]
    loaded.hints += ["--sheet NAME"] if contents.unread else []
    found = contents.parts
    if isinstance(found, list) or len(found.records) == 1:
        return found, contents.encoding
    table = _table(file.name, found)
    table.unit = "article"
    return [table], contents.encoding


def _table(name: str, found: Found) -> Table:
    table = records_table(name, enumerate(found.records, 1))
    table.notes = list(dict.fromkeys(found.notes))[:MAX_LISTED]
    table.doubts = list(dict.fromkeys(found.doubts))[:MAX_LISTED]
    table.hints = list(found.hints)
    if found.parts:
        blank = [c for c in table.columns if c != "text" and (table.cells[c] == "").all()]
        table.cells = table.cells.drop(columns=blank)
        table.parts = Columns(
            **{part: own for part, own in vars(found.parts).items() if own in table.columns}
        )
    return table


def _gather(container: str | None, group: list[_Single]) -> Table:
    name = group[0].name if len(group) == 1 else container or f"{len(group):,} files"
    found = Found([single.found.records[0] for single in group])
    found.parts = max((s.found.parts for s in group if s.found.parts), key=_has_id, default=None)
    for said, told in (("notes", found.notes), ("doubts", found.doubts)):
        files: dict[str, list[str]] = {}
        for single in group:
            for sentence in getattr(single.found, said):
                files.setdefault(sentence, []).append(single.name)
        told += [
            sentence if len(names) == len(group) else f"{some(names)}: {sentence}"
            for sentence, names in files.items()
        ]
    table = _table(name, found)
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


def _has_id(parts: Columns) -> bool:
    return parts.id is not None


def _add_subfolders(tables: list[Table], subfolders: list[list[str]]) -> None:
    """Subfolder names become a column, and so a label, if they tell articles apart."""
    names = {name for column in subfolders for name in column if name}
    if len(names) > 1 or any(map(to_polarity, names)):
        for table, column in zip(tables, subfolders, strict=True):
            if any(column) and table.columns and FOLDER_COLUMN not in table.columns:
                table.cells[FOLDER_COLUMN] = string_column(column).set_axis(table.cells.index)
                table.parts = table.parts and replace(table.parts, label=FOLDER_COLUMN)

"""CSV and its kin: finding the separator, and surviving quotes that are not quoting."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from newsloom.corpus import limits
from newsloom.corpus.cells.column_names import is_named
from newsloom.corpus.encodings import Decoded
from newsloom.corpus.formats.document import Row
from newsloom.corpus.formats.grid import find_header, find_table, is_value
from newsloom.corpus.options import ReadOptions
from newsloom.corpus.report import some
from newsloom.corpus.spool import Spool
from newsloom.corpus.table import Table
from newsloom.errors import NewsloomError

# Of two that fit equally, the earlier wins: commas also stand in numbers and sentences.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_LARGE_BYTES = 60_000_000
_ONE_COLUMN = "\x1f"
_ROWS_IN_A_CELL = "Check for a stray quote, as one cell seems to hold whole rows"


@dataclass(frozen=True)
class Dialect:
    """How lines split into cells. `padded` files put a space after every separator."""

    separator: str = _ONE_COLUMN
    width: int = 1
    padded: bool = False
    named: int = 0
    regular: float = 0
    quote: str = '"'


def split_lines(text: Decoded, name: str) -> Sequence[str]:
    """The lines of a text, without the empty one after the last line end."""
    # A cell may hold many lines, so this only stops what could never be a table within limits.
    limits.check(text.line_ends, limits.MAX_ROWS * 20, "lines", name)
    return (Spool if text.size > _LARGE_BYTES else list)(text.lines())


def find_dialect(lines: Sequence[str]) -> Dialect:
    """The separator that gives a familiar header, or else the most regular rows."""
    dialects = [dialect for separator in _SEPARATORS if (dialect := _try(lines, separator))]
    best = max(dialects, key=lambda dialect: (dialect.named, dialect.regular), default=Dialect())
    lone_name = any(is_named(line.strip('" '), exactly=True) for line in lines[:10])
    if lone_name and not best.named and (best.separator != "\t" or best.regular < 0.9):
        return Dialect(named=1)
    return best


def read_delimited(name: str, lines: Sequence[str], options: ReadOptions) -> Table:
    """The table in a delimited file."""
    separator, held = options.separator, Spool if isinstance(lines, Spool) else list
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE):
        separator, lines = separator or hint[1], held(islice(lines, 1, None))
    if separator is None:
        dialect = find_dialect(lines)
    elif len(separator) == 1 and separator not in '"\n\r':
        dialect = _try(lines, separator) or Dialect(separator)
    else:
        raise NewsloomError(f'The separator must be one character, and "{separator}" is not.')

    dialect = _single_quoted(lines, dialect) or dialect
    doubts: dict[str, list[str]] = {}

    def mended() -> Iterator[Row]:
        for number, (row, doubt) in enumerate(_rows(lines, dialect), 1):
            is_long = len(row) > dialect.width > 1
            if is_long and len(joined := _rejoined(row, dialect)) == dialect.width:
                row, doubt = joined, "A separator inside a sentence was read as text"
            if doubt:
                doubts.setdefault(doubt, []).append(f"row {number}")
            yield row

    table = find_table(name, held(islice(mended(), limits.MAX_ROWS + 1)), options.header)
    table.notes += [f"{doubt}: {some(rows)}." for doubt, rows in doubts.items()]
    return table


def _single_quoted(lines: Sequence[str], dialect: Dialect) -> Dialect | None:
    """The dialect with ' for its quote, if only that explains the file. Headlines use it too."""
    sample = "\n".join(lines[:_SAMPLE_ROWS])
    for separator in dict.fromkeys(dialect.separator + _SEPARATORS):
        edge = f"(?:^|$|{re.escape(separator)})"
        if re.search(f'(?m){edge}"', sample):
            return None
        quoted = re.findall(f"(?m){edge}'((?:[^'\n]|'')*)'(?={edge})", sample)
        needed = any(separator in cell or "''" in cell for cell in quoted)
        if needed or (len(quoted) > 1 and len(quoted) > sample.count(separator) > 0):
            single = Dialect(separator, quote="'")
            rows = [found for found in islice(_rows(lines, single), _SAMPLE_ROWS) if found[0]]
            widths = {len(row) for row, _ in rows}
            is_split = separator == dialect.separator or (dialect.width == 1 and min(widths) > 1)
            if is_split and len(widths) == 1 and not any(doubt for _, doubt in rows):
                return replace(single, width=widths.pop())
    return None


def _try(lines: Sequence[str], separator: str) -> Dialect | None:
    first = next((line for line in lines[:_SAMPLE_ROWS] if separator in line), None)
    if first is None:
        return None
    padded = separator != "\t" and any(
        f'{separator} "' in line and f'{separator}"' not in line and line.endswith('"')
        for line in lines[:5]
    )
    padded = padded or first.count(separator) == first.count(f"{separator} ")
    sample = islice(_rows(lines, Dialect(separator, padded=padded)), _SAMPLE_ROWS)
    rows = [row for row, _ in sample if any(cell.strip() for cell in row)]
    if all(sum(bool(cell.strip()) for cell in row) < 2 for row in rows):
        return None
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda width: (widths[width], width))
    regular = widths[width] / len(rows)
    if max(widths) > limits.MAX_COLUMNS:
        # Either a table too wide, which is refused later, or a very long article.
        return Dialect(separator, width, regular=regular) if widths[width] > 2 else None
    header = find_header([[cell.strip() for cell in row] for row in rows])
    if header is not None and len(rows[header]) > 1:
        named = sum(is_named(cell.strip(), exactly=True) for cell in rows[header])
        if named or (len(rows[header]) == width and widths[width] > (len(rows) - header) / 2):
            return Dialect(separator, len(rows[header]), padded, named, regular)
    # With no header to go by, commas in sentences and in numbers must not pass for separators.
    as_written = islice(_rows(lines, Dialect(separator)), _SAMPLE_ROWS)
    tight = sum(len(_rejoined(row, Dialect(separator))) > 1 for row, _ in as_written) / len(rows)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    has_values = any(all(is_value(cell.strip()) for cell in column) for column in columns)
    if regular >= 0.6 and (tight >= 0.6 or (has_values and len(rows) > 2)):
        return Dialect(separator, width, padded and tight < 0.6, 0, regular)
    return None


def _rows(lines: Sequence[str], dialect: Dialect) -> Iterator[tuple[Row, str | None]]:
    """Each row, with a remark if its quotes were not as CSV has them."""
    csv.field_size_limit(2**31 - 1)
    stray = "A stray quote was read as text"
    start = 0
    while start < len(lines):
        offset = start
        reader = csv.reader(
            (lines[index] + "\n" for index in range(offset, len(lines))),
            delimiter=dialect.separator,
            skipinitialspace=dialect.padded,
            quotechar=dialect.quote,
            strict=True,
        )
        try:
            for row in reader:
                end = offset + reader.line_num
                is_odd = end - start > 1 and _are_whole_rows(lines[start:end], dialect)
                yield row, _ROWS_IN_A_CELL if is_odd else None
                start = end
        except csv.Error:
            yield _split_leniently(lines[start], dialect.separator), stray
            start += 1


def _are_whole_rows(lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether what CSV reads as one row of several lines is a whole row on every line."""
    rows = (_split_leniently(line, dialect.separator) for line in lines if line)
    return dialect.width > 1 and all(
        len(row if dialect.padded else _rejoined(row, dialect)) == dialect.width for row in rows
    )


def _split_leniently(line: str, separator: str) -> Row:
    """Split one line, taking a quote as quoting only where it wraps a whole cell."""
    mark = re.escape(separator)
    cell = rf'{mark}(?:"((?:(?!{mark}").)*?)" *(?={mark}(?! )|$)|([^{mark}]*))'
    return [
        plain or quoted.replace('""', '"').replace('\\"', '"')
        for quoted, plain in re.findall(cell, separator + line)
    ]


def _rejoined(row: Row, dialect: Dialect) -> Row:
    """The row with cells put together again where the separator was a sentence's or a number's."""
    if dialect.separator == "\t":
        return row
    groups: list[list[str]] = []
    for cell in row:
        before = groups[-1][-1] if groups else ""
        in_number = re.match(r"\d{3}\b", cell) and re.search(r"[^\d.,-]\d{1,3}$", before[-4:])
        if groups and (cell.startswith(" ") or in_number):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [dialect.separator.join(group) for group in groups]
